/* Products of polynomials with integer coefficients, by Kronecker's substitution: each becomes one
 * long integer, its value at a power of two so high that the product's coefficients do not meet. */
#ifndef COMBI_EXACT_KRONECKER_H
#define COMBI_EXACT_KRONECKER_H

#include "base/context.h"

typedef struct {
    mpz_t *terms; /* lowest power first */
    size_t count;
} BigPoly;

/* All zeros. */
BigPoly big_poly_new(size_t count);
void big_poly_clear(BigPoly *poly);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_BIG_POLY(name, count) SCOPED(big_poly_clear) BigPoly name = big_poly_new(count)

/* The first out->count terms of a * b. Squaring (a == b) is faster. */
Status big_poly_mul(Context *context, BigPoly *out, const BigPoly *a, const BigPoly *b);

#endif
