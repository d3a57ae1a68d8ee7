/* Polynomials over any ring as more than series: their quotients, shifts and values at many points.
 * Each function fills `out`, which is not empty and overlaps no operand. */
#ifndef COMBI_ALGEBRA_MULTIPOINT_H
#define COMBI_ALGEBRA_MULTIPOINT_H

#include "algebra/power_series.h"

/* The a.count - b.count + 1 terms of a // b. It divides by the last term of b only. */
Status poly_quotient(Poly out, Poly a, Poly b);
/* a(x + c). It divides by the indices of a. */
Status poly_shift(Poly out, Poly a, const void *c);
/* a at each point. It never divides. */
Status poly_evaluate(Poly out, Poly a, Poly points);
/* The polynomial that has these values. It divides by the differences of the points. */
Status poly_interpolate(Poly out, Poly points, Poly values);

#endif
