#ifndef COMBI_APPROX_ZETA_H
#define COMBI_APPROX_ZETA_H

#include "approx/interval.h"

/* Riemann's zeta function, for any real s but 1. */
Status interval_zeta(Context *context, Interval *out, const Interval *s);

/* The sum of k^-s over k >= n, for s > -1 and n below 2^63. Its absolute error is near the unit of
 * the precision if n is at least a sixth of that many bits. */
Status interval_zeta_tail(Context *context, Interval *out, const Interval *s, unsigned long n);

#endif
