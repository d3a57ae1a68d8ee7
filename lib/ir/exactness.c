/* Finds the slots that must be exact.
 *
 * A routine is evaluated in some domain, but a condition, an index, the operand of an inner `mod` and
 * their like are not: each starts a region with a domain of its own. A number of the domain must never
 * cross into such a region, so a slot that is read in one, and bound outside it, is exact. What is
 * stored in an exact slot is then such a region too. Slots are numbered as they are bound, so those
 * outside a region are just those below its first.
 *
 * The argument of a continuous function, such as sqrt or max, is a region too, but may be an interval.
 * A slot that only such regions read is exact in every domain but that one. */
#include "domain/container.h"
#include "ir/passes.h"

/* What a slot is known to hold. It tells where a key cannot be a number of the domain. */
typedef enum { HOLDS_NOTHING, HOLDS_LIST, HOLDS_MAP, HOLDS_NUMBER = 4, HOLDS_ANYTHING = 7 } Holding;

typedef enum { NEEDS_NOTHING, NEEDS_REAL, NEEDS_EXACT } Need;

typedef struct {
    Context *context;
    Routine *routine;
    uint8_t *holdings, *needs;
    uint32_t floor, real_floor; /* the first slots of the innermost regions of each kind */
    bool is_carried;            /* the node is part of what a loop carries from turn to turn */
    bool has_learnt;
} Demand;

static Status visit(void *state, Ir *node);

static Status in_domain(Demand *demand, Ir *node) {
    const bool is_carried = demand->is_carried;
    demand->is_carried |= (node->hold | node->real_hold) == HOLD_BUILT;
    const Status status = visit_child(demand->context, visit, demand, node);
    demand->is_carried = is_carried;
    return status;
}

static Status exactly(Demand *demand, Ir *node) {
    const uint32_t floor = demand->floor;
    demand->floor = node->first_slot;
    node->hold = node->real_hold = HOLD_EXACT;
    const Status status = in_domain(demand, node);
    demand->floor = floor;
    return status;
}

static Status really(Demand *demand, Ir *node) {
    const uint32_t floor = demand->real_floor;
    demand->real_floor = node->first_slot;
    /* Else `v = max(v/2 + 1/k, 1)` would never get its first interval. */
    node->real_hold |=
        node->hold == HOLD_INFECTED && demand->is_carried ? HOLD_IN_DOMAIN : node->hold;
    node->hold = HOLD_EXACT;
    const Status status = node->real_hold ? in_domain(demand, node) : exactly(demand, node);
    demand->real_floor = floor;
    return status;
}

static Status held(Demand *demand, Ir *node, Need need) {
    return need == NEEDS_EXACT  ? exactly(demand, node)
           : need == NEEDS_REAL ? really(demand, node)
                                : in_domain(demand, node);
}

static Need exact_if(bool is_exact) {
    return is_exact ? NEEDS_EXACT : NEEDS_NOTHING;
}

static void note_need(Demand *demand, uint32_t slot, Need need) {
    if (need <= demand->needs[slot])
        return;
    demand->has_learnt = demand->routine->is_exact[slot] = true;
    demand->needs[slot] = (uint8_t)need;
}

static void note_read(Demand *demand, uint32_t slot) {
    if (slot < demand->floor || slot < demand->real_floor)
        note_need(demand, slot, slot < demand->floor ? NEEDS_EXACT : NEEDS_REAL);
}

/* For one of which only the length or the keys are looked at. */
static Status measured(Demand *demand, Ir *node) {
    Ir *root = node;
    while (root->kind == IR_INDEX && root->children[1]->kind != IR_RANGE)
        root = root->children[0];
    if (root->kind != IR_LOCAL)
        return exactly(demand, node);
    for (; node != root; node = node->children[0]) {
        node->hold = node->real_hold = HOLD_EXACT;
        TRY(exactly(demand, node->children[1]));
    }
    root->hold = HOLD_EXACT;
    return STATUS_OK;
}

static bool is_continuous(const Demand *demand, const Ir *node);

static Holding holding_of(const Demand *demand, const Ir *node) {
    switch (node->kind) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_POWER:
        return HOLDS_NUMBER;
    case IR_LOCAL:
        return demand->holdings[node->slot];
    case IR_CONSTANT:
        return node->constant.tag == VALUE_LIST    ? HOLDS_LIST
               : value_is_map(node->constant)      ? HOLDS_MAP
               : value_is_rational(node->constant) ? HOLDS_NUMBER
                                                   : HOLDS_ANYTHING;
    case IR_LIST:
    case IR_RANGE:
        return HOLDS_LIST;
    case IR_COLLECT:
        return node->collection == COLLECT_LIST  ? HOLDS_LIST
               : node->collection == COLLECT_MAP ? HOLDS_MAP
                                                 : HOLDS_ANYTHING;
    case IR_BUILTIN:
        return is_continuous(demand, node)                ? HOLDS_NUMBER
               : node->entry->builtin->gives == GIVES_ANY ? HOLDS_ANYTHING
                                                          : HOLDS_LIST;
    default:
        return HOLDS_ANYTHING;
    }
}

