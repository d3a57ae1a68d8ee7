#include "modular/factorial.h"

#include "modular/padic_range.h"
#include "modular/range.h"

/* Whether m is known to divide k!. */
static bool divides_factorial(const Modulus *modulus, mpz_srcptr k) {
    if (mpz_cmp(k, modulus->m) >= 0)
        return true;
    if (modulus->exponent < 2 || mpz_cmp(k, modulus->prime) < 0)
        return false;
    LOCAL_MPZ(valuation);
    range_valuation(modulus, WORD_AS_MPZ(0), k, valuation);
    return mpz_cmp_ui(valuation, modulus->exponent) >= 0;
}

typedef struct {
    mpz_srcptr k;
    PartKernel kernel;
    const void *state;
} FactorialMultiple;

static Status multiple_in_part(Context *context, Modulus *part, const void *state,
                               mpz_ptr residue) {
    const FactorialMultiple *multiple = state;
    if (!divides_factorial(part, multiple->k))
        return multiple->kernel(context, part, multiple->state, residue);
    NOTE_METHOD(context, "the modulus divides a factorial");
    mpz_set_ui(residue, 0);
    return STATUS_OK;
}

Status factorial_multiple_mod(Context *context, Modulus *modulus, mpz_srcptr k, PartKernel kernel,
                              const void *state, mpz_ptr residue) {
    const FactorialMultiple multiple = {k, kernel, state};
    if (!modulus->is_split && mpz_cmp(k, modulus->m) < 0)
        TRY(modulus_split_if_worthwhile(context, modulus,
                                        range_product_seconds(context, modulus, mpz_get_d(k))));
    if (modulus->part_count > 1 && mpz_cmp_ui(k, 16) > 0)
        return crt_over_parts(context, modulus, multiple_in_part, &multiple, residue);
    return multiple_in_part(context, modulus, &multiple, residue);
}

typedef struct {
    mpz_srcptr x, k;
} FallingArguments;

static Status falling_in_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    const FallingArguments *falling = state;
    mpz_sub(residue, falling->x, falling->k);
    mpz_add_ui(residue, residue, 1);
    return range_product(context, part, residue, falling->k, residue);
}

Status falling_mod(Context *context, Modulus *modulus, mpz_srcptr x, mpz_srcptr k,
                   mpz_ptr residue) {
    if (mpz_sgn(x) >= 0 && mpz_cmp(x, k) < 0) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    return factorial_multiple_mod(context, modulus, k, falling_in_part, &(FallingArguments){x, k},
                                  residue);
}

Status factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    return falling_mod(context, modulus, n, n, residue);
}

/* With h factors, n!! is 2^h falling(n/2, h). */
static void count_factors(mpz_ptr h, mpz_srcptr n) {
    mpz_cdiv_q_2exp(h, n, 1);
}

static Status double_factorial_by_halving(Context *context, Modulus *part, const void *state,
                                          mpz_ptr residue) {
    mpz_srcptr n = state;
    LOCAL_MPZ(h);
    LOCAL_MPZ(other);
    count_factors(h, n);
    mpz_set(other, n);
    if (mpz_odd_p(n))
        mpz_add(other, other, part->m);
    mpz_tdiv_q_2exp(other, other, 1);
    TRY(falling_mod(context, part, other, h, residue));
    if (mpz_sgn(residue) == 0)
        return STATUS_OK;
    mpz_powm(other, WORD_AS_MPZ(2), h, part->m);
    modulus_mul(part, residue, residue, other);
    return STATUS_OK;
}

static Status odd_double_factorial_mod_twos(Context *context, Modulus *part, const void *state,
                                            mpz_ptr residue) {
    mpz_srcptr n = state;
    LOCAL_MPZ(h);
    count_factors(h, n);
    LOCAL_MODULUS(power, modulus_acquire_power(context, WORD_AS_MPZ(2), mpz_scan1(part->m, 0)));
    return progression_unit(context, power, n, WORD_AS_MPZ(2), h, residue);
}

Status double_factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    if (mpz_even_p(n) || mpz_odd_p(modulus->m))
        return double_factorial_by_halving(context, modulus, n, residue);
    return crt_apart_from(context, modulus, WORD_AS_MPZ(2), odd_double_factorial_mod_twos,
                          double_factorial_by_halving, n, residue);
}

/* Starts a result, and says whether its unit is wanted. */
static bool start_result(const Modulus *power, Padic *out) {
    const bool wants_unit = out->precision > 0;
    padic_set_one(power, out);
    if (!wants_unit)
        out->precision = 1;
    return wants_unit;
}

