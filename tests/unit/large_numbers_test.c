/* The quadratic sieve, index calculus and continued fractions, on numbers built from their answers. */
#include "exact/continued_fraction.h"
#include "modular/index_calculus.h"
#include "modular/modulus.h"
#include "modular/units.h"
#include "primes/primality.h"
#include "primes/split.h"
#include "unit/support.h"

static void random_bits(mpz_ptr out, uint64_t *seed, size_t bits) {
    mpz_set_ui(out, 0);
    for (size_t done = 0; done < bits; done += 64) {
        mpz_mul_2exp(out, out, 64);
        mpz_add_ui(out, out, random_word(seed));
    }
    mpz_fdiv_r_2exp(out, out, bits);
    mpz_setbit(out, bits - 1);
}

static void random_prime(mpz_ptr out, uint64_t *seed, size_t bits) {
    random_bits(out, seed, bits);
    mpz_nextprime(out, out);
}

Test(large_numbers, quadratic_sieve_splits) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(part);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(24); round++) {
        const size_t bits = QUADRATIC_LEAST_BITS + 3 + 2 * (round % 24);
        const size_t small = round % 8 == 7 ? 9 : bits / (round % 2 ? 2 : 3);
        random_prime(n, &seed, small);
        if (round % 4 == 2)
            mpz_mul(n, n, n);
        random_prime(part, &seed, bits - mpz_sizeinbase(n, 2));
        mpz_mul(n, n, part);
        context->threads = round % 3 == 2 ? 2 : 1;
        cr_assert_eq(split_by_quadratic_sieve(context, part, n), STATUS_OK);
        cr_assert(mpz_cmp_ui(part, 1) > 0 && mpz_cmp(part, n) < 0 && mpz_divisible_p(n, part));
    }
}

Test(large_numbers, index_calculus_finds_the_exponent) {
    LOCAL_CONTEXT(context);
    LOCAL_INTEGERS(numbers);
    integers_extend(&numbers, 6);
    mpz_ptr p = numbers.items[0], q = numbers.items[1], g = numbers.items[2];
    mpz_ptr h = numbers.items[3], x = numbers.items[4], found = numbers.items[5];
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(16); round++) {
        const size_t bits = 24 + 3 * (round % 16);
        random_prime(q, &seed, round % 4 == 1 ? 21 + bits / 8 : bits - 2);
        mpz_ui_pow_ui(x, 2, bits - mpz_sizeinbase(q, 2));
        do {
            mpz_add_ui(x, x, 2);
            mpz_mul(p, q, x);
            mpz_add_ui(p, p, 1);
            mpz_powm(g, WORD_AS_MPZ(2), x, p);
        } while (!big_is_prime(p) || mpz_cmp_ui(g, 1) == 0);
        for (size_t i = 0; i < 3; i++) {
            random_bits(x, &seed, 100);
            mpz_powm(h, g, x, p);
            cr_assert_eq(
                solve_by_index_calculus(context, found, &(LogarithmProblem){h, g, q, p}, 1e9),
                STATUS_OK);
            cr_assert(mpz_congruent_p(found, x, q));
            mpz_swap(g, h);
        }
    }
}

Test(large_numbers, tabled_logarithms_are_the_lone_ones) {
    static const uint64_t moduli[] = {101, 1009, 65537, 1001, 998244353, 10000019};
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(lone);
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof moduli / sizeof *moduli; i++) {
        const uint64_t m = moduli[i];
        uint64_t x, g = 1;
        for (size_t calls = 0; calls < 5000; calls++)
            units_tabled_logarithm(context, &x, 1, 1, m);
        for (size_t round = 0; round < test_rounds(300); round++) {
            const uint64_t a = 1 + random_below(&seed, m - 1);
            g = round % 5 == 4 ? 1 + random_below(&seed, m - 1) : g;
            const Status status = units_tabled_logarithm(context, &x, a, g, m);
            cr_assert_eq(status, !word_is_prime(m)
                                     ? STATUS_UNABLE
                                     : units_lone_logarithm(context, lone, WORD_AS_MPZ(a),
                                                            WORD_AS_MPZ(g), WORD_AS_MPZ(m)));
            cr_assert(status != STATUS_OK || mpz_cmp_ui(lone, x) == 0);
        }
    }
}

/* Long ends are halved, so the terms of each are taken here by Euclid's algorithm. */
Test(large_numbers, partial_quotients_of_an_interval) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(low);
    LOCAL_MPQ(high);
    LOCAL_MPZ(first);
    LOCAL_MPZ(second);
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(24); round++) {
        const size_t bits = 1 + random_below(&seed, round % 2 ? 30000 : 5000);
        const size_t most = round % 4 == 3 ? bits / 10 : SIZE_MAX;
        random_bits(mpq_denref(low), &seed, bits);
        random_bits(mpq_numref(low), &seed, 1 + random_below(&seed, 2 * bits));
        if (round % 5 == 0)
            mpz_neg(mpq_numref(low), mpq_numref(low));
        mpq_set(high, low);
        mpz_add_ui(mpq_numref(high), mpq_numref(high), round % 3);
        LOCAL_INTEGERS(terms);
        cr_assert_eq(shared_partial_quotients(context, &terms, low, high, most), STATUS_OK);
        size_t count = 0;
        for (; count < most && mpz_sgn(mpq_denref(low)) && mpz_sgn(mpq_denref(high)); count++) {
            mpz_fdiv_qr(first, mpq_numref(low), mpq_numref(low), mpq_denref(low));
            mpz_fdiv_qr(second, mpq_numref(high), mpq_numref(high), mpq_denref(high));
            if (mpz_cmp(first, second) != 0)
                break;
            cr_assert(count < terms.count && mpz_cmp(first, terms.items[count]) == 0);
            mpz_swap(mpq_numref(low), mpq_denref(low));
            mpz_swap(mpq_numref(high), mpq_denref(high));
        }
        cr_assert_eq(count, terms.count);
    }
}
