/* Natural numbers in base 2^64 or 10^19, so that one algorithm builds a result either for GMP or
 * for printing. A product costs the same in both bases, and a conversion costs a dozen products. */
#ifndef COMBI_EXACT_NATURAL_H
#define COMBI_EXACT_NATURAL_H

#include "base/context.h"
#include "kernel/limbs.h"

/* Starts as {0}, which is zero. The top limb is not zero. */
typedef struct {
    uint64_t *limbs;
    size_t count;
} Natural;

/* Where a result goes, and so the base in which it is built. */
typedef struct {
    Context *context;
    Radix radix;
    mpz_ptr number; /* binary: set to the result */
    Text *text;     /* decimal: gets its digits, or is left as it was */
} Target;

#define NUMBER_TARGET(context, out) (&(Target){context, RADIX_BINARY, out, NULL})
#define TEXT_TARGET(context, text) (&(Target){context, RADIX_DECIMAL, NULL, text})

void natural_free(Natural *x);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_NATURAL(name) SCOPED(natural_free) Natural name = {0}

/* Frees *x and puts `value` there. */
void natural_replace(Natural *x, Natural value);
/* A view of the limbs, without their leading zeros. */
Natural natural_view(const uint64_t *limbs, size_t count);
Natural natural_copy(Natural x);

/* The functions down to natural_sum may be called from a task. */

/* Writes a_count + b_count limbs, which must not overlap a or b. Both counts must be positive. */
void limbs_multiply(Context *context, Radix radix, uint64_t *out, const uint64_t *a, size_t a_count,
                    const uint64_t *b, size_t b_count);
/* Whether limbs_multiply would use the NTT. */
bool limbs_want_transform(const Context *context, Radix radix, size_t a_count, size_t b_count);
Natural natural_product(const Target *target, Natural a, Natural b);
/* factor * a + sign * b, which must not be negative. `factor` is a limb, and `sign` 1 or -1. */
Natural natural_sum(const Target *target, uint64_t factor, Natural a, int sign, Natural b);

/* *x = *x * y, then a poll if that was long. */
Status natural_multiply(const Target *target, Natural *x, Natural y);

/* Asks for a result of this size, which takes as long as this many products of that size. */
Status target_afford(const Target *target, double bits, double products);
/* Whether GMP's own function is the better way to a result of this size. The limits go by radix. */
bool target_prefers_gmp(const Target *target, double bits, const size_t limits[2]);
/* The number of products of its own size that a tree costs. */
double tree_depth(double bits);

/* Hands over x, followed by this many zero bits or zero digits. */
void target_finish(const Target *target, Natural x, bool negative, uint64_t zeros);

#endif