static Status integer_falling_padic(Context *context, Modulus *power, mpz_srcptr x, mpz_srcptr k,
                                    Padic *out) {
    LOCAL_MPZ(low);
    LOCAL_MPZ(high);
    mpz_sub(low, x, k);
    mpz_set(high, x);
    if (mpz_sgn(x) < 0) { /* the factors, negated */
        mpz_com(high, low);
        mpz_com(low, x);
    } else if (mpz_sgn(low) < 0) {
        padic_set_zero(out);
        return STATUS_OK;
    }
    const bool wants_unit = start_result(power, out);
    range_valuation(power, low, high, out->valuation);
    if (wants_unit)
        TRY(range_unit(context, power, low, high, out->unit));
    if (mpz_sgn(x) < 0 && mpz_odd_p(k))
        padic_neg(power, out, out);
    return STATUS_OK;
}

Status factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out) {
    return integer_falling_padic(context, power, n, n, out);
}

uint64_t padic_digit_count(const Modulus *power, mpz_srcptr n) {
    if (mpz_cmp(n, power->prime) < 0)
        return mpz_sgn(n) > 0;
    uint64_t count = (mpz_sizeinbase(n, 2) - 1) / mpz_sizeinbase(power->prime, 2);
    LOCAL_MPZ(rest);
    mpz_pow_ui(rest, power->prime, count);
    mpz_tdiv_q(rest, n, rest);
    return count ? count + padic_digit_count(power, rest) : 2;
}

static Status raise_prime(Context *context, const Modulus *power, mpz_ptr out, uint64_t exponent) {
    TRY(context_afford(context,
                       (Cost){.bits = (double)exponent * (double)mpz_sizeinbase(power->prime, 2)}));
    mpz_pow_ui(out, power->prime, exponent);
    return STATUS_OK;
}

/* When p divides the denominator b, every factor (a - i b) / b is a unit over b. */
static Status pole_falling_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k,
                                 Padic *out) {
    if (start_result(power, out))
        TRY(progression_unit(context, power, mpq_numref(x), mpq_denref(x), k, out->unit));
    LOCAL_PADIC(scale);
    padic_from_integer(power, &scale, mpq_denref(x));
    TRY(padic_pow(context, power, &scale, &scale, k));
    return padic_div(context, power, out, out, &scale);
}

Status falling_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out) {
    if (mpz_cmp_ui(mpq_denref(x), 1) == 0)
        return integer_falling_padic(context, power, mpq_numref(x), k, out);
    if (mpz_divisible_p(mpq_denref(x), power->prime))
        return pole_falling_padic(context, power, x, k, out);
    /* No factor (a - i b) / b has as many zeros as |a| + k b has digits, so an integer that agrees
     * with x to e more digits than that gives the same answer. */
    LOCAL_MPZ(window);
    LOCAL_MPZ(near);
    mpz_abs(near, mpq_numref(x));
    mpz_addmul(near, k, mpq_denref(x));
    TRY(raise_prime(context, power, window, power->exponent + padic_digit_count(power, near)));
    mpz_invert(near, mpq_denref(x), window);
    mpz_mul(near, near, mpq_numref(x));
    mpz_mod(near, near, window);
    return integer_falling_padic(context, power, near, k, out);
}

/* With p^d > k, all factors but at most one have fewer than d zeros. That one decides how many
 * digits are right, when x is replaced by an integer that agrees with it to 2e + d digits. */
Status falling_padic_of(Context *context, Modulus *power, Reducible x, mpz_srcptr k, Padic *out) {
    const uint64_t span_digits = padic_digit_count(power, k);
    const uint64_t digits = 2 * power->exponent + span_digits;
    LOCAL_MPZ(window);
    LOCAL_MPZ(near);
    TRY(raise_prime(context, power, window, digits));
    TRY(x.reduce(x.state, window, near));
    if (mpz_cmp(near, k) < 0)
        mpz_add(near, near, window);
    TRY(integer_falling_padic(context, power, near, k, out));
    mpz_pow_ui(window, power->prime, span_digits);
    mpz_mod(window, near, window);
    if (mpz_cmp(window, k) < 0) {
        mpz_sub(near, near, window);
        const uint64_t known = digits - mpz_remove(near, near, power->prime);
        out->precision = known < out->precision ? known : out->precision;
    }
    return STATUS_OK;
}

Status double_factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out) {
    LOCAL_MPZ(h);
    LOCAL_MPQ(half);
    LOCAL_PADIC(scale);
    count_factors(h, n);
    mpq_set_z(half, n);
    mpq_div_2exp(half, half, 1);
    TRY(falling_padic(context, power, half, h, out));
    padic_from_integer(power, &scale, WORD_AS_MPZ(2));
    TRY(padic_pow(context, power, &scale, &scale, h));
    padic_mul(power, out, out, &scale);
    return STATUS_OK;
}
