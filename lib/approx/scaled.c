#include "approx/scaled.h"

#include "kernel/word.h"

#include <math.h>
#include <stdlib.h>

void scaled_init(Scaled *x, mpfr_prec_t precision) {
    mpfr_init2(x->mantissa, precision);
    mpz_init(x->scale);
}

void scaled_clear(Scaled *x) {
    mpfr_clear(x->mantissa);
    mpz_clear(x->scale);
}

static void clear_scale(Scaled *x) {
    if (!scaled_is_plain(x))
        mpz_set_ui(x->scale, 0);
}

static bool rounds_away(const Scaled *x, mpfr_rnd_t rounding) {
    return (rounding == MPFR_RNDU) == (scaled_sign(x) > 0);
}

/* The exponent as if the mantissa were in [1/2, 1), for a number that is finite and not zero. */
static void whole_exponent(mpz_ptr exponent, const Scaled *x) {
    const mpfr_exp_t own = mpfr_get_exp(x->mantissa);
    if (own < 0)
        mpz_sub_ui(exponent, x->scale, word_magnitude(own));
    else
        mpz_add_ui(exponent, x->scale, word_magnitude(own));
}

static void saturate(Scaled *x, mpfr_rnd_t rounding) {
    const int sign = scaled_sign(x);
    const bool huge = mpz_sgn(x->scale) > 0, away = rounds_away(x, rounding);
    mpz_set_ui(x->scale, 0);
    if (huge && away) {
        mpfr_set_inf(x->mantissa, sign);
    } else if (!huge && !away) {
        mpfr_set_zero(x->mantissa, 1);
    } else {
        mpfr_set_si_2exp(x->mantissa, sign, -1, rounding);
        mpz_setbit(x->scale, MAX_SCALE_BITS - 1);
        if (!huge)
            mpz_neg(x->scale, x->scale);
    }
}

void scaled_normalise(Scaled *x, mpfr_rnd_t rounding) {
    if (!mpfr_regular_p(x->mantissa)) {
        clear_scale(x);
        return;
    }
    if (scaled_is_plain(x) && word_magnitude(mpfr_get_exp(x->mantissa)) <= PLAIN_EXPONENT)
        return;
    whole_exponent(x->scale, x);
    if (mpz_cmpabs_ui(x->scale, PLAIN_EXPONENT) <= 0) {
        mpfr_set_exp(x->mantissa, mpz_get_si(x->scale));
        clear_scale(x);
        return;
    }
    mpfr_set_exp(x->mantissa, 0);
    if (mpz_sizeinbase(x->scale, 2) > MAX_SCALE_BITS)
        saturate(x, rounding);
}

void scaled_adopt_mantissa(Scaled *x, mpfr_rnd_t rounding) {
    clear_scale(x);
    scaled_normalise(x, rounding);
}

void scaled_swap(Scaled *x, Scaled *y) {
    const Scaled held = *x;
    *x = *y;
    *y = held;
}

static void copy_scale(Scaled *out, const Scaled *x, mpfr_rnd_t rounding) {
    if (scaled_is_plain(x))
        clear_scale(out);
    else
        mpz_set(out->scale, x->scale);
    scaled_normalise(out, rounding);
}

void scaled_set(Scaled *out, const Scaled *x, mpfr_rnd_t rounding) {
    mpfr_set(out->mantissa, x->mantissa, rounding);
    copy_scale(out, x, rounding);
}

void scaled_neg(Scaled *out, const Scaled *x, mpfr_rnd_t rounding) {
    mpfr_neg(out->mantissa, x->mantissa, rounding);
    copy_scale(out, x, rounding);
}

void scaled_set_z(Scaled *out, mpz_srcptr x, mpfr_rnd_t rounding) {
    mpfr_set_z(out->mantissa, x, rounding);
    scaled_adopt_mantissa(out, rounding);
}

void scaled_set_q(Scaled *out, mpq_srcptr x, mpfr_rnd_t rounding) {
    mpz_srcptr numerator = mpq_numref(x), denominator = mpq_denref(x);
    if (mpz_size(denominator) == 1) { /* unlike mpfr_set_q, this allocates nothing */
        const mp_limb_t divisor = mpz_getlimbn(denominator, 0);
        mpfr_set_z(out->mantissa, numerator, rounding);
        if (divisor != 1)
            mpfr_div_ui(out->mantissa, out->mantissa, divisor, rounding);
    } else {
        mpfr_set_q(out->mantissa, x, rounding);
    }
    scaled_adopt_mantissa(out, rounding);
}

void scaled_get_mpfr(mpfr_ptr out, const Scaled *x, mpfr_rnd_t rounding) {
    const bool huge = mpz_sgn(x->scale) > 0;
    if (scaled_is_plain(x))
        mpfr_set(out, x->mantissa, rounding);
    else if (huge != rounds_away(x, rounding))
        mpfr_set_si_2exp(out, scaled_sign(x), huge ? PLAIN_EXPONENT : -PLAIN_EXPONENT, rounding);
    else if (huge)
        mpfr_set_inf(out, scaled_sign(x));
    else
        mpfr_set_zero(out, 1);
}

