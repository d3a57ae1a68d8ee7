/* Enclosures of the gamma function and its kin. Their time depends on the precision of `out`, and
 * on the arguments only through the length of the result's exponent. `out` may be an operand. */
#ifndef COMBI_APPROX_FACTORIALS_H
#define COMBI_APPROX_FACTORIALS_H

#include "approx/interval.h"
#include "exact/neighbours.h"

/* From exact arguments, good to nearly the full precision of `out`. Here n >= 0 and k >= 0. */
Status interval_factorial_z(Context *context, Interval *out, mpz_srcptr n);
Status interval_rising_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k);
Status interval_falling_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k);
/* falling(x, k) / k!, and 0 for k < 0. */
Status interval_binomial_q(Context *context, Interval *out, mpq_srcptr x, mpz_srcptr k);
/* Unknown at a pole. */
Status interval_gamma_q(Context *context, Interval *out, mpq_srcptr x);
/* For x > 0. */
Status interval_lngamma_q(Context *context, Interval *out, mpq_srcptr x);

/* From enclosures, for arguments too large to build. k encloses an integer >= 0. The result is
 * unknown unless all the factors are seen to be positive, or k is a point and all are negative. */
Status interval_factorial(Context *context, Interval *out, const Interval *n);
Status interval_rising(Context *context, Interval *out, const Interval *x, const Interval *k);
Status interval_falling(Context *context, Interval *out, const Interval *x, const Interval *k);
Status interval_binomial(Context *context, Interval *out, const Interval *x, const Interval *k);

Status interval_gamma(Context *context, Interval *out, const Interval *x);
/* For x > 0. Near its zeros, 1 and 2, the error is small absolutely but not relatively. */
Status interval_lngamma(Context *context, Interval *out, const Interval *x);
/* The derivative of lngamma, for x > 0: harmonic(n) is digamma(n + 1) plus Euler's constant. */
Status interval_digamma(Context *context, Interval *out, const Interval *x);

/* Not for use in a task. */
Status interval_shared_quotient(Context *context, Interval *out, Quotient quotient);

#endif
