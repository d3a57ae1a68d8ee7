/* Finds the slots that must be exact.
 *
 * A routine is evaluated in some domain, but a condition, an index, the operand of an inner `mod` and
 * their like are not: each starts a region with a domain of its own. A number of the domain must never
 * cross into such a region, so a slot that is read in one, and bound outside it, is exact. What is
 * stored in an exact slot is then such a region too. Slots are numbered as they are bound, so those
 * outside a region are just those below its first. */
#include "domain/container.h"
#include "ir/passes.h"

/* What a slot is known to hold. It tells where a key cannot be a number of the domain. */
typedef enum { HOLDS_NOTHING, HOLDS_LIST, HOLDS_MAP, HOLDS_ANYTHING } Holding;

typedef struct {
    Context *context;
    Routine *routine;
    uint8_t *holdings;
    uint32_t floor; /* the first slot of the region */
    bool has_learnt;
} Demand;

static Status visit(void *state, Ir *node);

static Status in_domain(Demand *demand, Ir *node) {
    return visit_child(demand->context, visit, demand, node);
}

static Status exactly(Demand *demand, Ir *node) {
    const uint32_t floor = demand->floor;
    demand->floor = node->first_slot;
    node->hold = HOLD_EXACT;
    const Status status = in_domain(demand, node);
    demand->floor = floor;
    return status;
}

static Status held(Demand *demand, Ir *node, bool is_exact) {
    return is_exact ? exactly(demand, node) : in_domain(demand, node);
}

static void make_exact(Demand *demand, uint32_t slot) {
    demand->has_learnt |= !demand->routine->is_exact[slot];
    demand->routine->is_exact[slot] = true;
}

/* For one of which only the length or the keys are looked at. */
static Status measured(Demand *demand, Ir *node) {
    Ir *root = node;
    while (root->kind == IR_INDEX && root->children[1]->kind != IR_RANGE)
        root = root->children[0];
    if (root->kind != IR_LOCAL)
        return exactly(demand, node);
    for (; node != root; node = node->children[0]) {
        node->hold = HOLD_EXACT;
        TRY(exactly(demand, node->children[1]));
    }
    root->hold = HOLD_EXACT;
    return STATUS_OK;
}

static Holding holding_of(const Demand *demand, const Ir *node) {
    switch (node->kind) {
    case IR_LOCAL:
        return demand->holdings[node->slot];
    case IR_CONSTANT:
        return node->constant.tag == VALUE_LIST ? HOLDS_LIST
               : value_is_map(node->constant)   ? HOLDS_MAP
                                                : HOLDS_ANYTHING;
    case IR_LIST:
    case IR_RANGE:
        return HOLDS_LIST;
    case IR_COLLECT:
        return node->collection == COLLECT_LIST  ? HOLDS_LIST
               : node->collection == COLLECT_MAP ? HOLDS_MAP
                                                 : HOLDS_ANYTHING;
    case IR_BUILTIN:
        return node->entry->builtin->gives == GIVES_ANY ? HOLDS_ANYTHING : HOLDS_LIST;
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

static bool is_map_variable(const Demand *demand, const Ir *node) {
    return node->kind == IR_LOCAL && may_take_for(demand, node, HOLDS_MAP);
}

/* Whether any slot of the pattern from this one on is exact. */
static bool pattern_is_exact(Demand *demand, const Ir *pattern, uint32_t from) {
    bool is_exact = false;
    for (uint32_t slot = pattern->first_slot; slot < pattern->end_slot; slot++) {
        note_holding(demand, slot, HOLDS_ANYTHING);
        is_exact |= slot >= from && demand->routine->is_exact[slot];
    }
    return is_exact;
}

static Status visit_for(Demand *demand, Ir *node) {
    const Ir *pattern = node->children[0];
    Ir *source = node->children[1];
    const bool has_keys = source->kind == IR_BUILTIN && pattern->count == 2 &&
                          source->entry->builtin->gives == GIVES_KEYED_PAIRS;
    const bool is_exact =
        pattern_is_exact(demand, pattern, has_keys ? pattern->children[1]->first_slot : 0);
    TRY(is_map_variable(demand, source) ? measured(demand, source)
                                        : held(demand, source, is_exact));
    return in_domain(demand, node->children[2]);
}

static Status visit_update(Demand *demand, Ir *node) {
    const uint32_t keys = node->count - (node->change != CHANGE_POP);
    const Holding holding = keys == 0 ? demand->holdings[node->slot] : HOLDS_ANYTHING;
    if (node->slot < demand->floor ||
        (node->change == CHANGE_REMOVE && holding != HOLDS_MAP && holding != HOLDS_NOTHING))
        make_exact(demand, node->slot);
    for (uint32_t i = 0; i < keys; i++)
        TRY(exactly(demand, node->children[i]));
    if (node->change == CHANGE_POP)
        return STATUS_OK;
    const bool may_be_key = node->change == CHANGE_REMOVE ||
                            (node->change == CHANGE_PUSH && (holding | HOLDS_LIST) != HOLDS_LIST);
    return held(demand, node->children[keys], may_be_key || demand->routine->is_exact[node->slot]);
}

static Status visit_builtin(Demand *demand, Ir *node) {
    const Builtin *builtin = node->entry->builtin;
    for (uint32_t i = 0; i < node->count; i++)
        TRY(is_among(builtin->measures, i)
                ? measured(demand, node->children[i])
                : held(demand, node->children[i], !is_among(builtin->carries, i)));
    return STATUS_OK;
}

/* What a loop of tail calls hands from turn to turn is as a variable of a block. */
static Status visit_call(Demand *demand, Ir *node) {
    for (uint32_t i = 0; i < node->count; i++) {
        Ir *argument = node->children[i];
        if (node->is_tail && node->routine->only_loops && argument->hold == HOLD_INFECTED)
            argument->hold = HOLD_BUILT;
        TRY(held(demand, argument, node->routine->is_exact[i]));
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
        if (node->slot < demand->floor)
            make_exact(demand, node->slot);
        return STATUS_OK;
    case IR_LET:
    case IR_STORE:
        note_holding(demand, node->slot, holding_of(demand, node->children[0]));
        TRY(held(demand, node->children[0], demand->routine->is_exact[node->slot]));
        return node->kind == IR_LET ? in_domain(demand, node->children[1]) : STATUS_OK;
    case IR_MATCH: {
        /* As a test it is a region, whose slots are read outside it. */
        const bool is_exact = pattern_is_exact(demand, node->children[0], 0);
        return held(demand, node->children[1], is_exact || !node->must);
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
        return exactly(demand, node->children[0]);
    default:
        for (uint32_t i = 0, exact = exact_children(node); i < node->count; i++)
            TRY(held(demand, node->children[i], i < exact));
        return STATUS_OK;
    }
}

/* The memo needs keys that can be equal, and two intervals never are. */
static void start(Demand *demand) {
    Routine *routine = demand->routine;
    demand->holdings = memory_zeroed(routine->frame_size, 1);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        demand->holdings[i] = HOLDS_ANYTHING;
        routine->is_exact[i] =
            routine->is_recursive && !routine->only_loops && !(routine->invariants & slot_bit(i));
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
    for (size_t i = 0; i < count; i++)
        memory_free(demands[i].holdings);
    return status;
}
