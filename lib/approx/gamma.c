/* The gamma function and its kin, for arguments that are intervals. Every formula here is an
 * identity, evaluated in interval arithmetic; the one remainder is bounded in stirling.c. */
#include "approx/factorials.h"

#include "approx/stirling.h"

#include <math.h>

enum { GUARD_BITS = 16, SHORT_PRODUCT = 32, FACTORS_PER_REPORT = 1024 };

static void add_half(Interval *out, const Interval *x, long sign) {
    LOCAL_INTERVAL(half, 2);
    interval_set_si(half, sign);
    interval_shift(half, half, -1);
    interval_add(out, x, half);
}

/* How many times 1 must be added to a positive x before the asymptotic series serves. */
static long distance_to_threshold(const Interval *x, mpfr_prec_t bits) {
    const long threshold = stirling_threshold(bits);
    if (scaled_compare_si(&x->low, threshold) >= 0)
        return 0;
    return threshold - (scaled_is_plain(&x->low) ? mpfr_get_si(x->low.mantissa, MPFR_RNDD) : 0);
}

/* x (x + 1) ... (x + count - 1), or the sum of their reciprocals. `out` is not x. */
static Status fold_run(Context *context, Interval *out, const Interval *x, long count,
                       bool reciprocals) {
    const mpfr_prec_t precision = interval_precision(out);
    TRY(context_afford(
        context, (Cost){.seconds = 2 * (double)count * multiplication_seconds((double)precision)}));
    LOCAL_INTERVAL(one, 2);
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(reciprocal, precision);
    interval_set_si(one, 1);
    interval_set(factor, x);
    interval_set_si(out, !reciprocals);
    for (long i = 1; i <= count; i++) {
        if (i % FACTORS_PER_REPORT == 0)
            TRY(context_progress(context, "gamma", (double)i, (double)count));
        if (reciprocals) {
            interval_div(reciprocal, one, factor);
            interval_add(out, out, reciprocal);
        } else {
            interval_mul(out, out, factor);
        }
        interval_add(factor, factor, one);
    }
    return STATUS_OK;
}

/* (x - 1/2)(log(x) - 1) + (log(2 pi) - 1)/2, written so that it rises with each x in it. */
static void stirling_head(Interval *out, const Interval *x) {
    LOCAL_INTERVAL(part, interval_precision(out));
    interval_log(out, x);
    interval_add_si(out, out, -1);
    add_half(part, x, -1);
    interval_mul(out, out, part);
    interval_pi(part);
    interval_shift(part, part, 1);
    interval_log(part, part);
    interval_add_si(part, part, -1);
    interval_shift(part, part, -1);
    interval_add(out, out, part);
}

/* gamma(x) = exp(logarithm) / divisor, for x > 0. The tail is summed to `bits` after the point. */
static Status split_gamma(Context *context, Interval *logarithm, Interval *divisor,
                          const Interval *x, mpfr_prec_t bits) {
    NOTE_METHOD(context, "Stirling's series");
    const long shift = distance_to_threshold(x, bits);
    LOCAL_INTERVAL(shifted, interval_precision(logarithm));
    LOCAL_INTERVAL(tail, bits);
    interval_add_si(shifted, x, shift);
    TRY(context_afford(
        context,
        (Cost){.seconds = 200 * multiplication_seconds((double)interval_precision(logarithm))}));
    TRY(lngamma_tail(context, tail, shifted, bits));
    TRY(fold_run(context, divisor, x, shift, false));
    stirling_head(logarithm, shifted);
    interval_add(logarithm, logarithm, tail);
    return STATUS_OK;
}

/* The bits before the point of lngamma at the threshold, which a shift makes cancel. */
static mpfr_prec_t shift_guard(mpfr_prec_t precision) {
    return GUARD_BITS + guard_bits(log2((double)precision), 64);
}

