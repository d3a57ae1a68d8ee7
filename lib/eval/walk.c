/* The walker's table, and the nodes that name, choose and hold values. */
#include "eval/walk.h"

#include "domain/deferred.h"
#include "domain/rounding.h"
#include "eval/names.h"
#include "eval/thunk.h"
#include "kernel/word.h"
#include "value/range.h"

typedef struct {
    Walker walker;
    const Node *node;
    const Frame *frame;
    Domain *domain;
    Value result;
} Errand;

static Status run_errand(void *state) {
    Errand *errand = state;
    errand->result = errand->walker(errand->node, errand->frame, errand->domain);
    return STATUS_OK;
}

Value walk_further(Walker walker, const Node *node, const Frame *frame, Domain *domain) {
    Errand errand = {walker, node, frame, domain, {.tag = VALUE_NONE}};
    const Status status = stack_extend(frame->context, &frame->machine->stack, run_errand, &errand);
    return outcome(node, frame, status, &errand.result);
}

Value fail_at(const Node *node, const Frame *frame, Status status) {
    if (!frame->context->failure.span.source && is_users_own(node))
        frame->context->failure.span = node->span;
    return failure(status);
}

static Value held_value(const Node *node, const Frame *frame, Value held, Domain *domain) {
    if (held.tag != VALUE_DEFERRED)
        return value_retain(held);
    Value value;
    return outcome(node, frame, value_in(frame->context, held, domain, &value), &value);
}

static Value walk_constant(const Node *node, const Frame *frame, Domain *domain) {
    (void)frame;
    (void)domain;
    return value_retain(node->constant);
}

static Value walk_local(const Node *node, const Frame *frame, Domain *domain) {
    return held_value(node, frame, frame->slots[node->slot], domain);
}

static Value walk_name(const Node *node, const Frame *frame, Domain *domain) {
    const Value variable = scope_find(frame->scope, node->symbol)->variable;
    if (variable.tag != VALUE_NONE)
        return held_value(node, frame, variable, domain);
    if (is_builtin_constant(node->symbol))
        return walk_builtin(node, frame, domain);
    return fail_at(node, frame, unknown_variable(frame, node->symbol));
}

static Value walk_field(const Node *node, const Frame *frame, Domain *domain) {
    const Value fields = frame->scope->fields;
    if (fields.tag != VALUE_LIST)
        return fail_at(node, frame,
                       FAIL_WITH_HINT(frame->context, STATUS_USAGE,
                                      "give the program with -e or -f, and pipe rows into it",
                                      "$%u has no value, since there is no row", node->slot));
    const List *list = value_list(fields);
    if (node->slot > list->count)
        return fail_at(node, frame,
                       FAIL_WITH_HINT(frame->context, STATUS_USAGE,
                                      "fields are split at blanks, unless -F gives a separator",
                                      "there is no $%u: the row has %zu field%s", node->slot,
                                      list->count, list->count == 1 ? "" : "s"));
    return held_value(node, frame, node->slot == 0 ? fields : list_at(list, node->slot - 1),
                      domain);
}

static Value walk_if(const Node *node, const Frame *frame, Domain *domain) {
    const Value condition = evaluate_condition(node->children[0], frame);
    return failed(condition) ? condition
                             : evaluate(node->children[condition.word ? 1 : 2], frame, domain);
}

Status bind_locals(const Node *where, const Frame *frame) {
    for (uint32_t i = 0; i + 1 < where->count; i++) {
        const Node *binding = where->children[i];
        const Value value = evaluate_or_defer(binding->children[0], frame);
        if (failed(value))
            return (Status)value.word;
        value_replace(&frame->slots[binding->slot], value);
    }
    return STATUS_OK;
}

void unbind_locals(const Node *where, const Frame *frame) {
    for (uint32_t i = 0; i + 1 < where->count; i++)
        value_clear(&frame->slots[where->children[i]->slot]);
}

