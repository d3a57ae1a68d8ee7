#include "modular/units.h"

#include "kernel/word.h"
#include "unit/support.h"

#define MPZ(word) mpz_roinit_n((mpz_t){{0}}, &(mp_limb_t){word}, 1)

enum { NONE = -1 };

static long answer(Status status, mpz_srcptr value) {
    return status == STATUS_UNDEFINED ? NONE : status == STATUS_OK ? mpz_get_si(value) : -2;
}

static long naive_logarithm(uint64_t a, uint64_t g, uint64_t m, long first) {
    for (uint64_t x = 0, power = 1 % m; x <= m; x++, power = power * g % m) {
        if (power == a && (long)x >= first)
            return (long)x;
    }
    return NONE;
}

Test(units, orders_and_generators_by_search) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(out);
    size_t wrong = 0;
    for (uint64_t m = 1; m < 260; m++) {
        long units = 0, generator = NONE;
        for (uint64_t a = 0; a < m; a++)
            units += word_gcd(a, m) == 1;
        for (uint64_t a = m; a-- > 0;) {
            const long order = naive_logarithm(1 % m, a, m, 1);
            wrong += answer(units_order(context, out, MPZ(a), MPZ(m)), out) != order;
            generator = order == units ? (long)a : generator;
        }
        wrong += answer(units_generator(context, out, MPZ(m)), out) != generator;
    }
    cr_assert_eq(wrong, 0);
}

Test(units, logarithms_by_search) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(out);
    uint64_t seed = 1;
    size_t wrong = 0;
    for (size_t round = 0; round < test_rounds(40000); round++) {
        const uint64_t m = 1 + random_below(&seed, round % 40 ? 400 : 30000);
        const uint64_t g = random_below(&seed, m);
        const WordModulus mod = word_modulus(m);
        const uint64_t a =
            round % 3 ? word_pow(g, random_below(&seed, m), &mod) : random_below(&seed, m);
        wrong += answer(units_logarithm(context, out, MPZ(a), MPZ(g), MPZ(m)), out) !=
                 naive_logarithm(a, g, m, 0);
    }
    cr_assert_eq(wrong, 0);
}

Test(units, square_roots_by_search) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(out);
    size_t wrong = 0;
    for (uint64_t m = 1; m < 5000; m += m < 330 ? 1 : m % 7 * 30 + 1) {
        LOCAL_ARRAY(long, successor_of_root, m);
        for (uint64_t x = m; x-- > 0;)
            successor_of_root[x * x % m] = (long)x + 1;
        for (uint64_t a = 0; a < m; a++)
            wrong += answer(units_square_root(context, out, MPZ(a), MPZ(m)), out) !=
                     successor_of_root[a] - 1;
    }
    cr_assert_eq(wrong, 0);
}

Test(units, large_moduli) {
    static const char *const moduli[] = {
        "170141183460469231731687303715884105727", /* 2^127 - 1 */
        "18446744069414584321",                    /* 2^64 - 2^32 + 1 */
        "1000000014000000049",                     /* (10^9 + 7)^2 */
        "100000000000000000000000000000000000000000000000000",
    };
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(m);
    LOCAL_MPZ(x);
    LOCAL_MPZ(a);
    LOCAL_MPZ(out);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(12); round++) {
        mpz_set_str(m, moduli[round % 4], 10);
        mpz_ui_pow_ui(x, random_word(&seed), 3);
        mpz_powm(a, MPZ(43), x, m);
        cr_assert_eq(units_logarithm(context, out, a, MPZ(43), m), STATUS_OK);
        cr_assert_eq(units_order(context, a, MPZ(43), m), STATUS_OK);
        cr_assert(mpz_cmp(out, a) < 0 && mpz_congruent_p(out, x, a));
        mpz_mod(x, x, m);
        mpz_mul(a, x, x);
        cr_assert_eq(units_square_root(context, out, a, m), STATUS_OK);
        cr_assert_leq(mpz_cmp(out, x), 0);
        mpz_mul(out, out, out);
        cr_assert(mpz_congruent_p(out, a, m));
    }
}
