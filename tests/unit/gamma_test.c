#include "approx/bernoulli_walk.h"
#include "approx/factorials.h"
#include "approx/zeta.h"
#include "unit/intervals.h"

/* Mostly low, as in use; sometimes past the thresholds of the methods for many digits. */
static mpfr_prec_t random_precision(uint64_t *seed, size_t round, uint64_t highest) {
    return 10 + (mpfr_prec_t)random_below(seed, round % 64 == 63 ? highest : 200);
}

Test(gamma, agrees_with_mpfr) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    uint64_t seed = 1;
    LOCAL_MPQ(q);
    for (size_t round = 0; round < test_rounds(600); round++) {
        const mpfr_prec_t precision = random_precision(&seed, round, 2600);
        LOCAL_INTERVAL(x, precision + 100);
        LOCAL_INTERVAL(result, precision);
        LOCAL_MPFR(argument, precision + 200);
        LOCAL_MPFR(truth, precision + 40);
        random_fraction(q, &seed, round % 2 ? 8 : 40, 8);
        interval_set_q(x, q);
        mpfr_set_q(argument, q, MPFR_RNDN);
        mpfr_gamma(truth, argument, MPFR_RNDN);
        for (int route = 0; route < 2; route++) {
            cr_assert_eq(route ? interval_gamma_q(context, result, q)
                               : interval_gamma(context, result, x),
                         STATUS_OK);
            cr_assert_eq(interval_is_unknown(result), !mpfr_number_p(truth));
            if (!mpfr_number_p(truth))
                continue;
            expect_encloses(result, truth, "gamma");
            expect_narrow(result, precision - 8, "gamma");
        }
        if (mpq_sgn(q) <= 0)
            continue;
        mpfr_lngamma(truth, argument, MPFR_RNDN);
        cr_assert_eq(interval_lngamma(context, result, x), STATUS_OK);
        expect_encloses(result, truth, "lngamma");
        if (mpq_cmp_ui(q, 3, 1) > 0)
            expect_narrow(result, precision - 8, "lngamma");
        cr_assert_eq(interval_lngamma_q(context, result, q), STATUS_OK);
        expect_encloses(result, truth, "lngamma of a fraction");
        mpfr_digamma(truth, argument, MPFR_RNDN);
        cr_assert_eq(interval_digamma(context, result, x), STATUS_OK);
        expect_encloses(result, truth, "digamma");
        expect_narrow(result, precision - 8, "digamma");
    }
}

Test(gamma, the_series_for_fractions_meets_stirlings) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(q);
    LOCAL_INTERVAL(by_series, 12000);
    LOCAL_INTERVAL(by_stirling, 12000);
    mpq_set_ui(q, 22, 7);
    cr_assert_eq(interval_gamma_q(context, by_series, q), STATUS_OK);
    interval_set_q(by_stirling, q);
    cr_assert_eq(interval_gamma(context, by_stirling, by_stirling), STATUS_OK);
    cr_assert(!interval_is_below(by_series, by_stirling) &&
              !interval_is_below(by_stirling, by_series));
    interval_hull(by_series, by_series, by_stirling);
    expect_narrow(by_series, 11980, "gamma(22/7)");
}

Test(gamma, factorials_enclose_the_exact_ones) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    uint64_t seed = 2;
    LOCAL_MPZ(n);
    LOCAL_MPQ(truth);
    for (size_t round = 0; round < test_rounds(400); round++) {
        const mpfr_prec_t precision = random_precision(&seed, round, 20000);
        LOCAL_INTERVAL(result, precision);
        mpz_set_ui(n, random_below(&seed, round % 4 == 3 ? 30000 : 400));
        mpz_fac_ui(mpq_numref(truth), mpz_get_ui(n));
        cr_assert_eq(interval_factorial_z(context, result, n), STATUS_OK);
        cr_assert(interval_contains_q(result, truth));
        expect_narrow(result, precision - 8, "factorial");
        interval_set_z(result, n);
        cr_assert_eq(interval_factorial(context, result, result), STATUS_OK);
        cr_assert(interval_contains_q(result, truth));
    }
}

static void naive_falling(mpq_ptr out, mpq_srcptr x, unsigned long k) {
    LOCAL_MPZ(factor);
    mpz_set(factor, mpq_numref(x));
    mpq_set_ui(out, 1, 1);
    for (unsigned long i = 0; i < k; i++, mpz_sub(factor, factor, mpq_denref(x)))
        mpz_mul(mpq_numref(out), mpq_numref(out), factor);
    if (mpq_sgn(out) != 0)
        mpz_pow_ui(mpq_denref(out), mpq_denref(x), k);
}

