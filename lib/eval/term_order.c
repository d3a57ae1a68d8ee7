/* Runs the body of a loop once for all its turns, on bounds: see series/growth.h. What does not vary
 * from turn to turn is simply evaluated. */
#include "eval/term_order.h"

#include "eval/call.h"
#include "eval/function.h"
#include "series/growth.h"
#include "series/series.h"
#include "value/range.h"

#include <math.h>

enum { MOST_NODES = 20000, MOST_LEVELS = 48 };

typedef struct {
    Domain *domain;
    Status failure; /* one that ends the whole computation */
    unsigned nodes, levels;
} Proof;

/* A frame, in which a slot that is empty may have bounds instead. */
typedef struct {
    Proof *proof;
    Frame frame;
    const Growth **bounds;
    Operation operation; /* of the innermost total */
} Turn;

/* A list of nodes that are still to be looked at, after those that have been. */
typedef struct {
    const Ir **nodes;
    size_t count, capacity;
} Sweep;

static void sweep_add(Sweep *sweep, const Ir *node, bool may_recur) {
    for (size_t i = 0; may_recur && i < sweep->count; i++)
        if (sweep->nodes[i] == node)
            return;
    sweep->nodes = memory_reserve(sweep->nodes, &sweep->capacity, sweep->count + 1, sizeof node);
    sweep->nodes[sweep->count++] = node;
}

bool has_symbolic_constant(const Ir *root, bool (*test)(const void *state, Value constant),
                           const void *state) {
    Sweep sweep = {NULL, 0, 0};
    bool is_found = false;
    sweep_add(&sweep, root, false);
    for (size_t i = 0; i < sweep.count && !is_found; i++) {
        const Ir *node = sweep.nodes[i];
        const FunctionValue *function =
            node->kind == IR_CONSTANT ? value_function(node->constant) : NULL;
        const Callable *callable = function                    ? function->callable
                                   : node->kind == IR_FUNCTION ? node->callable
                                                               : NULL;
        const Value *values = function ? function->captures : &node->constant;
        for (size_t j = 0; j < (function ? function->count : node->kind == IR_CONSTANT); j++)
            is_found |= value_holds_variable(values[j]) && (!test || test(state, values[j]));
        for (uint32_t j = 0; j < node->count; j++)
            sweep_add(&sweep, node->children[j], false);
        for (uint32_t j = 0; callable && j < callable->count; j++)
            sweep_add(&sweep, callable->routines[j]->body, true);
        if (node->kind == IR_CALL)
            sweep_add(&sweep, node->routine->body, true);
    }
    memory_free(sweep.nodes);
    return is_found;
}

static const Growth NOTHING = {.is_number = false};

static Growth estimate(const Ir *node, const Turn *turn);

static Growth integer(int64_t number) {
    return growth_of_number(envelope_exactly(number, 1));
}

static Growth any_number(void) {
    return growth_of_number(NOTHING.value);
}

/* An error says only that nothing is known: the turn that would meet it may never be taken. */
static bool succeeds(const Turn *turn, Status status) {
    if (status >= STATUS_STOPPED && turn->proof->failure == STATUS_OK)
        turn->proof->failure = status;
    else if (status != STATUS_OK)
        turn->frame.context->failure.span = (Span){0};
    return status == STATUS_OK;
}

static Growth of_value(Value value, const Turn *turn);

static bool varies_in(const void *turn, Value constant) {
    return !of_value(constant, turn).is_number;
}

static bool function_is_free(const FunctionValue *function, const Turn *turn) {
    for (size_t i = 0; i < function->count; i++)
        if (function->captures[i].tag != VALUE_NONE && varies_in(turn, function->captures[i]))
            return false;
    for (uint32_t i = 0; i < function->callable->count; i++)
        if (has_symbolic_constant(function->callable->routines[i]->body, varies_in, turn))
            return false;
    return true;
}

/* A list or a function counts as a number if only numbers can come of it. */
static Growth of_value(Value value, const Turn *turn) {
    LOCAL_VALUE(settled);
    Growth growth;
    if (!succeeds(turn, series_argument(turn->proof->domain, value, &settled)))
        return NOTHING;
    value = value_plain(settled);
    if (value_is_rational(value) || value_is_inexact(value))
        return succeeds(turn, growth_of_value(turn->proof->domain, value, &growth)) ? growth
                                                                                    : NOTHING;
    const FunctionValue *function = value_function(value);
    bool is_free = function
                       ? function_is_free(function, turn)
                       : value.tag == VALUE_LIST || value.tag == VALUE_TEXT || value_range(value) ||
                             (value_is_on_heap(value) && value.object->type->contents &&
                              !value_holds_deferred(value) && !value_holds_inexact(value));
    if (value.tag == VALUE_LIST && !list_is_words(value_list(value)))
        for (size_t i = 0; is_free && i < value_list(value)->count; i++)
            is_free = value_is_rational(list_at(value_list(value), i)) ||
                      of_value(list_at(value_list(value), i), turn).is_number;
    return is_free ? any_number() : NOTHING;
}

