#include "modular/winning.h"

#include "modular/binomial.h"

typedef struct {
    mpz_srcptr n, k;
} Piles;

/* No position, the empty one, or all the piles at once, whose nim-sum is 0 from n = 2 on. */
bool winning_is_zero(mpz_srcptr n, mpz_srcptr k) {
    const size_t bits = mpz_sizeinbase(k, 2);
    const int order = mpz_cmp_ui(n, bits);
    return mpz_sgn(k) == 0 || order < 0 || (order == 0 && bits >= 2 && mpz_popcount(k) == bits);
}

/* falling_mod or binomial_mod. */
typedef Status (*Chooser)(Context *, Modulus *, mpz_srcptr x, mpz_srcptr k, mpz_ptr residue);

/* N W(n, k) by falling factorials, or N W(n, k) / k! by binomials, given N/2. */
static Status scaled_count(Context *context, Modulus *modulus, Chooser choose, mpz_srcptr half,
                           mpz_srcptr k, mpz_ptr out) {
    LOCAL_MPZ(top);
    LOCAL_MPZ(h);
    LOCAL_MPZ(balance);
    mpz_sub_ui(top, half, 1);
    mpz_tdiv_q_2exp(h, k, 1);
    TRY(choose(context, modulus, top, h, balance));
    mpz_sub(h, k, h);
    if (choose == falling_mod && mpz_sgn(balance) != 0) {
        TRY(falling_mod(context, modulus, k, h, out));
        modulus_mul(modulus, balance, balance, out);
    }
    mpz_add(top, top, half);
    TRY(choose(context, modulus, top, k, out));
    (mpz_odd_p(h) ? mpz_add : mpz_sub)(out, out, balance);
    modulus_mul(modulus, out, out, top);
    return STATUS_OK;
}

/* For an odd modulus, where N/2 matters only modulo `period`. */
static Status count_in_odd_part(Context *context, Modulus *part, Chooser choose, mpz_srcptr period,
                                const Piles *piles, mpz_ptr residue) {
    LOCAL_MPZ(half);
    mpz_sub_ui(half, piles->n, 1);
    mpz_powm(half, WORD_AS_MPZ(2), half, period);
    TRY(scaled_count(context, part, choose, half, piles->k, residue));
    mpz_mul_2exp(half, half, 1);
    modulus_invert(part, half, half);
    modulus_mul(part, residue, residue, half);
    return STATUS_OK;
}

/* Modulo 2^digits, where the count is the same for all n >= settled. The division by N is made
 * good by working with as many more digits. */
static Status count_in_twos(Context *context, uint64_t digits, Chooser choose, uint64_t settled,
                            const Piles *piles, mpz_ptr residue) {
    const uint64_t n = mpz_cmp_ui(piles->n, settled) < 0 ? mpz_get_ui(piles->n) : settled;
    TRY(context_afford(context, (Cost){.bits = (double)(digits + n)}));
    LOCAL_MODULUS(wider, modulus_acquire_power(context, WORD_AS_MPZ(2), digits + n));
    LOCAL_MPZ(half);
    mpz_setbit(half, n - 1);
    TRY(scaled_count(context, wider, choose, half, piles->k, residue));
    mpz_tdiv_q_2exp(residue, residue, n);
    return STATUS_OK;
}

static Status in_odd_part(Context *context, Modulus *part, const void *piles, mpz_ptr residue) {
    return count_in_odd_part(context, part, falling_mod, part->m, piles, residue);
}

/* 2 W is a polynomial in N/2 with integer coefficients, so N/2 matters only modulo 2m. */
static Status in_twos(Context *context, Modulus *part, const void *piles, mpz_ptr residue) {
    const uint64_t digits = mpz_scan1(part->m, 0);
    return count_in_twos(context, digits, falling_mod, digits + 2, piles, residue);
}

static Status in_part(Context *context, Modulus *part, const void *piles, mpz_ptr residue) {
    return crt_apart_from(context, part, WORD_AS_MPZ(2), in_twos, in_odd_part, piles, residue);
}

Status winning_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                   mpz_ptr residue) {
    if (!winning_is_zero(n, k))
        return factorial_multiple_mod(context, modulus, k, in_part, &(Piles){n, k}, residue);
    mpz_set_ui(residue, 0);
    return STATUS_OK;
}

Status winning_padic(Context *context, Modulus *power, mpz_srcptr n, mpz_srcptr k, Padic *out) {
    if (winning_is_zero(n, k)) {
        padic_set_zero(out);
        return STATUS_OK;
    }
    const Piles piles = {n, k};
    const uint64_t k_digits = padic_digit_count(power, k);
    LOCAL_MPZ(residue);
    if (power->word_prime == 2) {
        /* In powers of N/2, the j-th coefficient of W / k! has a valuation of at least
         * -(j+1) k_digits - 1, so from this n on only the constant one counts. */
        TRY(count_in_twos(context, power->exponent, binomial_mod,
                          power->exponent + 2 * k_digits + 3, &piles, residue));
    } else {
        LOCAL_MPZ(period);
        mpz_pow_ui(period, power->prime, power->exponent + k_digits - 1);
        TRY(count_in_odd_part(context, power, binomial_mod, period, &piles, residue));
    }
    LOCAL_PADIC(sets);
    padic_from_residue(power, &sets, residue);
    TRY(factorial_padic(context, power, k, out));
    padic_mul(power, out, out, &sets);
    return STATUS_OK;
}
