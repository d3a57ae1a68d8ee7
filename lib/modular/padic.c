#include "modular/padic.h"

void padic_init(Padic *x) {
    x->is_zero = false;
    mpz_init(x->valuation);
    mpz_init(x->unit);
    x->precision = 0;
}

void padic_clear(Padic *x) {
    mpz_clear(x->valuation);
    mpz_clear(x->unit);
}

void padic_set(Padic *out, const Padic *x) {
    out->is_zero = x->is_zero;
    mpz_set(out->valuation, x->valuation);
    mpz_set(out->unit, x->unit);
    out->precision = x->precision;
}

static void set_small(Padic *out, bool is_zero, uint64_t precision) {
    out->is_zero = is_zero;
    mpz_set_ui(out->valuation, 0);
    mpz_set_ui(out->unit, !is_zero);
    out->precision = precision;
}

void padic_set_zero(Padic *out) {
    set_small(out, true, 0);
}

void padic_set_one(const Modulus *power, Padic *out) {
    set_small(out, false, power->exponent);
}

/* mpz_remove for x other than 0, without its set-up costs where p does not divide or x is small. */
static uint64_t remove_prime(const Modulus *power, mpz_ptr out, mpz_srcptr x) {
    if (power->word_prime && mpz_fits_ulong_p(x)) {
        uint64_t rest = mpz_get_ui(x), count = 0;
        for (; rest % power->word_prime == 0; count++)
            rest /= power->word_prime;
        mpz_set_ui(out, rest);
        return count;
    }
    if (mpz_divisible_p(x, power->prime))
        return mpz_remove(out, x, power->prime);
    mpz_set(out, x);
    return 0;
}

void padic_from_integer(const Modulus *power, Padic *out, mpz_srcptr x) {
    if (mpz_sgn(x) == 0) {
        padic_set_zero(out);
        return;
    }
    mpz_set_ui(out->valuation, remove_prime(power, out->unit, x));
    mpz_mod(out->unit, out->unit, power->m);
    out->is_zero = false;
    out->precision = power->exponent;
}

void padic_from_rational(const Modulus *power, Padic *out, mpq_srcptr x) {
    padic_from_integer(power, out, mpq_numref(x));
    if (mpz_cmp_ui(mpq_denref(x), 1) == 0)
        return;
    LOCAL_MPZ(divisor);
    mpz_sub_ui(out->valuation, out->valuation, remove_prime(power, divisor, mpq_denref(x)));
    modulus_invert(power, divisor, divisor);
    modulus_mul(power, out->unit, out->unit, divisor);
}

/* Moves the factors p from the unit, which is reduced, into the valuation. */
static void normalise(const Modulus *power, Padic *x) {
    const uint64_t zeros = mpz_sgn(x->unit) == 0
                               ? x->precision
                               : word_min(remove_prime(power, x->unit, x->unit), x->precision);
    mpz_add_ui(x->valuation, x->valuation, zeros);
    x->precision -= zeros;
}

void padic_from_residue(const Modulus *power, Padic *out, mpz_srcptr residue) {
    mpz_mod(out->unit, residue, power->m);
    mpz_set_ui(out->valuation, 0);
    out->is_zero = false;
    out->precision = power->exponent;
    normalise(power, out);
}

void padic_neg(const Modulus *power, Padic *out, const Padic *x) {
    padic_set(out, x);
    if (mpz_sgn(out->unit) != 0)
        mpz_sub(out->unit, power->m, out->unit);
}

