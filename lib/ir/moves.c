/* Finds the last reads of slots, which may take the value instead of sharing it. That is how
 * `L = f(L)` and a tail call change a table in place. The tree is gone through backwards. */
#include "ir/passes.h"

enum { DEEPEST_SEARCH = 16 };

typedef struct {
    Context *context;
    bool slots_are_distinct; /* each has a bit of its own */
    SlotSet live;            /* may be read later */
    SlotSet at_jump;         /* may be read after a break, continue or return */
    SlotSet pinned;          /* are read where evaluation may come again */
    bool is_kept;            /* the node's value is stored or handed on, and not just looked at */
    SlotSet sharers;         /* may keep a container from being changed in place */
    SlotSet looked_into;     /* have been seen to hold a container or a function */
} Liveness;

/* Whether it may evaluate a child more than once, later, or in an order of its own. */
static bool repeats_children(const Ir *node) {
    switch (node->kind) {
    case IR_REMAINDER:
    case IR_MOD:
    case IR_POWER:
    case IR_FLOOR_DIVIDE:
    case IR_RANGE:
    case IR_INDEX:
    case IR_IN:
    case IR_THUNK:
    case IR_BINDER:
    case IR_GENERATOR:
    case IR_TOTAL:
    case IR_COLLECT:
    case IR_YIELD:
        return true;
    case IR_BUILTIN:
        for (uint32_t i = 0; i < node->count; i++)
            if (node->children[i]->kind == IR_GENERATOR)
                return true;
        return false;
    default:
        return false;
    }
}

static bool keeps_child(const Ir *node, uint32_t index, bool is_kept) {
    switch (node->kind) {
    case IR_CALL:
    case IR_BUILTIN:
    case IR_LIST:
    case IR_STORE:
    case IR_RETURN:
    case IR_MATCH:
        return true;
    case IR_APPLY:
        return index > 0;
    case IR_UPDATE:
        return index + 1 == node->count && node->change != CHANGE_POP;
    case IR_LET:
        return index == 0 || is_kept;
    case IR_IF:
    case IR_SWITCH:
        return index > 0 && is_kept;
    case IR_SCOPE:
    case IR_BLOCK:
    case IR_SEQUENCE:
        return is_kept;
    default:
        return false;
    }
}

static Status visit(void *state, Ir *node);

/* `dying` are the slots that the node is the last to read. */
static void let_go(Liveness *self, Ir *node, SlotSet dying) {
    if (node->count == 0 || !self->slots_are_distinct)
        return;
    const bool looks = node->kind == IR_INDEX || node->kind == IR_APPLY || node->kind == IR_IN;
    const Ir *holder = node->children[node->kind == IR_IN];
    const SlotSet held = looks && holder->kind == IR_LOCAL ? holder->reads : 0;
    self->looked_into |= held;
    const bool may_jump = node->kind >= IR_IF && node->kind <= IR_SCOPE;
    if (node->writes || node->walker != node->kind || may_jump)
        return;
    if (node->kind == IR_INDEX && node->children[1]->kind == IR_RANGE && held & dying) {
        node->move = MOVE_CONTAINER;
        node->writes = held;
    } else if (node->kind < IR_THUNK || node->kind == IR_TOTAL || node->kind == IR_COLLECT) {
        node->writes = dying & self->sharers & self->looked_into;
        node->walker = node->writes ? IR_LAST_LOOK : node->walker;
    }
}

static Status visit_part(Liveness *self, Ir *node, uint32_t index, bool is_kept) {
    Ir *child = node->children[index];
    const SlotSet needed = self->live | self->pinned;
    self->is_kept = keeps_child(node, index, is_kept);
    TRY(visit_child(self->context, visit, self, child));
    let_go(self, child, child->reads & ~needed);
    node->writes |= child->writes & node->reads;
    return STATUS_OK;
}

static Status visit_choice(Liveness *self, Ir *node, bool is_kept) {
    const SlotSet after = self->live;
    SlotSet before = after;
    for (uint32_t i = 1; i < node->count; i++) {
        self->live = after;
        TRY(visit_part(self, node, i, is_kept));
        before |= self->live;
    }
    self->live = before;
    return visit_part(self, node, 0, is_kept);
}

