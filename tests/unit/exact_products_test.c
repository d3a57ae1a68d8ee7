#include "exact/factorial.h"
#include "exact/fibonacci.h"
#include "exact/product.h"
#include "exact/splitting.h"
#include "unit/paths.h"

/* Checks one value in binary and in decimal. The arguments follow the context and the result. */
#define CHECK_BOTH(context, expected, binary, decimal, ...)                                        \
    do {                                                                                           \
        LOCAL_MPZ(actual);                                                                         \
        LOCAL_TEXT(text);                                                                          \
        text_append(&text, "=");                                                                   \
        cr_assert_eq(binary(context, actual, __VA_ARGS__), STATUS_OK);                             \
        cr_assert(mpz_cmp(actual, expected) == 0, "%zu bits", mpz_sizeinbase(expected, 2));        \
        cr_assert_eq(decimal(context, &text, __VA_ARGS__), STATUS_OK);                             \
        cr_assert(take_digits(&text, expected), "%zu bits", mpz_sizeinbase(expected, 2));          \
    } while (0)

Test(exact_products, factorials) {
    static const uint64_t sizes[] = {0,   1,   2,   20,  21,  300,  301,  525,   526,   527,
                                     528, 946, 947, 950, 951, 5900, 6000, 11001, 11100, 66049};
    LOCAL_MPZ(expected);
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        PATH_CONTEXT(context, i % 2);
        mpz_fac_ui(expected, sizes[i / 2]);
        CHECK_BOTH(context, expected, big_factorial, factorial_decimal, sizes[i / 2]);
        mpz_2fac_ui(expected, sizes[i / 2]);
        CHECK_BOTH(context, expected, big_double_factorial, double_factorial_decimal, sizes[i / 2]);
    }
}

static void check_binomial(Context *context, mpz_srcptr n, uint64_t k) {
    LOCAL_MPZ(expected);
    LOCAL_MPZ(factorial);
    mpz_bin_ui(expected, n, k);
    CHECK_BOTH(context, expected, big_binomial, binomial_decimal, n, k);
    mpz_fac_ui(factorial, k);
    mpz_mul(expected, expected, factorial);
    CHECK_BOTH(context, expected, big_falling, falling_decimal, n, k);
    mpz_set(factorial, n);
    cr_assert_eq(big_falling(context, factorial, factorial, k), STATUS_OK);
    cr_assert(mpz_cmp(factorial, expected) == 0);
}

Test(exact_products, binomials_with_any_top) {
    static const char *const tops[] = {"0",
                                       "1",
                                       "-1",
                                       "7",
                                       "-7",
                                       "400",
                                       "999",
                                       "1000",
                                       "1025",
                                       "-1025",
                                       "7999",
                                       "8000",
                                       "11999",
                                       "12000",
                                       "19999",
                                       "20000",
                                       "1000000007",
                                       "9999999999999999999",
                                       "10000000000000000000",
                                       "18446744073709551615",
                                       "18446744073709551716",
                                       "-18446744073709551600",
                                       "0x100000000000000000000000000000003"};
    static const uint64_t bottoms[] = {0, 1, 2, 7, 63, 65, 499, 500, 1024};
    LOCAL_MPZ(n);
    for (size_t i = 0; i < COUNT(tops) * COUNT(bottoms); i++) {
        PATH_CONTEXT(context, i % 4);
        mpz_set_str(n, tops[i % COUNT(tops)], 0);
        check_binomial(context, n, bottoms[i / COUNT(tops)]);
    }
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        mpz_ui_pow_ui(n, 2, 700);
        mpz_sub_ui(n, n, 1);
        check_binomial(context, n, 700);
        mpz_fac_ui(n, 3000); /* one term has all the small primes */
        check_binomial(context, n, 11);
        for (uint64_t k = 1999; k < 20001; k += k % 2 ? 1 : 17999) {
            mpz_set_ui(n, 50000);
            check_binomial(context, n, k);
        }
        mpz_set_ui(n, 100000000);
        check_binomial(context, n, 30000);
    }
}

Test(exact_products, a_binomial_over_several_ranges_of_primes) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(n);
    LOCAL_MPZ(expected);
    mpz_set_ui(n, 4500000);
    mpz_bin_uiui(expected, 4500000, 300000);
    CHECK_BOTH(context, expected, big_binomial, binomial_decimal, n, 4200000);
}

