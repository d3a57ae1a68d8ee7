#include "approx/asymptotics.h"

#include "approx/factorials.h"
#include "approx/stirling.h"
#include "approx/zeta.h"
#include "exact/bernoulli.h"
#include "exact/count_sizes.h"
#include "kernel/tuning.h"

#include <math.h>

enum { GUARD_BITS = 32 };

/* For a result whose logarithm has about so many bits before the point. */
static Status working_precision(Context *context, const Interval *out, double log_bits,
                                mpfr_prec_t *precision) {
    if (!(log_bits < MAX_SCALE_BITS))
        return FAIL(context, STATUS_REFUSED,
                    "even the exponent of this number is too long to write");
    *precision = interval_precision(out) + GUARD_BITS + (mpfr_prec_t)fmax(log_bits, 0);
    return context_afford(context,
                          (Cost){.seconds = 400 * multiplication_seconds((double)*precision)});
}

/* Allows for a relative error of 2^-bits. */
static void widen(Interval *x, mpfr_prec_t bits) {
    LOCAL_INTERVAL(error, 64);
    interval_shift(error, x, -bits);
    interval_add_error(x, error);
}

/* phi^-n, the other term of Binet's formula, is phi^-2n of the whole. */
Status interval_fibonacci(Context *context, Interval *out, const Interval *n, bool lucas) {
    const mpfr_prec_t wanted = interval_precision(out) + 2;
    if (interval_is_unknown(n) || scaled_compare_si(&n->low, wanted) < 0)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, interval_log2_estimate(n), &precision));
    NOTE_METHOD(context, "Binet's formula");
    LOCAL_INTERVAL(root, precision);
    LOCAL_INTERVAL(power, precision);
    interval_set_si(root, 5);
    interval_sqrt(root, root);
    interval_add_si(power, root, 1);
    interval_shift(power, power, -1);
    LOCAL_MPZ(exponent);
    if (interval_log2_estimate(n) < 100 && interval_get_unique_z(exponent, n))
        interval_pow_z(power, power, exponent);
    else
        interval_pow(power, power, n);
    if (!lucas)
        interval_div(power, power, root);
    widen(power, wanted);
    interval_set(out, power);
    return STATUS_OK;
}

/* D(n) is within 1 of n! / e. */
Status interval_derangements(Context *context, Interval *out, mpz_srcptr n) {
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS;
    if (arrangement_bits(0, rough_value(n)) < 8 * (double)precision)
        return STATUS_UNABLE;
    LOCAL_INTERVAL(factorial, precision);
    LOCAL_INTERVAL(factor, precision);
    TRY(interval_factorial_z(context, factorial, n));
    interval_set_si(factor, -1);
    interval_exp(factor, factor);
    interval_mul(out, factorial, factor);
    widen(out, precision);
    NOTE_METHOD(context, "the nearest integer to n!/e");
    return STATUS_OK;
}

/* n! / 2 times the sum of (log 2 + 2 pi i j)^-(n + 1) over all integers j. The terms for j other
 * than 0 add up to less than 9^-n of that one. */
Status interval_fubini(Context *context, Interval *out, mpz_srcptr n) {
    if (3 * rough_value(n) < (double)interval_precision(out) + 8)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, integer_bits(n), &precision));
    LOCAL_INTERVAL(power, precision);
    LOCAL_MPZ(exponent);
    mpz_add_ui(exponent, n, 1);
    interval_set_si(power, 2);
    interval_log(power, power);
    interval_pow_z(power, power, exponent);
    interval_shift(power, power, 1);
    TRY(interval_factorial_z(context, out, n));
    interval_div(out, out, power);
    widen(out, interval_precision(out) + 8);
    NOTE_METHOD(context, "the nearest pole of the generating function");
    return STATUS_OK;
}