void padic_add(const Modulus *power, Padic *out, const Padic *x, const Padic *y) {
    if (x->is_zero || y->is_zero) {
        padic_set(out, x->is_zero ? y : x);
        return;
    }
    const bool ordered = mpz_cmp(x->valuation, y->valuation) <= 0;
    const Padic *low = ordered ? x : y, *high = ordered ? y : x;
    LOCAL_MPZ(term);
    mpz_sub(term, high->valuation, low->valuation);
    if (mpz_cmp_ui(term, low->precision) >= 0) {
        padic_set(out, low);
        return;
    }
    const uint64_t gap = mpz_get_ui(term);
    const uint64_t precision = word_min(low->precision, gap + high->precision);
    mpz_pow_ui(term, power->prime, gap);
    mpz_mul(term, term, high->unit);
    mpz_add(term, term, low->unit);
    mpz_mod(out->unit, term, power->m);
    mpz_set(out->valuation, low->valuation);
    out->is_zero = false;
    out->precision = precision;
    normalise(power, out);
}

void padic_sub(const Modulus *power, Padic *out, const Padic *x, const Padic *y) {
    LOCAL_PADIC(negated);
    padic_neg(power, &negated, y);
    padic_add(power, out, x, &negated);
}

void padic_mul(const Modulus *power, Padic *out, const Padic *x, const Padic *y) {
    if (x->is_zero || y->is_zero) {
        padic_set_zero(out);
        return;
    }
    mpz_add(out->valuation, x->valuation, y->valuation);
    modulus_mul(power, out->unit, x->unit, y->unit);
    out->is_zero = false;
    out->precision = word_min(x->precision, y->precision);
}

static Status invert(Context *context, const Modulus *power, Padic *out, const Padic *x) {
    if (x->is_zero)
        return FAIL(context, STATUS_UNDEFINED, "division by zero");
    if (x->precision == 0)
        return FAIL(context, STATUS_IMPRECISE, "a divisor cannot be told from zero");
    mpz_neg(out->valuation, x->valuation);
    modulus_invert(power, out->unit, x->unit);
    out->is_zero = false;
    out->precision = x->precision;
    return STATUS_OK;
}

Status padic_div(Context *context, const Modulus *power, Padic *out, const Padic *x,
                 const Padic *y) {
    LOCAL_PADIC(inverse);
    TRY(invert(context, power, &inverse, y));
    padic_mul(power, out, x, &inverse);
    return STATUS_OK;
}

Status padic_pow(Context *context, const Modulus *power, Padic *out, const Padic *x,
                 mpz_srcptr exponent) {
    if (mpz_sgn(exponent) == 0) {
        padic_set_one(power, out);
        return STATUS_OK;
    }
    LOCAL_MPZ(magnitude);
    mpz_abs(magnitude, exponent);
    if (mpz_sgn(exponent) < 0)
        TRY(invert(context, power, out, x));
    else
        padic_set(out, x);
    if (out->is_zero)
        return STATUS_OK;
    mpz_mul(out->valuation, out->valuation, magnitude);
    if (out->precision == 0)
        return STATUS_OK;
    if (mpz_cmp(magnitude, power->m) > 0) {
        LOCAL_MPZ(totient);
        mpz_divexact(totient, power->m, power->prime);
        mpz_sub(totient, power->m, totient);
        mpz_mod(magnitude, magnitude, totient);
    }
    mpz_powm(out->unit, out->unit, magnitude, power->m);
    return STATUS_OK;
}

Status padic_to_residue(Context *context, const Modulus *target, mpz_ptr residue, const Padic *x) {
    if (x->is_zero || mpz_cmp_ui(x->valuation, target->exponent) >= 0) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    const bool negative = mpz_sgn(x->valuation) < 0;
    if (negative && x->precision > 0)
        return FAIL(context, STATUS_NOT_UNIT,
                    "the denominator shares a factor with the modulus, so it has no inverse");
    if (negative || mpz_get_ui(x->valuation) + x->precision < target->exponent)
        return FAIL(context, STATUS_IMPRECISE, "too many p-adic digits cancelled");
    if (mpz_sgn(x->valuation) == 0) {
        mpz_mod(residue, x->unit, target->m);
        return STATUS_OK;
    }
    LOCAL_MPZ(scale);
    mpz_pow_ui(scale, target->prime, mpz_get_ui(x->valuation));
    modulus_mul(target, residue, scale, x->unit);
    return STATUS_OK;
}
