/* How the routines of a component call each other. */
#include "ir/passes.h"

typedef struct {
    Context *context;
    Routine *routine;
    bool is_tail, returns_are_tail;
    bool has_deep_call;
    /* Of the node that was last visited. */
    unsigned calls; /* within the component, at most: 0, 1, or 2 for more */
} Survey;

static bool passes_tail_on(const Ir *node, uint32_t child) {
    switch (node->kind) {
    case IR_IF:
        return child > 0;
    case IR_SWITCH:
        return child > 1;
    case IR_LET:
    case IR_SCOPE:
    case IR_BLOCK:
    case IR_SEQUENCE:
        return child + 1 == node->count;
    default:
        return false;
    }
}

static void note_own_call(Routine *routine, const Ir *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Ir *argument = call->children[i];
        if (argument->kind == IR_LOCAL && argument->slot == i)
            continue;
        routine->invariants &= ~slot_bit(i);
        if (routine->descending == 0 && i < routine->arity)
            routine->descending = i + 1;
    }
}

static Status survey(void *state, Ir *node) {
    Survey *self = state;
    const bool is_tail = self->is_tail, returns_are_tail = self->returns_are_tail;
    unsigned calls = 0, in_branches = 0;
    if (node->kind == IR_BLOCK)
        self->returns_are_tail = is_tail;
    for (uint32_t i = 0; i < node->count; i++) {
        const bool passes = passes_tail_on(node, i);
        self->is_tail = node->kind == IR_RETURN ? returns_are_tail : is_tail && passes;
        TRY(visit_child(self->context, survey, self, node->children[i]));
        if (passes && (node->kind == IR_IF || node->kind == IR_SWITCH))
            in_branches = self->calls > in_branches ? self->calls : in_branches;
        else
            calls += node->kind == IR_FOR || node->kind == IR_WHILE ? 2 * self->calls : self->calls;
    }
    self->returns_are_tail = returns_are_tail;
    if (node->kind == IR_APPLY)
        node->is_tail = is_tail;
    if (node->kind == IR_CALL && node->routine->component == self->routine->component) {
        node->is_tail = is_tail;
        self->has_deep_call |= !is_tail;
        calls++;
        if (node->routine == self->routine)
            note_own_call(self->routine, node);
    }
    /* Who knows how often a function value is called? */
    for (uint32_t i = 0; node->kind == IR_FUNCTION && i < node->callable->count; i++) {
        if (node->callable->symbol &&
            node->callable->routines[i]->component == self->routine->component) {
            self->has_deep_call = true;
            calls += 2;
        }
    }
    self->calls = calls + in_branches < 2 ? calls + in_branches : 2;
    return STATUS_OK;
}

typedef struct {
    Context *context;
    const Routine *component;
    bool is_endless; /* the node that was last visited is sure to call a routine that is */
    /* If set, it is enough that a call is made by a loop whose turns are the same in every call, or
     * by an expression that is handed to a built-in. `steady` has the slots that may decide those turns. */
    bool is_lenient;
    SlotSet steady;
} Escape;

/* The child that is all but sure to be evaluated, or NULL. */
static Ir *likely_child(Escape *self, const Ir *node) {
    const Ir *last = node->count > 0 ? ir_last(node) : NULL;
    if (!self->is_lenient || !last || node->end_slot > 64)
        return NULL;
    const bool is_filter = node->kind == IR_IF && last->kind == IR_SEQUENCE && last->count == 0;
    if (is_filter)
        return node->children[0]->reads & ~self->steady ? NULL : node->children[1];
    if (node->kind == IR_FOR) {
        if (node->children[1]->reads & ~self->steady)
            return NULL;
        if (node->children[0]->kind == IR_BIND)
            self->steady |= slot_bit(node->children[0]->slot);
        return node->children[2];
    }
    return node->kind == IR_THUNK || node->kind == IR_BINDER || node->kind == IR_TOTAL ||
                   node->kind == IR_YIELD
               ? node->children[0]
               : NULL;
}