/* Sets `shifted` to 24n + offset, and x to pi sqrt(shifted / divisor). */
static void modular_argument(Interval *x, Interval *shifted, mpz_srcptr n, long offset,
                             long divisor) {
    LOCAL_INTERVAL(pi, interval_precision(x));
    interval_set_z(shifted, n);
    interval_mul_si(shifted, shifted, 24);
    interval_add_si(shifted, shifted, offset);
    interval_div_si(x, shifted, divisor);
    interval_sqrt(x, x);
    interval_pi(pi);
    interval_mul(x, x, pi);
}

/* The first term of Rademacher's series is sqrt(12) (1 - 1/mu) e^mu / (24n - 1). Bounding each
 * A(k) by k, and cosh x - sinh x / x by x^2 e^x / 3, all the rest is under 2 mu^2 e^(-mu/2) of it. */
Status interval_partitions(Context *context, Interval *out, mpz_srcptr n) {
    const mpfr_prec_t wanted = interval_precision(out) + 2;
    const double rough_mu = M_PI * sqrt(fmin(rough_value(n), 1e30) * 2 / 3);
    if (rough_mu / (2 * M_LN2) - 2 * log2(rough_mu + 1) - 3 < (double)wanted)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, integer_bits(n) / 2, &precision));
    NOTE_METHOD(context, "the first term of Rademacher's series");
    LOCAL_INTERVAL(mu, precision);
    LOCAL_INTERVAL(shifted, precision);
    LOCAL_INTERVAL(result, precision);
    modular_argument(mu, shifted, n, -1, 36);
    interval_exp(result, mu);
    interval_div(result, result, shifted);
    interval_div(result, result, mu);
    interval_add_si(mu, mu, -1);
    interval_mul(result, result, mu);
    interval_set_si(mu, 12);
    interval_sqrt(mu, mu);
    interval_mul(out, result, mu);
    widen(out, wanted);
    return STATUS_OK;
}

/* I1(x) sqrt(2 pi x) / e^x, from I1(x) = (x e^x / pi) times the integral of e^(-xt) sqrt(t (2 - t))
 * over [0, 2]. With sqrt(1 - u) = 1 - the sum of c(j) u^j, it is 1 - the sum of c(j) m(j), where
 * m(j) = (3/2)(5/2)...(j + 1/2) / (2x)^j. The c(j) add up to 1, so stopping before j errs by at
 * most 3 m(j), the integrals beyond 2 included. */
static Status scaled_bessel(Context *context, Interval *out, const Interval *x,
                            mpfr_prec_t wanted) {
    LOCAL_INTERVAL(moment, 64);
    LOCAL_INTERVAL(term, interval_precision(out));
    interval_set_si(out, 0);
    interval_set_si(term, 1);
    interval_set_si(moment, 3);
    for (long j = 1; interval_log2_estimate(moment) > -(double)wanted; j++) {
        interval_add(out, out, term);
        interval_mul_si(term, term, (2 * j - 3) * (2 * j + 1));
        interval_div_si(term, term, 8 * j);
        interval_div(term, term, x);
        interval_mul_si(moment, moment, 2 * j + 1);
        interval_div(moment, moment, x);
        interval_shift(moment, moment, -2);
        if (j % 64 == 0)
            TRY(context_progress(context, "Bessel's function", 0, 0));
    }
    interval_add_error(out, moment);
    return STATUS_OK;
}

/* The first term of Hagis's series is pi I1(nu) / sqrt(24n + 1), with nu = pi sqrt((24n + 1) / 72).
 * The terms after it start at k = 3, and add up to less than 2 e^(nu/3) once nu >= 21 (Beckwith and
 * Bessenrodt), which is under nu^2 e^(-2nu/3) of it. */
