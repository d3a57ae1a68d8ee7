/* Each modular method, called directly, against the exact value. */
#include "exact/bernoulli.h"
#include "exact/harmonic.h"
#include "exact/partitions.h"
#include "modular/classic_sequences.h"
#include "modular/partitions.h"
#include "modular/power_sums.h"
#include "modular/set_partitions.h"
#include "modular/triangles.h"
#include "unit/counting.h"

static const char *const moduli[] = {"2",
                                     "7",
                                     "8",
                                     "27",
                                     "101",
                                     "10201",
                                     "720720",
                                     "998244353",
                                     "1000000007",
                                     "1000036000099",
                                     "18446744073709551557",
                                     "18446744073709551615",
                                     "9223372036854775808",
                                     "18446744073709551616",
                                     "170141183460469231731687303715884105727",
                                     "1000000000000000000000000000000",
                                     "47660691512487140601616277547"};

static Modulus *modulus_number(Context *context, size_t index) {
    LOCAL_MPZ(m);
    mpz_set_str(m, moduli[index], 10);
    return modulus_acquire(context, m);
}

#define FOR_EACH_MODULUS(index) for (size_t index = 0; (index) < COUNT(moduli); (index)++)

static bool is_residue(const Modulus *modulus, mpz_srcptr residue, mpz_srcptr exact) {
    return mpz_sgn(residue) >= 0 && mpz_cmp(residue, modulus->m) < 0 &&
           mpz_congruent_p(residue, exact, modulus->m);
}

typedef Status (*ExactTerm)(Context *context, mpq_ptr out, size_t sequence, uint64_t n);

/* The lone method and the table, and the choice between them. */
static void check_sequence(const ResidueSequence *sequence, ExactTerm term, size_t which,
                           uint64_t first, uint64_t step) {
    enum { COUNTED = 301 };
    PATH_CONTEXT(context, which % 2);
    LOCAL_MPQ(exact);
    LOCAL_MPZ(expected);
    LOCAL_MPZ(found);
    FOR_EACH_MODULUS(index) {
        LOCAL_MODULUS(modulus, modulus_number(context, index));
        LOCAL_ZMOD(z, context, modulus);
        LOCAL_RESIDUES(z, terms, COUNTED);
        const Status filled = sequence->fill(context, z, terms, COUNTED);
        cr_assert(filled == STATUS_OK || filled == STATUS_UNABLE);
        for (uint64_t n = first; n < COUNTED; n += n < 30 ? step : 18 * step) {
            ASSERT_OK(term(context, exact, which, n));
            const Status status = sequence->lone(context, modulus, NUMBER(n), found);
            if (!modulus_reduce_rational(modulus, expected, exact)) {
                cr_assert_eq(status, STATUS_NOT_UNIT, "%zu mod %s", n, moduli[index]);
                continue;
            }
            if (status == STATUS_NOT_UNIT && sequence == &harmonic_residues)
                continue;
            cr_assert(status == STATUS_OK && is_residue(modulus, found, expected),
                      "lone %zu: %zu mod %s", which, n, moduli[index]);
            ASSERT_OK(tabled_residue(context, sequence, modulus, NUMBER(n), found));
            cr_assert(is_residue(modulus, found, expected), "%zu: %zu mod %s", which, n,
                      moduli[index]);
            zmod_get(z, found, ZMOD_AT(z, terms, n));
            cr_assert(filled != STATUS_OK || is_residue(modulus, found, expected),
                      "table %zu: %zu mod %s", which, n, moduli[index]);
        }
    }
}

static Status classic_exactly(Context *context, mpq_ptr out, size_t sequence, uint64_t n) {
    return classic_term(context, mpq_numref(out), (ClassicSequence)sequence, (int64_t)n);
}

static Status count_exactly(Context *context, mpq_ptr out, size_t sequence, uint64_t n) {
    Status (*const kernels[])(Context *, mpz_ptr, uint64_t) = {big_bell, big_fubini, big_partitions,
                                                               big_distinct_partitions};
    return kernels[sequence](context, mpq_numref(out), n);
}

