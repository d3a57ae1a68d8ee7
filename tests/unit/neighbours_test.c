#include "approx/factorials.h"
#include "kernel/word.h"
#include "unit/intervals.h"
#include "unit/paths.h"

static void naive_quotient(mpq_ptr out, Quotient quotient) {
    LOCAL_MPZ(factor);
    mpz_fac_ui(mpq_numref(out), quotient.top);
    mpz_fac_ui(factor, quotient.first);
    mpz_divexact(mpq_numref(out), mpq_numref(out), factor);
    mpz_fac_ui(factor, quotient.second);
    mpz_divexact(mpq_numref(out), mpq_numref(out), factor);
}

/* More walks than are kept take turns, with steps on both sides of the greatest distance. */
Test(neighbours, random_walks_match_factorials) {
    enum { WALKS = KEPT_QUOTIENTS + 2 };
    LOCAL_CONTEXT(context);
    MPFR_SCOPE(context);
    LOCAL_MPQ(expected);
    LOCAL_MPZ(actual);
    uint64_t seed = 1, rests[WALKS] = {0, 0, 190, 300, 5, 300},
             counts[WALKS] = {190, 900, 210, 300, 400, 300};
    for (size_t round = 0, walk = 0; round < test_rounds(3000); round++) {
        walk = random_below(&seed, 4) ? walk : random_below(&seed, WALKS);
        const uint64_t reach = random_below(&seed, 8) ? 2 : 16;
        counts[walk] =
            word_magnitude((int64_t)(counts[walk] + random_below(&seed, 2 * reach + 1) - reach));
        if (walk >= 2)
            rests[walk] = word_magnitude((int64_t)(rests[walk] + random_below(&seed, 5) - 2));
        const Quotient quotient = {rests[walk] + counts[walk], rests[walk],
                                   walk == 2 || walk == 3 ? counts[walk] : 0};
        naive_quotient(expected, quotient);
        cr_assert_eq(shared_quotient(context, actual, quotient), STATUS_OK);
        cr_assert(mpz_cmp(actual, mpq_numref(expected)) == 0, "round %zu", round);
        LOCAL_INTERVAL(enclosure, round / 100 % 2 ? 40 : 300);
        cr_assert_eq(interval_shared_quotient(context, enclosure, quotient), STATUS_OK);
        cr_assert(interval_contains_q(enclosure, expected), "round %zu", round);
        expect_narrow(enclosure, interval_precision(enclosure) - 4, "a quotient");
    }
}

Test(neighbours, a_refusal_leaves_no_value_behind) {
    LOCAL_CONTEXT(context);
    LOCAL_MPQ(expected);
    LOCAL_MPZ(actual);
    for (uint64_t n = 1000; n < 1000 + 100 * KEPT_QUOTIENTS; n += 100)
        cr_assert_eq(shared_quotient(context, actual, (Quotient){.top = n}), STATUS_OK);
    context->limits.digits = 10;
    cr_assert_eq(shared_quotient(context, actual, (Quotient){.top = 5000}), STATUS_TOO_LARGE);
    context->limits.digits = 1e6;
    cr_assert_eq(shared_quotient(context, actual, (Quotient){.top = 5001}), STATUS_OK);
    naive_quotient(expected, (Quotient){.top = 5001});
    cr_assert(mpz_cmp(actual, mpq_numref(expected)) == 0);
}