Status interval_distinct_partitions(Context *context, Interval *out, mpz_srcptr n) {
    const mpfr_prec_t wanted = interval_precision(out) + 2;
    const double rough_nu = M_PI * sqrt(fmin(rough_value(n), 1e30) / 3);
    if (rough_nu < 21 || 2 * rough_nu / (3 * M_LN2) - 2 * log2(rough_nu) - 3 < (double)wanted)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, integer_bits(n) / 2, &precision));
    TRY(context_afford(context, (Cost){.seconds = 6 * (double)wanted / integer_bits(n) *
                                                  multiplication_seconds((double)precision)}));
    NOTE_METHOD(context, "the first term of Hagis's series");
    LOCAL_INTERVAL(nu, precision);
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(result, precision);
    modular_argument(nu, factor, n, 1, 72);
    interval_mul(factor, factor, nu);
    interval_pi(result);
    interval_div(factor, result, factor);
    interval_shift(factor, factor, -1);
    interval_sqrt(factor, factor);
    TRY(scaled_bessel(context, result, nu, wanted));
    interval_mul(result, result, factor);
    interval_exp(factor, nu);
    interval_mul(out, result, factor);
    widen(out, wanted);
    return STATUS_OK;
}

Status interval_bernoulli(Context *context, Interval *out, mpz_srcptr n) {
    if (bernoulli_magnitude_bits(rough_value(n)) < (double)interval_precision(out) + 64)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, integer_bits(n), &precision));
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(zeta, interval_precision(out) + GUARD_BITS);
    interval_set_z(factor, n);
    TRY(interval_zeta(context, zeta, factor));
    interval_pi(factor);
    interval_shift(factor, factor, 1);
    interval_pow_z(factor, factor, n);
    interval_div(zeta, zeta, factor);
    interval_mul_si(zeta, zeta, mpz_tstbit(n, 1) ? 2 : -2);
    TRY(interval_factorial_z(context, out, n));
    interval_mul(out, out, zeta);
    NOTE_METHOD(context, "Euler's formula for zeta(n)");
    return STATUS_OK;
}

Status interval_harmonic(Context *context, Interval *out, const Interval *n) {
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS;
    if (interval_log2_estimate(n) < log2(4 * (double)precision))
        return STATUS_UNABLE;
    LOCAL_INTERVAL(x, precision);
    interval_add_si(x, n, 1);
    TRY(interval_digamma(context, x, x));
    interval_euler_gamma(out);
    interval_add(out, out, x);
    return STATUS_OK;
}

/* Euler and Maclaurin, over n^k: n / (k + 1) + 1/2 + the sum of B(2j) / (2j)! k(k - 1)...(k - 2j + 2)
 * / n^(2j - 1). While 2j <= k the remainder is at most the last term. Each is over 2^5 times the
 * next, as n > k. */
static Status power_sum_series(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k) {
    const mpfr_prec_t precision = interval_precision(out);
    LOCAL_INTERVAL(weight, precision);
    LOCAL_INTERVAL(term, precision);
    LOCAL_MPZ(factor);
    LOCAL_MPQ(bernoulli);
    mpz_add_ui(factor, k, 1);
    interval_set_z(weight, n);
    interval_div_z(weight, weight, factor);
    interval_set_si(term, 1);
    interval_shift(term, term, -1);
    interval_add(out, weight, term);
    for (unsigned long j = 1; interval_log2_estimate(term) > -(double)precision; j++) {
        if (mpz_cmp_ui(k, 2 * j) < 0)
            return STATUS_UNABLE;
        for (unsigned long i = 2 * j - 1; i <= 2 * j; i++) {
            interval_mul_z(weight, weight, factor);
            interval_div_z(weight, weight, n);
            interval_div_si(weight, weight, (long)i);
            mpz_sub_ui(factor, factor, 1);
        }
        TRY(big_bernoulli(context, bernoulli, 2 * j));
        interval_set_q(term, bernoulli);
        interval_mul(term, term, weight);
        interval_add(out, out, term);
    }
    interval_add_error(out, term);
    NOTE_METHOD(context, "the Euler-Maclaurin formula");
    return STATUS_OK;
}

