#include "proof/subject.h"

#include "eval/thunk.h"

void read_classes(ProofSubject *self, SubjectReader read, MixClasses *classes) {
    Prover *p = self->p;
    classes->count = 1;
    for (int64_t r = 0; going(p) && r < classes->count; r++) {
        const Value n = plus(p, self->first,
                             times(p, self->step, edge_value(p, (StripEdge){classes->count, r})));
        self->frame.slots[self->slot] = slot_varying(mix_of(p, n));
        classes->at[r] = read(&self->frame, self->node);
        mix_require_regular(p, classes->at[r]);
        if (classes->count * p->setting->wished <= MOST_CLASSES &&
            prover_grants(p, WANTS_CLASSES_OF_N)) {
            classes->count *= p->setting->wished;
            *p->setting = (ProofSetting){.from = 1, .has_classes = true};
            r = -1;
        }
    }
}

ProofSubject subject_of(Prover *p, Value binder) {
    const Ir *node;
    LOCAL_VALUE(slots);
    Code *code;
    slots = binder_open(binder, &node, &code);
    const MixFrame frame = mix_frame_new(p, code, node->end_slot, NULL, 0);
    for (size_t i = 0; i < value_list(slots)->count; i++) {
        const Value value = value_retain(list_at(value_list(slots), i));
        frame.slots[i].value = prover_take(p, STATUS_OK, &value);
    }
    return (ProofSubject){p,          binder,        frame,        node->children[0],
                          node->slot, value_word(0), value_word(1)};
}

Value function_at(Prover *p, Value function, int64_t n) {
    if (!going(p))
        return value_word(1);
    LOCAL_VALUE(waiting);
    Value value;
    Status status = function.object->type->apply(p->context, function.object,
                                                 (Value[]){value_word(n)}, 1, &waiting);
    status = status == STATUS_OK ? value_exact(p->context, waiting, &value) : status;
    if (status == STATUS_UNDEFINED)
        return (Value){.tag = VALUE_NONE};
    value = value_plain(prover_take(p, status, &value));
    if (!value_is_scalar(value))
        GIVE_UP(p, "its value at %lld is %s", (long long)n, value_noun(value));
    return going(p) ? value : value_word(1);
}

int64_t first_settled(Prover *p, int64_t classes) {
    if (p->setting->from > LATEST_START / classes)
        GIVE_UP(p, "it takes its final form only past n = %d", LATEST_START);
    return going(p) ? classes * p->setting->from : 0;
}

Value term_of_subject(Prover *p, const Recurrent *self, int64_t n) {
    const Value value = function_at(p, ((const ProofSubject *)self->source)->binder, n);
    if (!value.tag)
        GIVE_UP(p, "it is undefined at %lld", (long long)n);
    return going(p) ? value : value_word(1);
}

Value function_of_text(Prover *p, const char *text, TextFunction kind) {
    LOCAL_TEXT(clauses);
    text_append(&clauses, text);
    const Value function =
        formula_define_as(&clauses, kind, p->name.tag ? symbol_name(p->name) : "n");
    return prover_take(p, STATUS_OK, &function);
}

Status prover_finish(const Prover *p, Value result, Value *out) {
    if (going(p))
        *out = value_retain(result);
    return p->status;
}
