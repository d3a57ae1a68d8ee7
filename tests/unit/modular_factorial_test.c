#include "exact/winning.h"
#include "modular/binomial.h"
#include "modular/padic_range.h"
#include "modular/winning.h"
#include "unit/support.h"

static const struct {
    uint64_t prime, exponent;
} POWERS[] = {
    {2, 1},   {2, 2},   {2, 3},   {2, 4},    {2, 9},    {2, 31},   {2, 63},
    {2, 64},  {2, 67},  {2, 200}, {3, 1},    {3, 2},    {3, 3},    {3, 9},
    {3, 28},  {3, 41},  {5, 2},   {5, 3},    {5, 4},    {5, 5},    {5, 26},
    {7, 1},   {7, 5},   {7, 6},   {7, 7},    {11, 9},   {101, 1},  {101, 2},
    {101, 3}, {101, 4}, {101, 5}, {101, 12}, {1009, 2}, {1009, 7}, {4294967311, 2},
};
enum { POWER_COUNT = sizeof POWERS / sizeof POWERS[0] };

static Modulus *nth_power(Context *context, size_t index) {
    return modulus_acquire_power(context, WORD_AS_MPZ(POWERS[index % POWER_COUNT].prime),
                                 POWERS[index % POWER_COUNT].exponent);
}

/* A product of up to three of the powers, of which nothing is known yet. */
static Modulus *random_modulus(Context *context, uint64_t *seed) {
    LOCAL_MPZ(m);
    LOCAL_MPZ(power);
    mpz_set_ui(m, 1);
    for (uint64_t count = random_below(seed, 4); count > 0; count--) {
        const size_t index = random_below(seed, POWER_COUNT);
        mpz_ui_pow_ui(power, POWERS[index].prime, POWERS[index].exponent);
        mpz_mul(m, m, power);
    }
    return modulus_acquire(context, m);
}

/* Small or large, of either sign, and often next to a power of 2, 3 or 5. */
static void random_top(mpz_ptr n, uint64_t *seed) {
    const uint64_t bases[] = {2, 3, 5, 30};
    mpz_ui_pow_ui(n, bases[random_below(seed, 4)], random_below(seed, 2) * random_below(seed, 70));
    mpz_add_ui(n, n, random_word(seed) >> (random_below(seed, 3) ? 55 : random_below(seed, 64)));
    if (random_below(seed, 5) == 0)
        mpz_neg(n, n);
}

static void exact_falling(mpq_ptr out, mpq_srcptr x, uint64_t k) {
    LOCAL_MPZ(term);
    mpz_set(term, mpq_numref(x));
    mpz_set_ui(mpq_numref(out), 1);
    for (uint64_t i = 0; i < k; i++) {
        mpz_mul(mpq_numref(out), mpq_numref(out), term);
        mpz_sub(term, term, mpq_denref(x));
    }
    mpz_pow_ui(mpq_denref(out), mpq_denref(x), k);
}

static void divide_by_factorial(mpq_ptr x, uint64_t k) {
    LOCAL_MPZ(factorial);
    mpz_fac_ui(factorial, k);
    mpz_mul(mpq_denref(x), mpq_denref(x), factorial);
}

static void expect_residue(Status status, const Modulus *modulus, mpz_srcptr residue,
                           mpz_srcptr exact) {
    cr_assert_eq(status, STATUS_OK);
    LOCAL_MPZ(expected);
    mpz_mod(expected, exact, modulus->m);
    cr_assert_eq(mpz_cmp(residue, expected), 0, "modulo %zu bits, the lowest %lu",
                 mpz_sizeinbase(modulus->m, 2), mpz_get_ui(modulus->m));
}

/* `exact` need not be in lowest terms. Returns the precision, and resets it for the next call. */
static uint64_t expect_padic(Status status, const Modulus *power, Padic *x, mpq_srcptr exact) {
    cr_assert_eq(status, STATUS_OK);
    const uint64_t precision = x->is_zero ? power->exponent : x->precision;
    LOCAL_PADIC(truth);
    LOCAL_MPZ(window);
    if (mpq_sgn(exact) == 0) {
        cr_assert(x->is_zero || precision == 0);
    } else {
        padic_from_rational(power, &truth, exact);
        const int order = mpz_cmp(truth.valuation, x->valuation);
        cr_assert(!x->is_zero && (precision ? order == 0 : order >= 0));
        mpz_pow_ui(window, power->prime, precision);
        cr_assert(mpz_congruent_p(truth.unit, x->unit, window), "modulo %lu^%lu", power->word_prime,
                  power->exponent);
    }
    x->precision = power->exponent;
    return precision;
}

static Status reduce_fraction(const void *x, mpz_srcptr m, mpz_ptr residue) {
    if (!mpz_invert(residue, mpq_denref((mpq_srcptr)x), m))
        return STATUS_NOT_UNIT;
    mpz_mul(residue, residue, mpq_numref((mpq_srcptr)x));
    mpz_mod(residue, residue, m);
    return STATUS_OK;
}

