/* The tails of the asymptotic series of lngamma and digamma. */
#ifndef COMBI_APPROX_STIRLING_H
#define COMBI_APPROX_STIRLING_H

#include "approx/interval.h"

/* The least x at which the tails are used for this many bits after the point. */
long stirling_threshold(mpfr_prec_t bits);
/* For an x with few bits. */
double stirling_seconds(double log2_x, mpfr_prec_t bits);

/* For x past the threshold, to about `bits` after the point:
 *   lngamma(x) = (x - 1/2) log(x) - x + log(2 pi)/2 + lngamma_tail(x)
 *   digamma(x) = log(x) - 1/(2x) - digamma_tail(x)
 * `out` must not be x. */
Status lngamma_tail(Context *context, Interval *out, const Interval *x, mpfr_prec_t bits);
Status digamma_tail(Context *context, Interval *out, const Interval *x, mpfr_prec_t bits);

#endif
