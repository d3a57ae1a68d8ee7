#include "exact/power_sieve.h"

#include "base/word.h"
#include "exact/factorial.h"
#include "exact/multimodular.h"
#include "exact/multiply.h"

#include <math.h>

enum { LANES = MODULI_PER_BATCH, MOST_DIRECT_TERMS = 100 };
#define EACH_LANE _Pragma("GCC unroll 4") for (size_t lane = 0; lane < LANES; lane++)

uint16_t *small_factor_table(uint32_t last) {
    enum { BLOCK = 1 << 17 };
    uint16_t *factors = memory_zeroed((size_t)last + 1, sizeof *factors);
    for (uint64_t low = 0; low <= last; low += BLOCK) {
        const uint64_t high = low + BLOCK - 1 < last ? low + BLOCK - 1 : last;
        for (uint64_t p = 2; p * p <= high; p++) {
            if (factors[p])
                continue;
            for (uint64_t i = p * p >= low ? p * p : (low + p - 1) / p * p; i <= high; i += p)
                factors[i] = factors[i] ? factors[i] : (uint16_t)p;
        }
    }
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

/* One residue for each modulus of a batch. Their chains of products overlap in the processor. */
typedef struct {
    uint64_t of[LANES];
} Lanes;

/* Montgomery's product, left below 2m. It needs a * b < m 2^64, which holds if both are below 2m,
 * or if one is below 4m and the other below m. */
static inline uint64_t lazy_mul(uint64_t a, uint64_t b, const Montgomery *mod) {
    const uint128_t product = (uint128_t)a * b;
    return (uint64_t)(product >> 64) + mod->m -
           (uint64_t)((uint128_t)((uint64_t)product * mod->inverse) * mod->m >> 64);
}

static inline uint64_t reduce_once(uint64_t x, uint64_t bound) {
    return x >= bound ? x - bound : x;
}

static inline Lanes lanes_power(Lanes base, uint64_t exponent, const Montgomery *mods) {
    Lanes power = base;
    for (unsigned bit = word_bit_length(exponent) - 1; bit-- > 0;) {
        EACH_LANE power.of[lane] = lazy_mul(power.of[lane], power.of[lane], &mods[lane]);
        if (exponent >> bit & 1)
            EACH_LANE power.of[lane] = lazy_mul(power.of[lane], base.of[lane], &mods[lane]);
    }
    return power;
}

typedef struct {
    const PowerDifference *sum;
    const uint16_t *factors;
} Plan;

static void fill_powers(const Plan *plan, Lanes *restrict powers, const Montgomery *restrict mods) {
    const uint64_t n = mpz_get_ui(plan->sum->n);
    const uint32_t last = (uint32_t)plan->sum->last;
    for (uint32_t i = 1; i <= last; i++) {
        const uint32_t factor = plan->factors[i];
        if (factor) {
            const Lanes a = powers[factor], b = powers[i / factor];
            EACH_LANE powers[i].of[lane] = lazy_mul(a.of[lane], b.of[lane], &mods[lane]);
        } else {
            Lanes base;
            EACH_LANE base.of[lane] = lazy_mul(i, mods[lane].square, &mods[lane]);
            powers[i] = lanes_power(base, n, mods);
        }
    }
}

/* Turns i^n into y(i). */
static void apply_carry(const PowerDifference *sum, Lanes *restrict y,
                        const Montgomery *restrict mods) {
    Lanes carry, step, running = {{0}};
    EACH_LANE {
        carry.of[lane] = montgomery_enter(sum->carry, &mods[lane]);
        step.of[lane] = montgomery_enter(sum->carry_step, &mods[lane]);
    }
    for (uint64_t i = 1, last = sum->last; i <= last; i++) {
        EACH_LANE {
            carry.of[lane] = reduce_once(carry.of[lane] + step.of[lane], mods[lane].m);
            running.of[lane] =
                lazy_mul(running.of[lane], carry.of[lane], &mods[lane]) + y[i].of[lane];
            y[i].of[lane] = running.of[lane];
        }
    }
}

/* Horner's rule on a fraction. The small multipliers are not in Montgomery's form, so each step
 * divides both its parts by 2^64; the denominator starts with enough of those to end as last!. */
static void take_difference(const PowerDifference *sum, uint64_t *residues, const Lanes *y,
                            const Montgomery *mods) {
    Lanes total = {{0}}, denominator;
    EACH_LANE denominator.of[lane] = mods[lane].square;
    denominator = lanes_power(denominator, sum->last, mods);
    for (uint64_t j = sum->last; j-- > 0;) {
        EACH_LANE {
            const Montgomery *mod = &mods[lane];
            denominator.of[lane] = montgomery_mul(j + 1, denominator.of[lane], mod);
            total.of[lane] = lazy_mul(y[sum->last - j].of[lane], denominator.of[lane], mod) +
                             2 * mod->m - lazy_mul(total.of[lane], sum->top - j, mod);
        }
    }
    EACH_LANE {
        const Montgomery *mod = &mods[lane];
        uint64_t divisor = denominator.of[lane], inverse = 0;
        if (sum->over_factorial)
            divisor = montgomery_mul(divisor, divisor, mod);
        word_invert(montgomery_leave(divisor, mod), mod->m, &inverse);
        residues[lane] = montgomery_mul(total.of[lane], inverse, mod);
    }
}

static void difference_kernel(const void *state, const uint64_t *moduli, uint64_t *residues,
                              size_t batches) {
    const Plan *plan = state;
    SCOPED(scoped_memory_free) Lanes *y = memory_array(plan->sum->last + 1, sizeof *y);
    for (size_t first = 0; first < batches * LANES; first += LANES) {
        Montgomery mods[LANES];
        EACH_LANE mods[lane] = montgomery(moduli[first + lane]);
        fill_powers(plan, y, mods);
        if (plan->sum->carry || plan->sum->carry_step)
            apply_carry(plan->sum, y, mods);
        take_difference(plan->sum, residues + first, y, mods);
    }
}

static double seconds_per_modulus(double n, double last) {
    return 7e-10 * last * (5 + 1.5 * log2(n + 1) / log(last + 2));
}

Status power_difference_by_residues(Context *context, mpz_ptr out, const PowerDifference *sum,
                                    double bits) {
    SCOPED(scoped_memory_free) uint16_t *factors = small_factor_table((uint32_t)sum->last);
    const Plan plan = {sum, factors};
    const double seconds = seconds_per_modulus(mpz_get_d(sum->n), (double)sum->last);
    return multimodular_solve(
        context, out, &(Multimodular){bits, (uint32_t)sum->last, seconds, difference_kernel, &plan});
}

double power_difference_seconds(double n, double last, double bits) {
    return bits / BITS_PER_MODULUS * (seconds_per_modulus(n, last) + 2e-6) + 5e-6;
}

Status power_difference(Context *context, mpz_ptr out, const PowerDifference *sum, double bits) {
    const double last = (double)sum->last;
    if (sum->last <= MOST_DIRECT_TERMS) {
        const Cost product = big_mul_cost(context, bits);
        TRY(context_afford(context, (Cost){bits, product.bytes + bits / 2, last * product.seconds}));
        NOTE_METHOD(context, "an alternating sum of %.0f powers", last);
        return power_difference_directly(context, out, sum);
    }
    const double seconds =
        multimodular_seconds(context, bits, seconds_per_modulus(mpz_get_d(sum->n), last));
    TRY(context_afford(context, (Cost){bits, 34 * last * context->threads + 6 * bits,
                                       sum->last >> 31 ? INFINITY : seconds}));
    return power_difference_by_residues(context, out, sum, bits);
}
