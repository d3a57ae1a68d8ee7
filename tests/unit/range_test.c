#include "modular/factorial_quotient.h"
#include "modular/factorial_table.h"
#include "modular/milestones.h"
#include "modular/range.h"
#include "modular/range_direct.h"
#include "modular/shifting.h"
#include "unit/support.h"

/* The primes on either side of 2^31, 2^32 and 2^63, the last below 2^64, and an NTT prime. */
static const uint64_t PRIMES[] = {
    2147483647,
    2147483659,
    4294967291,
    4294967311,
    9223372036854775783U,
    9223372036854775837U,
    18446744073709551557U,
    998244353,
};
enum { PRIME_COUNT = sizeof PRIMES / sizeof PRIMES[0] };

static const char *const LONG_MODULI[] = {
    "18446744073709551629",                    /* the first prime above 2^64 */
    "170141183460469231731687303715884105727", /* 2^127 - 1 */
    "340282366920938463463374607431768211297", /* the last prime below 2^128 */
    "1000009000027000027000009000027000027000009000027000027000001000003",
};

static uint64_t naive_word(uint64_t first, uint64_t count, uint64_t m) {
    uint128_t product = 1 % m;
    for (uint64_t i = 0; i < count; i++)
        product = product * (((uint128_t)first + i) % m) % m;
    return (uint64_t)product;
}

static void naive(mpz_ptr out, mpz_srcptr first, uint64_t count, mpz_srcptr m) {
    LOCAL_MPZ(term);
    mpz_set_ui(out, mpz_cmp_ui(m, 1) > 0);
    for (uint64_t i = 0; i < count; i++) {
        mpz_add_ui(term, first, i);
        mpz_mul(out, out, term);
        mpz_mod(out, out, m);
    }
}

static void expect_word_range(Context *context, Modulus *modulus, uint64_t first, uint64_t count) {
    uint64_t product;
    cr_assert_eq(range_product_word(context, modulus, first, count, &product), STATUS_OK);
    cr_assert_eq(product, naive_word(first, count, modulus->word.m), "%lu terms from %lu mod %lu",
                 count, first, modulus->word.m);
}

static void expect_range(Context *context, Modulus *modulus, mpz_srcptr first, uint64_t count) {
    LOCAL_MPZ(product);
    LOCAL_MPZ(expected);
    cr_assert_eq(range_product(context, modulus, first, WORD_AS_MPZ(count), product), STATUS_OK);
    naive(expected, first, count, modulus->m);
    cr_assert_eq(mpz_cmp(product, expected), 0, "%lu terms mod %zu bits", count,
                 mpz_sizeinbase(modulus->m, 2));
}

Test(range, lanes_match_a_plain_loop) {
    LOCAL_CONTEXT(context);
    const bool has_avx2 = context->avx2;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        context->avx2 = has_avx2 && round % 3;
        const uint64_t prime = PRIMES[random_below(&seed, PRIME_COUNT)];
        const uint64_t m = round % 4 ? prime : 1 + (random_word(&seed) >> random_below(&seed, 63));
        const WordModulus mod = word_modulus(m);
        const uint64_t count = random_below(&seed, 3000);
        const uint64_t starts[] = {1, random_word(&seed), m - count, m - count + 1,
                                   UINT32_MAX - count / 2};
        const uint64_t first = starts[random_below(&seed, 5)] % m;
        cr_assert_eq(direct_range_product_word(context, &mod, first, count),
                     naive_word(first, count, m), "%lu terms from %lu mod %lu", count, first, m);
    }
}

Test(range, shifting_gives_every_block) {
    LOCAL_CONTEXT(context);
    const bool has_avx2 = context->avx2;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(96); round++) {
        context->avx2 = has_avx2 && round % 3;
        const uint64_t m = PRIMES[round % PRIME_COUNT];
        LOCAL_MODULUS(modulus, modulus_acquire_word(context, m));
        const uint64_t length = (uint64_t)MIN_BLOCK_LENGTH << random_below(&seed, 5);
        const uint64_t count = 1 + random_below(&seed, 8 * length);
        const uint64_t first = round % 5 ? random_below(&seed, m) : m - length * count / 2;
        LOCAL_ARRAY(uint64_t, blocks, count);
        LOCAL_MPZ(product);
        cr_assert_eq(
            shifting_product(context, modulus, WORD_AS_MPZ(first), length, count, product, blocks),
            STATUS_OK);
        uint64_t expected = 1;
        for (uint64_t i = 0; i < count; i++) {
            cr_assert_eq(blocks[i],
                         naive_word((uint64_t)((first + (uint128_t)i * length) % m), length, m));
            expected = word_mul(expected, blocks[i], &modulus->word);
        }
        cr_assert_eq(mpz_cmp_ui(product, expected), 0);
    }
}

