/* Each exact method, called directly, against the plain recurrence. */
#include "approx/mpfr_scope.h"
#include "exact/bernoulli.h"
#include "exact/classic_sequences.h"
#include "exact/count_sizes.h"
#include "exact/exponential.h"
#include "exact/harmonic.h"
#include "exact/partitions.h"
#include "exact/pi.h"
#include "exact/power_sieve.h"
#include "exact/rademacher.h"
#include "exact/stirling.h"
#include "exact/term_table.h"
#include "exact/voronoi.h"
#include "unit/counting.h"

#include <mpfr.h>

static void next_row(Triangle triangle, mpz_t *row, uint64_t n) {
    for (uint64_t k = n; k > 0; k--) {
        mpz_mul_ui(row[k], row[k],
                   triangle == STIRLING1   ? n - 1
                   : triangle == STIRLING2 ? k
                                           : k + 1);
        mpz_addmul_ui(row[k], row[k - 1], triangle == EULERIAN ? n - k : 1);
    }
    mpz_set_ui(row[0], n == 0 || triangle == EULERIAN);
}

static void check_difference(Context *context, PowerDifference sum, double bits,
                             mpz_srcptr expected) {
    LOCAL_MPZ(found);
    cr_assert_leq((double)mpz_sizeinbase(expected, 2), bits + 1.001);
    ASSERT_OK(power_difference_directly(context, found, &sum));
    cr_assert_eq(mpz_cmp(found, expected), 0, "directly, %zu terms", (size_t)sum.last);
    ASSERT_OK(power_difference_by_residues(context, found, &sum, bits));
    cr_assert_eq(mpz_cmp(found, expected), 0, "by residues, %zu terms", (size_t)sum.last);
}

static void check_entry(Context *context, Triangle triangle, uint64_t n, uint64_t k,
                        mpz_srcptr expected) {
    LOCAL_MPZ(found);
    const double bits = triangle_bits(triangle, NUMBER(n), NUMBER(k));
    cr_assert_leq((double)mpz_sizeinbase(expected, 2), bits + 1.001, "%zu %zu", n, k);
    ASSERT_OK(triangle_lone_entry(context, found, triangle, NUMBER(n), NUMBER(k)));
    cr_assert_eq(mpz_cmp(found, expected), 0, "%d: %zu %zu", triangle, n, k);
    if (triangle == STIRLING1) {
        ASSERT_OK(stirling1_by_product(context, found, n, k));
        cr_assert_eq(mpz_cmp(found, expected), 0, "product: %zu %zu", n, k);
        ASSERT_OK(stirling1_by_residues(context, found, n, k));
        cr_assert_eq(mpz_cmp(found, expected), 0, "residues: %zu %zu", n, k);
    } else if (n < 400) {
        check_difference(
            context,
            (triangle == STIRLING2 ? stirling2_difference : eulerian_difference)(NUMBER(n), k),
            bits, expected);
    }
    if (triangle != EULERIAN && n - k < 200) {
        ASSERT_OK(stirling_near_diagonal(context, found, triangle, NUMBER(n), n - k));
        cr_assert_eq(mpz_cmp(found, expected), 0, "diagonal: %zu %zu", n, k);
    }
}

Test(counting_exact, triangles) {
    enum { LAST = 1100 };
    PATH_CONTEXT(context, true);
    PATH_CONTEXT(portable, false);
    uint64_t seed = 1;
    LOCAL_MPZ(found);
    for (Triangle triangle = 0; triangle < TRIANGLE_COUNT; triangle++) {
        LOCAL_INTEGERS(row);
        integers_extend(&row, LAST + 1);
        for (uint64_t n = 0; n <= LAST; n++) {
            next_row(triangle, row.items, n);
            const uint64_t first = 1 + (triangle == STIRLING2),
                           end = triangle == EULERIAN ? (n + 1) / 2 : n;
            for (uint64_t k = first; k < end; k++) {
                const bool is_edge = k == first || k == end - 1 || k == 100 || k == 101;
                if (n < 20 || (is_edge && n % 110 == 0) || random_below(&seed, n * n / 8) == 0)
                    check_entry(random_below(&seed, 2) ? context : portable, triangle, n, k,
                                row.items[k]);
                if (n < 160 || k == 7 || n == 300) { /* the kept rows, a column and a row */
                    ASSERT_OK(triangle_entry(context, found, triangle, NUMBER(n), NUMBER(k)));
                    cr_assert_eq(mpz_cmp(found, row.items[k]), 0, "%d: %zu %zu", triangle, n, k);
                }
            }
        }
    }
}