static Growth of_slot(uint32_t slot, const Turn *turn) {
    return turn->bounds[slot]            ? *turn->bounds[slot]
           : turn->frame.slots[slot].tag ? of_value(turn->frame.slots[slot], turn)
                                         : NOTHING;
}

static bool varies(const Ir *node, const Turn *turn) {
    for (uint32_t i = 0; i < node->first_slot; i++)
        if (node->reads & slot_bit(i) && turn->frame.slots[i].tag == VALUE_NONE)
            return true;
    return false;
}

/* For a node that has no rule. */
static Growth of_inputs(const Ir *node, const Turn *turn) {
    for (uint32_t i = 0; i < node->first_slot; i++)
        if (node->reads & slot_bit(i) && !of_slot(i, turn).is_number)
            return NOTHING;
    return has_symbolic_constant(node, varies_in, turn) ? NOTHING : any_number();
}

/* VALUE_NONE if it varies or fails. */
static Value fixed_value(const Ir *node, const Turn *turn) {
    if (varies(node, turn))
        return no_value();
    const Value value = evaluate_whole(node, &turn->frame, &turn->frame.machine->eager);
    return succeeds(turn, failed(value) ? (Status)value.word : STATUS_OK) ? value : no_value();
}

/* Binds a slot of `inner` to a node of `outer`. The bounds go in `room`. */
static void bind(const Turn *inner, uint32_t slot, const Ir *node, const Turn *outer,
                 Growth *room) {
    value_replace(&inner->frame.slots[slot], fixed_value(node, outer));
    if (inner->frame.slots[slot].tag == VALUE_NONE) {
        *room = estimate(node, outer);
        inner->bounds[slot] = room;
    }
}

static Growth estimate_and_unbind(const Ir *body, uint32_t slot, const Turn *turn) {
    const Growth growth = estimate(body, turn);
    value_clear(&turn->frame.slots[slot]);
    turn->bounds[slot] = NULL;
    return growth;
}

static Growth of_turns(const Ir *loop, Growth item, Envelope count, const Turn *turn) {
    const uint32_t slot = loop->children[0]->slot;
    turn->bounds[slot] = &item;
    return growth_repeat(turn->operation, estimate_and_unbind(loop->children[2], slot, turn),
                         count);
}

/* The first turn stands apart, since it is often the 1 that a sum starts with. */
static Growth of_loop(const Ir *loop, const Turn *turn) {
    const Ir *source = loop->children[1];
    if (loop->children[0]->kind != IR_BIND)
        return NOTHING;
    int64_t step;
    if (source->kind != IR_RANGE ||
        !envelope_is_integer(estimate(source->children[1], turn).value, &step) || step <= 0)
        return of_turns(loop, of_inputs(source, turn), NOTHING.value, turn);
    const Envelope stride = envelope_exactly(step, 1), one = envelope_exactly(1, 1);
    const Envelope first = estimate(source->children[0], turn).value;
    const Envelope last = source->count > 2 ? estimate(source->children[2], turn).value
                                            : (Envelope){.low = curve_constant(FAR_ORDER)};
    Envelope steps = envelope_operate(DIVIDE, envelope_operate(SUBTRACT, last, first), stride);
    const bool is_entered = curve_least(steps.low) >= 0;
    if (step > 1 || steps.low.divisor != 1)
        steps.low = envelope_operate(SUBTRACT, steps, one).low;
    if (!is_entered)
        return of_turns(loop, growth_of_number((Envelope){first.low, last.high}),
                        envelope_operate(ADD, steps, one), turn);
    Growth room;
    bind(turn, loop->children[0]->slot, source->children[0], turn, &room);
    const Growth head = estimate_and_unbind(loop->children[2], loop->children[0]->slot, turn);
    const Envelope later = {envelope_operate(ADD, first, stride).low, last.high};
    return growth_operate(turn->operation, head,
                          of_turns(loop, growth_of_number(later), steps, turn));
}

