/* GCC would pack each ball into a vector by way of memory, and stall on every load. */
#ifndef __clang__
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#include "eval/estimate.h"

#include "domain/interval_domain.h"

enum { CONSTANT_PLACES = 64, MOST_CONSTANTS = 48, MOST_BALL_SLOTS = 64 };

/* The balls of nodes that read no slot, which a loop would otherwise find again on each turn. */
typedef struct ConstantBalls {
    size_t count;
    struct {
        const Ir *node;
        Code *code; /* retained, so that the node's address stays its own */
        Ball ball;
    } places[CONSTANT_PLACES];
} ConstantBalls;

void estimates_forget(Machine *machine) {
    ConstantBalls *constants = machine->constant_balls;
    for (size_t i = 0; constants && i < CONSTANT_PLACES; i++)
        value_release(code_value(constants->places[i].code));
    memory_free(constants);
    machine->constant_balls = NULL;
}

typedef struct {
    const Frame *frame;
    Domain *domain; /* for the parts that are evaluated as usual */
    SlotSet bound;  /* the slots that have a ball here, and no value in the frame */
    Ball balls[MOST_BALL_SLOTS];
} Estimator;

static Ball compute(Estimator *self, const Ir *node);

static APART Ball ball_by_value(Estimator *self, const Ir *node) {
    if (node->reads & self->bound)
        return ball_unknown();
    LOCAL_VALUE(value);
    value = walkers[node->kind](node, self->frame, self->domain);
    return value_ball(self->frame->context, value);
}

static size_t place_of(const ConstantBalls *constants, const Ir *node) {
    size_t place = (uintptr_t)node * 0x9e3779b97f4a7c15 >> 58;
    while (constants->places[place].node && constants->places[place].node != node)
        place = (place + 1) % CONSTANT_PLACES;
    return place;
}

static APART Ball add_constant(Estimator *self, const Ir *node) {
    Machine *machine = self->frame->machine;
    const Ball ball = compute(self, node);
    if (machine->constant_balls && machine->constant_balls->count == MOST_CONSTANTS)
        estimates_forget(machine);
    if (!machine->constant_balls)
        machine->constant_balls = memory_zeroed(1, sizeof(ConstantBalls));
    ConstantBalls *constants = machine->constant_balls;
    const size_t place = place_of(constants, node);
    constants->count++;
    constants->places[place].node = node;
    constants->places[place].code = self->frame->code;
    constants->places[place].ball = ball;
    value_retain(code_value(self->frame->code));
    return ball;
}

static inline Ball ball_of(Estimator *self, const Ir *node) {
    int64_t word;
    if (holds_word(node, self->frame, &word))
        return ball_of_word(word);
    if (node->kind == IR_LOCAL && node->slot < MOST_BALL_SLOTS && self->bound >> node->slot & 1)
        return self->balls[node->slot];
    if (node->reads)
        return compute(self, node);
    const ConstantBalls *constants = self->frame->machine->constant_balls;
    const size_t place = constants ? place_of(constants, node) : 0;
    return constants && constants->places[place].node ? constants->places[place].ball
                                                      : add_constant(self, node);
}

/* A truth value is an exact 0 or 1. */
static Ball condition(Estimator *self, const Ir *node) {
    const Ball x = ball_of(self, node);
    if (ball_is_exact(x))
        return ball_of_word(x.centre != 0);
    return ball_sign(x) != 0 ? ball_of_word(1) : ball_unknown();
}

static Ball comparison(Estimator *self, const Ir *node) {
    const Ball left = ball_of(self, node->children[0]);
    const Ball difference = ball_sub(left, ball_of(self, node->children[1]));
    const int order = ball_sign(difference);
    return order != 0 || ball_is_exact(difference)
               ? ball_of_word(orders_accept(node->orders, order))
               : ball_unknown();
}

static Ball choice(Estimator *self, const Ir *node) {
    const Ball first = condition(self, node->children[0]);
    const bool holds = first.centre != 0;
    if (!ball_is_exact(first))
        return first;
    if (node->kind == IR_IF)
        return ball_of(self, node->children[holds ? 1 : 2]);
    if (node->kind == IR_NOT)
        return ball_of_word(!holds);
    return holds == (node->kind == IR_OR) ? first : condition(self, node->children[1]);
}

