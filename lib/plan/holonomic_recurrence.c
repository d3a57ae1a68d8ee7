/* A recurrence with polynomial coefficients, forced by hypergeometric terms. The vector holds the
 * earlier terms of each state, and then the kernel of each forcing term. */
#include "plan/rule.h"

#include "domain/holonomic.h"
#include "domain/residue.h"
#include "plan/hypergeometric.h"
#include "plan/system.h"
#include "value/bundle.h"

#include <math.h>

enum { MOST_ORDER = 40 };

/* 0 if the rule does not apply. */
static size_t find_order(const Reading *reading) {
    size_t order = system_dimension(reading, NULL);
    if (!reading->has_form || order == 0 || mpz_cmp_ui(reading->last, order * order) <= 0 ||
        (reading->modulus.tag && reading->divides && !reading->takes_fractions))
        return 0;
    for (size_t i = 0; i < reading->state_count; i++)
        for (size_t k = 0; k < reading->states[i].form.count; k++) {
            const TermKind kind = reading->states[i].form.terms[k].kind;
            if (kind != TERM_EARLIER && kind != TERM_EXPLICIT)
                return 0;
            order += kind == TERM_EXPLICIT;
        }
    return order <= MOST_ORDER ? order : 0;
}

/* A step costs less than a call, and far less in the mean where there are very many. */
static double cost(const Job *job, const Reading *reading) {
    const double order = (double)find_order(reading);
    return order == 0 ? INFINITY
                      : (500 + 2 * order * order * order) * SECONDS_PER_OPERATION +
                            fmin(plain_seconds(job, reading) * order / 12, order);
}

typedef struct {
    const Job *job;
    const Reading *reading;
    Domain *domain;
    size_t order, kernels; /* the place of the next */
    size_t *places;
    PolyRatio *entries; /* with a last row for the first state */
    Value *vector;
} StepBuilder;

static void add_entry(Pool *pool, PolyRatio *entry, PolyRatio part) {
    *entry = entry->top.count ? poly_ratio_add(pool, *entry, part) : part;
}

static Status add_row(StepBuilder *self, Form form, PolyRatio *row) {
    const FormStore store = self->reading->store;
    for (const FormTerm *term = form.terms; term < form.terms + form.count; term++) {
        PolyRatio scale;
        if (term->kind == TERM_EARLIER) {
            TRY(constant_ratio(store, self->domain, term->scale, &scale));
            add_entry(store.pool, &row[self->places[term->unknown] + (size_t)term->lag - 1],
                      poly_ratio_mul(store.pool, scale, term->factor));
            continue;
        }
        const size_t place = self->kernels++;
        row[place] = term->factor;
        self->vector[place] = value_retain(term->scale);
        TRY(kernel_ratio(store, self->domain, term, &self->entries[place * (self->order + 1)]));
    }
    return STATUS_OK;
}

static Status build(StepBuilder *self) {
    const Reading *reading = self->reading;
    const size_t order = self->order;
    PolyRatio *answer = self->entries + order * order;
    self->kernels = system_dimension(reading, self->places);
    for (size_t i = 0; i < reading->state_count; i++) {
        const size_t first = self->places[i], depth = (size_t)reading->states[i].depth;
        TRY(add_row(self, reading->states[i].form, i ? self->entries + first * order : answer));
        if (i == 0 && depth > 0)
            memcpy(self->entries, answer, order * sizeof *answer);
        for (size_t lag = depth; lag > 0; lag--) {
            TRY(system_number(self->job, reading, i, -(int64_t)lag,
                              &self->vector[first + lag - 1]));
            if (lag > 1)
                self->entries[(first + lag - 1) * (order + 1) - 1] =
                    poly_ratio_whole(int_poly_one());
        }
    }
    return STATUS_OK;
}

/* The last step is taken apart, since the ratio of a kernel may have a pole there. */
static Status solve(const Job *job, const Reading *reading, Domain *domain, Value *out) {
    Context *context = job->context;
    Pool *pool = reading->store.pool;
    const size_t order = find_order(reading);
    if (domain_admits_only_integers(domain) && reading->divides)
        return residue_not_unit(context, domain, NULL);
    LOCAL_VALUE(vector);
    LOCAL_VALUE(sum);
    vector = bundle_new(order);
    StepBuilder builder = {job,
                           reading,
                           domain,
                           order,
                           0,
                           POOL_ARRAY(pool, size_t, reading->state_count),
                           POOL_ARRAY(pool, PolyRatio, order * (order + 1)),
                           value_bundle(vector)->items};
    TRY(build(&builder));
    const Holonomic steps = holonomic_new(pool, order, builder.entries);
    NOTE_METHOD(context, "%.60s is a recurrence with polynomial coefficients",
                job->routine->symbol->name);
    TRY(holonomic_advance(context, domain, &steps, reading->last, builder.vector));
    sum = value_word(0);
    for (size_t i = 0; i < order; i++)
        if (builder.entries[order * order + i].top.count > 0)
            TRY(add_multiple(context, domain, &sum, builder.entries[order * order + i],
                             reading->last, builder.vector[i]));
    *out = value_take(&sum);
    return STATUS_OK;
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    return system_solve(job, reading, solve, out);
}

const PlanRule holonomic_rule = {SHORTCUT_HOLONOMIC, JOB_CALL, cost, run};