void scaled_get_z(mpz_ptr out, const Scaled *x, mpfr_rnd_t rounding) {
    if (scaled_is_plain(x) && rounding != MPFR_RNDNA) {
        mpfr_get_z(out, x->mantissa, rounding);
        return;
    }
    /* Any number far below 1 rounds like any other of its sign. */
    LOCAL_MPFR(whole, scaled_precision(x));
    mpfr_mul_2si(whole, x->mantissa, mpz_sgn(x->scale) < 0 ? -2 : mpz_get_si(x->scale), MPFR_RNDN);
    if (rounding == MPFR_RNDNA)
        mpfr_round(whole, whole);
    mpfr_get_z(out, whole, rounding == MPFR_RNDNA ? MPFR_RNDN : rounding);
}

double scaled_log2_estimate(const Scaled *x) {
    if (!mpfr_regular_p(x->mantissa))
        return mpfr_zero_p(x->mantissa) ? -INFINITY : INFINITY;
    if (!scaled_is_plain(x))
        return mpz_sizeinbase(x->scale, 2) < 1000 ? mpz_get_d(x->scale)
                                                  : copysign(INFINITY, mpz_sgn(x->scale));
    long exponent;
    const double fraction = mpfr_get_d_2exp(&exponent, x->mantissa, MPFR_RNDN);
    return (double)exponent + log2(fabs(fraction));
}

mpfr_prec_t scaled_exponent_bits(const Scaled *x) {
    if (!scaled_is_plain(x))
        return (mpfr_prec_t)mpz_sizeinbase(x->scale, 2);
    return mpfr_regular_p(x->mantissa) ? word_bit_length(word_magnitude(mpfr_get_exp(x->mantissa)))
                                       : 0;
}

int scaled_compare(const Scaled *x, const Scaled *y) {
    const int by_scale = mpz_cmp(x->scale, y->scale);
    if (by_scale == 0 || !mpfr_regular_p(x->mantissa) || !mpfr_regular_p(y->mantissa) ||
        scaled_sign(x) != scaled_sign(y))
        return mpfr_cmp(x->mantissa, y->mantissa);
    return by_scale > 0 ? scaled_sign(x) : -scaled_sign(x);
}

int scaled_compare_si(const Scaled *x, long y) {
    if (scaled_is_plain(x))
        return mpfr_cmp_si(x->mantissa, y);
    if (mpz_sgn(x->scale) > 0 || y == 0)
        return scaled_sign(x);
    return y > 0 ? -1 : 1;
}

static void copy_with_exponent(mpfr_ptr out, const Scaled *x, mpfr_exp_t exponent) {
    mpfr_set(out, x->mantissa, MPFR_RNDN);
    mpfr_set_exp(out, exponent);
}

/* Both are brought to the exponent of the larger. One that lies wholly below the last bit of the
 * other and of the result only decides the rounding, and does so as well from any such place. */
static void add_aligned(Scaled *out, const Scaled *x, const Scaled *y, bool subtract,
                        mpfr_rnd_t rounding) {
    LOCAL_MPZ(x_exponent);
    LOCAL_MPZ(y_exponent);
    LOCAL_MPZ(gap);
    whole_exponent(x_exponent, x);
    whole_exponent(y_exponent, y);
    mpz_sub(gap, x_exponent, y_exponent);
    const bool x_leads = mpz_sgn(gap) >= 0;
    const long far = scaled_precision(x_leads ? x : y) + scaled_precision(out) + 4;
    const long drop = mpz_cmpabs_ui(gap, (unsigned long)far) > 0 ? far : labs(mpz_get_si(gap));

    LOCAL_MPFR(left, scaled_precision(x));
    LOCAL_MPFR(right, scaled_precision(y));
    copy_with_exponent(left, x, x_leads ? 0 : -drop);
    copy_with_exponent(right, y, x_leads ? -drop : 0);
    (subtract ? mpfr_sub : mpfr_add)(out->mantissa, left, right, rounding);
    mpz_swap(out->scale, x_leads ? x_exponent : y_exponent);
    scaled_normalise(out, rounding);
}

static inline void add_or_subtract(Scaled *out, const Scaled *x, const Scaled *y, bool subtract,
                                   mpfr_rnd_t rounding) {
    const bool plain = scaled_is_plain(x) && scaled_is_plain(y);
    if (!plain && mpfr_regular_p(x->mantissa) && mpfr_regular_p(y->mantissa)) {
        add_aligned(out, x, y, subtract, rounding);
        return;
    }
    const Scaled *scaled = scaled_is_plain(x) ? y : x;
    (subtract ? mpfr_sub : mpfr_add)(out->mantissa, x->mantissa, y->mantissa, rounding);
    copy_scale(out, scaled, rounding);
}

void scaled_add(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding) {
    add_or_subtract(out, x, y, false, rounding);
}

void scaled_sub(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding) {
    add_or_subtract(out, x, y, true, rounding);
}

void scaled_mul(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding) {
    if (mpfr_zero_p(x->mantissa) || mpfr_zero_p(y->mantissa))
        mpfr_set_zero(out->mantissa, 1);
    else
        mpfr_mul(out->mantissa, x->mantissa, y->mantissa, rounding);
    if (scaled_is_plain(x) && scaled_is_plain(y))
        clear_scale(out);
    else
        mpz_add(out->scale, x->scale, y->scale);
    scaled_normalise(out, rounding);
}

void scaled_div(Scaled *out, const Scaled *x, const Scaled *y, mpfr_rnd_t rounding) {
    mpfr_div(out->mantissa, x->mantissa, y->mantissa, rounding);
    if (scaled_is_plain(x) && scaled_is_plain(y))
        clear_scale(out);
    else
        mpz_sub(out->scale, x->scale, y->scale);
    scaled_normalise(out, rounding);
}
