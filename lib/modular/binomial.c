#include "modular/binomial.h"

#include "kernel/tuning.h"
#include "modular/factorial_quotient.h"
#include "modular/padic_range.h"
#include "modular/range.h"

/* Kummer's theorem: the valuation is the number of carries in k + (n - k). Stops at `enough`. */
static uint64_t count_carries(uint64_t n, uint64_t k, uint64_t p, uint64_t enough) {
    if (p == 2)
        return (uint64_t)(__builtin_popcountll(k) + __builtin_popcountll(n - k) -
                          __builtin_popcountll(n));
    uint64_t carries = 0;
    for (uint64_t borrow = 0; n >= p && (k || borrow) && carries < enough; n /= p, k /= p) {
        borrow = n % p < k % p + borrow;
        carries += borrow;
    }
    return carries;
}

/* Multiplies a fraction by binom(n, k), for k <= n < p. */
static Status include_digit(Context *context, Modulus *prime, uint64_t n, uint64_t k,
                            uint64_t *numerator, uint64_t *denominator) {
    const WordModulus *mod = &prime->word;
    k = k < n - k ? k : n - k;
    if (k == 0)
        return STATUS_OK;
    uint64_t quotient, falling, factorial;
    if (tabled_quotient(context, prime, n, k, n - k, 50 * WORD_PRODUCT_SECONDS, &quotient)) {
        *numerator = word_mul(*numerator, quotient, mod);
        return STATUS_OK;
    }
    TRY(range_product_word(context, prime, n - k + 1, k, &falling));
    TRY(range_product_word(context, prime, 1, k, &factorial));
    *numerator = word_mul(*numerator, falling, mod);
    *denominator = word_mul(*denominator, factorial, mod);
    return STATUS_OK;
}

/* Lucas's theorem, for a sum k + (n - k) without carries. */
static Status lucas(Context *context, Modulus *prime, uint64_t n, uint64_t k, uint64_t *residue) {
    const uint64_t p = prime->word.m;
    uint64_t numerator = 1, denominator = 1;
    if (n >= p)
        NOTE_METHOD(context, "Lucas's theorem");
    for (; n >= p && k > 0; n /= p, k /= p)
        TRY(include_digit(context, prime, n % p, k % p, &numerator, &denominator));
    TRY(include_digit(context, prime, n, k, &numerator, &denominator));
    if (denominator != 1) {
        word_invert(denominator, p, &denominator);
        numerator = word_mul(numerator, denominator, &prime->word);
    }
    *residue = numerator;
    return STATUS_OK;
}

