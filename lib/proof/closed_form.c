/* closedform: the shortest of the ways to write it, and the first terms that are exceptions. */
#include "proof/subject.h"

#include "value/order.h"

enum { MOST_EXCEPTIONS = 40 };

static Mix joined_classes(const ProofSubject *self, const MixClasses *classes) {
    Prover *p = self->p;
    if (classes->count == 1)
        return classes->at[0];
    const Tuple factors = joint_recurrence(self, classes);
    Recurrent *sequence = recurrent_new(p, RECURRENT_OPAQUE, (ShiftRelation){factors, {0}});
    sequence->term = term_of_subject;
    sequence->source = self;
    return factors.count > 1 ? mix_sequence(p, sequence, p->variables[INDEX]) : (Mix){0};
}

static const char *cases_text(Prover *p, const MixClasses *classes, ClosedVerdict *verdict) {
    const char *text = "";
    for (int64_t r = 0; going(p) && r < classes->count; r++) {
        Mix mix = classes->at[r];
        const Value n = over(p, offset_by(p, p->name, -r), value_word(classes->count));
        if ((*verdict = mix_solve(p, &mix)) != CLOSED_FOUND)
            return NULL;
        const char *own = write_closed_form(p, mix, n);
        if (!own) {
            *verdict = CLOSED_UNKNOWN;
            return NULL;
        }
        text = r + 1 == classes->count
                   ? prover_format(p, "%s%s", text, own)
                   : prover_format(p, "%sif %s %% %d == %d then %s else ", text,
                                   symbol_name(p->name), (int)classes->count, (int)r, own);
    }
    return going(p) ? text : NULL;
}

/* A try at something tidier, whose failure does not count. It gets a part of the time that is left. */
static const char *try_cases(const ProofSubject *self, const MixClasses *given, int64_t count,
                             int64_t *settled) {
    Prover *p = self->p;
    if (!going(p))
        return NULL;
    const ProofSetting before = *p->setting;
    const double withheld = p->seconds_left * 0.9;
    p->seconds_left -= withheld;
    MixClasses classes = {count, {joined_classes(self, given)}};
    for (int64_t r = count; count > 1 && r--;)
        classes.at[r] =
            mix_substitute(p, classes.at[0], INDEX, edge_value(p, (StripEdge){count, r}));
    ClosedVerdict verdict;
    const char *text = cases_text(p, &classes, &verdict);
    *settled = text ? first_settled(p, count) : *settled;
    text = going(p) ? text : NULL;
    p->status = p->status == STATUS_UNABLE ? STATUS_OK : p->status;
    p->seconds_left += withheld;
    p->setting = &p->outermost;
    *p->setting = before;
    return text;
}

/* The text is known to be right from `settled` on. Before that it is compared term by term. */
static Value with_exceptions(const ProofSubject *self, const char *text, int64_t settled) {
    Prover *p = self->p;
    const Value general = function_of_text(p, text, TEXT_EXPRESSION);
    const char *cases = "";
    int exceptions = 0;
    for (int64_t n = 0; going(p) && n <= settled; n++) {
        const Value wanted = function_at(p, self->binder, n);
        const Value got = wanted.tag ? function_at(p, general, n) : wanted;
        if (!wanted.tag || (got.tag && value_order(got, wanted) == 0))
            continue;
        if (n == settled)
            GIVE_UP(p, "a closed form failed its check");
        if (++exceptions > MOST_EXCEPTIONS)
            GIVE_UP(p, "more than %d of its first terms are exceptions", MOST_EXCEPTIONS);
        cases = prover_format(p, "%sif %s == %d then %s else ", cases, symbol_name(p->name), (int)n,
                              prover_show(p, wanted));
    }
    NOTE_METHOD(p->context, "the terms up to %s = %lld were compared", symbol_name(p->name),
                (long long)settled);
    return exceptions ? function_of_text(p, prover_format(p, "%s%s", cases, text), TEXT_EXPRESSION)
                      : general;
}

Status find_closed_form(Context *context, Value binder, Value name, Value *out) {
    static const int64_t periods[] = {2, 3, 4, 6};
    LOCAL_PROVER(p, context, name, SECONDS_FOR_A_PROOF);
    ProofSubject self = subject_of(p, binder);
    MixClasses classes;
    read_classes(&self, read_mix, &classes);
    int64_t settled = 0;
    ClosedVerdict verdict = CLOSED_UNKNOWN;
    const char *text = classes.count > 1 ? try_cases(&self, &classes, 1, &settled) : NULL;
    const int64_t from = p->setting->from;
    const char *cases = cases_text(p, &classes, &verdict);
    if (cases && (!text || 2 * strlen(cases) < strlen(text))) {
        text = cases;
        settled = first_settled(p, classes.count);
    }
    p->setting->from = from;
    for (size_t i = 0; !text && i < (verdict == CLOSED_NONE ? 2 : sizeof periods / sizeof *periods);
         i++)
        text = try_cases(&self, &classes, periods[i], &settled);
    if (text || !going(p))
        return prover_finish(p, with_exceptions(&self, text ? text : "0", settled), out);
    return verdict == CLOSED_NONE
               ? FAIL(context, STATUS_REFUSED,
                      "it has a recurrence, but no closed form among sums of hypergeometric terms")
               : FAIL(context, STATUS_UNABLE,
                      "its recurrence has no solution that can be written with rational ratios and "
                      "square roots");
}
