/* Products of polynomials over any ring. A result is cut or padded to the length of its array, which
 * must not overlap an operand. Ask poly_afford first. */
#ifndef COMBI_ALGEBRA_PRODUCT_H
#define COMBI_ALGEBRA_PRODUCT_H

#include "algebra/ring.h"
#include "kernel/ntt.h"

/* Asks for so many products of series with `count` terms. */
static inline Status poly_afford(const Ring *ring, double count, double products) {
    return ring->type->afford(ring, count, products);
}

/* The terms of a * b from x^first on. */
Status poly_mul_from(Poly out, size_t first, Poly a, Poly b);

static inline Status poly_mul(Poly out, Poly a, Poly b) {
    return poly_mul_from(out, 0, a, b);
}

/* A factor of several products, which is transformed only once where the ring allows. */
typedef struct {
    Poly factor;
    NttPlan plan;
    Spectrum *spectrum; /* may be NULL */
} Multiplier;

/* Its products may wrap round modulo x^k - 1, for some k >= length. The factor is borrowed. */
void multiplier_init(Multiplier *multiplier, Poly factor, size_t length);
/* For another factor of the same length. */
void multiplier_replace(Multiplier *multiplier, Poly factor);
void multiplier_clear(Multiplier *multiplier);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_MULTIPLIER(name, factor, length)                                                     \
    SCOPED(multiplier_clear) Multiplier name;                                                      \
    multiplier_init(&name, factor, length)
/* NOLINTEND(bugprone-macro-parentheses) */
/* The terms of a * factor from x^first on, up to x^length at most. Here `out` may be a. */
Status multiplier_apply(const Multiplier *multiplier, Poly out, size_t first, Poly a);

/* x^shift a b, or its negative. */
typedef struct {
    Poly a, b;
    size_t shift;
    bool is_subtracted;
} ProductTerm;

/* Each of `count` sums takes the next `per_sum` terms. An operand that recurs is transformed once,
 * and so is each sum: this is the product of matrices of polynomials. */
Status poly_sums_of_products(const Poly *sums, size_t count, const ProductTerm *terms,
                             size_t per_sum);

#endif
