/* The vector kernel, which holds residues modulo m < 2^49 in doubles. A product of two numbers of
 * magnitude at most 2m has a quotient below 2^51, which is estimated to within 1. So it comes out
 * exactly, with magnitude at most m, and a sum of two products may be multiplied again. */
#include "exact/power_lanes.h"

#ifdef HAVE_AVX2_CODE

#include "kernel/tuning.h"
#include "kernel/word.h"

#include <immintrin.h>

enum { VECTORS = 4, LANES = 4 * VECTORS };
#define EACH_VECTOR _Pragma("GCC unroll 4") for (size_t v = 0; v < VECTORS; v++)

typedef struct {
    __m256d of[VECTORS];
} VectorLanes;

typedef struct {
    VectorLanes m, reciprocal;
} Moduli;

TARGET_AVX2 static inline __m256d multiply(__m256d a, __m256d b, const Moduli *mods, size_t v) {
    const __m256d rounder = _mm256_set1_pd(0x1.8p52), high = a * b;
    const __m256d quotient = _mm256_fmadd_pd(high, mods->reciprocal.of[v], rounder) - rounder;
    return _mm256_fnmadd_pd(quotient, mods->m.of[v], high) + _mm256_fmsub_pd(a, b, high);
}

TARGET_AVX2 static inline void raise_to(VectorLanes *out, uint32_t base, uint64_t exponent,
                                        const Moduli *mods) {
    const __m256d factor = _mm256_set1_pd(base);
    VectorLanes power;
    EACH_VECTOR power.of[v] = factor;
    for (unsigned bit = word_bit_length(exponent) - 1; bit-- > 0;) {
        EACH_VECTOR power.of[v] = multiply(power.of[v], power.of[v], mods, v);
        if (exponent >> bit & 1)
            EACH_VECTOR power.of[v] = multiply(power.of[v], factor, mods, v);
    }
    EACH_VECTOR out->of[v] = power.of[v];
}

/* Horner's rule on the fraction total / denominator. `powers` keeps i^n for i up to last / 2. */
TARGET_AVX2 static void take_difference(const SievedDifference *sieved,
                                        VectorLanes *restrict powers, const Moduli *restrict mods,
                                        VectorLanes *restrict fraction) {
    const PowerDifference sum = *sieved->sum;
    const uint64_t n = mpz_get_ui(sum.n);
    const uint32_t last = (uint32_t)sum.last, half = last / 2;
    const bool carries = sum.carry || sum.carry_step;
    VectorLanes total, denominator, y;
    EACH_VECTOR {
        total.of[v] = y.of[v] = _mm256_setzero_pd();
        denominator.of[v] = _mm256_set1_pd(1);
    }
    for (uint32_t i = 1; i <= last; i++) {
        const uint32_t factor = sieved->factors[i], j = last - i;
        VectorLanes *power = &powers[i <= half ? i : 0];
        if (factor) {
            const VectorLanes *a = &powers[factor], *b = &powers[i / factor];
            EACH_VECTOR power->of[v] = multiply(a->of[v], b->of[v], mods, v);
        } else {
            raise_to(power, i, n, mods);
        }
        const __m256d carry = _mm256_set1_pd((double)(int64_t)(sum.carry + sum.carry_step * i));
        const __m256d up = _mm256_set1_pd((double)(int64_t)(sum.top - j)),
                      down = _mm256_set1_pd(j + 1);
        EACH_VECTOR {
            if (carries)
                y.of[v] = multiply(y.of[v], carry, mods, v) + power->of[v];
            else
                y.of[v] = power->of[v];
            denominator.of[v] = multiply(denominator.of[v], down, mods, v);
            total.of[v] =
                multiply(y.of[v], denominator.of[v], mods, v) - multiply(total.of[v], up, mods, v);
        }
    }
    fraction[0] = total;
    fraction[1] = denominator;
}

TARGET_AVX2 static void difference_kernel(const void *state, const uint64_t *moduli,
                                          uint64_t *residues, size_t count) {
    const SievedDifference *sieved = state;
    /* At least 1 KiB, and so aligned. */
    SCOPED(scoped_memory_free)
    VectorLanes *powers = memory_array(sieved->sum->last / 2 + 8, sizeof *powers);
    for (size_t first = 0; first < count; first += LANES) {
        Moduli mods;
        for (size_t lane = 0; lane < LANES; lane++) {
            mods.m.of[lane / 4][lane % 4] = (double)moduli[first + lane];
            mods.reciprocal.of[lane / 4][lane % 4] = 1 / (double)moduli[first + lane];
        }
        VectorLanes fraction[2];
        take_difference(sieved, powers, &mods, fraction);
        for (size_t lane = 0; lane < LANES; lane++) {
            const WordModulus mod = word_modulus(moduli[first + lane]);
            const uint64_t total =
                word_from_signed((int64_t)fraction[0].of[lane / 4][lane % 4], &mod);
            uint64_t divisor = word_from_signed((int64_t)fraction[1].of[lane / 4][lane % 4], &mod);
            if (sieved->sum->over_factorial)
                divisor = word_mul(divisor, divisor, &mod);
            word_invert(divisor, mod.m, &divisor);
            residues[first + lane] = word_mul(total, divisor, &mod);
        }
    }
}

const ResidueKernel vector_difference_kernel = {difference_kernel, LANES, 49,
                                                0.1 * WORD_PRODUCT_SECONDS};

#endif