Test(counting_exact, bell_and_fubini) {
    PATH_CONTEXT(context, true);
    PATH_CONTEXT(portable, false);
    LOCAL_INTEGERS(row);
    integers_extend(&row, 301);
    LOCAL_MPZ(bell);
    LOCAL_MPZ(fubini);
    LOCAL_MPZ(found);
    for (uint64_t n = 0; n <= 300; n++) {
        next_row(STIRLING2, row.items, n);
        mpz_set_ui(bell, 0);
        mpz_set_ui(fubini, 0);
        for (uint64_t k = n + 1; k-- > 0;) {
            mpz_add(bell, bell, row.items[k]);
            mpz_mul_ui(fubini, fubini, k + 1);
            mpz_add(fubini, fubini, row.items[k]);
        }
        for (int path = 0; path < 2 && n > 0 && (n < 20 || n % 50 <= 1); path++) {
            check_difference(path ? context : portable, bell_difference(NUMBER(n)),
                             bell_bits((double)n), bell);
            check_difference(path ? context : portable, fubini_difference(NUMBER(n)),
                             fubini_bits((double)n), fubini);
        }
        ASSERT_OK(big_bell(context, found, n));
        cr_assert_eq(mpz_cmp(found, bell), 0, "%zu", n);
        ASSERT_OK(big_fubini(context, found, n));
        cr_assert_eq(mpz_cmp(found, fubini), 0, "%zu", n);
    }
    /* Touchard's congruence, at a size that takes several threads. */
    ASSERT_OK(big_bell(context, found, 2003 + 300));
    ASSERT_OK(big_bell(context, fubini, 301));
    mpz_add(bell, bell, fubini);
    cr_assert(mpz_congruent_p(found, bell, NUMBER(2003)));
}

Test(counting_exact, sums_agree_with_recurrences) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(shared);
    LOCAL_MPZ(lone);
    static const int64_t indices[] = {0,    1,    2,    3,    4,    17,   18,   40,   333,  2047,
                                      2048, 2049, 2050, 2049, 2140, 2139, 5000, 4999, 5000, 5003};
    for (ClassicSequence sequence = 0; sequence < CLASSIC_COUNT; sequence++) {
        for (size_t i = 0; i < COUNT(indices); i++) {
            ASSERT_OK(classic_term(context, shared, sequence, indices[i]));
            ASSERT_OK(classic_lone_term(context, lone, sequence, indices[i]));
            cr_assert_eq(mpz_cmp(shared, lone), 0, "%d: %ld", sequence, indices[i]);
        }
    }
}

Test(counting_exact, rademacher_agrees_with_euler) {
    enum { LAST = 12000 };
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(tabled);
    LOCAL_MPZ(found);
    for (uint64_t n = 0; n <= LAST; n++) {
        ASSERT_OK(big_partitions(context, tabled, n));
        cr_assert_leq((double)mpz_sizeinbase(tabled, 2), partition_bits((double)n) + 1.001);
        if (n >= 2 && (n < 700 || n % 23 == 0)) {
            ASSERT_OK(rademacher_partitions(context, found, n));
            cr_assert_eq(mpz_cmp(found, tabled), 0, "%zu", n);
        }
        if (n < 1500) {
            ASSERT_OK(big_distinct_partitions(context, tabled, n));
            ASSERT_OK(lone_distinct_partitions(context, found, n));
            cr_assert_eq(mpz_cmp(found, tabled), 0, "distinct: %zu", n);
        }
    }
}

/* If 385 divides 24n - 1, it divides p(n). A wrong last digit or a wrong term would break that. */
Test(counting_exact, rademacher_meets_ramanujans_congruences) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(found);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(24); round++) {
        const uint64_t n = 369 + 385 * random_below(&seed, UINT64_C(64) << round % 14);
        ASSERT_OK(rademacher_partitions(context, found, n));
        cr_assert(mpz_divisible_ui_p(found, 385), "%zu", n);
    }
}

Test(counting_exact, pi) {
    PATH_CONTEXT(context, true);
    LOCAL_MPZ(found);
    LOCAL_MPZ(truth);
    static const uint64_t sizes[] = {0, 1, 46, 47, 48, 300, 100, 301, 20000, 77};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        mpfr_t pi;
        mpfr_init2(pi, (mpfr_prec_t)sizes[i] + 40);
        mpfr_const_pi(pi, MPFR_RNDN);
        mpfr_mul_2ui(pi, pi, sizes[i], MPFR_RNDN);
        mpfr_get_z(truth, pi, MPFR_RNDN);
        mpfr_clear(pi);
        ASSERT_OK(big_pi(context, found, sizes[i]));
        mpz_sub(found, found, truth);
        cr_assert_leq(mpz_cmpabs_ui(found, 2), 0, "%zu", sizes[i]);
    }
    mpfr_free_cache();
}

