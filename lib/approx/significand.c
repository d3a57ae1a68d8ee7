#include "approx/significand.h"

#include <stdlib.h>

enum { LEAST_POSITIONAL_EXPONENT = -5, LONGEST_DESCRIBED_EXPONENT_BITS = 80 };

void significand_clear(Significand *number) {
    mpz_clears(number->digits, number->exponent, NULL);
}

void nearest_integer(mpz_ptr out, mpz_srcptr numerator, mpz_srcptr denominator) {
    LOCAL_MPZ(remainder);
    mpz_tdiv_qr(out, remainder, numerator, denominator);
    mpz_mul_2exp(remainder, remainder, 1);
    if (mpz_cmpabs(remainder, denominator) >= 0)
        (mpz_sgn(remainder) > 0 ? mpz_add_ui : mpz_sub_ui)(out, out, 1);
}

static void round_q_at(Significand *out, mpq_srcptr x, long exponent) {
    LOCAL_MPZ(scaled);
    mpz_ui_pow_ui(scaled, 10, (unsigned long)labs(exponent));
    mpz_mul(scaled, scaled, exponent < 0 ? mpq_numref(x) : mpq_denref(x));
    nearest_integer(out->digits, exponent < 0 ? scaled : mpq_numref(x),
                    exponent < 0 ? mpq_denref(x) : scaled);
    mpz_set_si(out->exponent, exponent);
}

static bool has_more_digits(mpz_srcptr number, size_t count) {
    if (mpz_sizeinbase(number, 10) <= count) /* it is right or one too large */
        return false;
    LOCAL_MPZ(limit);
    mpz_ui_pow_ui(limit, 10, count);
    return mpz_cmpabs(number, limit) >= 0;
}

/* Both routes start from an exponent that is not too large, and raise it while the rounded number
 * has a digit too many. That also carries 9.996 to 10.0. */
void significand_of_q(Significand *out, mpq_srcptr x, Format format) {
    long exponent = -(long)format.count;
    if (!format.is_fixed)
        exponent +=
            (long)mpz_sizeinbase(mpq_numref(x), 10) - (long)mpz_sizeinbase(mpq_denref(x), 10) - 1;
    do
        round_q_at(out, x, exponent++);
    while (!format.is_fixed && has_more_digits(out->digits, format.count));
}

void interval_div_decimal(Interval *out, const Interval *x, mpz_srcptr exponent) {
    LOCAL_MPZ(magnitude);
    LOCAL_INTERVAL(ten, 8);
    LOCAL_INTERVAL(power, interval_precision(out) + 8);
    mpz_abs(magnitude, exponent);
    interval_set_si(ten, 10);
    interval_pow_z(power, ten, magnitude);
    (mpz_sgn(exponent) < 0 ? interval_mul : interval_div)(out, x, power);
}

static void set_point(Interval *out, const Scaled *x) {
    scaled_set(&out->low, x, MPFR_RNDD);
    scaled_set(&out->high, x, MPFR_RNDU);
}

/* floor(log10(x)) or one less, for a positive finite x. */
static void decimal_exponent_from_below(mpz_ptr out, const Scaled *x) {
    /* x is in [2^(e-1), 2^e), a range that holds at most one power of ten. */
    LOCAL_INTERVAL(exponent, scaled_exponent_bits(x) + 32);
    LOCAL_INTERVAL(ten, interval_precision(exponent));
    interval_set_z(exponent, x->scale);
    interval_add_si(exponent, exponent, mpfr_get_exp(x->mantissa) - 1);
    interval_set_si(ten, 10);
    interval_log2(ten, ten);
    interval_div(exponent, exponent, ten);
    mpfr_get_z(out, exponent->low.mantissa, MPFR_RNDD);
}

/* For a positive finite x: scales it to have `count` digits before the point, once rounded. */
static void scale_to_digits(Interval *x, mpz_ptr exponent, size_t count) {
    decimal_exponent_from_below(exponent, &x->low);
    mpz_sub_ui(exponent, exponent, count - 1);
    interval_div_decimal(x, x, exponent);
    LOCAL_MPZ(least);
    scaled_get_z(least, &x->low, MPFR_RNDNA);
    if (has_more_digits(least, count)) {
        interval_div_si(x, x, 10);
        mpz_add_ui(exponent, exponent, 1);
    }
}

