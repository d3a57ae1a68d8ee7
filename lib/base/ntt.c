#include "base/ntt.h"

#include <math.h>

void convolve_mod_range(Context *context, uint64_t *out, size_t first, size_t count,
                        const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                        const WordModulus *mod) {
    (void)context;
    LOCAL_MPZ(x);
    LOCAL_MPZ(y);
    LOCAL_ARRAY(uint64_t, wide, 3 * (a_count + b_count + first + count));
    for (size_t i = 0; i < a_count; i++)
        wide[3 * i] = a[i];
    mpz_import(x, 3 * a_count, -1, 8, 0, 0, wide);
    for (size_t i = 0; i < b_count; i++)
        wide[3 * i] = b[i];
    mpz_import(y, 3 * b_count, -1, 8, 0, 0, wide);
    mpz_mul(x, x, y);
    memset(wide, 0, 24 * (a_count + b_count));
    mpz_export(wide, NULL, -1, 8, 0, 0, x);
    for (size_t i = 0; i < count; i++)
        out[i] = mpn_mod_1(wide + 3 * (first + i), 3, mod->m);
}

void convolve_mod(Context *context, uint64_t *out, const uint64_t *a, size_t a_count,
                  const uint64_t *b, size_t b_count, const WordModulus *mod) {
    convolve_mod_range(context, out, 0, a_count + b_count - 1, a, a_count, b, b_count, mod);
}

Cost convolve_cost(const Context *context, double length, uint64_t m) {
    (void)context;
    (void)m;
    return (Cost){.bytes = 40 * length, .seconds = 2e-9 * length * log2(length + 2)};
}

NttPlan ntt_plan_cyclic(Context *context, size_t min_length, size_t terms, const WordModulus *mod) {
    (void)terms;
    size_t length = NTT_MIN_LENGTH;
    while (length < min_length)
        length *= 2;
    return (NttPlan){length, context, *mod};
}

NttPlan ntt_plan(Context *context, size_t min_length, size_t terms, const WordModulus *mod) {
    return ntt_plan_cyclic(context, min_length, terms, mod);
}

Spectrum *ntt_spectrum(const NttPlan *plan) {
    return memory_array(plan->length, 8);
}

void ntt_forward(const NttPlan *plan, Spectrum *out, const uint64_t *a, size_t count) {
    for (size_t i = 0; i < plan->length; i++)
        ((uint64_t *)out)[i] = i < count ? a[i] : 0;
}

void ntt_multiply(const NttPlan *plan, Spectrum *out, const Spectrum *a, const Spectrum *b) {
    const size_t n = plan->length;
    LOCAL_ARRAY(uint64_t, full, 2 * n);
    convolve_mod(plan->context, full, (const uint64_t *)a, n, (const uint64_t *)b, n, &plan->mod);
    for (size_t i = 0; i < n; i++)
        ((uint64_t *)out)[i] = word_add(full[i], full[i + n], &plan->mod);
}

void ntt_multiply_add(const NttPlan *plan, Spectrum *sum, const Spectrum *a, const Spectrum *b) {
    LOCAL_SPECTRUM(term, plan);
    ntt_multiply(plan, term, a, b);
    for (size_t i = 0; i < plan->length; i++)
        ((uint64_t *)sum)[i] = word_add(((uint64_t *)sum)[i], ((uint64_t *)term)[i], &plan->mod);
}

void ntt_inverse(const NttPlan *plan, uint64_t *out, size_t first, size_t count,
                 Spectrum *product) {
    (void)plan;
    memcpy(out, (uint64_t *)product + first, 8 * count);
}