/* Seidel's triangle gives the tangent number T(n - 1) = 2^n (2^n - 1) |B(n)| / n. */
Test(counting_exact, bernoulli_agrees_with_tangent_numbers) {
    enum { LAST = 1100 };
    PATH_CONTEXT(context, true);
    LOCAL_INTEGERS(row);
    integers_extend(&row, LAST + 1);
    mpz_set_ui(row.items[0], 1);
    LOCAL_MPQ(expected);
    LOCAL_MPQ(found);
    for (uint64_t n = 2; n <= LAST; n++) {
        for (uint64_t i = 0; 2 * i < n - 1; i++)
            mpz_swap(row.items[i], row.items[n - 1 - i]);
        for (uint64_t i = 1; i < n; i++)
            mpz_add(row.items[i], row.items[i], row.items[i - 1]);
        if (n % 2)
            continue;
        mpz_mul_si(mpq_numref(expected), row.items[n - 1], n % 4 ? (long)n : -(long)n);
        mpz_ui_pow_ui(mpq_denref(expected), 2, n);
        mpz_sub_ui(mpq_denref(expected), mpq_denref(expected), 1);
        mpz_mul_2exp(mpq_denref(expected), mpq_denref(expected), n);
        mpq_canonicalize(expected);
        for (int again = 0; again < 2; again++) {
            ASSERT_OK(big_bernoulli(context, found, n));
            cr_assert(mpq_equal(found, expected), "%zu", n);
        }
    }
}

Test(counting_exact, voronoi_agrees_with_zeta) {
    PATH_CONTEXT(context, true);
    LOCAL_MPQ(exact);
    LOCAL_MPZ(residue);
    LOCAL_MPZ(modulus);
    static const uint64_t indices[] = {2, 4, 12, 60, 1000, 3998, 4000, 10080};
    for (size_t i = 0; i < COUNT(indices); i++) {
        ASSERT_OK(big_bernoulli(context, exact, indices[i]));
        /* More primes than the exact value was made from. */
        ASSERT_OK(bernoulli_residue(context, residue, modulus, indices[i],
                                    4 * (uint32_t)indices[i] + 3000));
        cr_assert_gt(mpz_sizeinbase(modulus, 2), 2000);
        mpz_mul(residue, residue, mpq_denref(exact));
        cr_assert(mpz_congruent_p(residue, mpq_numref(exact), modulus), "%zu", indices[i]);
    }
}

Test(counting_exact, exponentials) {
    PATH_CONTEXT(context, true);
    MPFR_SCOPE(context);
    LOCAL_MPZ(x);
    LOCAL_MPZ(found);
    uint64_t seed = 7;
    for (size_t round = 0; round < test_rounds(60); round++) {
        const uint64_t point = 1 + random_below(&seed, round % 10 ? 600 : 30000);
        mpz_ui_pow_ui(x, 3 + 2 * round, 2 * point + 40);
        mpz_tdiv_r_2exp(x, x, point + round % 30);
        int64_t shift;
        ASSERT_OK(big_exp(context, found, &shift, x, point));
        LOCAL_MPFR(ratio, (mpfr_prec_t)point + 100);
        mpfr_set_z_2exp(ratio, x, -(mpfr_exp_t)point, MPFR_RNDN);
        mpfr_exp(ratio, ratio, MPFR_RNDN);
        mpfr_div_z(ratio, ratio, found, MPFR_RNDN);
        mpfr_div_2si(ratio, ratio, shift, MPFR_RNDN);
        mpfr_sub_ui(ratio, ratio, 1, MPFR_RNDN);
        cr_assert(mpfr_zero_p(ratio) || mpfr_get_exp(ratio) <= -(mpfr_exp_t)point, "%zu", point);
    }
}

Test(counting_exact, harmonic_numbers) {
    PATH_CONTEXT(context, true);
    LOCAL_MPQ(sum);
    LOCAL_MPQ(found);
    for (uint64_t n = 1; n <= 6000; n++) {
        mpq_set_ui(found, 1, n);
        mpq_add(sum, sum, found);
        if (n >= 4 && (n < 400 || n % 499 == 0)) {
            ASSERT_OK(harmonic_by_primes(context, found, n));
            cr_assert(mpq_equal(found, sum), "%zu", n);
        }
        if (n % 70 < 2) {
            ASSERT_OK(big_harmonic(context, found, n % 3 ? n + 5 : n % 64));
            ASSERT_OK(big_harmonic(context, found, n));
            cr_assert(mpq_equal(found, sum), "%zu", n);
        }
    }
}