/* While the search goes on, a routine's `order` is 0 once it is known to have a way out. */
static Status look_for_escape(void *state, Ir *node) {
    Escape *self = state;
    Ir *likely = likely_child(self, node);
    if (likely)
        return visit_child(self->context, look_for_escape, self, likely);
    const bool chooses = node->kind == IR_IF || node->kind == IR_SWITCH;
    uint32_t sure = node->count; /* children that are evaluated for certain */
    if (chooses || node->kind == IR_AND || node->kind == IR_OR || node->kind == IR_WHILE)
        sure = node->kind == IR_SWITCH ? 2 : 1;
    else if (node->kind >= IR_THUNK)
        sure = 0;
    bool is_endless = node->kind == IR_CALL && node->routine->component == self->component &&
                      node->routine->order > 0;
    for (uint32_t i = 0; i < sure && !is_endless; i++) {
        TRY(visit_child(self->context, look_for_escape, self, node->children[i]));
        is_endless = self->is_endless;
    }
    self->is_endless = is_endless || chooses;
    for (uint32_t i = sure; !is_endless && self->is_endless && i < node->count; i++)
        TRY(visit_child(self->context, look_for_escape, self, node->children[i]));
    return STATUS_OK;
}

static void mark_equation(Routine *routine, bool must) {
    Ir *body = routine->body;
    if (body->kind != IR_EQUATION) {
        routine->body = code_allocate(routine->code, sizeof *body + sizeof body);
        *routine->body = (Ir){.kind = IR_EQUATION,
                              .walker = IR_EQUATION,
                              .height = body->height,
                              .count = 1,
                              .size = body->size + 1,
                              .first_slot = routine->parameter_count,
                              .end_slot = routine->frame_size,
                              .reads = UINT64_MAX,
                              .writes = body->writes,
                              .span = body->span,
                              .routine = routine};
        routine->body->children[0] = body;
    }
    routine->body->must = must;
}

/* Those that are the same in every call within a component of so many routines. */
static SlotSet steady_parameters(const Routine *routine, size_t count) {
    const SlotSet all = slot_bit(routine->parameter_count) - 1;
    return count == 1 && routine->descending == 0 ? all : all & routine->invariants;
}

static Status mark_equations(Escape escape, Routine *const *routines, size_t count) {
    Context *context = escape.context;
    for (size_t i = 0; i < count; i++)
        routines[i]->order = 1;
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        for (size_t i = count; i-- > 0;) {
            if (routines[i]->order == 0)
                continue;
            escape.steady = steady_parameters(routines[i], count);
            TRY(visit_child(context, look_for_escape, &escape, routines[i]->body));
            has_learnt |= !escape.is_endless;
            routines[i]->order *= escape.is_endless;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (routines[i]->order > 0 && routines[i]->symbol)
            mark_equation(routines[i], !escape.is_lenient);
    return STATUS_OK;
}

Status find_recursion(Context *context, Routine *const *routines, size_t count) {
    bool is_recursive = false, branches = false, has_deep_call = false;
    size_t functions = 0;
    for (size_t i = 0; i < count; i++) {
        Routine *routine = routines[i];
        const bool is_statement = i == 0 && !routine->symbol;
        Survey state = {context, routine, !is_statement, false, false, 0};
        routine->invariants = routine->parameter_count <= 64 ? UINT64_MAX : 0;
        TRY(visit_child(context, survey, &state, routine->body));
        is_recursive |= routine->is_recursive;
        branches |= state.calls > (routine->symbol ? 1U : 0U);
        has_deep_call |= state.has_deep_call || (!routine->symbol && state.calls > 0);
        functions += routine->symbol != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        Routine *routine = routines[i];
        routine->is_recursive = is_recursive && routine->symbol;
        routine->branches = branches;
        routine->only_loops = !has_deep_call;
        if (functions > 1 || routine->descending == 0)
            routine->invariants = 0;
    }
    if (!is_recursive)
        return STATUS_OK;
    TRY(mark_equations((Escape){context, routines[0], false, true, 0}, routines, count));
    return mark_equations((Escape){context, routines[0], false, false, 0}, routines, count);
}