/* For 0 <= k <= n. */
static Status by_units(Context *context, Modulus *power, mpz_srcptr n, mpz_srcptr k,
                       mpz_ptr residue) {
    LOCAL_MPZ(low);
    LOCAL_MPZ(valuation);
    LOCAL_MPZ(divisor);
    mpz_sub(low, n, k);
    mpz_srcptr shorter = mpz_cmp(k, low) <= 0 ? k : low, longer = shorter == k ? low : k;
    range_valuation(power, longer, n, valuation);
    range_valuation(power, WORD_AS_MPZ(0), shorter, divisor);
    mpz_sub(valuation, valuation, divisor);
    if (mpz_cmp_ui(valuation, power->exponent) >= 0) {
        NOTE_METHOD(context, "Kummer's theorem");
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    if (power->exponent == 1 && mpz_cmp(n, power->m) >= 0)
        NOTE_METHOD(context, "Lucas's theorem");
    TRY(range_unit(context, power, longer, n, residue));
    TRY(range_unit(context, power, WORD_AS_MPZ(0), shorter, divisor));
    modulus_invert(power, divisor, divisor);
    modulus_mul(power, residue, residue, divisor);
    mpz_pow_ui(divisor, power->prime, mpz_get_ui(valuation));
    modulus_mul(power, residue, residue, divisor);
    return STATUS_OK;
}

/* For k <= n, and a prime power that is a word. */
static Status word_binomial(Context *context, Modulus *power, uint64_t n, uint64_t k,
                            uint64_t *residue) {
    const WordModulus *mod = &power->word;
    const uint64_t carries = count_carries(n, k, power->word_prime, power->exponent);
    if (carries >= power->exponent) {
        NOTE_METHOD(context, power->exponent == 1 ? "Lucas's theorem" : "Kummer's theorem");
        *residue = 0;
        return STATUS_OK;
    }
    if (power->exponent == 1)
        return lucas(context, power, n, k, residue);
    const FactorialTable *table = unit_table(context, power, n);
    if (table) {
        NOTE_METHOD(context, "a table of factorials");
        const uint64_t divisors = word_mul(table_unit(power, table->inverses, k),
                                           table_unit(power, table->inverses, n - k), mod);
        const uint64_t unit = word_mul(table_unit(power, table->factorials, n), divisors, mod);
        *residue = word_mul(word_pow(power->word_prime, carries, mod), unit, mod);
        return STATUS_OK;
    }
    LOCAL_MPZ(result);
    TRY(by_units(context, power, WORD_AS_MPZ(n), WORD_AS_MPZ(k), result));
    *residue = mpz_get_ui(result);
    return STATUS_OK;
}

/* The top is either n, with 0 <= k <= n, or else x. */
typedef struct {
    mpz_srcptr n, k;
    Reducible x;
} Binomial;

static Status in_prime_power(Context *context, Modulus *power, const Binomial *binomial,
                             mpz_ptr residue) {
    mpz_srcptr n = binomial->n, k = binomial->k;
    LOCAL_MPZ(reduced);
    if (!n) { /* the period in x is p^(e + floor(log_p k)) */
        LOCAL_MPZ(period);
        mpz_pow_ui(period, power->prime, padic_digit_count(power, k) - (mpz_sgn(k) > 0));
        mpz_mul(period, period, power->m);
        TRY(binomial->x.reduce(binomial->x.state, period, reduced));
        n = reduced;
    }
    uint64_t word = 0;
    if (mpz_cmp(k, n) <= 0) {
        if (!power->is_word || !mpz_fits_ulong_p(n))
            return by_units(context, power, n, k, residue);
        TRY(word_binomial(context, power, mpz_get_ui(n), mpz_get_ui(k), &word));
    }
    mpz_set_ui(residue, word);
    return STATUS_OK;
}

static Status in_any_modulus(Context *context, Modulus *modulus, const void *state,
                             mpz_ptr residue);

static Status in_smooth_part(Context *context, Modulus *part, const void *state, mpz_ptr residue) {
    return crt_over_prime_powers(context, part, in_any_modulus, state, residue);
}

/* Plain division by k! needs no factoring, except of what the modulus shares with k!. */
static Status by_division(Context *context, Modulus *modulus, const Binomial *binomial,
                          mpz_ptr residue) {
    LOCAL_MPZ(factorial);
    LOCAL_MPZ(inverse);
    TRY(range_product(context, modulus, WORD_AS_MPZ(1), binomial->k, factorial));
    if (!modulus_invert(modulus, inverse, factorial))
        return modulus->is_word ? in_smooth_part(context, modulus, binomial, residue)
                                : crt_apart_from(context, modulus, factorial, in_smooth_part,
                                                 in_any_modulus, binomial, residue);
    if (binomial->n)
        mpz_set(residue, binomial->n);
    else
        TRY(binomial->x.reduce(binomial->x.state, modulus->m, residue));
    mpz_sub(residue, residue, binomial->k);
    mpz_add_ui(residue, residue, 1);
    TRY(range_product(context, modulus, residue, binomial->k, residue));
    modulus_mul(modulus, residue, residue, inverse);
    return STATUS_OK;
}

static Status in_any_modulus(Context *context, Modulus *modulus, const void *state,
                             mpz_ptr residue) {
    const Binomial *binomial = state;
    if (!modulus->is_split) {
        const double seconds = range_product_seconds(context, modulus, mpz_get_d(binomial->k));
        TRY(modulus_split_if_worthwhile(context, modulus,
                                        2 * seconds + 20 * modulus_mul_seconds(modulus)));
    }
    if (modulus->exponent)
        return in_prime_power(context, modulus, binomial, residue);
    if (modulus->part_count > 1)
        return crt_over_parts(context, modulus, in_any_modulus, state, residue);
    return by_division(context, modulus, binomial, residue);
}

Status binomial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                    mpz_ptr residue) {
    if (mpz_sgn(k) < 0 || (mpz_sgn(n) >= 0 && mpz_cmp(k, n) > 0)) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    if (modulus->is_word && mpz_fits_ulong_p(n)) {
        uint64_t word;
        TRY(binomial_mod_word(context, modulus, mpz_get_ui(n), mpz_get_ui(k), &word));
        mpz_set_ui(residue, word);
        return STATUS_OK;
    }
    LOCAL_MPZ(top);
    LOCAL_MPZ(rest);
    mpz_set(top, n);
    if (mpz_sgn(n) < 0) { /* binom(n, k) = (-1)^k binom(k - n - 1, k) */
        mpz_com(top, n);
        mpz_add(top, top, k);
    }
    mpz_sub(rest, top, k);
    TRY(in_any_modulus(context, modulus,
                       &(Binomial){.n = top, .k = mpz_cmp(k, rest) < 0 ? k : rest}, residue));
    if (mpz_sgn(n) < 0 && mpz_odd_p(k) && mpz_sgn(residue) != 0)
        mpz_sub(residue, modulus->m, residue);
    return STATUS_OK;
}

