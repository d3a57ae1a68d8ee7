#include "plan/hypergeometric.h"

#include "domain/holonomic.h"
#include "domain/reduce.h"
#include "domain/residue.h"
#include "exact/count_sizes.h"
#include "value/bundle.h"

PolyRatio gamma_ratio(Pool *pool, const FormTerm *term) {
    IntPoly sides[2] = {int_poly_one(), int_poly_one()};
    for (size_t k = 0; k < term->gamma_count; k++) {
        const GammaFactor *g = &term->gammas[k];
        const PolyRatio start = poly_ratio_constant(pool, AS_MPQ(g->start));
        const bool is_below = (g->slope < 0) != (g->power < 0);
        for (int64_t i = g->slope < 0 ? g->slope : 0; i < (g->slope < 0 ? 0 : g->slope); i++) {
            const PolyRatio line =
                poly_ratio_add(pool, start, poly_ratio_whole(int_poly_line(pool, g->slope, i)));
            for (uint64_t times = word_magnitude(g->power); times > 0; times--) {
                sides[is_below] = int_poly_mul(pool, sides[is_below], line.top);
                sides[!is_below] = int_poly_mul(pool, sides[!is_below], line.bottom);
            }
        }
    }
    return poly_ratio(pool, sides[0], sides[1]);
}

Status constant_ratio(FormStore store, Domain *domain, Value constant, PolyRatio *out) {
    LOCAL_VALUE(number);
    LOCAL_MPQ(residue);
    if (!value_is_rational(constant)) {
        if (domain->key.kind != DOMAIN_RESIDUE)
            return STATUS_UNABLE;
        TRY(number_in(store.context, constant, domain, &number));
        TRY(residue_to_mpz(store.context, domain, number, mpq_numref(residue)));
    }
    *out =
        poly_ratio_constant(store.pool, value_is_rational(constant) ? AS_MPQ(constant) : residue);
    return STATUS_OK;
}

Status kernel_ratio(FormStore store, Domain *domain, const FormTerm *term, PolyRatio *out) {
    TRY(constant_ratio(store, domain, term->base, out));
    *out = poly_ratio_mul(store.pool, *out, gamma_ratio(store.pool, term));
    return STATUS_OK;
}

Status term_tidy(FormStore store, FormTerm *term) {
    LOCAL_MPQ(content);
    int_poly_content(mpq_numref(content), term->factor.top);
    int_poly_content(mpq_denref(content), term->factor.bottom);
    term->factor =
        poly_ratio_div(store.pool, term->factor, poly_ratio_constant(store.pool, content));
    return form_operate(store, MULTIPLY, term->scale, form_keep(store, value_take_mpq(content)),
                        &term->scale);
}

Status add_multiple(Context *context, Domain *domain, Value *sum, PolyRatio factor, mpz_srcptr j,
                    Value number) {
    LOCAL_MPQ(fraction);
    LOCAL_VALUE(product);
    poly_ratio_value(fraction, factor, j);
    product = value_take_mpq(fraction);
    TRY(domain_accumulate(context, domain, MULTIPLY, &product, number));
    return domain_accumulate(context, domain, ADD, sum, product);
}

/* Going down, gamma(x - n) / gamma(x) is 1 / falling(x - 1, n). */
static Status times_gamma(Context *context, Domain *domain, Value *product, GammaFactor gamma,
                          mpz_srcptr j) {
    LOCAL_VALUE(arguments);
    LOCAL_VALUE(factor);
    LOCAL_VALUE(power);
    LOCAL_MPZ(count);
    Domain exact = domain_exact();
    mpz_mul_ui(count, j, word_magnitude(gamma.slope));
    arguments = bundle_new(2);
    Value *items = value_bundle(arguments)->items;
    TRY(domain_operate(context, &exact, SUBTRACT, gamma.start, value_word(gamma.slope < 0), items));
    items[1] = value_take_mpz(count);
    TRY(builtin_call(context, domain, gamma.slope < 0 ? "falling" : "rising", items, 2, &factor));
    TRY(domain_power(context, domain, factor, value_unsigned(word_magnitude(gamma.power)), &power));
    return domain_accumulate(context, domain,
                             (gamma.slope < 0) == (gamma.power < 0) ? MULTIPLY : DIVIDE, product,
                             power);
}

