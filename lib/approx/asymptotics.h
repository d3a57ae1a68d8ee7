/* Counting numbers from asymptotic formulas with proven remainders. Each is unable where its
 * remainder is too large for the precision of `out`; the exact value is then small enough. */
#ifndef COMBI_APPROX_ASYMPTOTICS_H
#define COMBI_APPROX_ASYMPTOTICS_H

#include "approx/interval.h"

/* n encloses an integer >= 0, and should have as many more bits than `out` as it has itself. */
Status interval_fibonacci(Context *context, Interval *out, const Interval *n, bool lucas);

/* For n >= 0. */
Status interval_derangements(Context *context, Interval *out, mpz_srcptr n);
Status interval_fubini(Context *context, Interval *out, mpz_srcptr n);
Status interval_partitions(Context *context, Interval *out, mpz_srcptr n);
Status interval_distinct_partitions(Context *context, Interval *out, mpz_srcptr n);
/* For even n >= 2. */
Status interval_bernoulli(Context *context, Interval *out, mpz_srcptr n);
Status interval_harmonic(Context *context, Interval *out, const Interval *n);
/* For n, k >= 1. */
Status interval_power_sum(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k);
/* For 0 <= 2k <= n, and q other than 0, 1 and -1. */
Status interval_q_binomial(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k,
                           mpq_srcptr q);

#endif