static Status fraction_exactly(Context *context, mpq_ptr out, size_t sequence, uint64_t n) {
    return (sequence ? big_harmonic : big_bernoulli)(context, out, n);
}

Test(counting_modular, sequences) {
    for (size_t i = 0; i < CLASSIC_COUNT; i++)
        check_sequence(&classic_residues[i], classic_exactly, i, 0, 1);
    const ResidueSequence *counts[] = {&bell_residues, &fubini_residues, &partition_residues,
                                       &distinct_partition_residues};
    for (size_t i = 0; i < COUNT(counts); i++)
        check_sequence(counts[i], count_exactly, i, 0, 1);
    check_sequence(&bernoulli_residues, fraction_exactly, 0, 2, 2);
    check_sequence(&harmonic_residues, fraction_exactly, 1, 0, 1);
}

Test(counting_modular, long_recurrences_are_cut_short) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(exact);
    LOCAL_MPZ(found);
    for (ClassicSequence sequence = DERANGEMENTS; sequence <= INVOLUTIONS; sequence++) {
        for (uint64_t n = 4094; n < 30000; n += n < 4100 ? 1 : 7001) {
            ASSERT_OK(classic_term(context, exact, sequence, (int64_t)n));
            FOR_EACH_MODULUS(index) {
                LOCAL_MODULUS(modulus, modulus_number(context, index));
                ASSERT_OK(classic_residues[sequence].lone(context, modulus, NUMBER(n), found));
                cr_assert(is_residue(modulus, found, exact), "%zu mod %s", n, moduli[index]);
            }
        }
    }
}

static void check_entry(Context *context, Modulus *modulus, Triangle triangle, mpz_srcptr n,
                        mpz_srcptr k, bool is_lone) {
    LOCAL_MPZ(exact);
    LOCAL_MPZ(found);
    ASSERT_OK(triangle_entry(context, exact, triangle, n, k));
    ASSERT_OK(
        (is_lone ? triangle_lone_mod : triangle_mod)(context, modulus, triangle, n, k, found));
    cr_assert(is_residue(modulus, found, exact), "%d: %g, %g mod %g", triangle, mpz_get_d(n),
              mpz_get_d(k), mpz_get_d(modulus->m));
}

Test(counting_modular, triangles) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 3;
    LOCAL_MPZ(huge);
    LOCAL_MPZ(column);
    FOR_EACH_MODULUS(index) {
        LOCAL_MODULUS(modulus, modulus_number(context, index));
        for (Triangle triangle = 0; triangle < TRIANGLE_COUNT; triangle++) {
            for (size_t round = 0; round < test_rounds(30); round++) {
                const uint64_t n = 5 + random_below(&seed, round % 10 ? 120 : 600);
                const uint64_t k =
                    2 + random_below(&seed, (triangle == EULERIAN ? (n + 1) / 2 : n) - 2);
                check_entry(context, modulus, triangle, NUMBER(n), NUMBER(k), true);
            }
            for (uint64_t k = 2; k < 60; k++)
                check_entry(context, modulus, triangle, NUMBER(125), NUMBER(k), false);
            for (uint64_t n = 19; n < 128; n++)
                check_entry(context, modulus, triangle, NUMBER(n), NUMBER(9), false);
            mpz_ui_pow_ui(huge, 3, 50 + index);
            mpz_sub_ui(column, huge, 1 + index);
            if (triangle != EULERIAN)
                check_entry(context, modulus, triangle, huge, column, false);
        }
    }
}

static void check_bounded(Context *context, Modulus *modulus, uint64_t n, uint64_t k,
                          mpz_srcptr exact) {
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_MPZ(found);
    ASSERT_OK(partitions_by_halving(context, z, NUMBER(n), k, found));
    cr_assert(is_residue(modulus, found, exact), "halving: %zu, %zu", n, k);
    ASSERT_OK(partitions_by_removal(context, z, n, k, found));
    cr_assert(is_residue(modulus, found, exact), "removal: %zu, %zu", n, k);
    ASSERT_OK(bounded_partitions_mod(context, modulus, NUMBER(n), k, found));
    cr_assert(is_residue(modulus, found, exact), "shared: %zu, %zu", n, k);
    ASSERT_OK(big_bounded_partitions(context, found, NUMBER(n), k));
    cr_assert_eq(mpz_cmp(found, exact), 0, "exact: %zu, %zu", n, k);
}

