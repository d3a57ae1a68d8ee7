#include "exact/decimal.h"
#include "exact/divide.h"
#include "exact/multiply.h"
#include "exact/natural.h"
#include "kernel/ntt_limbs.h"
#include "unit/paths.h"

enum { SHAPES = 5 };

/* Random, all bits set, a power of two, long runs of either bit, or with a zero low half. */
static void set_operand(mpz_ptr x, uint64_t *seed, size_t count, uint64_t shape) {
    mp_ptr limbs = mpz_limbs_write(x, (mp_size_t)count);
    uint64_t run = 0;
    for (size_t i = 0; i < count; i++) {
        run = random_below(seed, 200) ? run : ~run;
        const uint64_t word = random_word(seed);
        limbs[i] = (uint64_t[SHAPES]){word, UINT64_MAX, 0, run, i < count / 2 ? 0 : word}[shape];
    }
    limbs[count - 1] |= UINT64_C(1) << random_below(seed, 64);
    mpz_limbs_finish(x, random_below(seed, 2) ? (mp_size_t)count : -(mp_size_t)count);
}

static void check_mul(Context *context, uint64_t *seed, size_t a_count, size_t b_count,
                      uint64_t shape) {
    LOCAL_MPZ(a);
    LOCAL_MPZ(b);
    LOCAL_MPZ(expected);
    LOCAL_MPZ(actual);
    set_operand(a, seed, a_count, shape);
    set_operand(b, seed, b_count, shape < 2 ? shape : random_below(seed, SHAPES));
    mpz_mul(expected, a, b);
    big_mul(context, actual, a, b);
    cr_assert(mpz_cmp(actual, expected) == 0, "%zu by %zu, shape %lu", a_count, b_count, shape);
    mpz_mul(expected, b, b);
    big_mul(context, b, b, b);
    cr_assert(mpz_cmp(b, expected) == 0, "square of %zu, shape %lu", b_count, shape);
}

Test(multiply, products_match_gmp) {
    uint64_t seed = 1;
    PATH_CONTEXT(context, true);
    for (size_t count = 1; count < 300; count++) {
        check_mul(context, &seed, count, count, count % SHAPES);
        check_mul(context, &seed, 360, count, count % 2);
    }
    for (size_t count = 256; count <= 16384; count *= 2) {
        for (size_t extra = 0; extra < 3; extra++)
            check_mul(context, &seed, count + extra, count, 1);
    }
    for (size_t round = 0; round < test_rounds(100); round++)
        check_mul(context, &seed, 1 + random_below(&seed, 64u << round % 10),
                  1 + random_below(&seed, 128u << round % 7), random_below(&seed, SHAPES));
    check_mul(context, &seed, 100000, 40000, 0);
}

/* (B^a - 1)(B^b - 1) has the largest coefficients and the longest carries. For a >= b its limbs are
 * 1, b - 1 zeros, a - b nines, B - 2 and b - 1 nines. */
static void check_nines(Context *context, Radix radix, size_t a_count, size_t b_count) {
    const uint64_t nine = radix == RADIX_BINARY ? UINT64_MAX : DECIMAL_BASE - 1;
    LOCAL_ARRAY(uint64_t, nines, a_count);
    LOCAL_ARRAY(uint64_t, out, a_count + b_count);
    for (size_t i = 0; i < a_count; i++)
        nines[i] = nine;
    if (radix == RADIX_BINARY)
        ntt_limb_product(context, radix, out, nines, a_count, nines, b_count);
    else
        limbs_multiply(context, radix, out, nines, a_count, nines, b_count);
    size_t wrong = 0;
    for (size_t i = 0; i < a_count + b_count; i++)
        wrong += out[i] != (i < b_count ? i == 0 : nine - (i == a_count));
    cr_assert_eq(wrong, 0, "%zu by %zu in radix %d", a_count, b_count, radix);
}

Test(multiply, all_nines_in_both_bases) {
    for (int path = 0; path < 4; path++) {
        PATH_CONTEXT(context, path % 2);
        const Radix radix = path < 2 ? RADIX_BINARY : RADIX_DECIMAL;
        for (size_t count = 1; count < 270; count++) {
            check_nines(context, radix, count, count);
            check_nines(context, radix, 700 + count, count);
        }
        check_nines(context, radix, 70000, 1000);
        check_nines(context, radix, 40000, 39000);
    }
}

/* Three primes are nearest to overflow just before the fourth comes in. */
Test(multiply, the_longest_products_on_three_primes) {
    PATH_CONTEXT(context, true);
    for (Radix radix = RADIX_BINARY; radix <= RADIX_DECIMAL; radix++) {
        size_t terms = 0;
        for (size_t step = 1 << 22; step > 0; step /= 2) {
            if (ntt_limb_plan(context, radix, 16, terms + step).prime_count == 3)
                terms += step;
        }
        cr_assert_gt(terms, 500000);
        check_nines(context, radix, terms, terms);
        check_nines(context, radix, terms + 1, terms + 1);
    }
}

static void check_digits(Context *context, mpz_srcptr x) {
    LOCAL_TEXT(text);
    text_append(&text, "=");
    cr_assert_eq(decimal_append(context, &text, x), STATUS_OK);
    cr_assert(take_digits(&text, x), "%zu limbs, avx2 %d", mpz_size(x), context->avx2);
}