Status interval_lngamma(Context *context, Interval *out, const Interval *x) {
    if (!interval_is_positive(x)) {
        interval_set_unknown(out);
        return STATUS_OK;
    }
    const mpfr_prec_t precision = interval_precision(out);
    const mpfr_prec_t bits = precision - guard_bits(scaled_log2_estimate(&x->low), precision);
    LOCAL_INTERVAL(logarithm, precision + shift_guard(precision));
    LOCAL_INTERVAL(divisor, precision + shift_guard(precision));
    TRY(split_gamma(context, logarithm, divisor, x, bits + GUARD_BITS));
    interval_log(divisor, divisor);
    interval_sub(out, logarithm, divisor);
    return STATUS_OK;
}

/* The bits before the point of count * log(x), but no more than `count` is known to. */
static mpfr_prec_t logarithm_guard(const Interval *count, const Interval *x) {
    return guard_bits(interval_log2_estimate(count), interval_precision(count)) +
           interval_exponent_bits(x);
}

static Status gamma_of_positive(Context *context, Interval *out, const Interval *x) {
    const mpfr_prec_t precision = interval_precision(out) + shift_guard(interval_precision(out));
    const bool overflows = scaled_log2_estimate(&x->low) > MAX_SCALE_BITS;
    LOCAL_INTERVAL(logarithm, precision + (overflows ? 0 : logarithm_guard(x, x)));
    LOCAL_INTERVAL(divisor, precision);
    TRY(split_gamma(context, logarithm, divisor, x, interval_precision(out) + GUARD_BITS));
    interval_exp(out, logarithm);
    interval_div(out, out, divisor);
    return STATUS_OK;
}

Status interval_gamma(Context *context, Interval *out, const Interval *x) {
    if (interval_is_positive(x))
        return gamma_of_positive(context, out, x);
    if (!interval_is_negative(x)) {
        interval_set_unknown(out);
        return STATUS_OK;
    }
    /* gamma(x) = pi / (sin(pi x) gamma(1 - x)) */
    const mpfr_prec_t precision = interval_precision(out) + GUARD_BITS +
                                  guard_bits(interval_log2_estimate(x), interval_precision(x));
    LOCAL_INTERVAL(pi, precision);
    LOCAL_INTERVAL(sine, precision);
    LOCAL_INTERVAL(mirrored, precision);
    interval_pi(pi);
    interval_mul(sine, pi, x);
    interval_sin(sine, sine);
    interval_neg(mirrored, x);
    interval_add_si(mirrored, mirrored, 1);
    TRY(gamma_of_positive(context, out, mirrored));
    interval_mul(out, out, sine);
    interval_div(out, pi, out);
    return STATUS_OK;
}

Status interval_digamma(Context *context, Interval *out, const Interval *x) {
    if (!interval_is_positive(x)) {
        interval_set_unknown(out);
        return STATUS_OK;
    }
    const mpfr_prec_t bits = interval_precision(out) + shift_guard(interval_precision(out));
    const long shift = distance_to_threshold(x, bits);
    LOCAL_INTERVAL(shifted, bits);
    LOCAL_INTERVAL(deficit, bits);
    LOCAL_INTERVAL(part, bits);
    interval_add_si(shifted, x, shift);
    TRY(digamma_tail(context, deficit, shifted, bits));
    TRY(fold_run(context, part, x, shift, true));
    interval_add(deficit, deficit, part);
    interval_set_si(part, 1);
    interval_div(part, part, shifted);
    interval_shift(part, part, -1);
    interval_add(deficit, deficit, part);
    interval_log(part, shifted);
    interval_sub(out, part, deficit);
    return STATUS_OK;
}

static mpfr_prec_t greater_precision(const Interval *x, const Interval *y) {
    return interval_precision(interval_precision(x) > interval_precision(y) ? x : y) + GUARD_BITS;
}

Status interval_factorial(Context *context, Interval *out, const Interval *n) {
    LOCAL_MPZ(whole);
    if (interval_is_point(n) && interval_log2_estimate(n) < 62 && interval_get_unique_z(whole, n) &&
        mpz_sgn(whole) >= 0)
        return interval_factorial_z(context, out, whole);
    LOCAL_INTERVAL(next, greater_precision(n, out));
    interval_add_si(next, n, 1);
    return interval_gamma(context, out, next);
}

