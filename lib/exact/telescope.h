/* Gosper's algorithm, for a term whose ratio has rational numbers for its coefficients. */
#ifndef COMBI_EXACT_TELESCOPE_H
#define COMBI_EXACT_TELESCOPE_H

#include "exact/int_poly.h"

/* ratio(j) = rest(j) shifted(j + 1) / shifted(j), where no factor on top of `rest` is one below it,
 * moved up to some dozens of places. */
typedef struct {
    PolyRatio rest, shifted;
} TelescopedRatio;

/* With `both_ways`, nor moved down. Without, `shifted` is a polynomial. */
TelescopedRatio telescope_product(Pool *pool, PolyRatio ratio, bool both_ways);

/* Finds a rational function z with z(j + 1) ratio(j) - z(j) = factor(j), or gives false. If the ratio
 * is that of kernel(j), the sums of factor(j) kernel(j) are then differences of z(j) kernel(j). */
bool telescope_sum(Pool *pool, PolyRatio ratio, PolyRatio factor, PolyRatio *z);

/* Whether it is zero at an integer from 0 to `last`, which is NULL for no end. */
bool int_poly_has_root(IntPoly a, mpz_srcptr last);

#endif