/* The solution is taken at the variable itself, and then at the one argument that is a series. */
static Growth of_solution(const Routine *routine, const Turn *inner) {
    uint32_t place = routine->parameter_count;
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (inner->bounds[i] && place < routine->parameter_count)
            return NOTHING;
        place = inner->bounds[i] ? i : place;
    }
    if (place == routine->parameter_count || inner->bounds[place]->is_number)
        return NOTHING;
    inner->frame.slots[place] = series_variable(inner->proof->domain);
    LOCAL_VALUE(solution);
    solution = deferred_call(routine, inner->frame.slots, STATUS_SYMBOLIC);
    return growth_compose(of_value(solution, inner), *inner->bounds[place]);
}

static Growth of_call(const Ir *call, const Turn *turn) {
    const Routine *routine = call->routine;
    if (routine->is_recursive && routine->body->kind != IR_EQUATION)
        return of_inputs(call, turn);
    LOCAL_ARRAY(const Growth *, bounds, routine->frame_size);
    LOCAL_ARRAY(Growth, rooms, call->count);
    Turn inner = {turn->proof, turn->frame, bounds, ADD};
    inner.frame.slots = SLOTS_OPEN(routine->frame_size);
    inner.frame.code = routine->code;
    for (uint32_t i = 0; i < call->count; i++)
        bind(&inner, i, call->children[i], turn, &rooms[i]);
    const Growth growth =
        routine->is_recursive ? of_solution(routine, &inner) : estimate(routine->body, &inner);
    slots_close(inner.frame.slots, routine->frame_size);
    return growth;
}

static bool is_named(const Ir *call, const char *names) {
    LOCAL_TEXT(word);
    text_printf(&word, " %s ", call->entry->name);
    return strstr(names, text_string(&word)) != NULL;
}

static Growth widened(Envelope value, int64_t below, int64_t above) {
    return growth_of_number(
        envelope_operate(ADD, value, (Envelope){curve_constant(-below), curve_constant(above)}));
}

/* Each of these never falls, and is at least n - 1. */
static Growth of_rising_sequence(const Ir *call, Envelope n, const Turn *turn) {
    const double least = curve_least(n.low);
    const Value argument = value_word((int64_t)fmin(fmax(least, 1), 64));
    LOCAL_VALUE(value);
    if (!(least >= 1) ||
        !succeeds(turn, builtin_call(turn->frame.context, &turn->frame.machine->exact,
                                     call->entry->name, &argument, 1, &value)))
        return any_number();
    const TurnCurve low = value_to_double(value) > 2 * least ? of_value(value, turn).value.low
                                                             : widened(n, 1, 0).value.low;
    return growth_of_number((Envelope){.low = low});
}

static Growth of_numeric_builtin(const Ir *call, Envelope a, const Turn *turn) {
    int64_t k;
    if (call->count == 2 && is_named(call, " binom ") &&
        envelope_is_integer(estimate(call->children[1], turn).value, &k) && k >= 0 && k <= 16) {
        Envelope product = envelope_exactly(1, 1);
        for (int64_t i = 0; i < k; i++)
            product = envelope_operate(
                DIVIDE,
                envelope_operate(MULTIPLY, product,
                                 envelope_operate(SUBTRACT, a, envelope_exactly(i, 1))),
                envelope_exactly(i + 1, 1));
        return growth_of_number(product);
    }
    if (call->count > 1)
        return any_number();
    if (is_named(call, " floor ceil round "))
        return widened(a, 1, 1);
    if (is_named(call, " abs "))
        return growth_of_number(
            curve_least(a.low) >= 0
                ? a
                : (Envelope){.low = envelope_operate(SUBTRACT, integer(0).value, a).low});
    if (is_named(call, " isqrt ") && curve_least(a.low) >= 0)
        return growth_of_number(
            (Envelope){.low = curve_constant((int64_t)sqrt(curve_least(a.low)))});
    return is_named(call, " factorial fib lucas catalan prime bell partitions ")
               ? of_rising_sequence(call, a, turn)
               : any_number();
}

static Growth of_builtin(const Ir *call, const Turn *turn) {
    if (call->count == 0 ||
        (call->children[0]->kind >= IR_THUNK && call->children[0]->kind <= IR_GENERATOR))
        return of_inputs(call, turn);
    const Growth a = estimate(call->children[0], turn), one = integer(1);
    if (of_inputs(call, turn).is_number)
        return of_numeric_builtin(call, a.value, turn);
    if (is_named(call, " sqrt "))
        return growth_power(a, growth_of_number(envelope_exactly(1, 2)));
    if (is_named(call, " root "))
        return growth_power(a, growth_operate(DIVIDE, one, estimate(call->children[1], turn)));
    /* The rest are f(0) + f'(0) a + ..., or polynomials. */
    const Growth regular = {.order = {.low = curve_constant(0)}};
    const Growth small = is_named(call, " log ") ? growth_operate(SUBTRACT, a, one) : a;
    const Growth change = growth_operate(MULTIPLY, small, regular);
    if (call->count == 1 && growth_distance(ADD, small) >= 1) {
        if (is_named(call, " log sin tan atan asin sinh tanh asinh atanh lambertw "))
            return change;
        if (is_named(call, " exp cos cosh sec "))
            return growth_operate(ADD, one, change);
    }
    const bool has_no_pole =
        is_named(call, " exp sin cos atan sinh cosh log binom falling rising ");
    if (is_named(call, " qbinom "))
        return growth_distance(ADD, estimate(ir_last(call), turn)) >= 0 ? regular : NOTHING;
    return has_no_pole && growth_distance(ADD, a) >= 0 ? regular : NOTHING;
}

