/* The product of scale base^j factor(j). What telescopes in the factor is taken out first. */
#include "plan/rule.h"

#include "domain/holonomic.h"
#include "exact/telescope.h"
#include "plan/hypergeometric.h"
#include "plan/real_sum.h"
#include "value/range.h"

#include <math.h>

static double cost(const Job *job, const Reading *reading) {
    const DomainKind kind = job->domain->key.kind;
    const Form form = reading->form;
    if (!reading->has_form || !form_is_explicit(form) || form.count > 1 ||
        (form.count == 1 && form.terms->gamma_count > 0) || kind == DOMAIN_BOUNDS ||
        kind == DOMAIN_SERIES || kind == DOMAIN_FACTORED)
        return INFINITY;
    return 4000 * SECONDS_PER_OPERATION + fmin(plain_seconds(job, reading) / 4, 1e3);
}

static Status times_power(const Job *job, Value *product, Value base, mpz_srcptr exponent) {
    LOCAL_VALUE(times);
    LOCAL_VALUE(power);
    times = value_from_mpz(exponent);
    TRY(domain_power(job->context, job->domain, base, times, &power));
    return domain_accumulate(job->context, job->domain, MULTIPLY, product, power);
}

static Status multiply_factors(const Job *job, const Reading *reading, PolyRatio factor,
                               mpz_srcptr count, Value *product) {
    Pool *pool = reading->store.pool;
    const TelescopedRatio parts = telescope_product(pool, factor, true);
    LOCAL_MPQ(start);
    LOCAL_MPQ(end);
    *product = value_word(1);
    if (!int_poly_has_root(int_poly_mul(pool, parts.shifted.top, parts.shifted.bottom), count)) {
        poly_ratio_value(start, parts.shifted, AS_MPZ(value_word(0)));
        poly_ratio_value(end, parts.shifted, count);
        mpq_div(end, end, start);
        *product = value_take_mpq(end);
        factor = parts.rest;
    }
    if (poly_ratio_degree(factor) == 0) {
        NOTE_METHOD(job->context, "a telescoping product");
        poly_ratio_value(start, factor, count);
        return times_power(job, product, form_keep(reading->store, value_take_mpq(start)), count);
    }
    if (job->domain->key.kind == DOMAIN_INTERVAL)
        return real_product(reading->store, job->domain, factor, count, product);
    const Holonomic steps = holonomic_new(pool, 1, &factor);
    return holonomic_advance(job->context, job->domain, &steps, count, product);
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    if (reading->form.count == 0 ||
        int_poly_has_root(reading->form.terms->factor.top, reading->last)) {
        *out = value_word(0);
        return STATUS_OK;
    }
    if (job_needs_integers(job))
        return run_as_integer(job, reading, run, out);
    const FormTerm *term = reading->form.terms;
    mpz_srcptr count = AS_MPZ(value_range(job->subject)->count);
    LOCAL_VALUE(product);
    LOCAL_MPZ(pairs);
    TRY(multiply_factors(job, reading, term->factor, count, &product));
    mpz_bin_ui(pairs, count, 2);
    TRY(times_power(job, &product, term->scale, count));
    TRY(times_power(job, &product, term->base, pairs));
    *out = value_take(&product);
    return STATUS_OK;
}

const PlanRule product_rule = {SHORTCUT_HYPERGEOMETRIC, JOB_PRODUCT, cost, run};