Test(modular_factorial, residues_match_exact_values) {
    LOCAL_CONTEXT(shared);
    LOCAL_MPQ(x);
    LOCAL_MPQ(exact);
    LOCAL_MPZ(residue);
    mpz_ptr n = mpq_numref(x), value = mpq_numref(exact);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(2500); round++) {
        LOCAL_CONTEXT(fresh);
        Context *context = round % 2 ? shared : fresh;
        LOCAL_MODULUS(modulus, random_modulus(context, &seed));
        const uint64_t k = random_below(&seed, round % 8 < 2 ? 700 : 40);
        mpz_srcptr count = WORD_AS_MPZ(k);
        random_top(n, &seed);
        mpz_bin_ui(value, n, k);
        expect_residue(binomial_mod(context, modulus, n, count, residue), modulus, residue, value);
        if (mpz_cmp_ui(modulus->m, 1) > 0)
            expect_residue(
                binomial_mod_of(context, modulus, (Reducible){reduce_fraction, x}, count, residue),
                modulus, residue, value);
        exact_falling(exact, x, k);
        expect_residue(falling_mod(context, modulus, n, count, residue), modulus, residue, value);
        mpz_fac_ui(value, k);
        expect_residue(factorial_mod(context, modulus, count, residue), modulus, residue, value);
        mpz_2fac_ui(value, k);
        expect_residue(double_factorial_mod(context, modulus, count, residue), modulus, residue,
                       value);
    }
}

Test(modular_factorial, padic_values_match_exact_ones) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(x);
    LOCAL_MPQ(exact);
    LOCAL_PADIC(result);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(1500); round++) {
        LOCAL_MODULUS(power, nth_power(context, round));
        const uint64_t k = random_below(&seed, round % 8 ? 60 : 1500), e = power->exponent;
        mpz_srcptr count = WORD_AS_MPZ(k);
        random_top(mpq_numref(x), &seed);
        mpz_set_ui(mpq_denref(x), random_below(&seed, 2) ? 1 : 1 + random_below(&seed, 20));
        mpq_canonicalize(x);
        result.precision = e;
        exact_falling(exact, x, k);
        cr_assert_eq(
            expect_padic(falling_padic(context, power, x, count, &result), power, &result, exact),
            e);
        divide_by_factorial(exact, k);
        cr_assert_eq(
            expect_padic(binomial_padic(context, power, x, count, &result), power, &result, exact),
            e);

        LOCAL_PADIC(rough);
        cr_assert_eq(binomial_padic(context, power, x, count, &rough), STATUS_OK);
        cr_assert(result.is_zero
                      ? rough.is_zero
                      : rough.precision && mpz_cmp(rough.valuation, result.valuation) == 0);
        if (!mpz_divisible_p(mpq_denref(x), power->prime))
            expect_padic(
                binomial_padic_of(context, power, (Reducible){reduce_fraction, x}, count, &result),
                power, &result, exact);
        mpq_set_ui(exact, 1, 1);
        mpz_2fac_ui(mpq_numref(exact), k);
        cr_assert_eq(expect_padic(double_factorial_padic(context, power, count, &result), power,
                                  &result, exact),
                     e);
    }
}

/* Long enough for the series, and in places close enough together for recent products to serve. */
Test(modular_factorial, long_ranges_match_a_running_product) {
    uint64_t seed = 3;
    for (size_t index = 0; index < POWER_COUNT; index++) {
        LOCAL_CONTEXT(context);
        context->limits.bytes = index % 3 ? 1e9 : 1 << 20; /* too little for most tables */
        LOCAL_MODULUS(power, nth_power(context, index));
        LOCAL_MPZ(low);
        LOCAL_MPZ(high);
        LOCAL_MPZ(found);
        LOCAL_PADIC(term);
        LOCAL_PADIC(product);
        mpz_ui_pow_ui(low, random_word(&seed), index % 4);
        mpz_sub_ui(low, low, 1);
        mpz_set(high, low);
        padic_set_one(power, &product);
        for (uint64_t length = 1; length < 60000; length++) {
            mpz_add_ui(high, high, 1);
            padic_from_integer(power, &term, high);
            padic_mul(power, &product, &product, &term);
            if (length % 20000 > 40 && random_below(&seed, 1000) > 0)
                continue;
            range_valuation(power, low, high, found);
            cr_assert_eq(mpz_cmp(found, product.valuation), 0);
            expect_residue(range_unit(context, power, low, high, found), power, found,
                           product.unit);
        }
    }
}

/* Up to sign, the units below n multiply to the same as those below n mod m. */
static uint64_t naive_factorial_unit(mpz_srcptr n, uint64_t p, uint64_t m) {
    LOCAL_MPZ(level);
    uint64_t unit = 1;
    for (mpz_set(level, n); mpz_sgn(level) > 0; mpz_tdiv_q_ui(level, level, p)) {
        for (uint64_t i = mpz_fdiv_ui(level, 2 * m); i > 0; i--)
            unit = i % p ? unit * i % m : unit;
    }
    return unit;
}