static Growth of_division(const Ir *node, const Turn *turn) {
    const Growth a = estimate(node->children[0], turn), b = estimate(node->children[1], turn);
    if (!a.is_number || !b.is_number || !(curve_least(b.value.low) > 0))
        return of_inputs(node, turn);
    return node->kind == IR_FLOOR_DIVIDE
               ? widened(envelope_operate(DIVIDE, a.value, b.value), 1, 0)
               : growth_of_number((Envelope){curve_constant(0), b.value.high});
}

static Growth of_choice(const Ir *node, const Turn *turn) {
    uint32_t i = node->kind == IR_IF ? 1 : 2;
    Growth growth = estimate(node->children[i], turn);
    while (++i < node->count)
        growth = growth_either(growth, estimate(node->children[i], turn));
    return growth;
}

static Growth of_kind(const Ir *node, const Turn *turn) {
    Growth room;
    switch (node->kind) {
    case IR_LOCAL:
        return of_slot(node->slot, turn);
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
        room = estimate(node->children[0], turn);
        return growth_operate(ir_operation(node), room, estimate(node->children[1], turn));
    case IR_POWER:
        room = estimate(node->children[0], turn);
        return growth_power(room, estimate(node->children[1], turn));
    case IR_FLOOR_DIVIDE:
    case IR_REMAINDER:
    case IR_MOD:
        return of_division(node, turn);
    case IR_IF:
    case IR_SWITCH:
        return of_choice(node, turn);
    case IR_LET:
        bind(turn, node->slot, node->children[0], turn, &room);
        return estimate_and_unbind(node->children[1], node->slot, turn);
    case IR_SCOPE:
    case IR_YIELD:
        return estimate(node->children[0], turn);
    case IR_SEQUENCE:
        return node->count == 0 ? integer(turn->operation == MULTIPLY) : NOTHING;
    case IR_FOR:
        return of_loop(node, turn);
    case IR_TOTAL:
        if (!total_is_arithmetic(node->total))
            return of_inputs(node, turn);
        return estimate(node->children[0], &(Turn){turn->proof, turn->frame, turn->bounds,
                                                   node->total == TOTAL_SUM ? ADD : MULTIPLY});
    case IR_CALL:
        return of_call(node, turn);
    case IR_BUILTIN:
        return of_builtin(node, turn);
    default:
        return of_inputs(node, turn);
    }
}

/* Whether it yields to a total outside it. */
static bool is_statement(const Ir *node) {
    while (node->kind == IR_IF || node->kind == IR_LET || node->kind == IR_SCOPE)
        node = node->children[node->kind != IR_SCOPE];
    return node->kind > IR_BLOCK;
}

static Growth estimate(const Ir *node, const Turn *turn) {
    Proof *proof = turn->proof;
    if (proof->failure != STATUS_OK || ++proof->nodes > MOST_NODES || proof->levels > MOST_LEVELS)
        return NOTHING;
    const bool is_expression = !is_statement(node);
    if (is_expression && !varies(node, turn)) {
        LOCAL_VALUE(value);
        value = fixed_value(node, turn);
        return value.tag ? of_value(value, turn) : NOTHING;
    }
    proof->levels++;
    const Growth growth = of_kind(node, turn);
    proof->levels--;
    return is_expression && !growth.is_number && of_inputs(node, turn).is_number ? any_number()
                                                                                 : growth;
}

Status least_order_of_turns(const Ir *loop, const Frame *frame, Domain *domain, Operation operation,
                            int64_t first, int64_t step, double *order) {
    Proof proof = {.domain = domain};
    LOCAL_ARRAY(const Growth *, bounds, loop->end_slot);
    const Growth variable = growth_of_number(envelope_of_line(first, step));
    bounds[loop->children[0]->slot] = &variable;
    *order = growth_distance(
        operation, estimate(loop->children[2], &(Turn){&proof, *frame, bounds, operation}));
    return proof.failure;
}
