/* Quotients and functions of truncated power series over any ring. Each fills `out`, which is not
 * empty and overlaps no operand. Each estimates its cost and polls. They take a recurrence for a
 * sparse argument, and else Newton's iteration, which doubles the number of right terms at the cost
 * of a few products. Below, c is the constant term of a. */
#ifndef COMBI_ALGEBRA_POWER_SERIES_H
#define COMBI_ALGEBRA_POWER_SERIES_H

#include "algebra/product.h"

/* Whether a recurrence over the terms of `a` gives `count` terms of a function of it faster. */
bool poly_is_sparse(Poly a, size_t count);

/* These divide by the divisor's constant term only. */
Status poly_divide(Poly out, Poly a, Poly b);
Status poly_inverse(Poly out, Poly a);
/* Takes 1/a on from the `known` terms, at least one, that `out` starts with. The caller estimates. */
Status poly_extend_inverse(Poly out, size_t known, Poly a);
/* The coefficient of x^n in a/b, in a number of steps that is logarithmic in n. */
Status poly_quotient_term(Poly term, mpz_srcptr n, Poly a, Poly b);
/* The same for those from x^first on, where that is below 2^63. */
Status poly_quotient_terms(Poly out, uint64_t first, Poly a, Poly b);

/* a^exponent, for an exponent >= 1. It never divides. */
Status poly_power_by_squaring(Poly out, Poly a, mpz_srcptr exponent);
/* The root that starts with 1, for c = 1. It divides only by 2. */
Status poly_sqrt(Poly out, Poly a);

/* The rest divide by the indices of `out`. */

/* leading (a/c)^exponent. */
Status poly_power(Poly out, Poly a, const void *exponent, const void *leading);
/* exp(a - c), log(a/c), sin(a - c), cos(a - c) and atan a - atan c. */
Status poly_exp(Poly out, Poly a);
Status poly_log(Poly out, Poly a);
Status poly_sin(Poly out, Poly a);
Status poly_cos(Poly out, Poly a);
Status poly_atan(Poly out, Poly a);

#endif
