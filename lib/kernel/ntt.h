/* Products of polynomials modulo any word m, by number-theoretic transforms.
 *
 * Coefficients must be below m. Nothing here fails or polls, so ask context_afford about
 * convolve_cost first. Everything uses spare threads, and may itself be called from a task. */
#ifndef COMBI_KERNEL_NTT_H
#define COMBI_KERNEL_NTT_H

#include "base/context.h"
#include "kernel/ntt_kernels.h"

/* The a_count + b_count - 1 coefficients of a * b, by the best method for the size. Both counts
 * must be positive, and `out` must not overlap a or b. Squaring (a == b) is faster. */
void convolve_mod(Context *context, uint64_t *out, const uint64_t *a, size_t a_count,
                  const uint64_t *b, size_t b_count, const WordModulus *mod);

/* Only `count` coefficients from number `first` on, which are zero past the end of the product.
 * A middle product costs about as much as a full product of the length of the longer operand. */
void convolve_mod_range(Context *context, uint64_t *out, size_t first, size_t count,
                        const uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count,
                        const WordModulus *mod);

/* The time and scratch memory of a product with `length` coefficients. */
Cost convolve_cost(const Context *context, double length, uint64_t m);

/* The rest is for using one transform in several products. It pays from a length of about 64. */

enum { NTT_MAX_PRIMES = 4, NTT_MAX_SEGMENTS = 3, NTT_MIN_LENGTH = 16 };

/* A plain value that needs no freeing. Only `length` is for callers to read. */
typedef struct {
    size_t length;
    Context *context;
    const NttKernels *kernels;
    WordModulus mod;
    size_t segments[NTT_MAX_SEGMENTS]; /* falling powers of two that add up to the length */
    size_t segment_count;
    size_t prime_count;
    const NttPrime *primes; /* NULL if the modulus has roots of unity enough to be the one prime */
    NttPrime own;
} NttPlan;

/* For products modulo x^length - 1, where length is the least power of two that is at least
 * min_length and NTT_MIN_LENGTH. `terms` bounds how many products of two coefficients add up to one
 * of the result: the length of the shorter operand, summed over any ntt_multiply_add. */
NttPlan ntt_plan_cyclic(Context *context, size_t min_length, size_t terms, const WordModulus *mod);
/* For products of at most min_length coefficients, which do not wrap round. The length is seldom
 * more than a tenth above min_length. */
NttPlan ntt_plan(Context *context, size_t min_length, size_t terms, const WordModulus *mod);

/* The transform of a polynomial under one plan: 8 bytes per coefficient for each of 1 to 4 primes.
 * Release it with memory_free. */
typedef struct Spectrum Spectrum;
Spectrum *ntt_spectrum(const NttPlan *plan) __attribute__((returns_nonnull));
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_SPECTRUM(name, plan) SCOPED(scoped_memory_free) Spectrum *name = ntt_spectrum(plan)

/* For count from 0 to plan->length. */
void ntt_forward(const NttPlan *plan, Spectrum *out, const uint64_t *a, size_t count);
/* Both a and b must come straight from ntt_forward. `out` may be either of them. */
void ntt_multiply(const NttPlan *plan, Spectrum *out, const Spectrum *a, const Spectrum *b);
/* Adds a * b to an earlier product. */
void ntt_multiply_add(const NttPlan *plan, Spectrum *sum, const Spectrum *a, const Spectrum *b);
/* Gives `count` coefficients from number `first` on, with first + count <= plan->length, and
 * destroys the product. */
void ntt_inverse(const NttPlan *plan, uint64_t *out, size_t first, size_t count, Spectrum *product);

/* The same as ntt_forward of a, ntt_multiply by b and ntt_inverse, in fewer passes over memory.
 * `out` may overlap a. */
void ntt_convolve(const NttPlan *plan, uint64_t *out, size_t first, size_t count, const uint64_t *a,
                  size_t a_count, const Spectrum *b);

#endif
