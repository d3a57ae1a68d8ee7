#include "plan/term_scope.h"

#include "domain/compare.h"
#include "value/order.h"

TermScope *term_scope_new(ArithmeticTerm *term, Code *code, uint32_t size, uint32_t index_slot) {
    TermScope *scope = memory_array(1, sizeof *scope);
    *scope = (TermScope){term,
                         code,
                         size,
                         index_slot,
                         memory_zeroed(size, sizeof(Value)),
                         memory_zeroed(size, sizeof(Subterm)),
                         index_slot < size ? slot_bit(index_slot) : 0,
                         term->scopes};
    return term->scopes = scope;
}

void arithmetic_term_clear(ArithmeticTerm *term) {
    expanded_clear(&term->monomials);
    for (size_t i = 0; i < term->atom_count; i++)
        value_release(term->atoms[i].detail);
    for (TermScope *scope; (scope = term->scopes); memory_free(scope)) {
        term->scopes = scope->next;
        for (uint32_t i = 0; i < scope->size; i++)
            value_release(scope->values[i]);
        memory_free(scope->values);
        memory_free(scope->bindings);
    }
}

static Status evaluate_subterm(Subterm part, Value k, Value *out);

static Status slot_at(const TermScope *scope, uint32_t slot, Value k, Value *out) {
    if (scope->bindings[slot].node)
        return evaluate_subterm(scope->bindings[slot], k, out);
    *out = value_retain(slot == scope->index_slot ? k : scope->values[slot]);
    return out->tag == VALUE_NONE || value_holds_inexact(*out) ? STATUS_UNABLE : STATUS_OK;
}

/* On a copy of the slots that it reads, since it may move them. */
static Status evaluate_subterm(Subterm part, Value k, Value *out) {
    enum { SHORT_FRAME = 32 };
    const Job *job = part.scope->term->job;
    const uint32_t size = part.node->end_slot;
    Value room[SHORT_FRAME];
    Value *slots = size <= SHORT_FRAME ? room : memory_array(size, sizeof *slots);
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < size; i++) {
        slots[i].tag = VALUE_NONE;
        if (status == STATUS_OK && i < part.node->first_slot && part.node->reads & slot_bit(i))
            status = slot_at(part.scope, i, k, &slots[i]);
    }
    if (status == STATUS_OK)
        status = job->evaluator->evaluate(job->context, part.scope->code, slots, part.node, out);
    for (uint32_t i = 0; i < size; i++)
        value_release(slots[i]);
    if (slots != room)
        memory_free(slots);
    return status;
}

static Status put_to_use(Context *context, TermUse use, Value *value) {
    bool holds = true;
    if (use == USED_AS_NUMBER)
        return STATUS_OK;
    if (use == USED_IN_COUNT && !value_is_rational(value_plain(*value)))
        return STATUS_UNABLE;
    if (use == USED_AS_CONDITION || value->tag == VALUE_TRUTH)
        TRY(value_is_true(context, *value, &holds));
    value_replace(value, value_word(holds));
    return STATUS_OK;
}

Status subterm_at(Subterm part, TermUse use, Value k, Value *out) {
    LOCAL_VALUE(value);
    Status status = evaluate_subterm(part, k, &value);
    if (status == STATUS_OK)
        status = put_to_use(part.scope->term->job->context, use, &value);
    if (status == STATUS_OK)
        *out = value_take(&value);
    return status == STATUS_OK || status >= STATUS_STOPPED ? status : STATUS_UNABLE;
}

Status subterm_rational(Subterm part, TermUse use, Value k, Value *out) {
    LOCAL_VALUE(value);
    TRY(subterm_at(part, use, k, &value));
    if (!value_is_rational(value_plain(value)))
        return STATUS_UNABLE;
    *out = value_retain(value_plain(value));
    return STATUS_OK;
}

static bool is_same_atom(const TermAtom *a, const TermAtom *b) {
    if (a->kind != b->kind || a->kind == ATOM_PRIME)
        return a->kind == b->kind;
    if (a->kind == ATOM_FLOOR || a->kind == ATOM_PERIODIC)
        return value_order(a->detail, b->detail) == 0;
    if (a->kind == ATOM_QUOTIENT && a->detail.word != b->detail.word)
        return false;
    return a->part.scope == b->part.scope && a->part.node == b->part.node && a->use == b->use;
}

Status add_atom(ArithmeticTerm *term, TermAtom atom, Value coefficient, Expanded *out) {
    LOCAL_VALUE(detail);
    detail = atom.detail;
    size_t i = 0;
    while (i < term->atom_count && !is_same_atom(&term->atoms[i], &atom))
        i++;
    if (i == MOST_ATOMS)
        return STATUS_UNABLE;
    if (i == term->atom_count) {
        term->atoms[term->atom_count++] = atom;
        value_retain(detail);
    }
    return expanded_add_one(term, out, coefficient, 0, i);
}