static Value walk_where(const Node *node, const Frame *frame, Domain *domain) {
    const Status status = bind_locals(node, frame);
    const Value result = status == STATUS_OK
                             ? evaluate(node->children[node->count - 1], frame, domain)
                             : failure(status);
    unbind_locals(node, frame);
    return result;
}

Value evaluate_item(const Node *node, const Frame *frame, Domain *domain) {
    const bool is_modular =
        domain && (domain->key.kind == DOMAIN_RESIDUE || domain->key.kind == DOMAIN_PADIC);
    return is_modular ? evaluate(node, frame, domain) : evaluate_or_defer(node, frame);
}

static Value walk_list(const Node *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(list);
    list = list_new(node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        const Value item = evaluate_item(node->children[i], frame, domain);
        if (failed(item))
            return item;
        const Status status = list_append(frame->context, list, item);
        if (status != STATUS_OK)
            return fail_at(node, frame, status);
    }
    return value_take(&list);
}

Value rational_or_failure(const Node *node, const Frame *frame, Value value, const char *what) {
    Context *context = frame->context;
    Value number;
    Status status = failed(value) ? (Status)value.word
                                  : number_in(context, value, &frame->machine->exact, &number);
    value_release(value);
    if (status == STATUS_IRRATIONAL)
        status = FAIL_WITH_HINT(context, STATUS_UNDEFINED, "floor or round makes an integer of it",
                                "%s must be exact, but is a real number", what);
    return outcome(node, frame, finally(status), &number);
}

/* A real end, as in 2..sqrt(n), moves back to the last item. */
static Status last_item_before(const Node *end, const Frame *frame, Value first, Value step,
                               Value *out) {
    Context *context = frame->context;
    LOCAL_VALUE(length);
    LOCAL_VALUE(steps);
    LOCAL_VALUE(last);
    length = thunk_new(end, frame, STATUS_IRRATIONAL);
    value_replace(&length, deferred_operation(SUBTRACT, length, first));
    steps = deferred_operation(DIVIDE, length, step);
    TRY(finally(floor_value(context, steps, &last)));
    TRY(domain_accumulate(context, &frame->machine->exact, MULTIPLY, &last, step));
    return domain_operate(context, &frame->machine->exact, ADD, last, first, out);
}

/* Trial division ends at sqrt(n), and intervals would cost more than its usual few turns. */
static bool is_root_of_word(const Node *node, const Frame *frame, int64_t *radicand) {
    const Entry *entry = node->kind == NODE_CALL ? scope_builtin(frame->scope, node->symbol) : NULL;
    return entry && node->count == 1 && strcmp(entry->name, "sqrt") == 0 &&
           holds_word(node->children[0], frame, radicand) && *radicand >= 0;
}

Status evaluate_range_bounds(const Node *node, const Frame *frame, Value bounds[3]) {
    bounds[0] = bounds[1] = (Value){.tag = VALUE_NONE};
    bounds[2] = value_word(1);
    TRY(deliver(evaluate_rational(node->children[0], frame, "the start of a range"), &bounds[0]));
    if (node->children[2])
        TRY(deliver(evaluate_rational(node->children[2], frame, "the step of a range"),
                    &bounds[2]));
    if (bounds[2].tag == VALUE_WORD && bounds[2].word == 0)
        return FAIL(frame->context, STATUS_UNDEFINED, "the step of a range must not be zero");
    const Node *end = node->children[1];
    if (!end)
        return STATUS_OK;
    int64_t radicand;
    if (bounds[0].tag == VALUE_WORD && bounds[2].tag == VALUE_WORD && bounds[2].word > 0 &&
        is_root_of_word(end, frame, &radicand)) {
        bounds[1] = value_word((int64_t)word_isqrt((uint64_t)radicand));
        return STATUS_OK;
    }
    const Value last = evaluate(end, frame, &frame->machine->exact);
    if (failed(last) && last.word == STATUS_IRRATIONAL)
        return last_item_before(end, frame, bounds[0], bounds[2], &bounds[1]);
    return deliver(value_is_rational(last)
                       ? last
                       : rational_or_failure(end, frame, last, "the end of a range"),
                   &bounds[1]);
}