Test(decimal, digits_match_gmp) {
    static const size_t counts[] = {1,    2,    63,   64,   899,  900,   945,  946,  1512,
                                    1513, 1008, 1009, 3999, 4000, 4032,  4033, 6048, 6049,
                                    7056, 7057, 8064, 8065, 9000, 16129, 33000};
    uint64_t seed = 2;
    LOCAL_MPZ(x);
    for (int vector = 0; vector < 2; vector++) {
        PATH_CONTEXT(context, vector);
        mpz_set_ui(x, 0);
        check_digits(context, x);
        for (size_t i = 0; i < COUNT(counts); i++) {
            for (uint64_t shape = 0; shape < (counts[i] < 2000   ? SHAPES
                                              : counts[i] < 9000 ? 2
                                                                 : 1);
                 shape++) {
                set_operand(x, &seed, counts[i], shape);
                check_digits(context, x);
            }
        }
    }
}

Test(decimal, powers_of_ten_and_their_neighbours) {
    static const unsigned exponents[] = {0,        1,        18,   19,        20,
                                         19 * 511, 19 * 512, 9729, 19 * 4096, 100001};
    LOCAL_MPZ(x);
    for (size_t i = 0; i < 2 * COUNT(exponents); i++) {
        PATH_CONTEXT(context, i % 2);
        mpz_ui_pow_ui(x, 10, exponents[i / 2]);
        mpz_sub_ui(x, x, 1);
        for (int step = 0; step < 3; step++, mpz_add_ui(x, x, 1))
            check_digits(context, x);
    }
}

Test(decimal, an_interrupted_conversion_leaves_the_text) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(x);
    LOCAL_TEXT(text);
    mpz_setbit(x, 3000000);
    context->interrupted = true;
    cr_assert_eq(decimal_append(context, &text, x), STATUS_STOPPED);
    cr_assert_eq(text.length, 0);
}

Test(multiply, powers_match_gmp) {
    static const char *const bases[] = {"0",
                                        "1",
                                        "-1",
                                        "2",
                                        "-2",
                                        "3",
                                        "10",
                                        "-1200",
                                        "625",
                                        "10000000000000000000",
                                        "-18446744073709551617"};
    static const uint64_t exponents[] = {0, 1, 2, 64, 65, 5047, 5048, 31546, 31547};
    LOCAL_MPZ(base);
    LOCAL_MPZ(expected);
    LOCAL_TEXT(text);
    text_append(&text, "=");
    for (size_t i = 0; i < COUNT(bases) * COUNT(exponents); i++) {
        PATH_CONTEXT(context, i % 4);
        const uint64_t exponent = exponents[i / COUNT(bases)];
        mpz_set_str(base, bases[i % COUNT(bases)], 10);
        mpz_pow_ui(expected, base, exponent);
        cr_assert_eq(power_decimal(context, &text, base, exponent), STATUS_OK);
        cr_assert(take_digits(&text, expected), "%s^%lu", bases[i % COUNT(bases)], exponent);
        cr_assert_eq(big_pow(context, base, base, exponent), STATUS_OK);
        cr_assert(mpz_cmp(base, expected) == 0, "%s^%lu", bases[i % COUNT(bases)], exponent);
    }
    LOCAL_CONTEXT(context);
    mpz_set_si(base, -1);
    cr_assert_eq(big_pow(context, expected, base, UINT64_MAX), STATUS_OK);
    cr_assert(mpz_cmp(expected, base) == 0);
    mpz_set_ui(base, 2);
    cr_assert_eq(big_pow(context, expected, base, UINT64_MAX), STATUS_TOO_LARGE);
}

Test(divide, quotients_match_gmp) {
    static const size_t sizes[][2] = {{5, 9},       {2046, 1023}, {2049, 1024}, {2052, 1026},
                                      {4000, 1100}, {9000, 7800}, {9000, 4500}, {19000, 1100}};
    uint64_t seed = 3;
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(a);
    LOCAL_MPZ(b);
    LOCAL_MPZ(q);
    LOCAL_MPZ(r);
    LOCAL_MPZ(actual);
    for (size_t i = 0; i < test_rounds(6 * COUNT(sizes)); i++) {
        set_operand(a, &seed, sizes[i % COUNT(sizes)][0], random_below(&seed, SHAPES));
        set_operand(b, &seed, sizes[i % COUNT(sizes)][1], random_below(&seed, SHAPES));
        if (i % 3 == 0) { /* a multiple, or next to one */
            mpz_fdiv_r(r, a, b);
            mpz_sub(a, a, r);
            mpz_sub_ui(a, a, random_below(&seed, 2));
        }
        mpz_fdiv_qr(q, r, a, b);
        big_divide(context, NULL, actual, a, b);
        cr_assert(mpz_cmp(actual, r) == 0, "case %zu", i);
        big_divide(context, actual, NULL, a, b);
        cr_assert(mpz_cmp(actual, q) == 0, "case %zu", i);
        big_divide(context, b, a, a, b);
        cr_assert(mpz_cmp(b, q) == 0 && mpz_cmp(a, r) == 0, "case %zu", i);
    }
}

Test(divide, roots_of_squares_and_their_neighbours) {
    uint64_t seed = 4;
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(root);
    LOCAL_MPZ(n);
    LOCAL_MPZ(actual);
    for (size_t i = 0; i < test_rounds(30); i++) {
        set_operand(root, &seed, (size_t[]){3, 4095, 4097, 9001}[i % 4], i % SHAPES);
        mpz_abs(root, root);
        mpz_mul(n, root, root);
        mpz_addmul_ui(n, root, i % 3); /* up to the next square less one */
        big_sqrt(context, actual, n);
        cr_assert(mpz_cmp(actual, root) == 0, "case %zu", i);
    }
}