/* The slots that the node may read before it stores to them. It adds those that it surely stores to. */
static SlotSet reads_first(const Ir *node, SlotSet *stored, unsigned depth) {
    const bool in_order = node->kind == IR_SEQUENCE || node->kind == IR_STORE ||
                          node->kind == IR_LET || node->kind == IR_SCOPE;
    const bool branches = node->kind == IR_IF || node->kind == IR_FOR || node->kind == IR_WHILE;
    if (depth == 0 || (!in_order && !branches))
        return node->reads & ~*stored;
    SlotSet reads = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        SlotSet in_branch = *stored;
        reads |= reads_first(node->children[i], in_order ? stored : &in_branch, depth - 1);
    }
    *stored |= node->kind == IR_STORE ? slot_bit(node->slot) : 0;
    return reads & node->reads;
}

/* The next turn may read all that the loop does, but for what it stores first. */
static Status visit_loop(Liveness *self, Ir *node) {
    const SlotSet outer_jumps = self->at_jump;
    const SlotSet around = self->at_jump = self->live |=
        reads_first(node, &(SlotSet){0}, self->slots_are_distinct ? DEEPEST_SEARCH : 0) |
        self->at_jump;
    for (uint32_t i = node->count; i-- > 0;) {
        TRY(visit_part(self, node, i, false));
        self->live |= around;
    }
    self->at_jump = outer_jumps;
    return STATUS_OK;
}

/* `s += E` adds to a long number in place. */
static void move_into_sum(const Liveness *self, Ir *store) {
    Ir *sum = store->children[0];
    if (sum->kind != IR_ADD && sum->kind != IR_SUBTRACT)
        return;
    Ir *left = sum->children[0];
    const SlotSet bit = slot_bit(store->slot);
    if (left->kind != IR_LOCAL || left->slot != store->slot ||
        (sum->children[1]->reads | self->pinned) & bit)
        return;
    left->move = MOVE_ANYTHING;
    left->writes = bit;
    sum->writes |= bit;
}

static Status visit(void *state, Ir *node) {
    Liveness *self = state;
    const bool is_kept = self->is_kept;
    const SlotSet pinned = self->pinned, bit = slot_bit(node->slot);
    switch (node->kind) {
    case IR_LOCAL:
        if (is_kept && !((self->live | pinned) & bit)) {
            node->move = MOVE_CONTAINER;
            node->writes = bit;
        }
        self->live |= bit;
        return STATUS_OK;
    case IR_IF:
    case IR_SWITCH:
        return visit_choice(self, node, is_kept);
    case IR_FOR:
    case IR_WHILE:
        return visit_loop(self, node);
    case IR_BREAK:
    case IR_CONTINUE:
    case IR_RETURN:
        self->live |= self->at_jump;
        break;
    case IR_STORE:
        self->live &= self->slots_are_distinct ? ~bit : UINT64_MAX;
        move_into_sum(self, node);
        break;
    case IR_UPDATE:
        self->live |= bit;
        break;
    default:
        break;
    }
    const SlotSet at_jump = self->at_jump;
    if (node->kind == IR_BLOCK)
        self->at_jump = self->live;
    if (repeats_children(node))
        self->pinned |= node->reads;
    for (uint32_t i = node->count; i-- > 0;)
        TRY(visit_part(self, node, i, is_kept));
    self->pinned = pinned;
    self->at_jump = at_jump;
    return STATUS_OK;
}

/* A statement's inputs are read back when it ends. */
Status find_moves(Context *context, Routine *routine) {
    const bool is_statement = routine->component == routine && !routine->symbol;
    const uint32_t inputs = is_statement ? routine->parameter_count : 0;
    const SlotSet live = inputs < 64 ? slot_bit(inputs) - 1 : UINT64_MAX;
    Liveness liveness = {context, routine->frame_size <= 64, live, live, .is_kept = true};
    TRY(find_put_backs(context, routine));
    TRY(find_sharers(context, routine, &liveness.sharers));
    TRY(visit_child(context, visit, &liveness, routine->body));
    routine->moved = routine->body->writes;
    return STATUS_OK;
}
