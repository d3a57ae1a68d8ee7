/* Enclosures of the entries that exact/triangles.h takes. */
#ifndef COMBI_APPROX_TRIANGLES_H
#define COMBI_APPROX_TRIANGLES_H

#include "approx/interval.h"
#include "exact/triangles.h"

/* Each is unable if it would take longer than `seconds`. The first tries the others. */
Status interval_triangle(Context *context, Interval *out, Triangle triangle, mpz_srcptr n,
                         mpz_srcptr k, double seconds);
/* Not for STIRLING1. It is quick where n is large beside k log k. */
Status interval_alternating_sum(Context *context, Interval *out, Triangle triangle, mpz_srcptr n,
                                mpz_srcptr k, double seconds);
/* Not for EULERIAN. It is quick where k and n - k are both large beside the precision. */
Status interval_saddle_point(Context *context, Interval *out, Triangle kind, mpz_srcptr n,
                             mpz_srcptr k, double seconds);

/* For STIRLING1, with n below 2^62. It is quick where k is at most some hundreds. */
Status interval_few_cycles(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k,
                           double seconds);

#endif