/* Only a real is kept as a ball: anything else may be wanted as it is. */
static Ball binding(Estimator *self, const Ir *node) {
    const Ir *source = node->children[0];
    if (source->nature == NATURE_REAL && node->slot < MOST_BALL_SLOTS) {
        const Ball bound = self->balls[node->slot] = ball_of(self, source);
        self->bound |= slot_bit(node->slot);
        return ball_is_known(bound) ? ball_of(self, node->children[1]) : ball_unknown();
    }
    if (source->reads & self->bound)
        return ball_unknown();
    const Value value = evaluate_held(source, self->frame, self->domain);
    if (failed(value))
        return ball_unknown();
    self->frame->slots[node->slot] = value;
    const Ball result = ball_of(self, node->children[1]);
    value_clear(&self->frame->slots[node->slot]);
    return result;
}

static Ball arithmetic(Estimator *self, const Ir *node) {
    const Ball x = ball_of(self, node->children[0]), y = ball_of(self, node->children[1]);
    switch (node->kind) {
    case IR_ADD:
        return ball_add(x, y);
    case IR_SUBTRACT:
        return ball_sub(x, y);
    case IR_MULTIPLY:
        return ball_mul(x, y);
    case IR_DIVIDE:
        return ball_div(x, y);
    case IR_POWER:
        return ball_pow(x, y);
    default: {
        const Ball quotient = ball_floor(ball_div(x, y));
        return node->kind == IR_FLOOR_DIVIDE ? quotient : ball_sub(x, ball_mul(quotient, y));
    }
    }
}

static Ball compute(Estimator *self, const Ir *node) {
    switch (node->kind) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_POWER:
        return arithmetic(self, node);
    case IR_FLOOR_DIVIDE:
    case IR_REMAINDER:
        return ir_has_real_operand(node) ? arithmetic(self, node) : ball_by_value(self, node);
    case IR_COMPARE:
        return ir_has_real_operand(node) ? comparison(self, node) : ball_by_value(self, node);
    case IR_AND:
    case IR_OR:
    case IR_NOT:
    case IR_IF:
        return choice(self, node);
    case IR_LET:
        return binding(self, node);
    case IR_BUILTIN: {
        const Builtin *builtin = node->entry->builtin;
        return builtin->ball && node->count == 1 && (builtin->real || ir_has_real_operand(node))
                   ? builtin->ball(ball_of(self, node->children[0]))
                   : ball_by_value(self, node);
    }
    default:
        return ball_by_value(self, node);
    }
}

/* What has been moved out of its slot would be missing if the node had to be evaluated again. */
static bool may_move(const Ir *node, const Frame *frame) {
    for (uint32_t i = 0; node->writes && i < node->first_slot; i++)
        if (node->writes & slot_bit(i) && value_is_on_heap(frame->slots[i]))
            return true;
    return false;
}

static Value estimate(const Ir *node, const Frame *frame, Domain *domain) {
    Context *context = frame->context;
    const bool takes_balls = domain_is_hardware(domain);
    if ((node->nature < NATURE_WHOLE && !takes_balls) || node->nature == NATURE_BARRED ||
        context->shortcuts_off & SHORTCUT_HARDWARE || may_move(node, frame))
        return no_value();
    Estimator self;
    self.frame = frame;
    self.domain = takes_balls ? domain : &frame->machine->eager;
    self.bound = 0;
    const Ball ball = ball_of(&self, node);
    Value value;
    if ((node->nature >= NATURE_WHOLE && !ball_is_exact(ball)) || !keep_ball(ball, &value))
        return no_value();
    context->shortcuts_taken |= SHORTCUT_HARDWARE;
    if (!takes_balls && context->host.method) {
        SPOTLIGHT(context, node->span);
        context_report_method(context, "intervals in hardware doubles");
    }
    return node->nature == NATURE_TRUTH ? value_truth(value.word) : value;
}

Value walk_estimated(const Ir *node, const Frame *frame, Domain *domain) {
    const Value value = estimate(node, frame, domain);
    return value.tag != VALUE_NONE ? value : walkers[node->kind](node, frame, domain);
}
