/* Newton's method supplies only estimates here. Exact remainders are kept throughout and the last
 * step corrects from them, so an error in an estimate could cost time but not the answer. */
#include "exact/divide.h"

#include "exact/multiply.h"
#include "kernel/tuning.h"

enum { GUARD_BITS = 32 };

static size_t bit_length(mpz_srcptr x) {
    return mpz_sizeinbase(x, 2);
}

/* x * 2^(to - from), rounded towards zero. */
static void rescale(mpz_ptr out, mpz_srcptr x, size_t from, size_t to) {
    if (to >= from)
        mpz_mul_2exp(out, x, to - from);
    else
        mpz_tdiv_q_2exp(out, x, from - to);
}

/* Within a few units of 2^(bits of d + precision) / d. */
static void reciprocal(Context *context, mpz_ptr out, mpz_srcptr d, size_t precision) {
    const size_t kept = precision + GUARD_BITS;
    LOCAL_MPZ(top);
    LOCAL_MPZ(error);
    rescale(top, d, bit_length(d), kept);
    if (precision < NEWTON_DIVISION_FROM_BITS / 2) {
        mpz_setbit(error, kept + precision);
        mpz_tdiv_q(out, error, top);
        return;
    }
    /* x + x (1 - d x) */
    const size_t half = precision / 2 + GUARD_BITS;
    reciprocal(context, out, top, half);
    big_mul(context, top, top, out);
    mpz_setbit(error, kept + half);
    mpz_sub(error, error, top);
    rescale(error, error, kept + half, kept);
    big_mul(context, error, error, out);
    rescale(error, error, kept + half, precision);
    rescale(out, out, half, precision);
    mpz_add(out, out, error);
}

/* Long division, with digits of half the quotient or the whole divisor, whichever is shorter. Adds
 * to `quotient`, and leaves `rest` within a few times the divisor. */
static void reduce(Context *context, mpz_ptr quotient, mpz_ptr rest, mpz_srcptr divisor) {
    const size_t size = bit_length(divisor), wanted = bit_length(rest) - size;
    const size_t digits = wanted / size + 2 - (wanted > size), step = wanted / digits + 1;
    const size_t precision = step + GUARD_BITS;
    LOCAL_MPZ(inverse);
    LOCAL_MPZ(digit);
    reciprocal(context, inverse, divisor, precision);
    for (size_t place = digits; place-- > 0;) {
        const size_t shift = place * step;
        rescale(digit, rest, size + shift, GUARD_BITS);
        big_mul(context, digit, digit, inverse);
        rescale(digit, digit, precision + GUARD_BITS, 0);
        mpz_mul_2exp(quotient, quotient, step);
        mpz_add(quotient, quotient, digit);
        big_mul(context, digit, digit, divisor);
        mpz_mul_2exp(digit, digit, shift);
        mpz_sub(rest, rest, digit);
    }
}

/* Each digit makes passes over the whole dividend, so a very long one is split first. */
static void divide_magnitudes(Context *context, mpz_ptr quotient, mpz_ptr rest,
                              mpz_srcptr divisor) {
    const size_t size = bit_length(divisor);
    LOCAL_MPZ(part);
    if (bit_length(rest) > 16 * size) {
        const size_t half = (bit_length(rest) - size) / 2;
        LOCAL_MPZ(high);
        mpz_tdiv_q_2exp(high, rest, half);
        mpz_tdiv_r_2exp(rest, rest, half);
        divide_magnitudes(context, part, high, divisor);
        mpz_mul_2exp(high, high, half);
        mpz_add(rest, rest, high);
        divide_magnitudes(context, quotient, rest, divisor);
        mpz_mul_2exp(part, part, half);
    } else {
        mpz_set_ui(quotient, 0);
        if (bit_length(rest) > size + NEWTON_DIVISION_FROM_BITS)
            reduce(context, quotient, rest, divisor);
        mpz_fdiv_qr(part, rest, rest, divisor);
    }
    mpz_add(quotient, quotient, part);
}

/* A positive quotient that is much shorter than the divisor follows from the top bits. Found with
 * guard bits, it is off by less than 2 of their units, so it is sure unless they are near 0. */
