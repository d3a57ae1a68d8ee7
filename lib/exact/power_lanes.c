/* The portable kernel, in Montgomery's form. */
#include "exact/power_lanes.h"

#include "kernel/tuning.h"
#include "kernel/word.h"

enum { LANES = 4 };
#define EACH_LANE _Pragma("GCC unroll 4") for (size_t lane = 0; lane < LANES; lane++)

/* One residue for each modulus of a batch. Their chains of products overlap in the processor. */
typedef struct {
    uint64_t of[LANES];
} WordLanes;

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

static inline WordLanes lanes_power(WordLanes base, uint64_t exponent, const Montgomery *mods) {
    WordLanes power = base;
    for (unsigned bit = word_bit_length(exponent) - 1; bit-- > 0;) {
        EACH_LANE power.of[lane] = lazy_mul(power.of[lane], power.of[lane], &mods[lane]);
        if (exponent >> bit & 1)
            EACH_LANE power.of[lane] = lazy_mul(power.of[lane], base.of[lane], &mods[lane]);
    }
    return power;
}

static void fill_powers(const SievedDifference *plan, WordLanes *restrict powers,
                        const Montgomery *restrict mods) {
    const uint64_t n = mpz_get_ui(plan->sum->n);
    const uint32_t last = (uint32_t)plan->sum->last;
    for (uint32_t i = 1; i <= last; i++) {
        const uint32_t factor = plan->factors[i];
        if (factor) {
            const WordLanes a = powers[factor], b = powers[i / factor];
            EACH_LANE powers[i].of[lane] = lazy_mul(a.of[lane], b.of[lane], &mods[lane]);
        } else {
            WordLanes base;
            EACH_LANE base.of[lane] = lazy_mul(i, mods[lane].square, &mods[lane]);
            powers[i] = lanes_power(base, n, mods);
        }
    }
}

/* Turns i^n into y(i). */
static void apply_carry(const PowerDifference *sum, WordLanes *restrict y,
                        const Montgomery *restrict mods) {
    WordLanes carry, step, running = {{0}};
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
static void take_difference(const PowerDifference *sum, uint64_t *residues, const WordLanes *y,
                            const Montgomery *mods) {
    WordLanes total = {{0}}, denominator;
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
                              size_t count) {
    const SievedDifference *plan = state;
    SCOPED(scoped_memory_free) WordLanes *y = memory_array(plan->sum->last + 1, sizeof *y);
    for (size_t first = 0; first < count; first += LANES) {
        Montgomery mods[LANES];
        EACH_LANE mods[lane] = montgomery(moduli[first + lane]);
        fill_powers(plan, y, mods);
        if (plan->sum->carry || plan->sum->carry_step)
            apply_carry(plan->sum, y, mods);
        take_difference(plan->sum, residues + first, y, mods);
    }
}

const ResidueKernel portable_difference_kernel = {difference_kernel, LANES, 62,
                                                  0.5 * WORD_PRODUCT_SECONDS};
