/* Each enclosure must hold the exact value, and be narrow, from where its method first applies. */
#include "approx/asymptotics.h"
#include "approx/peak_sum.h"
#include "approx/triangles.h"
#include "exact/bernoulli.h"
#include "exact/harmonic.h"
#include "exact/partitions.h"
#include "exact/shapes.h"
#include "unit/counting.h"
#include "unit/intervals.h"

#include <math.h>

static const mpfr_prec_t precisions[] = {12, 64, 200};

/* Counts the calls that gave an enclosure. */
static size_t encloses(Status status, const Interval *x, mpq_srcptr exact, const char *what,
                       uint64_t n) {
    if (status == STATUS_UNABLE)
        return 0;
    cr_assert_eq(status, STATUS_OK, "%s: %zu", what, n);
    cr_assert(interval_contains_q(x, exact), "%s: %zu at %ld bits", what, n, interval_precision(x));
    expect_narrow(x, interval_precision(x) - 6, what);
    return 1;
}

static Status fibonacci_by_index(Context *context, Interval *out, mpz_srcptr n) {
    LOCAL_INTERVAL(index, 64);
    interval_set_z(index, n);
    return interval_fibonacci(context, out, index, false);
}

static Status bell_by_index(Context *context, Interval *out, mpz_srcptr n) {
    return interval_bell(context, out, mpz_get_ui(n), INFINITY);
}

static Status exact_fibonacci(Context *context, mpz_ptr out, uint64_t n) {
    (void)context;
    mpz_fib_ui(out, n);
    return STATUS_OK;
}

static Status exact_derangements(Context *context, mpz_ptr out, uint64_t n) {
    return classic_term(context, out, DERANGEMENTS, (int64_t)n);
}

Test(counting_approx, sequences) {
    static const struct {
        const char *name;
        Status (*enclose)(Context *context, Interval *out, mpz_srcptr n);
        Status (*exact)(Context *context, mpz_ptr out, uint64_t n);
        uint64_t last;
    } sequences[] = {
        {"fib", fibonacci_by_index, exact_fibonacci, 1000},
        {"derangements", interval_derangements, exact_derangements, 1000},
        {"fubini", interval_fubini, big_fubini, 300},
        {"partitions", interval_partitions, big_partitions, 100000},
        {"distinctparts", interval_distinct_partitions, big_distinct_partitions, 22000},
        {"bell", bell_by_index, big_bell, 5000},
    };
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(exact);
    for (size_t i = 0; i < COUNT(sequences); i++) {
        size_t enclosed = 0;
        for (uint64_t n = 0; n <= sequences[i].last; n += 1 + n / 4) {
            ASSERT_OK(sequences[i].exact(context, mpq_numref(exact), n));
            for (size_t j = 0; j < COUNT(precisions); j++) {
                LOCAL_INTERVAL(x, precisions[j]);
                enclosed += encloses(sequences[i].enclose(context, x, NUMBER(n)), x, exact,
                                     sequences[i].name, n);
            }
        }
        cr_assert_geq(enclosed, 5, "%s", sequences[i].name);
    }
}

Test(counting_approx, peaks_of_sums) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(exact);
    for (ClassicSequence sequence = INVOLUTIONS; sequence <= CLASSIC_COUNT; sequence++) {
        size_t enclosed = 0;
        for (int64_t n = 1; n < 200000; n += 1 + 2 * n) {
            const TermSum sum =
                sequence < CLASSIC_COUNT ? classic_sum(sequence, n) : delannoy_sum(n / 3, n);
            ASSERT_OK(term_sum(context, mpq_numref(exact), &sum, 3 * (double)n));
            for (size_t j = 0; j < 2; j++) {
                LOCAL_INTERVAL(x, precisions[j]);
                enclosed += encloses(interval_term_sum(context, x, &sum, INFINITY), x, exact, "sum",
                                     (uint64_t)n);
            }
        }
        cr_assert_geq(enclosed, 20, "%d", sequence);
    }
}

/* Where the peak is wide enough to be sampled: (n + 2) M(n) = (2n + 1) M(n - 1) + 3(n - 1) M(n - 2)
 * and I(n) = I(n - 1) + (n - 1) I(n - 2). */
Test(counting_approx, sampled_peaks_obey_their_recurrences) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_INTERVAL(term, 150);
    LOCAL_INTERVAL(excess, 150);
    LOCAL_MPQ(zero);
    for (int64_t n = 100000; n < CLASSIC_LIMIT / 20; n = 19 * n + 1) {
        const int64_t weights[][3] = {{-1, 1, n - 1}, {-n - 2, 2 * n + 1, 3 * n - 3}};
        for (size_t i = 0; i < 2; i++) {
            interval_set_si(excess, 0);
            for (int64_t back = 0; back < 3; back++) {
                const TermSum sum = classic_sum(i ? MOTZKIN : INVOLUTIONS, n - back);
                ASSERT_OK(interval_term_sum(context, term, &sum, INFINITY));
                expect_narrow(term, 144, "term");
                interval_mul_si(term, term, weights[i][back]);
                interval_add(excess, excess, term);
            }
            cr_assert(interval_contains_q(excess, zero), "%zu: %ld", i, n);
        }
    }
}

