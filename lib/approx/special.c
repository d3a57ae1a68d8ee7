#include "approx/special.h"

#include <math.h>

static void collapse(Interval *x) {
    scaled_set(&x->high, &x->low, MPFR_RNDD);
}

/* Near -1/e it is -1 + p - p^2/3 + ..., for p = sqrt(2 (e x + 1)); elsewhere it is near log(1 + x),
 * less the logarithm of that. */
static void lambert_guess(Interval *w, const Interval *x) {
    LOCAL_INTERVAL(t, interval_precision(w));
    if (interval_is_negative(x) && interval_log2_estimate(x) > -2) {
        interval_set_si(t, 1);
        interval_exp(t, t);
        interval_mul(t, t, x);
        interval_add_si(t, t, 1);
        interval_shift(t, t, 1);
        interval_sqrt(t, t);
        interval_add_si(w, t, 3);
        interval_div(w, t, w);
        interval_mul_si(w, w, 3);
        interval_add_si(w, w, -1);
        return;
    }
    interval_log1p(w, x);
    if (interval_log2_estimate(w) > 1) {
        interval_log(t, w);
        interval_sub(w, w, t);
    }
}

/* Newton's step for log(x/w) - w = 0, which suits every size of x. */
static void lambert_step(Interval *step, const Interval *w, const Interval *x) {
    LOCAL_INTERVAL(slope, interval_precision(step));
    interval_div(step, x, w);
    interval_log(step, step);
    interval_sub(step, step, w);
    interval_add_si(slope, w, 1);
    interval_div(step, step, slope);
    interval_mul(step, step, w);
}

/* The root is found without care, and then proved: the step is positive below it and negative above. */
void interval_lambertw(Interval *out, const Interval *x) {
    const mpfr_prec_t precision = interval_precision(out) + 16;
    LOCAL_INTERVAL(w, precision);
    LOCAL_INTERVAL(step, precision);
    LOCAL_INTERVAL(point, precision);
    if (interval_log2_estimate(x) < -(double)precision / 2 ||
        (interval_log2_estimate(x) < -2 && !interval_is_positive(x) && !interval_is_negative(x))) {
        /* x - x^2, with an error below 16 |x|^3, as the terms (-k)^(k-1)/k! show for |x| < 1/4. */
        interval_mul(w, x, x);
        interval_mul(step, w, x);
        interval_shift(step, step, 4);
        interval_sub(out, x, w);
        interval_add_error(out, step);
        return;
    }
    interval_set(point, x);
    collapse(point);
    lambert_guess(w, point);
    double last = INFINITY;
    for (int round = 0; round < 64 && !interval_is_unknown(w); round++) {
        collapse(w);
        lambert_step(step, w, point);
        const double size = interval_log2_estimate(step);
        if (round > 4 && !(size < last - 1))
            break;
        last = size;
        interval_add(w, w, step);
    }
    collapse(w);
    LOCAL_INTERVAL(radius, 32);
    LOCAL_INTERVAL(above, precision);
    lambert_step(step, w, x);
    interval_shift(point, w, -precision);
    interval_add_error(step, point);
    interval_abs(radius, step);
    scaled_set(&radius->low, &radius->high, MPFR_RNDU);
    interval_shift(radius, radius, 2);
    interval_add(above, w, radius);
    interval_sub(w, w, radius);
    lambert_step(step, w, x);
    bool is_proved = scaled_compare_si(&w->low, -1) > 0 && interval_is_positive(step);
    lambert_step(step, above, x);
    is_proved &= interval_is_negative(step);
    interval_hull(out, w, above);
    if (!is_proved)
        interval_set_unknown(out);
}

/* Bounds the ratio of each term from k on to the one before, if k is past every lower parameter. Each
 * (k + |a|)/(k - |b|) falls with k, and the last divisor, k + 1, is at least k. */
static void bound_ratio(Interval *ratio, HypergeometricParameters p, const Interval *x, long k) {
    LOCAL_INTERVAL(factor, interval_precision(ratio));
    interval_abs(ratio, x);
    for (size_t i = 0; i < p.upper_count; i++) {
        interval_abs(factor, &p.upper[i]);
        interval_add_si(factor, factor, k);
        interval_mul(ratio, ratio, factor);
    }
    for (size_t i = 0; i < p.lower_count; i++) {
        interval_abs(factor, &p.lower[i]);
        interval_neg(factor, factor);
        interval_add_si(factor, factor, k);
        if (!interval_is_positive(factor))
            interval_set_unknown(factor);
        interval_div(ratio, ratio, factor);
    }
    interval_div_si(ratio, ratio, k);
}

/* About how many terms pass before they fall for good and have become negligible. */
static double hypergeometric_length(HypergeometricParameters p, const Interval *x, double bits) {
    double size = 0;
    for (size_t i = 0; i < p.upper_count + p.lower_count; i++)
        size += exp2(
            interval_log2_estimate(i < p.upper_count ? &p.upper[i] : &p.lower[i - p.upper_count]));
    const size_t excess = p.lower_count + 1 - p.upper_count;
    if (excess > 0)
        return size + 4 * exp2(interval_log2_estimate(x) / (double)excess) + bits / 4;
    LOCAL_INTERVAL(gap, interval_precision(x));
    interval_abs(gap, x);
    interval_add_si(gap, gap, -1);
    return (size + bits) / exp2(interval_least_log2_estimate(gap));
}

Status interval_hypergeometric(Context *context, Interval *out, HypergeometricParameters p,
                               const Interval *x, double *lost) {
    const mpfr_prec_t precision = interval_precision(out);
    const double length = hypergeometric_length(p, x, (double)precision);
    TRY(context_afford(context,
                       (Cost){.seconds = length * (double)(p.upper_count + p.lower_count + 3) * 4 *
                                         multiplication_seconds((double)precision)}));
    LOCAL_INTERVAL(term, precision);
    LOCAL_INTERVAL(factor, precision);
    LOCAL_INTERVAL(ratio, 64);
    interval_set_si(term, 1);
    interval_set_si(out, 0);
    double peak = 0;
    for (long k = 0; !interval_is_unknown(term); k++) {
        if (k % 256 == 255)
            TRY(context_progress(context, "terms", (double)k, fmax(length, (double)k)));
        const double size = interval_log2_estimate(term);
        peak = fmax(peak, size);
        if (k > 0 && size < peak - (double)precision) {
            bound_ratio(ratio, p, x, k);
            interval_add_si(ratio, ratio, -1);
            if (interval_is_negative(ratio)) {
                interval_div(term, term, ratio);
                interval_add_error(out, term);
                *lost = peak - interval_log2_estimate(out);
                return STATUS_OK;
            }
        }
        interval_add(out, out, term);
        interval_mul(term, term, x);
        interval_div_si(term, term, k + 1);
        for (size_t i = 0; i < p.upper_count + p.lower_count; i++) {
            interval_add_si(factor, i < p.upper_count ? &p.upper[i] : &p.lower[i - p.upper_count],
                            k);
            (i < p.upper_count ? interval_mul : interval_div)(term, term, factor);
        }
    }
    interval_set_unknown(out);
    return STATUS_OK;
}
