#include "modular/fibonacci.h"

#include "modular/zmod.h"
#include "primes/factor.h"

/* From (a, b) = (F(i), F(i + 1)): F(2i) = a (2b - a) and F(2i + 1) = a^2 + b^2. */
Status fibonacci_mod(Context *context, Modulus *modulus, mpz_srcptr n, bool lucas,
                     mpz_ptr residue) {
    const size_t bits = mpz_sizeinbase(n, 2);
    if (bits > 64 || !modulus->is_word)
        TRY(context_afford(context, (Cost){.seconds = 4 * (double)bits * zmod_seconds(modulus)}));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_RESIDUES(z, room, 3);
    mp_limb_t *a = room, *b = ZMOD_AT(z, room, 1), *even = ZMOD_AT(z, room, 2);
    b[0] = 1;
    for (size_t bit = bits; bit-- > 0;) {
        zmod_add(z, even, b, b);
        zmod_sub(z, even, even, a);
        zmod_mul(z, even, even, a);
        zmod_mul(z, a, a, a);
        zmod_mul(z, b, b, b);
        if (mpz_getlimbn(n, (mp_size_t)(bit / 64)) >> bit % 64 & 1) {
            zmod_add(z, a, a, b);
            zmod_add(z, b, a, even);
        } else {
            zmod_add(z, b, a, b);
            zmod_copy(z, a, even);
        }
        TRY(zmod_poll(context, z, bits - bit, bits));
    }
    if (lucas) {
        zmod_add(z, b, b, b);
        zmod_sub(z, a, b, a);
    }
    if (mpz_sgn(n) < 0 && (mpz_odd_p(n) != 0) == lucas)
        zmod_negate(z, a);
    zmod_get(z, residue, a);
    return STATUS_OK;
}

/* Modulo p the period divides p^2 - 1, or 20 for p = 5, and it gains at most a factor of p with each
 * further power. */
Status fibonacci_period(Context *context, Modulus *modulus, mpz_ptr period) {
    TRY(modulus_factor(context, modulus));
    LOCAL_MPZ(factor);
    mpz_set_ui(period, 1);
    for (size_t i = 0; i < modulus->part_count; i++) {
        mpz_mul(factor, modulus->parts[i]->prime, modulus->parts[i]->prime);
        mpz_sub_ui(factor, factor, 1);
        mpz_lcm(period, period, factor);
    }
    mpz_mul(period, period, modulus->m);
    return STATUS_OK;
}

static Status is_period(Context *context, Modulus *modulus, mpz_srcptr n, bool *answer) {
    LOCAL_MPZ(term);
    TRY(fibonacci_mod(context, modulus, n, false, term));
    *answer = mpz_sgn(term) == 0;
    mpz_add_ui(term, n, 1);
    LOCAL_MPZ(next);
    if (*answer)
        TRY(fibonacci_mod(context, modulus, term, false, next));
    *answer = *answer && mpz_cmp_ui(next, 1) == 0;
    return STATUS_OK;
}

/* Modulo p it divides p - 1 if 5 is a square, 2p + 2 if not, and 20 for p = 5. */
static Status least_period_of_power(Context *context, const PrimePower *part, mpz_ptr period) {
    LOCAL_MODULUS(power, modulus_acquire_power(context, part->prime, part->exponent));
    LOCAL_FACTORS(factors);
    LOCAL_MPZ(shorter);
    const int symbol = mpz_ui_kronecker(5, part->prime);
    (symbol > 0 ? mpz_sub_ui : mpz_add_ui)(period, part->prime, symbol != 0);
    mpz_mul_ui(period, period, symbol > 0 ? 1 : symbol < 0 ? 2 : 4);
    TRY(big_factor(context, period, FACTOR_FULLY, &factors));
    factors_include(&factors, part->prime, 1);
    mpz_divexact(shorter, power->m, part->prime);
    mpz_mul(period, period, shorter);
    for (size_t i = 0; i < factors.count; i++) {
        for (bool shrinks = true; shrinks && mpz_divisible_p(period, factors.items[i].prime);) {
            mpz_divexact(shorter, period, factors.items[i].prime);
            TRY(is_period(context, power, shorter, &shrinks));
            if (shrinks)
                mpz_swap(period, shorter);
        }
    }
    return STATUS_OK;
}

Status fibonacci_least_period(Context *context, mpz_srcptr m, mpz_ptr period) {
    LOCAL_FACTORS(factors);
    LOCAL_MPZ(part);
    TRY(big_factor(context, m, FACTOR_FULLY, &factors));
    mpz_set_ui(period, 1);
    for (size_t i = 0; i < factors.count; i++) {
        TRY(least_period_of_power(context, &factors.items[i], part));
        mpz_lcm(period, period, part);
    }
    return STATUS_OK;
}