Test(counting_approx, triangles) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(exact);
    static const uint64_t entries[][2] = {{5, 2},
                                          {40, 3},
                                          {40, 19},
                                          {300, 7},
                                          {600, 290},
                                          {1500, 200},
                                          {1500, 700},
                                          {1500, 1200},
                                          {3000, 1000},
                                          {100000, 99700},
                                          {1000000000000, 999999999600}};
    for (Triangle triangle = 0; triangle < TRIANGLE_COUNT; triangle++) {
        size_t by_sum = 0, by_integral = 0;
        for (size_t i = 0; i < COUNT(entries); i++) {
            const uint64_t n = entries[i][0], k = entries[i][1];
            if (triangle == EULERIAN && 2 * k >= n)
                continue;
            ASSERT_OK(triangle_entry(context, mpq_numref(exact), triangle, NUMBER(n), NUMBER(k)));
            for (size_t j = 0; j < COUNT(precisions); j++) {
                LOCAL_INTERVAL(x, precisions[j]);
                if (triangle != STIRLING1)
                    by_sum += encloses(
                        interval_alternating_sum(context, x, triangle, NUMBER(n), NUMBER(k), 0.02),
                        x, exact, "sum", n);
                if (triangle != EULERIAN)
                    by_integral += encloses(
                        interval_saddle_point(context, x, triangle, NUMBER(n), NUMBER(k), INFINITY),
                        x, exact, "integral", n);
            }
        }
        cr_assert(triangle == STIRLING1 || by_sum >= 10, "%d: %zu", triangle, by_sum);
        cr_assert(triangle == EULERIAN || by_integral >= 8, "%d: %zu", triangle, by_integral);
    }
}

Test(counting_approx, permutations_with_few_cycles) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(exact);
    size_t enclosed = 0;
    for (uint64_t k = 2; k < 80; k += k / 2) {
        const uint64_t n = 3000 + 40 * k;
        ASSERT_OK(triangle_entry(context, mpq_numref(exact), STIRLING1, NUMBER(n), NUMBER(k)));
        for (size_t j = 0; j < COUNT(precisions); j++) {
            LOCAL_INTERVAL(x, precisions[j]);
            enclosed += encloses(interval_few_cycles(context, x, NUMBER(n), NUMBER(k), INFINITY), x,
                                 exact, "cycles", k);
        }
    }
    cr_assert_eq(enclosed, 10 * COUNT(precisions));
}

Test(counting_approx, fractions_and_power_sums) {
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(exact);
    LOCAL_MPQ(q);
    LOCAL_INTERVAL(index, 64);
    size_t enclosed[4] = {0};
    uint64_t seed = 6;
    for (uint64_t n = 2; n < 1200; n += 2 + n / 8 * 2) {
        LOCAL_INTERVAL(x, precisions[random_below(&seed, COUNT(precisions))]);
        ASSERT_OK(big_bernoulli(context, exact, n));
        enclosed[0] +=
            encloses(interval_bernoulli(context, x, NUMBER(n)), x, exact, "bernoulli", n);
        interval_set_ui(index, 8 * n);
        ASSERT_OK(big_harmonic(context, exact, 8 * n));
        enclosed[1] += encloses(interval_harmonic(context, x, index), x, exact, "harmonic", n);
        const uint64_t tops[] = {2, n / 2 + 1, n, n + 1, 1000 * n};
        for (size_t i = 0; i < COUNT(tops); i++) {
            mpq_set_ui(exact, 0, 1);
            ASSERT_OK(big_power_sum(context, mpq_numref(exact), NUMBER(tops[i]), n));
            enclosed[2] += encloses(interval_power_sum(context, x, NUMBER(tops[i]), NUMBER(n)), x,
                                    exact, "powersum", n);
        }
        mpq_set_si(q, n % 3 ? -2 : 5, n % 4 ? 3 : 7);
        ASSERT_OK(big_q_binomial(context, exact, n, n / 3, q));
        enclosed[3] += encloses(interval_q_binomial(context, x, NUMBER(n), NUMBER(n / 3), q), x,
                                exact, "qbinom", n);
    }
    for (size_t i = 0; i < COUNT(enclosed); i++)
        cr_assert_geq(enclosed[i], 5, "%zu", i);
}