/* Subtracting lngamma(x) from lngamma(x + k) would cancel as many bits as x has, so the heads of
 * their series are subtracted by hand, leaving positive terms no larger than the result:
 *   (x - 1/2) log(1 + k/x) + k (log(x + k) - 1) + tail(x + k) - tail(x). */
static Status rising_from_large(Context *context, Interval *out, const Interval *x,
                                const Interval *k, const Interval *end) {
    NOTE_METHOD(context, "the difference of two Stirling series");
    const mpfr_prec_t bits = interval_precision(out) + GUARD_BITS;
    LOCAL_INTERVAL(sum, bits + logarithm_guard(k, end));
    LOCAL_INTERVAL(part, interval_precision(sum));
    LOCAL_INTERVAL(other, interval_precision(sum));
    TRY(lngamma_tail(context, part, x, bits));
    TRY(lngamma_tail(context, sum, end, bits));
    interval_sub(sum, sum, part);

    interval_div(part, k, x);
    interval_log1p(part, part);
    add_half(other, x, -1);
    interval_mul(part, part, other);
    interval_add(sum, sum, part);

    interval_log(part, end);
    interval_add_si(part, part, -1);
    interval_mul(part, part, k);
    interval_add(sum, sum, part);
    interval_exp(out, sum);
    return STATUS_OK;
}

static Status rising_from_positive(Context *context, Interval *out, const Interval *x,
                                   const Interval *k) {
    LOCAL_INTERVAL(end, greater_precision(x, k));
    interval_add(end, x, k);
    if (distance_to_threshold(x, interval_precision(out) + GUARD_BITS) == 0 &&
        scaled_sign(&k->low) >= 0)
        return rising_from_large(context, out, x, k, end);
    LOCAL_INTERVAL(divisor, interval_precision(out));
    TRY(interval_gamma(context, divisor, x));
    TRY(interval_gamma(context, out, end));
    interval_div(out, out, divisor);
    return STATUS_OK;
}

/* The product of k factors that go up or down by 1 from x. */
static Status progression(Context *context, Interval *out, const Interval *x, const Interval *k,
                          bool falls) {
    LOCAL_MPZ(count);
    const bool is_counted = interval_get_unique_z(count, k);
    LOCAL_INTERVAL(first, greater_precision(x, k));
    LOCAL_INTERVAL(last, interval_precision(first));
    interval_add_si(last, k, -1);
    (falls ? interval_sub : interval_add)(last, x, last);
    interval_set(first, x);
    if (falls)
        interval_swap(first, last);

    /* Where the series would be long, so that many plain multiplications are cheaper. */
    const long short_product = SHORT_PRODUCT + interval_precision(out) / 256;
    if (is_counted && mpz_cmp_si(count, short_product) <= 0 && !interval_is_unknown(x)) {
        LOCAL_INTERVAL(product, interval_precision(out) + GUARD_BITS);
        TRY(fold_run(context, product, first, mpz_get_si(count), false));
        interval_set(out, product);
    } else if (interval_is_positive(first) && !interval_is_unknown(k)) {
        TRY(rising_from_positive(context, out, first, k));
    } else if (interval_is_negative(last) && is_counted) {
        interval_neg(last, last);
        TRY(rising_from_positive(context, out, last, k));
        if (mpz_odd_p(count))
            interval_neg(out, out);
    } else {
        interval_set_unknown(out);
    }
    return STATUS_OK;
}

Status interval_rising(Context *context, Interval *out, const Interval *x, const Interval *k) {
    return progression(context, out, x, k, false);
}

Status interval_falling(Context *context, Interval *out, const Interval *x, const Interval *k) {
    return progression(context, out, x, k, true);
}

Status interval_binomial(Context *context, Interval *out, const Interval *x, const Interval *k) {
    LOCAL_INTERVAL(divisor, interval_precision(out));
    TRY(interval_factorial(context, divisor, k));
    TRY(interval_falling(context, out, x, k));
    interval_div(out, out, divisor);
    return STATUS_OK;
}
