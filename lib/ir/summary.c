#include "ir/passes.h"

#include <assert.h>

/* Between two looks at the stack there are at most this many levels. */
enum { TALL = 24 };

typedef struct {
    Visit visit;
    void *state;
    Ir *node;
} VisitErrand;

static Status run_errand(void *state) {
    const VisitErrand *errand = state;
    return errand->visit(errand->state, errand->node);
}

Status visit_further(Context *context, Visit visit, void *state, Ir *node) {
    return stack_extend(context, &context->stack, run_errand, &(VisitErrand){visit, state, node});
}

typedef struct {
    Context *context;
    uint32_t *numbers;
    uint32_t count;
} Numbering;

static uint32_t slots_bound_by(const Ir *node) {
    if (node->kind == IR_BLOCK)
        return node->number;
    return node->kind == IR_LET || node->kind == IR_BIND || node->kind == IR_ONCE ||
           node->kind == IR_BINDER;
}

static void number_slots(Numbering *numbering, Ir *node) {
    const uint32_t bound = slots_bound_by(node);
    for (uint32_t i = 0; i < bound; i++)
        numbering->numbers[node->slot + i] = ++numbering->count;
    if (node->kind == IR_LOCAL || node->kind == IR_STORE || node->kind == IR_UPDATE || bound > 0) {
        assert(numbering->numbers[node->slot] > 0);
        node->slot = numbering->numbers[node->slot] - 1;
    }
    if (node->kind == IR_LOCAL || node->kind == IR_UPDATE)
        node->reads = slot_bit(node->slot);
    if (node->kind == IR_STORE || node->kind == IR_UPDATE)
        node->writes = slot_bit(node->slot);
}

static Status sum_up(void *state, Ir *node) {
    Numbering *numbering = state;
    node->first_slot = numbering->count;
    number_slots(numbering, node);
    node->size = node->height = 1;
    node->is_plain = node->kind != IR_CALL && node->kind != IR_APPLY && node->kind != IR_FOR &&
                     node->kind != IR_WHILE;
    for (uint32_t i = 0; i < node->count; i++) {
        Ir *child = node->children[i];
        TRY(visit_child(numbering->context, sum_up, state, child));
        node->reads |= child->reads;
        node->writes |= child->writes;
        node->is_plain &= child->is_plain;
        node->size = child->size < UINT32_MAX - node->size ? node->size + child->size : UINT32_MAX;
        if (child->height >= node->height)
            node->height = child->height < TALL ? (uint16_t)(child->height + 1) : TALL;
    }
    node->end_slot = numbering->count;
    if (node->first_slot < 64) {
        node->reads &= slot_bit(node->first_slot) - 1;
        node->writes &= slot_bit(node->first_slot) - 1;
    }
    if (node->walker == IR_QUOTIENT && !node->is_plain)
        node->walker = node->kind;
    if (node->height == TALL)
        node->walker = IR_TALL;
    return STATUS_OK;
}

Status summarise(Context *context, Routine *routine, uint32_t *numbers) {
    Numbering numbering = {context, numbers, routine->parameter_count};
    TRY(visit_child(context, sum_up, &numbering, routine->body));
    routine->frame_size = numbering.count;
    routine->is_exact = code_allocate(routine->code, routine->frame_size);
    return STATUS_OK;
}
