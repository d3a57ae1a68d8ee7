/* Powers, logarithms and trigonometry. All bounds come from MPFR's correct rounding and from
 * monotony or a bound on the slope; guard bits only keep the results narrow. */
#include "approx/interval.h"

#include "kernel/word.h"

#include <math.h>

typedef int (*MpfrFunction)(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding);

/* Completes an interval from a low end that was just rounded down: the high one is its neighbour. */
static void bracket_low(Interval *out, bool inexact) {
    mpfr_set(out->high.mantissa, out->low.mantissa, MPFR_RNDU);
    if (inexact)
        mpfr_nextabove(out->high.mantissa);
    scaled_adopt_mantissa(&out->low, MPFR_RNDD);
    scaled_adopt_mantissa(&out->high, MPFR_RNDU);
}

static void apply_to_end(Scaled *out, MpfrFunction function, const Scaled *x, mpfr_rnd_t rounding) {
    if (scaled_is_plain(x)) {
        function(out->mantissa, x->mantissa, rounding);
    } else {
        scaled_get_mpfr(out->mantissa, x, rounding);
        function(out->mantissa, out->mantissa, rounding);
    }
    scaled_adopt_mantissa(out, rounding);
}

static bool is_plain(const Interval *x) {
    return scaled_is_plain(&x->low) && scaled_is_plain(&x->high);
}

static void apply_increasing(Interval *out, MpfrFunction function, const Interval *x) {
    if (is_plain(x) && interval_is_point(x)) {
        bracket_low(out, function(out->low.mantissa, x->low.mantissa, MPFR_RNDD) != 0);
        return;
    }
    apply_to_end(&out->low, function, &x->low, MPFR_RNDD);
    apply_to_end(&out->high, function, &x->high, MPFR_RNDU);
}

/* Across a narrow x the slope bounds the high end, which saves the second evaluation. With width w
 * under 1, exp rises by under 2w times its value; log and log2 rise by under 2w/x. */
static void apply_growth(Interval *out, MpfrFunction function, const Interval *x) {
    const bool is_exponential = function == mpfr_exp;
    MPFR_DECL_INIT(rise, 32);
    mpfr_sub(rise, x->high.mantissa, x->low.mantissa, MPFR_RNDU);
    if (!is_exponential)
        mpfr_div(rise, rise, x->low.mantissa, MPFR_RNDU);
    if (!is_plain(x) || !mpfr_regular_p(rise) || mpfr_get_exp(rise) > -16) {
        apply_increasing(out, function, x);
        return;
    }
    function(out->low.mantissa, x->low.mantissa, MPFR_RNDD);
    mpfr_set(out->high.mantissa, out->low.mantissa, MPFR_RNDU);
    mpfr_nextabove(out->high.mantissa);
    mpfr_mul_2ui(rise, rise, 1, MPFR_RNDU);
    if (is_exponential)
        mpfr_mul(rise, rise, out->high.mantissa, MPFR_RNDU);
    mpfr_add(out->high.mantissa, out->high.mantissa, rise, MPFR_RNDU);
    scaled_adopt_mantissa(&out->low, MPFR_RNDD);
    scaled_adopt_mantissa(&out->high, MPFR_RNDU);
}

static bool is_nonnegative(const Interval *x) {
    return !interval_is_unknown(x) && scaled_sign(&x->low) >= 0;
}

/* For a function with |f(x) - x| <= x^2 near 0, where x is too small for x^2 to show. */
static bool is_identity_near_zero(Interval *out, const Interval *x) {
    if (interval_log2_estimate(x) > -(double)interval_precision(out) - 2)
        return false;
    LOCAL_INTERVAL(square, 32);
    interval_mul(square, x, x);
    interval_set(out, x);
    interval_add_error(out, square);
    return true;
}

void interval_pi(Interval *out) {
    bracket_low(out, mpfr_const_pi(out->low.mantissa, MPFR_RNDD) != 0);
}

void interval_euler_gamma(Interval *out) {
    bracket_low(out, mpfr_const_euler(out->low.mantissa, MPFR_RNDD) != 0);
}