static void note_holding(Demand *demand, uint32_t slot, Holding holding) {
    const uint8_t joined = (uint8_t)(demand->holdings[slot] | holding);
    demand->has_learnt |= joined != demand->holdings[slot];
    demand->holdings[slot] = joined;
}

/* Nothing counts as either, since that can only become one of them, or anything. */
static bool may_take_for(const Demand *demand, const Ir *node, Holding wanted) {
    return (holding_of(demand, node) | wanted) == wanted;
}

static const Ir *yield_of(const Ir *node) {
    while (node->kind != IR_YIELD && node->count > 0)
        node = node->kind == IR_IF ? node->children[1] : ir_last(node);
    return node;
}

/* min and max compare lists too, so some item must be seen to be a number. */
static bool is_continuous(const Demand *demand, const Ir *node) {
    if (node->kind == IR_TOTAL) {
        const Ir *yield = yield_of(node);
        return (node->total == TOTAL_MIN || node->total == TOTAL_MAX) && yield->count > 0 &&
               may_take_for(demand, yield->children[0], HOLDS_NUMBER);
    }
    const Builtin *builtin = node->entry->builtin;
    if (!builtin->continuous || !builtin->total || node->count < 2)
        return builtin->continuous && !builtin->total && node->count == 1;
    for (uint32_t i = 0; i < node->count && node->walker != IR_TALL; i++)
        if (may_take_for(demand, node->children[i], HOLDS_NUMBER))
            return true;
    return false;
}

static bool is_map_variable(const Demand *demand, const Ir *node) {
    return node->kind == IR_LOCAL && may_take_for(demand, node, HOLDS_MAP);
}

/* The greatest of the slots of the pattern from this one on. */
static Need need_of_pattern(Demand *demand, const Ir *pattern, uint32_t from) {
    Need need = NEEDS_NOTHING;
    for (uint32_t slot = pattern->first_slot; slot < pattern->end_slot; slot++) {
        note_holding(demand, slot, HOLDS_ANYTHING);
        need = slot >= from && demand->needs[slot] > need ? demand->needs[slot] : need;
    }
    return need;
}

static Status visit_for(Demand *demand, Ir *node) {
    const Ir *pattern = node->children[0];
    Ir *source = node->children[1];
    const bool has_keys = source->kind == IR_BUILTIN && pattern->count == 2 &&
                          source->entry->builtin->gives == GIVES_KEYED_PAIRS;
    const Need need =
        need_of_pattern(demand, pattern, has_keys ? pattern->children[1]->first_slot : 0);
    TRY(is_map_variable(demand, source) ? measured(demand, source) : held(demand, source, need));
    return in_domain(demand, node->children[2]);
}

static Status visit_update(Demand *demand, Ir *node) {
    const uint32_t keys = node->count - (node->change != CHANGE_POP);
    const Holding holding = keys == 0 ? demand->holdings[node->slot] : HOLDS_ANYTHING;
    note_read(demand, node->slot);
    if (node->change == CHANGE_REMOVE && holding != HOLDS_MAP && holding != HOLDS_NOTHING)
        note_need(demand, node->slot, NEEDS_EXACT);
    for (uint32_t i = 0; i < keys; i++)
        TRY(exactly(demand, node->children[i]));
    if (node->change == CHANGE_POP)
        return STATUS_OK;
    const bool may_be_key = node->change == CHANGE_REMOVE ||
                            (node->change == CHANGE_PUSH && (holding | HOLDS_LIST) != HOLDS_LIST);
    return held(demand, node->children[keys], may_be_key ? NEEDS_EXACT : demand->needs[node->slot]);
}

static Status visit_builtin(Demand *demand, Ir *node) {
    const Builtin *builtin = node->entry->builtin;
    const Need need = is_continuous(demand, node) ? NEEDS_REAL : NEEDS_EXACT;
    for (uint32_t i = 0; i < node->count; i++)
        TRY(is_among(builtin->measures, i)
                ? measured(demand, node->children[i])
                : held(demand, node->children[i],
                       is_among(builtin->carries, i) ? NEEDS_NOTHING : need));
    return STATUS_OK;
}