static bool short_quotient(Context *context, mpz_ptr out, mpz_srcptr dividend, mpz_srcptr divisor) {
    const size_t kept = bit_length(dividend) - bit_length(divisor) + 2 * GUARD_BITS;
    if (bit_length(divisor) < kept + kept / 2)
        return false;
    const size_t dropped = bit_length(divisor) - kept;
    LOCAL_MPZ(top);
    LOCAL_MPZ(bottom);
    mpz_tdiv_q_2exp(top, dividend, dropped - GUARD_BITS);
    mpz_tdiv_q_2exp(bottom, divisor, dropped);
    big_divide(context, top, NULL, top, bottom);
    if ((mpz_get_ui(top) + 2) % (UINT64_C(1) << GUARD_BITS) < 4)
        return false;
    mpz_tdiv_q_2exp(out, top, GUARD_BITS);
    return true;
}

void big_divide(Context *context, mpz_ptr quotient, mpz_ptr remainder, mpz_srcptr dividend,
                mpz_srcptr divisor) {
    const bool same_signs = mpz_sgn(dividend) == mpz_sgn(divisor);
    if (!context->avx2 || bit_length(divisor) < NEWTON_DIVISION_FROM_BITS ||
        bit_length(dividend) < bit_length(divisor) + NEWTON_DIVISION_FROM_BITS) {
        if (quotient && remainder)
            mpz_fdiv_qr(quotient, remainder, dividend, divisor);
        else if (quotient)
            (same_signs ? mpz_tdiv_q : mpz_fdiv_q)(quotient, dividend, divisor);
        else if (remainder)
            mpz_fdiv_r(remainder, dividend, divisor);
        return;
    }
    if (quotient && !remainder && same_signs &&
        short_quotient(context, quotient, dividend, divisor))
        return;
    LOCAL_MPZ(q);
    LOCAL_MPZ(r);
    mpz_t magnitude;
    mpz_roinit_n(magnitude, mpz_limbs_read(divisor), (mp_size_t)mpz_size(divisor));
    mpz_abs(r, dividend);
    divide_magnitudes(context, q, r, magnitude);
    if (mpz_sgn(dividend) < 0)
        mpz_neg(r, r);
    if (!same_signs) {
        mpz_neg(q, q);
        if (mpz_sgn(r) != 0) {
            mpz_sub_ui(q, q, 1);
            mpz_add(r, r, divisor);
        }
    }
    if (quotient)
        mpz_swap(quotient, q);
    if (remainder)
        mpz_swap(remainder, r);
}

/* From the root s of the top half, (s 2^k + q)^2 with q = floor(rest / 2s) is never too small. */
static void root_and_rest(Context *context, mpz_ptr root, mpz_ptr rest, mpz_srcptr n) {
    if (bit_length(n) < 4 * NEWTON_DIVISION_FROM_BITS) {
        mpz_sqrtrem(root, rest, n);
        return;
    }
    const size_t k = bit_length(n) / 4 - 1;
    LOCAL_MPZ(part);
    LOCAL_MPZ(q);
    mpz_tdiv_q_2exp(part, n, 2 * k);
    root_and_rest(context, root, rest, part);
    mpz_tdiv_r_2exp(part, n, 2 * k);
    mpz_tdiv_q_2exp(part, part, k);
    mpz_mul_2exp(rest, rest, k);
    mpz_add(rest, rest, part);
    mpz_mul_2exp(part, root, 1);
    big_divide(context, q, rest, rest, part);
    mpz_mul_2exp(root, root, k);
    mpz_add(root, root, q);
    mpz_tdiv_r_2exp(part, n, k);
    mpz_mul_2exp(rest, rest, k);
    mpz_add(rest, rest, part);
    big_mul(context, q, q, q);
    mpz_sub(rest, rest, q);
    while (mpz_sgn(rest) < 0) {
        mpz_add(rest, rest, root);
        mpz_sub_ui(root, root, 1);
        mpz_add(rest, rest, root);
    }
}

void big_sqrt(Context *context, mpz_ptr root, mpz_srcptr n) {
    if (!context->avx2 || bit_length(n) < 8 * NEWTON_DIVISION_FROM_BITS) {
        mpz_sqrt(root, n);
        return;
    }
    LOCAL_MPZ(result);
    LOCAL_MPZ(rest);
    root_and_rest(context, result, rest, n);
    mpz_swap(root, result);
}