static void log_of_two(Interval *out) {
    bracket_low(out, mpfr_const_log2(out->low.mantissa, MPFR_RNDD) != 0);
}

static void exp2_end(Scaled *out, const Scaled *x, mpfr_rnd_t rounding) {
    const double size = scaled_log2_estimate(x);
    if (size < 27 || !mpfr_number_p(x->mantissa)) {
        apply_to_end(out, mpfr_exp2, x, rounding);
        return;
    }
    LOCAL_MPZ(whole);
    if (size > MAX_SCALE_BITS + 1) { /* past the last scale, as the true value is */
        mpz_set_si(whole, scaled_sign(x));
        mpz_mul_2exp(whole, whole, MAX_SCALE_BITS + 1);
        mpfr_set_ui(out->mantissa, 1, rounding);
    } else {
        LOCAL_MPFR(fraction, scaled_precision(x));
        mpfr_get_z(whole, x->mantissa, MPFR_RNDZ);
        mpfr_frac(fraction, x->mantissa, rounding);
        mpfr_exp2(out->mantissa, fraction, rounding);
    }
    mpz_swap(out->scale, whole);
    scaled_normalise(out, rounding);
}

void interval_exp2(Interval *out, const Interval *x) {
    exp2_end(&out->low, &x->low, MPFR_RNDD);
    exp2_end(&out->high, &x->high, MPFR_RNDU);
}

void interval_exp(Interval *out, const Interval *x) {
    const double size = interval_log2_estimate(x);
    if (size < 27) {
        apply_growth(out, mpfr_exp, x);
        return;
    }
    LOCAL_INTERVAL(binary, interval_precision(out) + guard_bits(size, interval_precision(x)) + 8);
    log_of_two(binary);
    interval_div(binary, x, binary);
    interval_exp2(out, binary);
}

/* A scale is far larger than the logarithm of the mantissa, so adding them cancels nothing. */
static void log2_end(Scaled *out, const Scaled *x, mpfr_rnd_t rounding) {
    mpfr_log2(out->mantissa, x->mantissa, rounding);
    mpfr_add_z(out->mantissa, out->mantissa, x->scale, rounding);
    scaled_adopt_mantissa(out, rounding);
}

/* For x >= 0: the logarithm of 0 is minus infinity. */
static void log2_of_nonnegative(Interval *out, const Interval *x) {
    if (is_plain(x)) {
        apply_growth(out, mpfr_log2, x);
        return;
    }
    log2_end(&out->low, &x->low, MPFR_RNDD);
    log2_end(&out->high, &x->high, MPFR_RNDU);
}

void interval_log2(Interval *out, const Interval *x) {
    if (interval_is_positive(x))
        log2_of_nonnegative(out, x);
    else
        interval_set_unknown(out);
}

void interval_log(Interval *out, const Interval *x) {
    if (interval_is_point(x) && scaled_compare_si(&x->low, 2) == 0) { /* MPFR keeps this one */
        log_of_two(out);
        return;
    }
    if (interval_is_positive(x) && is_plain(x)) {
        apply_growth(out, mpfr_log, x);
        return;
    }
    LOCAL_INTERVAL(factor, interval_precision(out));
    log_of_two(factor);
    interval_log2(out, x);
    interval_mul(out, out, factor);
}

void interval_log10(Interval *out, const Interval *x) {
    LOCAL_INTERVAL(divisor, interval_precision(out));
    interval_set_si(divisor, 10);
    interval_log(divisor, divisor);
    interval_log(out, x);
    interval_div(out, out, divisor);
}

void interval_log1p(Interval *out, const Interval *x) {
    if (interval_log2_estimate(x) > -1) {
        interval_add_si(out, x, 1);
        interval_log(out, out);
    } else if (!is_identity_near_zero(out, x)) {
        apply_increasing(out, mpfr_log1p, x);
    }
}