Test(exact_products, a_bottom_next_to_a_huge_top) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(expected);
    mpz_setbit(n, 64);
    mpz_bin_ui(expected, n, 3);
    CHECK_BOTH(context, expected, big_binomial, binomial_decimal, n, UINT64_MAX - 2);
    mpz_set_si(n, -1);
    CHECK_BOTH(context, n, big_binomial, binomial_decimal, n, UINT64_MAX);
}

Test(exact_products, ratios_of_factorials) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(expected);
    LOCAL_MPZ(other);
    mpz_set_ui(expected, 1);
    CHECK_BOTH(context, expected, big_factorial_ratio, factorial_ratio_decimal, NULL, 0);
    for (uint64_t n = 0; n < 9000; n = 3 * n + 1) {
        const FactorialPower terms[] = {{n, -3}, {3 * n, 1}, {UINT64_MAX, 0}};
        mpz_bin_uiui(expected, 3 * n, n);
        mpz_bin_uiui(other, 2 * n, n);
        mpz_mul(expected, expected, other);
        CHECK_BOTH(context, expected, big_factorial_ratio, factorial_ratio_decimal, terms, 3);
    }
    const FactorialPower fraction[] = {{10, 1}, {7, -2}};
    cr_assert_eq(big_factorial_ratio(context, other, fraction, 2), STATUS_UNDEFINED);
}

Test(exact_products, fibonacci_and_lucas) {
    static const int64_t centres[] = {0, 93, 7202, 14404, 86425, 262144};
    LOCAL_MPZ(expected);
    for (size_t i = 0; i < 16 * COUNT(centres); i++) {
        PATH_CONTEXT(context, i % 3);
        const int64_t n = (centres[i / 16] + (int64_t)(i % 8) - 4) * (i % 16 < 8 ? 1 : -1);
        mpz_fib_ui(expected, (unsigned long)labs(n));
        if (n < 0 && n % 2 == 0)
            mpz_neg(expected, expected);
        CHECK_BOTH(context, expected, big_fibonacci, fibonacci_decimal, n);
        mpz_lucnum_ui(expected, (unsigned long)labs(n));
        if (n < 0 && n % 2 != 0)
            mpz_neg(expected, expected);
        CHECK_BOTH(context, expected, big_lucas, lucas_decimal, n);
    }
}

Test(exact_products, lists_match_a_plain_loop) {
    static const size_t counts[] = {0, 1, 2, 64, 65, 300, 9000};
    uint64_t seed = 1;
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(expected);
    LOCAL_MPZ(actual);
    for (size_t i = 0; i < 2 * COUNT(counts); i++) {
        const size_t count = counts[i / 2];
        LOCAL_ARRAY(uint64_t, words, count);
        LOCAL_ARRAY(mpz_t, numbers, count);
        LOCAL_ARRAY(WordPower, powers, count);
        mpz_set_ui(expected, 1);
        for (size_t j = 0; j < count; j++) {
            const uint64_t base = 1 + (random_word(&seed) >> (1 + random_below(&seed, 63)));
            powers[j] = (WordPower){i % 2 && j == count / 2 ? 0 : base, base < 99 ? j % 9 : 1};
            mpz_init(numbers[j]);
            mpz_ui_pow_ui(numbers[j], powers[j].base, powers[j].exponent);
            words[j] = mpz_get_ui(numbers[j]);
            mpz_neg(numbers[j], numbers[j]);
            mpz_mul_ui(expected, expected, words[j]);
        }
        cr_assert_eq(product_of_words(context, actual, words, count), STATUS_OK);
        cr_assert(mpz_cmp(actual, expected) == 0, "%zu words", count);
        cr_assert_eq(product_of_powers(context, actual, powers, count), STATUS_OK);
        cr_assert(mpz_cmp(actual, expected) == 0, "%zu powers", count);
        cr_assert_eq(product_of_numbers(context, actual, (mpz_srcptr)numbers, count), STATUS_OK);
        mpz_mul_si(expected, expected, count % 2 ? -1 : 1);
        cr_assert(mpz_cmp(actual, expected) == 0, "%zu numbers", count);
        for (size_t j = 0; j < count; j++)
            mpz_clear(numbers[j]);
    }
}

Test(exact_products, progressions_match_a_plain_loop) {
    uint64_t seed = 2;
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(first);
    LOCAL_MPZ(step);
    LOCAL_MPZ(expected);
    for (size_t round = 0; round < test_rounds(400); round++) {
        const long scale = round % 100 ? 1 : 1000000007;
        const long a = (long)random_below(&seed, 41) - 20;
        const long d = ((long)random_below(&seed, 9) - 4) * scale;
        const long count = scale > 1 ? 8000 : (long)random_below(&seed, round % 2 ? 12 : 300);
        mpz_set_ui(expected, 1);
        for (long i = 0; i < count; i++)
            mpz_mul_si(expected, expected, a + i * d);
        mpz_set_si(first, a);
        mpz_set_si(step, d);
        cr_assert_eq(product_of_progression(context, first, first, step, (uint64_t)count),
                     STATUS_OK);
        cr_assert(mpz_cmp(first, expected) == 0, "%ld from %ld by %ld", count, a, d);
    }
}