/* With n <= k each term is under 1/e of the one above, so those left are below the last one taken. */
static Status largest_powers(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k) {
    NOTE_METHOD(context, "the largest terms of the sum");
    const mpfr_prec_t precision = interval_precision(out);
    LOCAL_INTERVAL(term, precision);
    LOCAL_MPZ(i);
    mpz_set(i, n);
    interval_set_si(out, 1);
    interval_set_si(term, 1);
    while (interval_log2_estimate(term) > integer_bits(k) - (double)precision) {
        mpz_sub_ui(i, i, 1);
        if (mpz_sgn(i) == 0)
            return STATUS_OK;
        interval_set_z(term, i);
        interval_div_z(term, term, n);
        interval_pow_z(term, term, k);
        interval_add(out, out, term);
        if (precision > 1000)
            TRY(context_progress(context, "powers", 0, 0));
    }
    interval_add_error(out, term);
    return STATUS_OK;
}

Status interval_power_sum(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k) {
    if (rough_value(k) * integer_bits(n) < 4 * (double)interval_precision(out))
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, integer_bits(k), &precision));
    const double terms = fmin((double)interval_precision(out), rough_value(n));
    TRY(context_afford(context, (Cost){.seconds = terms * fmin(integer_bits(k), 200) *
                                                  multiplication_seconds((double)precision)}));
    LOCAL_INTERVAL(sum, precision);
    LOCAL_INTERVAL(power, precision);
    TRY((mpz_cmp(n, k) > 0 ? power_sum_series : largest_powers)(context, sum, n, k));
    interval_set_z(power, n);
    interval_pow_z(power, power, k);
    interval_mul(out, sum, power);
    return STATUS_OK;
}

/* For |r| < 1, the factors (1 - r^(n - k + i)) / (1 - r^i) past i = I change the product by less than
 * 8 |r|^I / (1 - |r|) of itself, once that is small. For |q| > 1 it is q^(k (n - k)) times that at 1/q. */
Status interval_q_binomial(Context *context, Interval *out, mpz_srcptr n, mpz_srcptr k,
                           mpq_srcptr q) {
    LOCAL_MPQ(r);
    const bool is_large = mpz_cmpabs(mpq_numref(q), mpq_denref(q)) > 0;
    (is_large ? mpq_inv : mpq_set)(r, q);
    const double gap = 1 - fabs(mpq_get_d(r));
    if (gap < 1e-9)
        return STATUS_UNABLE;
    mpfr_prec_t precision;
    TRY(working_precision(context, out, 2 * integer_bits(n) + 32, &precision));
    const double needed =
        ((double)interval_precision(out) + 64) / -log2(1 - fmin(gap, 1 - 1e-9)) + 1;
    const double count = fmin(1.001 * needed, rough_value(k));
    TRY(context_afford(
        context, (Cost){.seconds = count * (50 * MPFR_CALL_SECONDS +
                                            12 * multiplication_seconds((double)precision))}));
    LOCAL_INTERVAL(ratio, precision);
    LOCAL_INTERVAL(low, precision);
    LOCAL_INTERVAL(high, precision);
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(product, precision);
    LOCAL_MPZ(exponent);
    mpz_sub(exponent, n, k);
    interval_set_q(ratio, r);
    interval_pow_z(high, ratio, exponent);
    interval_set_si(low, 1);
    mpz_mul_ui(exponent, exponent, is_large);
    mpz_mul(exponent, exponent, k);
    interval_set_q(product, q);
    interval_pow_z(product, product, exponent);
    for (uint64_t i = 1; i <= (uint64_t)count; i++) {
        interval_mul(high, high, ratio);
        interval_add_si(factor, high, -1);
        interval_mul(product, product, factor);
        interval_mul(low, low, ratio);
        interval_add_si(factor, low, -1);
        interval_div(product, product, factor);
        if (i % 1024 == 0)
            TRY(context_progress(context, "factors", (double)i, count));
    }
    if (count < rough_value(k))
        widen(product, interval_precision(out) + 16);
    interval_set(out, product);
    return STATUS_OK;
}
