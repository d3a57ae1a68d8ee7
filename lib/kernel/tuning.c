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
        .ntt_products = 6,
    },
};
