#include "domain/factorisation.h"
#include "primes/primality.h"
#include "unit/support.h"

typedef struct {
    Value factored, exact;
} Twin;

static void clear_twin(Twin *twin) {
    value_clear(&twin->factored);
    value_clear(&twin->exact);
}

static Twin random_leaf(uint64_t *seed) {
    LOCAL_MPZ(n);
    LOCAL_MPZ(k);
    LOCAL_MPZ(exact);
    const uint64_t small = random_below(seed, 90), terms = random_below(seed, 7);
    mpz_set_ui(k, small);
    mpz_set_si(n, (int64_t)random_word(seed) >> (25 + random_below(seed, 38)));
    switch (random_below(seed, 5)) {
    case 0:
        mpz_fac_ui(exact, small);
        return (Twin){factored_factorial(k), value_take_mpz(exact)};
    case 1:
        mpz_2fac_ui(exact, small);
        return (Twin){factored_double_factorial(k), value_take_mpz(exact)};
    case 2:
        mpz_bin_ui(exact, n, terms);
        return (Twin){factored_binomial(n, AS_MPZ(value_word((int64_t)terms))),
                      value_take_mpz(exact)};
    case 3:
        mpz_bin_ui(exact, n, terms);
        mpz_fac_ui(k, terms);
        mpz_mul(exact, exact, k);
        return (Twin){factored_falling(n, AS_MPZ(value_word((int64_t)terms))),
                      value_take_mpz(exact)};
    default:
        return (Twin){value_from_mpz(n), value_from_mpz(n)};
    }
}

/* Sums are left out where the result has to be factored. */
static Twin random_twin(Context *context, uint64_t *seed, unsigned depth, bool has_sums) {
    if (depth == 0)
        return random_leaf(seed);
    Domain factored = domain_factored(context), exact = domain_exact();
    SCOPED(clear_twin) Twin left = random_twin(context, seed, depth - 1, has_sums);
    SCOPED(clear_twin)
    Twin right = random_twin(context, seed, (unsigned)random_below(seed, depth), has_sums);
    Twin result = {0};
    if (random_below(seed, 4) == 0) {
        const Value exponent =
            value_word((int64_t)random_below(seed, 5) - (value_sign(left.exact) ? 2 : 0));
        cr_assert(domain_power(context, &factored, left.factored, exponent, &result.factored) ==
                      STATUS_OK &&
                  domain_power(context, &exact, left.exact, exponent, &result.exact) == STATUS_OK);
        return result;
    }
    Operation operation =
        has_sums ? (Operation)random_below(seed, 4) : (Operation)(MULTIPLY + random_below(seed, 2));
    if (operation == DIVIDE && value_sign(right.exact) == 0)
        operation = MULTIPLY;
    cr_assert(domain_operate(context, &factored, operation, left.factored, right.factored,
                             &result.factored) == STATUS_OK &&
              domain_operate(context, &exact, operation, left.exact, right.exact, &result.exact) ==
                  STATUS_OK);
    return result;
}

Test(factored, arithmetic_agrees_with_exact) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 1;
    size_t wrong = 0;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        context->thresholds.kept_bits = round % 2 ? 63 : 0;
        SCOPED(clear_twin) Twin twin = random_twin(context, &seed, (unsigned)(round % 7), true);
        LOCAL_VALUE(built);
        bool is_square;
        mpq_srcptr exact = AS_MPQ(twin.exact);
        wrong += factored_build(context, twin.factored, &built) != STATUS_OK ||
                 value_compare_rationals(built, twin.exact) != 0;
        wrong += factored_sign(twin.factored) != value_sign(twin.exact);
        wrong += factored_is_surely_integer(twin.factored) && !value_is_integer(twin.exact);
        wrong += factored_is_square(context, twin.factored, &is_square) != STATUS_OK ||
                 is_square != (mpz_perfect_square_p(mpq_numref(exact)) &&
                               mpz_perfect_square_p(mpq_denref(exact)));
    }
    cr_assert_eq(wrong, 0);
}

static Status collect_rising_primes(void *state, Value prime, Value exponent) {
    Powers *powers = state;
    if (!big_is_prime(AS_MPZ(prime)) || value_sign(exponent) == 0 ||
        (powers->count &&
         value_compare_rationals(powers->items[powers->count - 1].base, prime) >= 0))
        return STATUS_CHECK_FAILED;
    powers_push(powers, value_retain(prime), value_retain(exponent));
    return STATUS_OK;
}

Test(factored, primes_multiply_back) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(2000); round++) {
        SCOPED(clear_twin) Twin twin = random_twin(context, &seed, (unsigned)(round % 7), false);
        if (value_sign(twin.exact) == 0)
            continue;
        LOCAL_FACTORISATION(factorisation);
        LOCAL_POWERS(primes);
        LOCAL_VALUE(built);
        LOCAL_MPQ(magnitude);
        mpq_abs(magnitude, AS_MPQ(twin.exact));
        cr_assert(factorisation_of(context, twin.factored, &factorisation) == STATUS_OK &&
                  factorisation_walk(context, &factorisation, collect_rising_primes, &primes) ==
                      STATUS_OK &&
                  powers_build(context, &primes, &built) == STATUS_OK &&
                  mpq_equal(AS_MPQ(built), magnitude));
    }
}