Test(range, two_walks_agree_with_one) {
    LOCAL_CONTEXT(context);
    LOCAL_MODULUS(modulus, modulus_acquire_word(context, PRIMES[6]));
    const uint64_t length = 1 << 14;
    const uint64_t counts[] = {4 * length + 1, 4 * length + 2, 10 * length + 7};
    for (size_t i = 0; i < 3; i++) {
        LOCAL_ARRAY(uint64_t, blocks, 2 * counts[i]);
        LOCAL_ARRAY(uint64_t, products, 2);
        for (context->threads = 1; context->threads <= 2; context->threads++) {
            LOCAL_MPZ(product);
            cr_assert_eq(shifting_product(context, modulus, WORD_AS_MPZ(5), length, counts[i],
                                          product, blocks + (context->threads - 1) * counts[i]),
                         STATUS_OK);
            products[context->threads - 1] = mpz_get_ui(product);
        }
        cr_assert_eq(products[0], products[1]);
        cr_assert_arr_eq(blocks, blocks + counts[i], counts[i] * sizeof *blocks);
        cr_assert_eq(blocks[counts[i] - 1],
                     naive_word(5 + (counts[i] - 1) * length, length, PRIMES[6]));
    }
}

Test(range, every_length_for_word_moduli) {
    const uint64_t composites[] = {1,
                                   1000003ULL * 1000033,
                                   1000003ULL * 1000003 * 1000003,
                                   3 * 4096 * 2147483647ULL,
                                   1ULL << 63,
                                   UINT64_MAX};
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(168); round++) {
        LOCAL_CONTEXT(context);
        context->avx2 &= round % 3 > 0;
        const size_t pick = round % (PRIME_COUNT + 6);
        const uint64_t m = pick < PRIME_COUNT ? PRIMES[pick] : composites[pick - PRIME_COUNT];
        LOCAL_MODULUS(modulus, modulus_acquire_word(context, m));
        if (round % 5)
            cr_assert_eq(modulus_split(context, modulus), STATUS_OK);
        const uint64_t count = random_below(&seed, 1ULL << (10 + round / 14 % 12));
        const uint64_t starts[] = {1, random_word(&seed), m - count, m - count / 2};
        expect_word_range(context, modulus, starts[random_below(&seed, 4)], count);
    }
}

Test(range, every_length_for_long_moduli) {
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(68); round++) {
        LOCAL_CONTEXT(context);
        LOCAL_MPZ(number);
        mpz_set_str(number, LONG_MODULI[round % 4], 10);
        mpz_mul_ui(number, number, round % 3 ? 1 : 6 * 1009);
        LOCAL_MODULUS(modulus, modulus_acquire(context, number));
        const uint64_t count = random_below(&seed, 4ULL << (round / 4 % 17));
        mpz_set_ui(number, random_word(&seed) >> random_below(&seed, 64));
        mpz_pow_ui(number, number, random_below(&seed, 4));
        if (round % 5 == 0)
            mpz_neg(number, number);
        expect_range(context, modulus, number, count);
    }
}

Test(range, shifting_for_long_moduli) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(first);
    LOCAL_MPZ(product);
    LOCAL_MPZ(expected);
    for (uint64_t round = 0; round < 12; round++) {
        mpz_set_str(first, LONG_MODULI[round % 3], 10);
        mpz_pow_ui(first, first, 1 + round / 6);
        LOCAL_MODULUS(modulus, modulus_acquire(context, first));
        mpz_tdiv_q_ui(first, first, 3 + round);
        const uint64_t length = (uint64_t)MIN_BLOCK_LENGTH << round % 4, count = 1 + 47 * round;
        cr_assert_eq(shifting_product(context, modulus, first, length, count, product, NULL),
                     STATUS_OK);
        naive(expected, first, length * count, modulus->m);
        cr_assert_eq(mpz_cmp(product, expected), 0);
    }
}

Test(range, repeated_questions_meet_tables_and_wilson) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 5;
    const uint64_t primes[] = {2, 3, 101, 10007};
    for (size_t round = 0; round < test_rounds(1000); round++) {
        const uint64_t p = primes[round % 4];
        LOCAL_MODULUS(modulus, modulus_acquire_power(context, WORD_AS_MPZ(p), 1 + round / 4 % 2));
        const uint64_t first = random_below(&seed, p + 1);
        expect_word_range(context, modulus, first, random_below(&seed, p + 2 - first));
    }
}