Status binomial_mod_word(Context *context, Modulus *modulus, uint64_t n, uint64_t k,
                         uint64_t *residue) {
    if (k > n) {
        *residue = 0;
        return STATUS_OK;
    }
    if (modulus->exponent)
        return word_binomial(context, modulus, n, k, residue);
    LOCAL_MPZ(result);
    const Binomial binomial = {.n = WORD_AS_MPZ(n), .k = WORD_AS_MPZ(k < n - k ? k : n - k)};
    TRY(in_any_modulus(context, modulus, &binomial, result));
    *residue = mpz_get_ui(result);
    return STATUS_OK;
}

Status binomial_mod_of(Context *context, Modulus *modulus, Reducible x, mpz_srcptr k,
                       mpz_ptr residue) {
    return in_any_modulus(context, modulus, &(Binomial){.k = k, .x = x}, residue);
}

static Status divide_by_factorial(Context *context, Modulus *power, mpz_srcptr k, uint64_t wanted,
                                  Padic *out) {
    if (out->is_zero)
        return STATUS_OK;
    LOCAL_PADIC(factorial);
    factorial.precision = wanted;
    TRY(factorial_padic(context, power, k, &factorial));
    return padic_div(context, power, out, out, &factorial);
}

Status binomial_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out) {
    if (mpz_sgn(k) < 0) {
        padic_set_zero(out);
        return STATUS_OK;
    }
    LOCAL_MPZ(rest);
    mpz_sub(rest, mpq_numref(x), k);
    if (mpz_cmp_ui(mpq_denref(x), 1) == 0 && mpz_sgn(rest) >= 0 && mpz_cmp(rest, k) < 0)
        k = rest;
    if (mpz_cmp_ui(mpq_denref(x), 1) == 0 && mpz_sgn(mpq_numref(x)) < 0) {
        LOCAL_MPQ(top); /* the mirror image, whose shorter side may be the other one */
        mpz_com(mpq_numref(top), rest);
        TRY(binomial_padic(context, power, top, k, out));
        if (mpz_odd_p(k))
            padic_neg(power, out, out);
        return STATUS_OK;
    }
    const uint64_t wanted = out->precision;
    TRY(falling_padic(context, power, x, k, out));
    return divide_by_factorial(context, power, k, wanted, out);
}

Status binomial_padic_of(Context *context, Modulus *power, Reducible x, mpz_srcptr k, Padic *out) {
    const uint64_t wanted = out->precision;
    TRY(falling_padic_of(context, power, x, k, out));
    return divide_by_factorial(context, power, k, wanted, out);
}
