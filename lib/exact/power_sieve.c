#include "exact/power_sieve.h"

#include "exact/factorial.h"
#include "exact/multiply.h"
#include "exact/power_lanes.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

/* A prime is found by having no factor among those before it. */
void small_factor_block(uint16_t *factors, uint32_t low, uint32_t last) {
    const uint64_t high = word_min((uint64_t)low + SMALL_FACTOR_BLOCK - 1, last);
    memset(factors + low, 0, (high + 1 - low) * sizeof *factors);
    for (uint64_t p = 2; p * p <= high; p++) {
        if (factors[p])
            continue;
        for (uint64_t i = p * p >= low ? p * p : (low + p - 1) / p * p; i <= high; i += p)
            factors[i] = factors[i] ? factors[i] : (uint16_t)p;
    }
}

uint16_t *small_factor_table(uint32_t last) {
    uint16_t *factors = memory_array((size_t)last + 1, sizeof *factors);
    for (uint64_t low = 0; low <= last; low += SMALL_FACTOR_BLOCK)
        small_factor_block(factors, (uint32_t)low, last);
    return factors;
}

Status power_difference_directly(Context *context, mpz_ptr out, const PowerDifference *sum) {
    LOCAL_MPZ(weight);
    LOCAL_MPZ(y);
    LOCAL_MPZ(term);
    LOCAL_MPZ(base);
    mpz_bin_uiui(weight, sum->top, sum->last);
    mpz_set_ui(out, 0);
    for (uint64_t i = 1; i <= sum->last; i++) {
        const uint64_t j = sum->last - i;
        mpz_mul_ui(weight, weight, j + 1);
        mpz_divexact_ui(weight, weight, sum->top - j);
        mpz_set_ui(base, i);
        TRY(big_pow(context, term, base, mpz_get_ui(sum->n)));
        mpz_addmul_ui(term, y, sum->carry + sum->carry_step * i);
        mpz_swap(y, term);
        (j % 2 ? mpz_submul : mpz_addmul)(out, y, weight);
    }
    if (sum->over_factorial) {
        TRY(big_factorial(context, term, sum->last));
        mpz_divexact(out, out, term);
    }
    return STATUS_OK;
}

static Multimodular as_residues(const Context *context, double n, double top, double last,
                                double bits) {
    const ResidueKernel *kernel = &portable_difference_kernel;
#ifdef HAVE_AVX2_CODE
    if (context->avx2 && top < 0x1p48)
        kernel = &vector_difference_kernel;
#endif
    (void)context, (void)top;
    return (Multimodular){bits,
                          (uint32_t)fmin(last, UINT32_MAX),
                          last * (5 + 1.5 * log2(n + 1) / log(last + 2)),
                          kernel,
                          NULL,
                          0};
}

Status power_difference_by_residues(Context *context, mpz_ptr out, const PowerDifference *sum,
                                    double bits) {
    SCOPED(scoped_memory_free) uint16_t *factors = small_factor_table((uint32_t)sum->last);
    const SievedDifference sieved = {sum, factors};
    Multimodular problem =
        as_residues(context, mpz_get_d(sum->n), (double)sum->top, (double)sum->last, bits);
    problem.state = &sieved;
    return multimodular_solve(context, out, &problem);
}

static double direct_seconds(const Context *context, double last, double bits) {
    return last *
           (30 * GMP_CALL_SECONDS + (0.7 + last / 200) * big_mul_cost(context, bits).seconds);
}

static double residue_seconds(const Context *context, double n, double last, double bits) {
    const Multimodular problem = as_residues(context, n, n, last, bits);
    return last < 0x1p31 ? multimodular_seconds(context, &problem) : INFINITY;
}

double power_difference_seconds(const Context *context, double n, double last, double bits) {
    return fmin(direct_seconds(context, last, bits), residue_seconds(context, n, last, bits));
}

Status power_difference(Context *context, mpz_ptr out, const PowerDifference *sum, double bits) {
    const double last = (double)sum->last, direct = direct_seconds(context, last, bits);
    const double by_residues = residue_seconds(context, mpz_get_d(sum->n), last, bits);
    if (direct < by_residues) {
        TRY(context_afford(context,
                           (Cost){bits, big_mul_cost(context, bits).bytes + bits / 2, direct}));
        NOTE_METHOD(context, "an alternating sum of %.0f powers", last);
        return power_difference_directly(context, out, sum);
    }
    TRY(context_afford(context,
                       (Cost){bits, 66 * last * context->threads + 6 * bits, by_residues}));
    return power_difference_by_residues(context, out, sum, bits);
}
