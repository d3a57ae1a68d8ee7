/* Sums of reciprocals and of powers. Each estimates its cost and polls. */
#ifndef COMBI_EXACT_HARMONIC_H
#define COMBI_EXACT_HARMONIC_H

#include "base/context.h"

/* Goes on from the last one asked for, if that is near. */
Status big_harmonic(Context *context, mpq_ptr out, uint64_t n);
/* For n >= 4. */
Status harmonic_by_primes(Context *context, mpq_ptr out, uint64_t n);

/* 1^k + ... + n^k, for n >= 0. */
Status big_power_sum(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k);
double power_sum_seconds(const Context *context, mpz_srcptr n, double k);

#endif