void interval_pow(Interval *out, const Interval *x, const Interval *y) {
    if (!interval_is_positive(x) && !(is_nonnegative(x) && interval_is_positive(y))) {
        interval_set_unknown(out);
        return;
    }
    if (interval_is_zero(x)) {
        interval_set_si(out, 0);
        return;
    }
    /* The units of y log2(x) go to the exponent, so it needs that many bits more than the result.
     * More than the operands have would be wasted. */
    const mpfr_prec_t guard =
        guard_bits(interval_log2_estimate(y) + (double)interval_exponent_bits(x),
                   interval_precision(y) + interval_exponent_bits(x));
    LOCAL_INTERVAL(logarithm, interval_precision(out) + guard + 8);
    log2_of_nonnegative(logarithm, x);
    interval_mul(logarithm, logarithm, y);
    interval_exp2(out, logarithm);
}

/* For x >= 0 and exponent >= 1. */
static void power_end(Scaled *out, const Scaled *x, unsigned long exponent, mpfr_rnd_t rounding) {
    const unsigned length = word_bit_length(exponent);
    if (length + scaled_exponent_bits(x) < 28) {
        mpfr_pow_ui(out->mantissa, x->mantissa, exponent, rounding);
        scaled_adopt_mantissa(out, rounding);
        return;
    }
    LOCAL_SCALED(power, scaled_precision(out) + length + 2);
    scaled_set(power, x, rounding);
    for (unsigned bit = length - 1; bit-- > 0;) {
        scaled_mul(power, power, power, rounding);
        if (exponent >> bit & 1)
            scaled_mul(power, power, x, rounding);
    }
    scaled_set(out, power, rounding);
}

void interval_pow_z(Interval *out, const Interval *x, mpz_srcptr exponent) {
    if (interval_is_unknown(x)) {
        interval_set_unknown(out);
        return;
    }
    if (mpz_sgn(exponent) == 0) {
        interval_set_si(out, 1);
        return;
    }
    const bool may_be_negative = mpz_odd_p(exponent) && scaled_sign(&x->low) < 0;
    const bool may_be_positive = scaled_sign(&x->high) > 0;
    LOCAL_INTERVAL(magnitude, interval_precision(x));
    interval_abs(magnitude, x);
    if (mpz_size(exponent) == 1) {
        power_end(&out->low, &magnitude->low, mpz_getlimbn(exponent, 0), MPFR_RNDD);
        power_end(&out->high, &magnitude->high, mpz_getlimbn(exponent, 0), MPFR_RNDU);
    } else {
        LOCAL_INTERVAL(count, guard_bits((double)mpz_sizeinbase(exponent, 2), MAX_SCALE_BITS) +
                                  interval_precision(out));
        interval_set_z(count, exponent);
        interval_abs(count, count);
        interval_pow(out, magnitude, count);
    }
    if (may_be_negative && may_be_positive)
        scaled_neg(&out->low, &out->high, MPFR_RNDD);
    else if (may_be_negative)
        interval_neg(out, out);
    if (mpz_sgn(exponent) < 0) {
        interval_set_si(magnitude, 1);
        interval_div(out, magnitude, out);
    }
}

void interval_pow_ui(Interval *out, const Interval *x, unsigned long exponent) {
    const mp_limb_t limb = exponent;
    mpz_t view;
    interval_pow_z(out, x, mpz_roinit_n(view, &limb, 1));
}

/* (m 2^(kq + r))^(1/k) = (m 2^r)^(1/k) 2^q. */
static void root_end(Scaled *out, const Scaled *x, unsigned long k, mpfr_rnd_t rounding) {
    LOCAL_MPFR(radicand, scaled_precision(x));
    mpfr_mul_2ui(radicand, x->mantissa, mpz_fdiv_q_ui(out->scale, x->scale, k), rounding);
    if (k == 2)
        mpfr_sqrt(out->mantissa, radicand, rounding);
    else
        mpfr_rootn_ui(out->mantissa, radicand, k, rounding);
    scaled_normalise(out, rounding);
}

static void small_root(Interval *out, const Interval *x, unsigned long k) {
    if (!is_nonnegative(x)) {
        interval_set_unknown(out);
        return;
    }
    root_end(&out->low, &x->low, k, MPFR_RNDD);
    root_end(&out->high, &x->high, k, MPFR_RNDU);
}

void interval_sqrt(Interval *out, const Interval *x) {
    small_root(out, x, 2);
}

