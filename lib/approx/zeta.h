#ifndef COMBI_APPROX_ZETA_H
#define COMBI_APPROX_ZETA_H

#include "approx/interval.h"

/* Riemann's zeta function, for any real s but 1. */
Status interval_zeta(Context *context, Interval *out, const Interval *s);

#endif