Test(modular_factorial, factorials_of_many_digits) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(unit);
    uint64_t seed = 6;
    for (size_t round = 0; round < 2 * POWER_COUNT; round++) {
        LOCAL_MODULUS(power, nth_power(context, round));
        if (mpz_cmp_ui(power->m, 600) > 0)
            continue;
        mpz_ui_pow_ui(n, random_word(&seed), 2 + random_below(&seed, 70));
        expect_residue(range_unit(context, power, WORD_AS_MPZ(0), n, unit), power, unit,
                       WORD_AS_MPZ(naive_factorial_unit(n, power->word_prime, power->word.m)));
    }
}

Test(modular_factorial, huge_binomials_obey_pascals_rule) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(n);
    LOCAL_MPZ(k);
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(3 * POWER_COUNT); round++) {
        LOCAL_MODULUS(power, nth_power(context, round));
        if (power->word_prime > 10000)
            continue;
        mpz_ui_pow_ui(mpq_numref(n), random_word(&seed) >> 1,
                      round % 4 == 3 ? 45 : 1 + round / POWER_COUNT % 3);
        mpz_tdiv_q_ui(k, mpq_numref(n), 2 + random_below(&seed, 100));
        Padic terms[3];
        for (size_t i = 0; i < 3; i++) { /* (n, k), (n, k + 1) and (n + 1, k + 1) */
            padic_init(&terms[i]);
            terms[i].precision = power->exponent;
            LOCAL_CONTEXT(fresh); /* in which no earlier term is remembered */
            LOCAL_MODULUS(own, nth_power(fresh, round));
            mpz_add_ui(k, k, i == 1);
            mpz_add_ui(mpq_numref(n), mpq_numref(n), i == 2);
            cr_assert_eq(binomial_padic(fresh, own, n, k, &terms[i]), STATUS_OK);
        }
        LOCAL_MPZ(expected);
        LOCAL_MPZ(residue);
        cr_assert_eq(padic_to_residue(context, power, expected, &terms[2]), STATUS_OK);
        expect_residue(binomial_mod(context, power, mpq_numref(n), k, residue), power, residue,
                       expected);
        padic_add(power, &terms[0], &terms[0], &terms[1]);
        padic_sub(power, &terms[0], &terms[0], &terms[2]);
        cr_assert_eq(terms[0].precision, 0);
        for (size_t i = 0; i < 3; i++)
            padic_clear(&terms[i]);
    }
}

/* Counts the sets of piles by size and nim-sum, one pile at a time. */
static void count_winning(mpz_ptr out, uint64_t n, uint64_t k) {
    const uint64_t sums = 1ULL << n;
    LOCAL_ARRAY(uint64_t, sets, (k + 1) * sums);
    sets[0] = 1;
    for (uint64_t pile = 1; pile < sums; pile++) {
        for (uint64_t i = (k + 1) * sums; i-- > sums;)
            sets[i] += sets[(i ^ pile) - sums];
    }
    uint64_t winning = 0;
    for (uint64_t sum = 1; sum < sums; sum++)
        winning += sets[k * sums + sum];
    mpz_fac_ui(out, k);
    mpz_mul_ui(out, out, winning);
}

static void expect_winning(Context *context, uint64_t *seed, uint64_t n, uint64_t k,
                           mpq_srcptr exact) {
    LOCAL_MPZ(residue);
    LOCAL_PADIC(result);
    cr_assert_eq(winning_is_zero(WORD_AS_MPZ(n), WORD_AS_MPZ(k)), mpq_sgn(exact) == 0);
    for (int round = 0; round < 6; round++) {
        LOCAL_MODULUS(modulus, random_modulus(context, seed));
        expect_residue(winning_mod(context, modulus, WORD_AS_MPZ(n), WORD_AS_MPZ(k), residue),
                       modulus, residue, mpq_numref(exact));
        LOCAL_MODULUS(power, nth_power(context, random_below(seed, round % 2 ? 6 : POWER_COUNT)));
        result.precision = power->exponent;
        expect_padic(winning_padic(context, power, WORD_AS_MPZ(n), WORD_AS_MPZ(k), &result), power,
                     &result, exact);
    }
}

Test(modular_factorial, winning_positions_match_a_count) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(exact);
    LOCAL_MPZ(built);
    uint64_t seed = 5;
    for (uint64_t n = 0; n <= 6; n++) {
        for (uint64_t k = 0; k <= (1ULL << n) + 1; k++) {
            count_winning(mpq_numref(exact), n, k);
            cr_assert_eq(big_winning(context, built, n, k), STATUS_OK);
            cr_assert_eq(mpz_cmp(built, mpq_numref(exact)), 0, "W(%lu, %lu)", n, k);
            expect_winning(context, &seed, n, k, exact);
        }
    }
    for (size_t round = 0; round < test_rounds(200); round++) {
        const uint64_t n = 7 + random_below(&seed, 300), k = random_below(&seed, 70);
        cr_assert_eq(big_winning(context, mpq_numref(exact), n, k), STATUS_OK);
        expect_winning(context, &seed, n, k, exact);
    }
}
