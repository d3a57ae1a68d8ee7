/* What the files of the NTT share. */
#ifndef COMBI_KERNEL_NTT_INTERNAL_H
#define COMBI_KERNEL_NTT_INTERNAL_H

#include "kernel/ntt_limbs.h"
#include "kernel/word.h"

/* ntt_plan.c */

/* What the words stand for: residues, or limbs if `mod` is NULL. */
typedef struct {
    const WordModulus *mod;
    Radix radix;
} NttTarget;

extern const uint64_t ntt_fixed_primes[NTT_MAX_PRIMES];

/* The cheapest length from min_length up, with at most this many segments. */
size_t ntt_length(size_t min_length, size_t max_segments);
/* Of one transform, in steps of one cell through one level. */
double ntt_steps(size_t length);
/* For a balanced product of this length. */
size_t ntt_likely_primes(double length, uint64_t m);
void ntt_plan_init(NttPlan *plan, Context *context, NttTarget target, size_t length, size_t terms);
/* The product of of_bit over the bits of the node: w(node) or its inverse. */
uint64_t ntt_root(const NttPrime *prime, const NttRoots *roots, size_t node);
/* 1 / (ntt_fixed_primes[0] * ... * ntt_fixed_primes[index - 1]), modulo the prime `index`. */
uint64_t ntt_crt_inverse(const NttPlan *plan, size_t index);

static inline const NttPrime *ntt_prime(const NttPlan *plan, size_t index) {
    return plan->primes ? &plan->primes[index] : &plan->own;
}

/* The cells of each prime are a few lines out of step, so as not to share sets of the cache. */
static inline size_t ntt_row_size(const NttPlan *plan) {
    return plan->length + 24;
}

/* ntt_transform.c: one prime at a time */

typedef enum { NTT_FORWARD = 1, NTT_MULTIPLY = 2, NTT_ACCUMULATE = 4, NTT_INVERSE = 8 } NttStage;

/* The stages that are named run in the order above, a leaf at a time. */
typedef struct {
    unsigned stages;
    const uint64_t *words; /* forward: these become `cells` */
    size_t word_count;
    NttCell *cells;
    const NttCell *a, *b; /* multiply: their product becomes `cells`, or is added to them */
} NttWork;

/* The inverse leaves coefficients that are segments[0] / 4 times too large. */
void ntt_transform(const NttPlan *plan, const NttPrime *prime, const NttWork *work);

/* ntt_output.c */

/* What spills from a run of limbs, to be added from `position` up. */
typedef struct {
    size_t position;
    uint64_t limbs[3];
} NttCarry;

/* Joins the primes for `count` coefficients from `first` on, on this thread. */
NttCarry ntt_output_run(const NttPlan *plan, NttTarget target, uint64_t *out, const NttCell *cells,
                        size_t first, size_t count);
/* The same on all threads, with the carries added. Limbs past `count` must come to zero, and those
 * past the plan's length are filled in. */
void ntt_output(const NttPlan *plan, NttTarget target, uint64_t *out, const NttCell *cells,
                size_t first, size_t count);
void ntt_add_carries(Radix radix, uint64_t *out, size_t count, const NttCarry *carries,
                     size_t carry_count);

/* ntt.c: all primes */

/* Leaves the coefficients of a * b in `product`, ready for ntt_output. The second operand is the
 * transform `known`, or else the words b. */
typedef struct {
    const uint64_t *a, *b;
    size_t a_count, b_count;
    const Spectrum *known;
} NttOperands;

void ntt_product(const NttPlan *plan, Spectrum *product, NttOperands operands);

#endif