static Value walk_range(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    Value bounds[3];
    const Status status = evaluate_range_bounds(node, frame, bounds);
    const Value range = status == STATUS_OK ? range_new(bounds[0], bounds[1], bounds[2])
                                            : fail_at(node, frame, status);
    slots_close(bounds, 3);
    return range;
}

/* For a list that has no exact value, and was not made item by item. */
static Value sequence_of_reals(const Node *node, const Frame *frame) {
    LOCAL_VALUE(waiting);
    waiting = defer_after(node, frame, STATUS_IRRATIONAL);
    Value sequence;
    Status status = deferred_as_sequence(frame->context, waiting, &sequence);
    if (status == STATUS_OK && sequence.tag == VALUE_NONE)
        status = FAIL(frame->context, STATUS_UNDEFINED,
                      "expected a list or a range, but got a real number");
    return outcome(node, frame, status, &sequence);
}

Value evaluate_sequence(const Node *node, const Frame *frame, Domain *domain) {
    Value value = evaluate(node, frame, &frame->machine->eager);
    if (failed(value) && status_defers((Status)value.word))
        value = evaluate(node, frame, domain);
    if (failed(value) && value.word == STATUS_IRRATIONAL && domain->key.kind == DOMAIN_EXACT)
        value = sequence_of_reals(node, frame);
    if (failed(value) || value_is_sequence(value))
        return value;
    context_describe(frame->context, "expected a list or a range, but got %s",
                     value_is_inexact(value) ? "a number" : BRIEF(value));
    value_release(value);
    return fail_at(node, frame, STATUS_UNDEFINED);
}

static Value walk_index(const Node *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(sequence);
    LOCAL_VALUE(index);
    LOCAL_VALUE(item);
    if (failed(sequence = evaluate_sequence(node->children[0], frame, domain)))
        return sequence;
    if (failed(index = evaluate_rational(node->children[1], frame, "an index")))
        return index;
    if (sequence.tag == VALUE_LIST && index.tag == VALUE_WORD &&
        (uint64_t)index.word < value_list(sequence)->count)
        return held_value(node, frame, list_at(value_list(sequence), (size_t)index.word), domain);
    if (!value_is_integer(index))
        return fail_at(node, frame,
                       FAIL(frame->context, STATUS_UNDEFINED,
                            "an index must be an integer, but is %s", BRIEF(index)));
    const Status status = sequence_item(frame->context, sequence, AS_MPZ(index), &item);
    return status == STATUS_OK ? held_value(node, frame, item, domain)
                               : fail_at(node, frame, status);
}

/* Clauses are left to their parents. */
const Walker walkers[] = {
    [NODE_CONSTANT] = walk_constant,
    [NODE_NAME] = walk_name,
    [NODE_LOCAL] = walk_local,
    [NODE_FIELD] = walk_field,
    [NODE_SUM] = walk_sum,
    [NODE_PRODUCT] = walk_product,
    [NODE_COMPARE] = walk_compare,
    [NODE_AND] = walk_connective,
    [NODE_OR] = walk_connective,
    [NODE_XOR] = walk_xor,
    [NODE_NOT] = walk_not,
    [NODE_NEGATE] = walk_negate,
    [NODE_POWER] = walk_power,
    [NODE_MOD] = walk_mod,
    [NODE_OPERATOR] = walk_builtin,
    [NODE_CALL] = walk_call,
    [NODE_INDEX] = walk_index,
    [NODE_RANGE] = walk_range,
    [NODE_IF] = walk_if,
    [NODE_LIST] = walk_list,
    [NODE_WHERE] = walk_where,
    [NODE_GENERATOR] = walk_generator,
};
