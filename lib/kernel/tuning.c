#include "kernel/tuning.h"

#define NEVER (SIZE_MAX / 2)

TUNABLE Crossovers crossover_tables[2] = {
    /* Portable code. */
    {
        .ntt_step_seconds = 5e-10,
        .narrow_range_seconds = 5.5e-10,
        .range_seconds = 5.5e-10,
        .binary_ntt_shorter = NEVER,
        .binary_ntt_total = NEVER,
        .decimal_ntt_shorter = 180,
        .decimal_ntt_total = 360,
        .dense_factor_terms = 7,
        .newton_terms = 33,
        .halving_transforms = 32,
        .factorial_bits = {1 << 25, 4000},
        .fibonacci_bits = {1 << 25, 5000},
        .power_bits = {1 << 25, 8000},
        .printing_limbs = 4000,
        .binomial_bits = {1 << 25, 8000},
        .window_bits = {1 << 25, 1 << 14},
        .ntt_products = 23,
    },
    /* AVX2. */
    {
        .ntt_step_seconds = 1.6e-10,
        .narrow_range_seconds = 8e-11,
        .range_seconds = 1.8e-10,
        .binary_ntt_shorter = 80,
        .binary_ntt_total = 440,
        .decimal_ntt_shorter = 40,
        .decimal_ntt_total = 116,
        .dense_factor_terms = 7,
        .newton_terms = 33,
        .halving_transforms = 32,
        .factorial_bits = {66000, 4000},
        .fibonacci_bits = {60000, 5000},
        .power_bits = {50000, 8000},
        .printing_limbs = 900,
        .binomial_bits = {80000, 8000},
        .window_bits = {1 << 15, 1 << 14},
        .ntt_products = 6,
    },
};