/* What a loop of tail calls hands from turn to turn is as a variable of a block. */
static Status visit_call(Demand *demand, Ir *node) {
    for (uint32_t i = 0; i < node->count; i++) {
        Ir *argument = node->children[i];
        if (node->is_tail && node->routine->only_loops && argument->hold == HOLD_INFECTED)
            argument->hold = HOLD_BUILT;
        TRY(held(demand, argument, exact_if(node->routine->is_exact[i])));
    }
    return STATUS_OK;
}

/* How many of the first children are exact, for a node of no special kind. */
static uint32_t exact_children(const Ir *node) {
    switch (node->kind) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_LIST:
    case IR_SCOPE:
    case IR_EQUATION:
    case IR_THUNK:
    case IR_GENERATOR:
    case IR_BLOCK:
    case IR_SEQUENCE:
    case IR_RETURN:
        return 0;
    case IR_IF:
    case IR_SWITCH:
    case IR_WHILE:
        return 1;
    case IR_YIELD:
        return node->count - 1;
    case IR_TOTAL:
        return !total_is_arithmetic(node->total) && node->total != TOTAL_FIRST;
    case IR_COLLECT:
        return node->collection == COLLECT_SET;
    default:
        return node->count;
    }
}

static Status visit(void *state, Ir *node) {
    Demand *demand = state;
    switch (node->kind) {
    case IR_LOCAL:
        note_read(demand, node->slot);
        return STATUS_OK;
    case IR_LET:
    case IR_STORE:
        note_holding(demand, node->slot, holding_of(demand, node->children[0]));
        TRY(held(demand, node->children[0], demand->needs[node->slot]));
        return node->kind == IR_LET ? in_domain(demand, node->children[1]) : STATUS_OK;
    case IR_MATCH: {
        /* As a test it is a region, whose slots are read outside it. */
        const Need need = need_of_pattern(demand, node->children[0], 0);
        return held(demand, node->children[1], node->must ? need : NEEDS_EXACT);
    }
    case IR_FOR:
        return visit_for(demand, node);
    case IR_UPDATE:
        return visit_update(demand, node);
    case IR_BUILTIN:
        return visit_builtin(demand, node);
    case IR_CALL:
        return visit_call(demand, node);
    case IR_IS_FUNCTION:
        return measured(demand, node->children[0]);
    case IR_IN:
        TRY(exactly(demand, node->children[0]));
        return is_map_variable(demand, node->children[1]) ? measured(demand, node->children[1])
                                                          : exactly(demand, node->children[1]);
    case IR_POWER:
    case IR_INDEX:
        TRY(in_domain(demand, node->children[0]));
        return exactly(demand, node->children[1]);
    case IR_BINDER:
        note_holding(demand, node->slot, HOLDS_ANYTHING);
        note_need(demand, node->slot, NEEDS_EXACT);
        return in_domain(demand, node->children[0]);
    default:
        if (node->kind == IR_TOTAL && is_continuous(demand, node)) {
            Ir *item = yield_of(node)->children[0];
            if (item->hold == HOLD_INFECTED && demand->is_carried)
                item->hold = HOLD_IN_DOMAIN;
            return really(demand, node->children[0]);
        }
        for (uint32_t i = 0, exact = exact_children(node); i < node->count; i++)
            TRY(held(demand, node->children[i], exact_if(i < exact)));
        return STATUS_OK;
    }
}

/* The memo needs keys that can be equal, and two intervals never are. */
static void start(Demand *demand) {
    Routine *routine = demand->routine;
    demand->holdings = memory_zeroed(routine->frame_size, 1);
    demand->needs = memory_zeroed(routine->frame_size, 1);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        demand->holdings[i] = HOLDS_ANYTHING;
        routine->is_exact[i] =
            routine->is_recursive && !routine->only_loops && !(routine->invariants & slot_bit(i));
        demand->needs[i] = (uint8_t)exact_if(routine->is_exact[i]);
    }
}

Status find_exactness(Context *context, Routine *const *routines, size_t count) {
    LOCAL_ARRAY(Demand, demands, count);
    for (size_t i = 0; i < count; i++) {
        demands[i] = (Demand){.context = context, .routine = routines[i]};
        start(&demands[i]);
    }
    Status status = STATUS_OK;
    for (bool has_learnt = true; has_learnt && status == STATUS_OK;) {
        has_learnt = false;
        for (size_t i = count; i-- > 0 && status == STATUS_OK;) {
            demands[i].has_learnt = false;
            status = in_domain(&demands[i], routines[i]->body);
            has_learnt |= demands[i].has_learnt;
        }
    }
    for (size_t i = 0; i < count; i++) {
        memory_free(demands[i].holdings);
        memory_free(demands[i].needs);
    }
    return status;
}
