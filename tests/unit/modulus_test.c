#include "modular/padic.h"
#include "modular/parts.h"
#include "unit/support.h"

static Status reduce_kernel(Context *context, Modulus *part, const void *number, mpz_ptr residue) {
    (void)context;
    mpz_mod(residue, number, part->m);
    return STATUS_OK;
}

Test(modulus, is_shared_and_outlives_the_cache) {
    Context *context = context_new();
    LOCAL_MODULUS(first, modulus_acquire_word(context, 720720));
    LOCAL_MODULUS(again, modulus_acquire(context, WORD_AS_MPZ(720720)));
    cr_assert_eq(first, again);
    cr_assert_eq(modulus_factor(context, first), STATUS_OK);
    for (uint64_t m = 1; m < 1000; m++)
        modulus_release(modulus_acquire_word(context, m));
    cr_assert_eq(first->references, 2);
    context_free(context);
    cr_assert_eq(first->part_count, 6);
    cr_assert_eq(first->parts[0]->exponent, 4);
    cr_assert_eq(first->parts[5]->word_prime, 13);
}

Test(modulus, heavy_idle_moduli_are_let_go) {
    LOCAL_CONTEXT(context);
    for (uint64_t m = 2; m < 5; m++) {
        LOCAL_MODULUS(modulus, modulus_acquire_word(context, m));
        modulus_account(context, modulus, 50 << 20);
    }
    LOCAL_MODULUS(newest, modulus_acquire_word(context, 4));
    LOCAL_MODULUS(oldest, modulus_acquire_word(context, 2));
    cr_assert_gt(newest->bytes, 1 << 20);
    cr_assert_lt(oldest->bytes, 1 << 20);
}

Test(modulus, parts_join_to_the_residue) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(m);
    LOCAL_MPZ(number);
    LOCAL_MPZ(residue);
    uint64_t seed = 1;
    mpz_ui_pow_ui(number, 1234567, 40);
    for (size_t round = 0; round < test_rounds(400); round++) {
        mpz_set_ui(m, 1);
        for (size_t i = 0; i < round % 9; i++)
            mpz_mul_ui(m, m, 1 + (random_word(&seed) >> (44 + random_below(&seed, 20))));
        LOCAL_MODULUS(modulus, modulus_acquire(context, m));
        cr_assert_eq(crt_apart_from(context, modulus, WORD_AS_MPZ(round), reduce_kernel,
                                    reduce_kernel, number, residue),
                     STATUS_OK);
        cr_assert(mpz_congruent_p(residue, number, m) && mpz_cmp(residue, m) < 0);
        cr_assert_eq(crt_over_prime_powers(context, modulus, reduce_kernel, number, residue),
                     STATUS_OK);
        cr_assert(mpz_congruent_p(residue, number, m) && mpz_cmp(residue, m) < 0);
    }
}

Test(modulus, a_hard_part_is_kept_whole) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(m);
    mpz_set_str(m, "170141183460469231731687303715884105727", 10);
    LOCAL_MPZ(other);
    mpz_nextprime(other, m);
    mpz_mul_2exp(other, other, 9);
    mpz_nextprime(other, other);
    mpz_mul(m, m, other);
    mpz_mul_ui(m, m, 12);
    LOCAL_MODULUS(modulus, modulus_acquire(context, m));
    cr_assert_eq(modulus_factor(context, modulus), STATUS_REFUSED);
    cr_assert_eq(modulus->part_count, 3);
    cr_assert_eq(modulus->parts[2]->exponent, 0);
    cr_assert_eq(crt_over_parts(context, modulus, reduce_kernel, other, m), STATUS_OK);
    cr_assert_eq(mpz_cmp(m, other), 0);
}

/* Whatever digits x claims to know must be those of the exact value. */
static void expect_agreement(const Modulus *power, const Padic *x, mpq_srcptr exact) {
    cr_assert(!x->is_zero || mpq_sgn(exact) == 0);
    cr_assert(mpq_sgn(exact) != 0 || x->is_zero || x->precision == 0);
    if (mpq_sgn(exact) == 0)
        return;
    LOCAL_PADIC(truth);
    LOCAL_MPZ(window);
    padic_from_rational(power, &truth, exact);
    const int order = mpz_cmp(truth.valuation, x->valuation);
    cr_assert(x->precision ? order == 0 : order >= 0);
    mpz_pow_ui(window, power->prime, x->precision);
    cr_assert(mpz_congruent_p(truth.unit, x->unit, window));
}

Test(padic, arithmetic_follows_exact_fractions) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 2;
    const uint64_t primes[] = {2, 3, 7};
    for (size_t round = 0; round < test_rounds(3000); round++) {
        LOCAL_MODULUS(power, modulus_acquire_power(context, WORD_AS_MPZ(primes[round % 3]),
                                                   round % 10 ? 1 + round % 4 : 70));
        LOCAL_PADIC(x);
        LOCAL_PADIC(y);
        LOCAL_MPQ(exact);
        LOCAL_MPQ(operand);
        padic_set_zero(&x);
        for (int step = 0; step < 8; step++) {
            mpq_set_si(operand, (long)random_below(&seed, 41) - 20, 1 + random_below(&seed, 9));
            mpq_canonicalize(operand);
            padic_from_rational(power, &y, operand);
            const uint64_t operation = random_below(&seed, 5);
            if (operation < 3) {
                (operation == 0   ? padic_add
                 : operation == 1 ? padic_sub
                                  : padic_mul)(power, &x, &x, &y);
                (operation == 0   ? mpq_add
                 : operation == 1 ? mpq_sub
                                  : mpq_mul)(exact, exact, operand);
            } else if (operation == 3) {
                const Status expected = x.is_zero     ? STATUS_UNDEFINED
                                        : x.precision ? STATUS_OK
                                                      : STATUS_IMPRECISE;
                cr_assert_eq(padic_div(context, power, &x, &y, &x), expected);
                if (expected != STATUS_OK)
                    break;
                mpq_div(exact, operand, exact);
            } else {
                const uint64_t exponent = random_below(&seed, 5);
                cr_assert_eq(padic_pow(context, power, &x, &x, WORD_AS_MPZ(exponent)), STATUS_OK);
                mpz_pow_ui(mpq_numref(exact), mpq_numref(exact), exponent);
                mpz_pow_ui(mpq_denref(exact), mpq_denref(exact), exponent);
            }
            expect_agreement(power, &x, exact);
        }
    }
}

Test(padic, residues_need_digits_and_no_pole) {
    LOCAL_CONTEXT(context);
    LOCAL_MODULUS(power, modulus_acquire_power(context, WORD_AS_MPZ(3), 3));
    LOCAL_PADIC(x);
    LOCAL_PADIC(three);
    LOCAL_MPZ(number);
    padic_from_integer(power, &three, WORD_AS_MPZ(3));
    padic_from_residue(power, &x, WORD_AS_MPZ(6));
    cr_assert_eq(padic_to_residue(context, power, number, &x), STATUS_OK);
    cr_assert_eq(mpz_cmp_ui(number, 6), 0);
    cr_assert_eq(padic_div(context, power, &x, &x, &three), STATUS_OK);
    cr_assert_eq(padic_to_residue(context, power, number, &x), STATUS_IMPRECISE);
    mpz_ui_pow_ui(number, 10, 100);
    mpz_neg(number, number);
    cr_assert_eq(padic_pow(context, power, &x, &three, number), STATUS_OK);
    cr_assert_eq(mpz_cmp(x.valuation, number), 0);
    cr_assert_eq(padic_to_residue(context, power, number, &x), STATUS_NOT_UNIT);
}
