#include "kernel/wide_montgomery.h"
#include "primes/factor.h"
#include "primes/primality.h"
#include "primes/split.h"
#include "unit/support.h"

static void random_prime(mpz_ptr prime, uint64_t *seed, unsigned bits) {
    mpz_set_ui(prime, 1);
    for (unsigned i = 1; i < bits; i++) {
        mpz_mul_2exp(prime, prime, 1);
        mpz_add_ui(prime, prime, random_below(seed, 2));
    }
    mpz_nextprime(prime, prime);
}

static bool factors_word(uint64_t n) {
    WordFactors factors;
    word_factor(n, &factors);
    uint128_t product = 1;
    for (size_t i = 0; i < factors.count; i++) {
        if (!word_is_prime(factors.primes[i]) || !factors.exponents[i] ||
            (i && factors.primes[i - 1] >= factors.primes[i]))
            return false;
        for (unsigned e = 0; e < factors.exponents[i]; e++)
            product *= factors.primes[i];
    }
    return product == n;
}

Test(factor, words) {
    uint64_t seed = 1;
    size_t wrong = 0;
    cr_assert(factors_word(UINT64_MAX) && factors_word(4294967291UL * 4294967279) &&
              factors_word(2097143UL * 2097143 * 2097143) && factors_word(614889782588491410));
    for (uint64_t n = 1; n < 200000; n++)
        wrong += !factors_word(n);
    for (size_t round = 0; round < test_rounds(10000); round++)
        wrong += !factors_word((random_word(&seed) >> random_below(&seed, 48)) | 1);
    cr_assert_eq(wrong, 0);
}

Test(factor, ring_agrees_with_gmp) {
    uint64_t seed = 2;
    LOCAL_MPZ(m);
    LOCAL_MPZ(a);
    LOCAL_MPZ(b);
    LOCAL_MPZ(c);
    for (size_t round = 0; round < test_rounds(300); round++) {
        const unsigned bits = (unsigned)(64 * (2 + round % 3) - (round % 2 ? 0 : round % 63));
        random_prime(m, &seed, bits);
        random_prime(a, &seed, bits);
        mpz_sub_ui(b, m, round % 5 ? random_word(&seed) : 1);
        LOCAL_WIDE_MONTGOMERY(ring, m, 4);
        mp_limb_t *x = wide_residue(&ring, 0), *y = wide_residue(&ring, 1);
        mp_limb_t *got = wide_residue(&ring, 2), *wanted = wide_residue(&ring, 3);
        wide_enter(&ring, x, a);
        wide_enter(&ring, y, b);
        wide_mul(&ring, got, x, y);
        wide_add(&ring, got, got, x);
        wide_mul(&ring, got, got, got);
        wide_sub(&ring, got, got, y);
        mpz_mul(c, a, b);
        mpz_add(c, c, a);
        mpz_mul(c, c, c);
        mpz_sub(c, c, b);
        wide_enter(&ring, wanted, c);
        cr_assert_eq(mpn_cmp(got, wanted, (mp_size_t)ring.size), 0);
    }
}

/* Multiplies random prime powers together, one of them large, and asks for them back. */
static void check_product(uint64_t *seed, size_t count, unsigned bits, FactorEffort effort) {
    LOCAL_CONTEXT(context);
    LOCAL_FACTORS(wanted);
    LOCAL_FACTORS(found);
    LOCAL_MPZ(n);
    LOCAL_MPZ(prime);
    mpz_set_si(n, -1);
    for (size_t i = 0; i <= count; i++) {
        const uint64_t exponent = random_below(seed, 3) ? 1 : 2 + random_below(seed, 2);
        random_prime(prime, seed, i ? bits - (unsigned)random_below(seed, bits / 2) : 90);
        factors_include(&wanted, prime, exponent);
        mpz_pow_ui(prime, prime, exponent);
        mpz_mul(n, n, prime);
    }
    cr_assert_eq(big_factor(context, n, effort, &found), STATUS_OK);
    cr_assert_eq(found.count, wanted.count);
    for (size_t i = 0; i < found.count; i++)
        cr_assert(mpz_cmp(found.items[i].prime, wanted.items[i].prime) == 0 &&
                  found.items[i].exponent == wanted.items[i].exponent);
}

Test(factor, products_of_prime_powers) {
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(30); round++) {
        check_product(&seed, round % 20, 18, FACTOR_QUICK);
        check_product(&seed, round % 5, 40, FACTOR_MODULUS);
    }
    check_product(&seed, 20, 40, FACTOR_MODULUS);
    check_product(&seed, 2, 56, FACTOR_FULLY);
}

Test(factor, gives_up_and_keeps_what_it_found) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(prime);
    uint64_t seed = 4;
    random_prime(n, &seed, 120);
    random_prime(prime, &seed, 120);
    mpz_mul(n, n, prime);
    mpz_mul_ui(n, n, 1000003UL * 1000003);
    context->limits.seconds = 0.01;
    for (FactorEffort effort = FACTOR_QUICK; effort <= FACTOR_FULLY; effort++) {
        LOCAL_FACTORS(found);
        cr_assert_eq(big_factor(context, n, effort, &found), STATUS_REFUSED);
        cr_assert(found.count == 1 && found.items[0].exponent == 2);
    }
}

/* Without the second stage, about one curve in a hundred would do. */
Test(factor, curves_succeed_as_often_as_they_should) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(divisor);
    uint64_t seed = 5;
    random_prime(n, &seed, 80);
    mpz_mul_ui(n, n, 999999999989);
    size_t own = 0, offered = 0, by_library = 0;
    for (uint64_t sigma = 6; sigma < 206; sigma++) {
        split_by_curve(context, divisor, n, sigma, 500);
        own += mpz_cmp_ui(divisor, 999999999989) == 0;
        if (split_by_library_curve(context, divisor, n, sigma, 500)) {
            offered++;
            by_library += mpz_cmp_ui(divisor, 999999999989) == 0;
        }
    }
    cr_assert_geq(own, 7);
    cr_assert_geq(by_library, offered / 30);
}

Test(factor, shared_sieves_agree_with_single_calls) {
    static const uint64_t starts[] = {0, (1 << 24) - 20000, 1099511627776 - 20000,
                                      UINT64_MAX - 1500};
    LOCAL_CONTEXT(context);
    size_t wrong = 0;
    for (size_t i = 0; i < 4; i++) {
        for (uint64_t n = starts[i]; n - starts[i] < (i ? 40000 : 300000) && n >= starts[i]; n++) {
            WordFactors shared, single;
            word_factor_shared(context, n, &shared);
            word_factor(n, &single);
            wrong +=
                shared.count != single.count ||
                memcmp(shared.primes, single.primes, single.count * sizeof(uint64_t)) != 0 ||
                memcmp(shared.exponents, single.exponents, single.count * sizeof(unsigned)) != 0;
        }
    }
    cr_assert_eq(wrong, 0);
}
