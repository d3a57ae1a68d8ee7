/* Products of long natural numbers by the NTT, with one limb to a coefficient. Three primes serve
 * until the shorter operand has 2^19 binary or 1.7 million decimal limbs. Four serve for any length
 * that the roots of unity allow, 2^36, as 2^36 * 2^128 is far below their product. */
#ifndef COMBI_KERNEL_NTT_LIMBS_H
#define COMBI_KERNEL_NTT_LIMBS_H

#include "kernel/limbs.h"
#include "kernel/ntt.h"

/* Writes a_count + b_count limbs, which must not overlap a or b. Both counts must be positive. */
void ntt_limb_product(Context *context, Radix radix, uint64_t *out, const uint64_t *a,
                      size_t a_count, const uint64_t *b, size_t b_count);

/* For ntt_forward of a factor that is used many times. The product has at most min_length limbs. */
NttPlan ntt_limb_plan(Context *context, Radix radix, size_t min_length, size_t terms);
/* Writes a * b as `count` limbs, in which it must fit. `out` may overlap a. */
void ntt_limb_convolve(const NttPlan *plan, Radix radix, uint64_t *out, size_t count,
                       const uint64_t *a, size_t a_count, const Spectrum *b);

#endif