static void sample_term(const void *state, uint64_t k, mpz_ptr p, mpz_ptr q, mpz_ptr t) {
    (void)state;
    mpz_set_si(p, 5 - (long)(k / 2));
    mpz_setbit(p, 0);
    mpz_set_ui(q, k * k * k * k + 1);
    mpz_set_ui(t, k % 7);
}

Test(exact_products, binary_splitting_matches_a_plain_loop) {
    PATH_CONTEXT(context, true);
    mpz_t p, q, t, term[3], actual[3];
    mpz_inits(p, q, t, term[0], term[1], term[2], actual[0], actual[1], actual[2], NULL);
    mpz_set_ui(p, 1);
    mpz_set_ui(q, 1);
    for (uint64_t end = 3; end <= 12000; end++) {
        for (int wants_p = 0; wants_p < 2 && (end < 40 || end % 6000 == 0); wants_p++) {
            cr_assert_eq(split_sum(context, wants_p ? actual[0] : NULL, actual[1], actual[2],
                                   sample_term, NULL, 3, end),
                         STATUS_OK);
            cr_assert(!wants_p || mpz_cmp(actual[0], p) == 0, "up to %lu", end);
            cr_assert(mpz_cmp(actual[1], q) == 0 && mpz_cmp(actual[2], t) == 0, "up to %lu", end);
        }
        sample_term(NULL, end, term[0], term[1], term[2]);
        mpz_mul(t, t, term[1]);
        mpz_addmul(t, p, term[2]);
        mpz_mul(p, p, term[0]);
        mpz_mul(q, q, term[1]);
    }
    mpz_clears(p, q, t, term[0], term[1], term[2], actual[0], actual[1], actual[2], NULL);
}

Test(exact_products, the_absurd_is_refused_at_once) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(out);
    LOCAL_MPZ(other);
    LOCAL_MPZ(n);
    LOCAL_TEXT(text);
    mpz_setbit(n, 200);
    for (uint64_t size = UINT64_MAX; size > 100000000000; size /= 1001) {
        cr_assert_eq(big_factorial(context, out, size), STATUS_TOO_LARGE);
        cr_assert_eq(double_factorial_decimal(context, &text, size), STATUS_TOO_LARGE);
        cr_assert_eq(big_binomial(context, out, n, size), STATUS_TOO_LARGE);
        mpz_set_ui(other, size);
        cr_assert_eq(binomial_decimal(context, &text, other, size / 2), STATUS_TOO_LARGE);
        cr_assert_eq(big_falling(context, out, other, size), STATUS_TOO_LARGE);
        cr_assert_eq(product_of_progression(context, out, n, n, size), STATUS_TOO_LARGE);
        cr_assert_eq(product_of_powers(context, out, &(WordPower){4, size}, 1), STATUS_TOO_LARGE);
        cr_assert_eq(split_sum(context, NULL, out, other, sample_term, NULL, 0, size),
                     STATUS_TOO_LARGE);
    }
    cr_assert_eq(big_fibonacci(context, out, INT64_MIN), STATUS_TOO_LARGE);
    cr_assert_eq(lucas_decimal(context, &text, INT64_MAX), STATUS_TOO_LARGE);
    cr_assert_eq(text.length, 0);
}

Test(exact_products, long_jobs_can_be_interrupted) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(out);
    LOCAL_MPZ(n);
    LOCAL_TEXT(text);
    context->interrupted = true;
    mpz_setbit(n, 100);
    cr_assert_eq(factorial_decimal(context, &text, 10000000), STATUS_STOPPED);
    if (context->avx2) /* else it is a single call of GMP */
        cr_assert_eq(big_factorial(context, out, 1000000), STATUS_STOPPED);
    cr_assert_eq(binomial_decimal(context, &text, n, 20000), STATUS_STOPPED);
    cr_assert_eq(fibonacci_decimal(context, &text, 100000000), STATUS_STOPPED);
    cr_assert_eq(split_sum(context, NULL, out, n, sample_term, NULL, 0, 50000), STATUS_STOPPED);
    cr_assert_eq(text.length, 0);
}