bool interval_is_narrow(const Interval *x) {
    LOCAL_INTERVAL(ratio, 16);
    interval_div(ratio, x, x);
    return interval_log2_estimate(ratio) < 1;
}

bool significand_of_interval(Significand *out, const Interval *x, Format format) {
    if (!interval_is_finite(x))
        return false;
    LOCAL_INTERVAL(scaled, interval_precision(x) + 8);
    interval_abs(scaled, x);
    if (format.is_fixed || interval_is_zero(x)) {
        mpz_set_si(out->exponent, -(long)format.count);
        interval_div_decimal(scaled, scaled, out->exponent);
    } else if (interval_is_narrow(scaled)) {
        scale_to_digits(scaled, out->exponent, format.count);
    } else {
        return false;
    }
    interval_round(scaled, scaled);
    if (!interval_get_unique_z(out->digits, scaled))
        return false;
    if (!format.is_fixed && has_more_digits(out->digits, format.count))
        return false;
    if (scaled_sign(&x->low) < 0)
        mpz_neg(out->digits, out->digits);
    return true;
}

static void append_integer(Text *text, mpz_srcptr number) {
    const size_t start = text->length;
    const char *digits = mpz_get_str(text_extend(text, mpz_sizeinbase(number, 10) + 2), 10, number);
    text_truncate(text, start + strlen(digits));
}

static void append_positional(Text *text, const char *digits, size_t length, size_t places) {
    const size_t whole = length > places ? length - places : 0;
    text_append_bytes(text, whole ? digits : "0", whole ? whole : 1);
    if (places == 0)
        return;
    text_append(text, ".");
    text_repeat(text, '0', places - (length - whole));
    text_append_bytes(text, digits + whole, length - whole);
}

void significand_append(Text *text, const Significand *number, Format format) {
    if (!format.is_fixed && mpz_sgn(number->digits) == 0) {
        text_append(text, "0");
        return;
    }
    LOCAL_TEXT(written);
    append_integer(&written, number->digits);
    const size_t sign = mpz_sgn(number->digits) < 0, length = written.length - sign;
    text_append_bytes(text, "-", sign);
    LOCAL_MPZ(leading);
    mpz_add_ui(leading, number->exponent, length - 1);
    if (format.is_fixed ||
        (mpz_sgn(number->exponent) <= 0 && mpz_cmp_si(leading, LEAST_POSITIONAL_EXPONENT) >= 0)) {
        append_positional(text, written.bytes + sign, length, mpz_get_ui(number->exponent));
        return;
    }
    append_positional(text, written.bytes + sign, length, length - 1);
    text_append(text, "e");
    append_integer(text, leading);
}

static void describe_end(Text *text, const Scaled *end, size_t digits, mpfr_rnd_t rounding) {
    if (!mpfr_regular_p(end->mantissa)) {
        text_append(text, mpfr_zero_p(end->mantissa) ? "0"
                          : scaled_sign(end) > 0     ? "infinity"
                                                     : "-infinity");
        return;
    }
    if (scaled_sign(end) < 0) {
        text_append(text, "-");
        rounding = opposite_rounding(rounding);
    }
    LOCAL_INTERVAL(magnitude, 4 * (mpfr_prec_t)digits + 32);
    set_point(magnitude, end);
    interval_abs(magnitude, magnitude);
    const Scaled *outer = rounding == MPFR_RNDD ? &magnitude->low : &magnitude->high;
    if (scaled_exponent_bits(end) > LONGEST_DESCRIBED_EXPONENT_BITS) {
        interval_log2(magnitude, magnitude);
        text_append(text, "2^");
        describe_end(text, outer, digits, rounding);
        return;
    }
    LOCAL_SIGNIFICAND(number);
    scale_to_digits(magnitude, number.exponent, digits);
    mpfr_get_z(number.digits, outer->mantissa, rounding);
    significand_append(text, &number, (Format){.count = digits});
}

void interval_describe(Text *text, const Interval *x, size_t digits) {
    text_append(text, "between ");
    describe_end(text, &x->low, digits, MPFR_RNDD);
    text_append(text, " and ");
    describe_end(text, &x->high, digits, MPFR_RNDU);
}