void interval_root(Interval *out, const Interval *x, mpz_srcptr k) {
    if (mpz_cmp_ui(k, 32) <= 0) {
        small_root(out, x, mpz_get_ui(k));
        return;
    }
    LOCAL_INTERVAL(exponent, interval_precision(out) + interval_exponent_bits(x) + 8);
    interval_set_si(exponent, 1);
    interval_div_z(exponent, exponent, k);
    interval_pow(out, x, exponent);
}

/* The slope of sine and cosine is at most 1, so the value at one end errs by at most the width. */
static void apply_wave(Interval *out, MpfrFunction function, const Interval *x) {
    if (interval_is_unknown(x)) {
        interval_set_unknown(out);
        return;
    }
    LOCAL_INTERVAL(angle, interval_precision(x));
    LOCAL_INTERVAL(width, 32);
    scaled_get_mpfr(angle->low.mantissa, &x->low, MPFR_RNDD);
    scaled_get_mpfr(angle->high.mantissa, &x->high, MPFR_RNDU);
    interval_sub(width, angle, angle);
    const bool is_lost =
        interval_log2_estimate(width) > 1 || interval_log2_estimate(x) > MAX_ANGLE_BITS;
    if (!is_lost) {
        bracket_low(out, function(out->low.mantissa, angle->low.mantissa, MPFR_RNDD) != 0);
        interval_add(out, out, width);
    }
    if (is_lost || scaled_compare_si(&out->low, -1) < 0)
        mpfr_set_si(out->low.mantissa, -1, MPFR_RNDD);
    if (is_lost || scaled_compare_si(&out->high, 1) > 0)
        mpfr_set_si(out->high.mantissa, 1, MPFR_RNDU);
    if (is_lost) {
        scaled_adopt_mantissa(&out->low, MPFR_RNDD);
        scaled_adopt_mantissa(&out->high, MPFR_RNDU);
    }
}

void interval_sin(Interval *out, const Interval *x) {
    if (!is_identity_near_zero(out, x))
        apply_wave(out, mpfr_sin, x);
}

void interval_cos(Interval *out, const Interval *x) {
    apply_wave(out, mpfr_cos, x);
}

void interval_tan(Interval *out, const Interval *x) {
    LOCAL_INTERVAL(cosine, interval_precision(out));
    interval_cos(cosine, x);
    interval_sin(out, x);
    interval_div(out, out, cosine);
}

void interval_atan(Interval *out, const Interval *x) {
    if (!is_identity_near_zero(out, x))
        apply_increasing(out, mpfr_atan, x);
}

void interval_asin(Interval *out, const Interval *x) {
    if (!is_identity_near_zero(out, x))
        apply_increasing(out, mpfr_asin, x);
}

/* It falls, so each end comes from the other. */
void interval_acos(Interval *out, const Interval *x) {
    LOCAL_INTERVAL(result, interval_precision(out));
    LOCAL_INTERVAL(plain, interval_precision(x));
    scaled_get_mpfr(plain->low.mantissa, &x->low, MPFR_RNDD);
    scaled_get_mpfr(plain->high.mantissa, &x->high, MPFR_RNDU);
    apply_to_end(&result->low, mpfr_acos, &plain->high, MPFR_RNDD);
    apply_to_end(&result->high, mpfr_acos, &plain->low, MPFR_RNDU);
    interval_set(out, result);
}

void interval_asinh(Interval *out, const Interval *x) {
    if (is_identity_near_zero(out, x))
        return;
    if (interval_least_log2_estimate(x) < 2) {
        apply_increasing(out, mpfr_asinh, x);
        return;
    }
    /* log(|x| + sqrt(x^2 + 1)) takes any size. */
    const long sign = interval_is_negative(x) ? -1 : 1;
    LOCAL_INTERVAL(root, interval_precision(out));
    interval_mul(root, x, x);
    interval_add_si(root, root, 1);
    interval_sqrt(root, root);
    interval_abs(out, x);
    interval_add(out, out, root);
    interval_log(out, out);
    interval_mul_si(out, out, sign);
}

void interval_atanh(Interval *out, const Interval *x) {
    if (!is_identity_near_zero(out, x))
        apply_increasing(out, mpfr_atanh, x);
}