Test(gamma, falling_factorials_and_binomials_enclose_the_exact_ones) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    uint64_t seed = 3;
    LOCAL_MPQ(x);
    LOCAL_MPZ(k);
    LOCAL_MPZ(divisor);
    LOCAL_MPQ(truth);
    for (size_t round = 0; round < test_rounds(1500); round++) {
        const mpfr_prec_t precision = random_precision(&seed, round, 4000);
        LOCAL_INTERVAL(result, precision);
        LOCAL_INTERVAL(top, precision + 20);
        LOCAL_INTERVAL(count, 64);
        random_fraction(x, &seed, round % 3 ? 12 : 60, round % 2 ? 6 : 0);
        if (round % 7 == 0)
            mpq_mul_2exp(x, x, 200);
        mpz_set_ui(k, random_below(&seed, round % 5 ? 60 : 1200));
        interval_set_q(top, x);
        interval_set_z(count, k);

        naive_falling(truth, x, mpz_get_ui(k));
        cr_assert_eq(interval_falling_q(context, result, x, k), STATUS_OK);
        cr_assert(interval_contains_q(result, truth), "round %zu", round);
        expect_narrow(result, precision - 8, "falling");

        mpz_fac_ui(divisor, mpz_get_ui(k));
        mpz_mul(mpq_denref(truth), mpq_denref(truth), divisor);
        cr_assert_eq(interval_binomial_q(context, result, x, k), STATUS_OK);
        cr_assert(interval_contains_q(result, truth), "round %zu", round);
        expect_narrow(result, precision - 8, "binomial");

        cr_assert_eq(interval_binomial(context, result, top, count), STATUS_OK);
        const bool changes_sign = mpq_sgn(x) >= 0 && mpq_cmp_z(x, k) < 0;
        cr_assert(interval_contains_q(result, truth) ||
                  (changes_sign && interval_is_unknown(result)));
    }
}

Test(gamma, huge_arguments_lose_nothing) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_INTERVAL(result, 140);
    LOCAL_MPZ(n);
    LOCAL_MPZ(k);
    mpz_ui_pow_ui(n, 10, 18);
    cr_assert_eq(interval_factorial_z(context, result, n), STATUS_OK);
    expect_digits(result, 30, "5.59707356731039518045078190084e17565705518096748181");
    mpz_ui_pow_ui(n, 2, 1000);
    mpz_sub_ui(n, n, 1);
    mpz_set_ui(k, 1000);
    LOCAL_MPQ(top);
    mpq_set_z(top, n);
    cr_assert_eq(interval_binomial_q(context, result, top, k), STATUS_OK);
    expect_digits(result, 30, "2.46047954584820148668041653720e298462");
}

/* Multiplying (t/2) coth(t/2) by sinh(t/2) shows that the sum of binom(2n+1, 2k) B(2k) over
 * 0 <= k <= n is n + 1/2. */
typedef struct {
    unsigned long n;
    mpq_ptr sum;
} BernoulliSum;

static void add_weighted(void *state, unsigned long k, mpq_srcptr number) {
    const BernoulliSum *total = state;
    LOCAL_MPQ(term);
    mpz_bin_uiui(mpq_numref(term), 2 * total->n + 1, 2 * k);
    mpq_mul(term, term, number);
    mpq_add(total->sum, total->sum, term);
}

Test(gamma, bernoulli_numbers_satisfy_their_recurrence) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    const unsigned long counts[] = {1, 2, 7, TABLED_BERNOULLI, TABLED_BERNOULLI + 1, 300, 1500};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        LOCAL_MPQ(sum);
        mpq_set_ui(sum, 1, 1);
        cr_assert_eq(
            bernoulli_descend(context, counts[i], add_weighted, &(BernoulliSum){counts[i], sum}),
            STATUS_OK);
        cr_assert_eq(mpq_cmp_ui(sum, 2 * counts[i] + 1, 2), 0, "%lu", counts[i]);
    }
}

Test(gamma, zeta_agrees_with_mpfr) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    uint64_t seed = 4;
    LOCAL_MPQ(q);
    for (size_t round = 0; round < test_rounds(400); round++) {
        const bool is_whole = round % 8 == 0;
        const mpfr_prec_t precision = is_whole ? 400 + (mpfr_prec_t)random_below(&seed, 400)
                                               : random_precision(&seed, round, 900);
        LOCAL_INTERVAL(s, precision + 100);
        LOCAL_INTERVAL(result, precision);
        LOCAL_MPFR(argument, precision + 100);
        LOCAL_MPFR(truth, precision + 40);
        random_fraction(q, &seed, 9, 6);
        if (is_whole)
            mpq_set_ui(q, 2 + random_below(&seed, 90), 1);
        interval_set_q(s, q);
        mpfr_set_q(argument, q, MPFR_RNDN);
        mpfr_zeta(truth, argument, MPFR_RNDN);
        cr_assert_eq(interval_zeta(context, result, s), STATUS_OK);
        cr_assert_eq(interval_is_unknown(result), !mpfr_number_p(truth));
        if (mpfr_number_p(truth))
            expect_encloses(result, truth, "zeta");
        if (mpfr_regular_p(truth))
            expect_narrow(result, precision - 8, "zeta");
    }
}