Test(range, ends_that_move_a_little) {
    uint64_t seed = 6;
    const char *const moduli[] = {"2305843009213693951", "100160063", LONG_MODULI[1]};
    for (size_t i = 0; i < 3; i++) {
        LOCAL_CONTEXT(context);
        LOCAL_MPZ(first);
        mpz_set_str(first, moduli[i], 10);
        LOCAL_MODULUS(modulus, modulus_acquire(context, first));
        mpz_set_ui(first, 1000ULL * 10007 - 500); /* near a multiple of a factor of the composite */
        for (uint64_t round = 0, count = 600; round < 300; round++) {
            mpz_add_ui(first, first, random_below(&seed, 12));
            mpz_sub_ui(first, first, 3);
            count += random_below(&seed, 9) - 4;
            expect_range(context, modulus, first, count);
            if (round % 50 == 49) { /* the same low word, but far away */
                mpz_combit(first, 64);
                expect_range(context, modulus, first, count);
                mpz_combit(first, 64);
            }
        }
    }
}

Test(range, milestones_match_lanes) {
    const uint64_t primes[] = {20011, 10000019, 2305843009213693951};
    uint64_t seed = 7;
    for (size_t i = 0; i < 3; i++) {
        LOCAL_CONTEXT(context);
        LOCAL_MODULUS(prime, modulus_acquire_power(context, WORD_AS_MPZ(primes[i]), 1));
        size_t answered = 0;
        for (uint64_t round = 0; round < 60; round++) {
            const uint64_t reach =
                primes[i] < 300000 * (round + 1) ? primes[i] : 300000 * round + 900;
            const uint64_t last = round % 7 ? 600 + random_below(&seed, reach - 600) : reach - 1;
            const uint64_t first = round % 3 ? 1 + random_below(&seed, last - 300) : 1;
            uint64_t product;
            if (milestone_product(context, prime, first, last, 1, &product) != STATUS_OK)
                continue;
            answered++;
            cr_assert_eq(product,
                         direct_range_product_word(context, &prime->word, first, last - first + 1));
        }
        cr_assert_gt(answered, 50);
    }
}

Test(range, what_no_method_reaches_is_refused) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(number);
    mpz_set_str(number, LONG_MODULI[1], 10);
    LOCAL_MODULUS(modulus, modulus_acquire(context, number));
    mpz_ui_pow_ui(number, 10, 20);
    cr_assert_eq(range_product(context, modulus, WORD_AS_MPZ(1), number, number), STATUS_REFUSED);
}

Test(range, tables_grow_and_hold_inverses) {
    LOCAL_CONTEXT(context);
    const FactorialTable *table;
    LOCAL_MODULUS(modulus, modulus_acquire_word(context, 1009ULL * 2147483647));
    const WordModulus *mod = &modulus->word;
    for (uint64_t n = 1; n < 1009; n++) {
        cr_assert_eq(factorial_table(context, modulus, n, &table), STATUS_OK);
        cr_assert_eq(table->factorials[n], naive_word(1, n, mod->m));
        cr_assert_eq(word_mul(table->factorials[n], table->inverses[n], mod), 1);
    }
    cr_assert_eq(factorial_table(context, modulus, 1009, &table), STATUS_UNABLE);
}

Test(range, tabled_quotients_match_products) {
    LOCAL_CONTEXT(context);
    const uint64_t primes[] = {32771, 32801, 100003, PRIMES[0], PRIMES[6]};
    uint64_t seed = 8;
    for (uint64_t round = 0; round < 1000; round++) {
        const uint64_t p = primes[round % 5], top = 32000 + 200 * round;
        LOCAL_MODULUS(power, modulus_acquire_power(context, WORD_AS_MPZ(p), p == 100003 ? 2 : 1));
        const WordModulus *mod = &power->word;
        const uint64_t n = (top < p ? top : p - 1) - random_below(&seed, 20);
        const uint64_t a = n - random_below(&seed, 9), b = random_below(&seed, round % 2 ? n : 9);
        uint64_t quotient;
        tabled_quotient(context, power, n, a, b, 1, &quotient); /* pays for the table */
        if (!tabled_quotient(context, power, n, a, b, 1, &quotient)) {
            cr_assert_gt(n + 8, p);
            continue;
        }
        cr_assert_eq(word_mul(quotient, direct_range_product_word(context, mod, 1, b), mod),
                     naive_word(a + 1, n - a, mod->m));
    }
}

Test(range, a_single_question_builds_no_table) {
    LOCAL_CONTEXT(context);
    LOCAL_MODULUS(prime, modulus_acquire_power(context, WORD_AS_MPZ(PRIMES[0]), 1));
    expect_word_range(context, prime, 1, 100000);
    cr_assert_lt(prime->bytes, 1000);
    for (uint64_t i = 0; i < 10000 && prime->bytes < 100000; i++)
        expect_word_range(context, prime, 100000 - 1000 - i, 1000);
    cr_assert_gt(prime->bytes, 100000);
}
