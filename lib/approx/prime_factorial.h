/* n! from its prime factors, for when the digits wanted are too many for Stirling's series. */
#ifndef COMBI_APPROX_PRIME_FACTORIAL_H
#define COMBI_APPROX_PRIME_FACTORIAL_H

#include "approx/interval.h"

double factorial_by_primes_seconds(double n, mpfr_prec_t precision);
Status factorial_by_primes(Context *context, Interval *out, uint64_t n);

#endif
