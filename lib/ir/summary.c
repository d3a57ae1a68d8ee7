#include "domain/deferred.h"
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
    SlotSet reals; /* the slots that are bound to one */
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

static Nature real_if(bool condition) {
    return condition ? NATURE_REAL : NATURE_UNKNOWN;
}

static bool is_fraction(const Ir *node) {
    return node->kind == IR_DIVIDE || node->constant.tag == VALUE_FRACTION;
}

static Nature nature_of_call(const Ir *node) {
    const Builtin *builtin = node->entry->builtin;
    if (builtin->real || !builtin->ball || !ir_has_real_operand(node))
        return real_if(builtin->real);
    return builtin->rounds ? NATURE_WHOLE : NATURE_REAL;
}

static Nature nature_of(const Numbering *numbering, const Ir *node) {
    bool is_barred = !node->is_plain || node->height == TALL || node->kind >= IR_FUNCTION;
    for (uint32_t i = 0; i < node->count; i++)
        is_barred |= node->children[i]->nature == NATURE_BARRED;
    if (is_barred)
        return NATURE_BARRED;
    switch (node->kind) {
    case IR_CONSTANT:
        return real_if(value_deferred(node->constant) &&
                       value_deferred(node->constant)->reason == STATUS_IRRATIONAL);
    case IR_LOCAL:
        return real_if(node->slot < 64 && numbering->reals & slot_bit(node->slot));
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_REMAINDER:
        return real_if(ir_has_real_operand(node));
    case IR_POWER:
        return real_if(ir_has_real_operand(node) || is_fraction(node->children[1]));
    case IR_FLOOR_DIVIDE:
        return ir_has_real_operand(node) ? NATURE_WHOLE : NATURE_UNKNOWN;
    case IR_COMPARE:
        return ir_has_real_operand(node) ? NATURE_TRUTH : NATURE_UNKNOWN;
    case IR_AND:
    case IR_OR:
    case IR_NOT:
        return node->children[0]->nature == NATURE_TRUTH || ir_last(node)->nature == NATURE_TRUTH
                   ? NATURE_TRUTH
                   : NATURE_UNKNOWN;
    case IR_LET:
        return ir_last(node)->nature;
    case IR_BUILTIN:
        return nature_of_call(node);
    default:
        return NATURE_UNKNOWN;
    }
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
        if (node->kind == IR_LET && i == 0 && child->nature == NATURE_REAL && node->slot < 64)
            numbering->reals |= slot_bit(node->slot);
        node->reads |= child->reads;
        node->writes |= child->writes;
        node->is_plain &= child->is_plain;
        node->size = child->size < UINT32_MAX - node->size ? node->size + child->size : UINT32_MAX;
        if (child->height >= node->height)
            node->height = child->height < TALL ? (uint8_t)(child->height + 1) : TALL;
    }
    node->end_slot = numbering->count;
    if (node->first_slot < 64) {
        node->reads &= slot_bit(node->first_slot) - 1;
        node->writes &= slot_bit(node->first_slot) - 1;
    }
    if (node->walker == IR_QUOTIENT && !node->is_plain)
        node->walker = node->kind;
    node->nature = (uint8_t)nature_of(numbering, node);
    if (node->nature >= NATURE_REAL && node->count > 0 && node->walker == node->kind)
        node->walker = IR_ESTIMATED;
    if (node->height == TALL)
        node->walker = IR_TALL;
    return STATUS_OK;
}

Status summarise(Context *context, Routine *routine, uint32_t *numbers) {
    Numbering numbering = {.context = context, .count = routine->parameter_count};
    numbering.numbers = numbers;
    TRY(visit_child(context, sum_up, &numbering, routine->body));
    routine->frame_size = numbering.count;
    routine->is_exact = code_allocate(routine->code, routine->frame_size);
    return STATUS_OK;
}