Status term_value(Context *context, Domain *domain, const FormTerm *term, PolyRatio factor,
                  mpz_srcptr j, Value *out) {
    LOCAL_VALUE(exponent);
    LOCAL_VALUE(product);
    LOCAL_VALUE(value);
    exponent = value_from_mpz(j);
    TRY(domain_power(context, domain, term->base, exponent, &product));
    TRY(domain_accumulate(context, domain, MULTIPLY, &product, term->scale));
    for (size_t i = 0; i < term->gamma_count && mpz_sgn(j) > 0; i++)
        TRY(times_gamma(context, domain, &product, term->gammas[i], j));
    value = value_word(0);
    TRY(add_multiple(context, domain, &value, factor, j, product));
    *out = value_take(&value);
    return STATUS_OK;
}

static Status step_with_real_base(FormStore store, Domain *domain, const FormTerm *term,
                                  mpz_srcptr first, mpz_srcptr steps, Value *vector) {
    Context *context = store.context;
    const PolyRatio ratio = gamma_ratio(store.pool, term);
    LOCAL_VALUE(base);
    LOCAL_MPZ(j);
    TRY(number_in(context, term->base, domain, &base));
    TRY(context_afford(context,
                       (Cost){.seconds = 40 * SECONDS_PER_OPERATION * rough_value(steps)}));
    mpz_set(j, first);
    for (uint64_t done = 0; mpz_cmp_ui(steps, done) > 0; done++, mpz_add_ui(j, j, 1)) {
        LOCAL_VALUE(next);
        next = value_word(0);
        TRY(add_multiple(context, domain, &vector[1], term->factor, j, vector[0]));
        TRY(add_multiple(context, domain, &next, ratio, j, vector[0]));
        TRY(domain_accumulate(context, domain, MULTIPLY, &next, base));
        value_replace(&vector[0], value_take(&next));
        if (done % 1024 == 1023)
            TRY(context_progress(context, "terms", (double)done, rough_value(steps)));
    }
    return STATUS_OK;
}

/* The last term is added apart, since the ratio that leads on from it may have a pole. */
Status term_sum_by_steps(FormStore store, Domain *domain, const FormTerm *term, mpz_srcptr first,
                         mpz_srcptr count, Value *out) {
    Context *context = store.context;
    LOCAL_VALUE(bundle);
    LOCAL_MPZ(last);
    PolyRatio ratio;
    bundle = bundle_new(2);
    Value *vector = value_bundle(bundle)->items;
    vector[1] = value_word(0);
    mpz_sub_ui(last, count, 1);
    const Status status = kernel_ratio(store, domain, term, &ratio);
    TRY(status == STATUS_UNABLE ? STATUS_OK : status);
    TRY(term_value(context, domain, term, poly_ratio_whole(int_poly_one()), first, vector));
    if (status == STATUS_OK) {
        const Holonomic all = holonomic_of_sum(store.pool, ratio, term->factor);
        const Holonomic steps = holonomic_from(store.pool, &all, first);
        TRY(holonomic_advance(context, domain, &steps, last, vector));
    } else {
        TRY(step_with_real_base(store, domain, term, first, last, vector));
    }
    mpz_add(last, last, first);
    TRY(add_multiple(context, domain, &vector[1], term->factor, last, vector[0]));
    *out = value_take(&vector[1]);
    return STATUS_OK;
}

typedef struct {
    Object object;
    const Job *job;
    const Reading *reading;
    Status (*run)(const Job *job, const Reading *reading, Value *out);
} PendingRule;

static Status run_pending(Context *context, Object *self, Domain *domain, Value *out) {
    (void)context;
    const PendingRule *pending = (const PendingRule *)self;
    Job job = *pending->job;
    job.domain = domain;
    return pending->run(&job, pending->reading, out);
}

Status run_as_integer(const Job *job, const Reading *reading,
                      Status (*run)(const Job *job, const Reading *reading, Value *out),
                      Value *out) {
    static const ObjectType type = {.noun = "a number", .evaluate = run_pending};
    Context *context = job->context;
    if (reading->divides)
        return residue_not_unit(context, job->domain, NULL);
    PendingRule pending = {OBJECT_ON_STACK(&type), job, reading, run};
    LOCAL_VALUE(modulus);
    LOCAL_VALUE(reduced);
    LOCAL_MPZ(residue);
    modulus = value_from_mpz(domain_modulus(context, job->domain)->m);
    TRY(try_reduce_value(context, value_object(VALUE_DEFERRED, &pending), modulus, &reduced));
    mpz_set(residue, AS_MPZ(reduced));
    *out = residue_take_mpz(job->domain, residue);
    return STATUS_OK;
}
