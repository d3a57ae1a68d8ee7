/* Special functions on intervals. Each gives an unknown interval where it cannot enclose the value. */
#ifndef COMBI_APPROX_SPECIAL_H
#define COMBI_APPROX_SPECIAL_H

#include "approx/interval.h"

/* The branch of w e^w = x with w >= -1. */
void interval_lambertw(Interval *out, const Interval *x);

typedef struct {
    const Interval *upper, *lower;
    size_t upper_count, lower_count; /* the first is at most one more than the second */
} HypergeometricParameters;

/* The sum of the series, which is unknown unless its terms fall at least geometrically in the end.
 * `lost` gets the bits that cancelled. */
Status interval_hypergeometric(Context *context, Interval *out, HypergeometricParameters parameters,
                               const Interval *x, double *lost);

#endif
