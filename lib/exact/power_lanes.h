/* The sums of power_sieve.h modulo several words at once. */
#ifndef COMBI_EXACT_POWER_LANES_H
#define COMBI_EXACT_POWER_LANES_H

#include "exact/multimodular.h"
#include "exact/power_sieve.h"

/* The state of both kernels. */
typedef struct {
    const PowerDifference *sum;
    const uint16_t *factors; /* small_factor_table(sum->last) */
} SievedDifference;

extern const ResidueKernel portable_difference_kernel;
#ifdef HAVE_AVX2_CODE
/* For sum->top below 2^48. */
extern const ResidueKernel vector_difference_kernel;
#endif

#endif
