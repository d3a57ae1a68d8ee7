/* Composition and reversion of truncated power series over any ring, in time n log^2 n by the method
 * of Kinoshita and Li. Each fills `out`, which is not empty and overlaps no operand. */
#ifndef COMBI_ALGEBRA_COMPOSE_H
#define COMBI_ALGEBRA_COMPOSE_H

#include "algebra/power_series.h"

/* a(c x), in place. */
Status poly_dilate(Poly a, const void *c);
/* f(x g). It never divides. */
Status poly_compose(Poly out, Poly f, Poly g);
/* The r for which x r is the inverse function of x g. It divides by the constant term of g, and also
 * by the indices of `out` if it may, which is several times faster. */
Status poly_revert(Poly out, Poly g, bool may_divide);

#endif