Test(counting_modular, partitions_with_bounded_parts) {
    enum { LAST = 2500 };
    LOCAL_CONTEXT(context);
    uint64_t seed = 4;
    LOCAL_ARRAY(mpz_t, counts, LAST + 1);
    for (size_t n = 0; n <= LAST; n++)
        mpz_init_set_ui(counts[n], n == 0);
    for (uint64_t k = 1; k <= 120; k++) {
        for (size_t n = k; n <= LAST; n++)
            mpz_add(counts[n], counts[n], counts[n - k]);
        LOCAL_MODULUS(modulus, modulus_number(context, k % COUNT(moduli)));
        for (size_t round = 0; round < 4; round++) {
            const uint64_t n = random_below(&seed, round ? 3 * k : LAST + 1);
            check_bounded(context, modulus, n, k, counts[n]);
        }
    }
    for (size_t n = 0; n <= LAST; n++)
        mpz_clear(counts[n]);
}

Test(counting_modular, power_sums) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 5;
    LOCAL_MPZ(n);
    LOCAL_MPZ(exact);
    LOCAL_MPZ(found);
    for (size_t round = 0; round < test_rounds(24); round++) {
        const uint64_t k = 1 + random_below(&seed, round % 2 ? 10 : 150);
        mpz_set_ui(n, 1 + (random_word(&seed) >> random_below(&seed, 64)) / 2);
        mpz_pow_ui(n, n, 1 + (round % 5 == 0));
        ASSERT_OK(big_power_sum(context, exact, n, k));
        FOR_EACH_MODULUS(index) {
            LOCAL_MODULUS(modulus, modulus_number(context, index));
            ASSERT_OK(power_sum_mod(context, modulus, n, NUMBER(k), found));
            cr_assert(is_residue(modulus, found, exact), "%g, %zu mod %s", mpz_get_d(n), k,
                      moduli[index]);
        }
    }
}

static void check_padic(const Modulus *power, const Padic *found, mpq_srcptr exact) {
    LOCAL_PADIC(expected);
    padic_from_rational(power, &expected, exact);
    if (found->precision == 0) {
        cr_assert_leq(mpz_cmp(found->valuation, expected.valuation), 0);
        return;
    }
    LOCAL_MPZ(known);
    mpz_pow_ui(known, power->prime, found->precision);
    cr_assert_eq(mpz_cmp(found->valuation, expected.valuation), 0);
    cr_assert(mpz_congruent_p(found->unit, expected.unit, known));
}

Test(counting_modular, fractions_as_padic_numbers) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(exact);
    LOCAL_PADIC(found);
    static const uint64_t primes[] = {2, 3, 7, 11}, exponents[] = {1, 2, 5, 30};
    for (size_t i = 0; i < COUNT(primes) * COUNT(exponents); i++) {
        const uint64_t p = primes[i % COUNT(primes)];
        LOCAL_MODULUS(power,
                      modulus_acquire_power(context, NUMBER(p), exponents[i / COUNT(primes)]));
        for (uint64_t n = p; n < 400; n += n < 24 ? 1 : 31) {
            ASSERT_OK(big_harmonic(context, exact, n));
            ASSERT_OK(harmonic_padic(context, power, NUMBER(n), &found));
            check_padic(power, &found, exact);
            const uint64_t even = n / (2 * p - 2) * (2 * p - 2) + 2 * p - 2;
            ASSERT_OK(big_bernoulli(context, exact, even));
            ASSERT_OK(bernoulli_padic(context, power, NUMBER(even), &found));
            cr_assert_eq(found.precision, power->exponent);
            check_padic(power, &found, exact);
        }
    }
}
