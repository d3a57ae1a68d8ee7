/* The sums of arithmetic functions, against a plain sieve. */
#include "primes/factor.h"
#include "summatory/floor_sums.h"
#include "summatory/mertens.h"
#include "summatory/summatory.h"
#include "unit/support.h"

typedef enum {
    MU,
    SQUAREFREE,
    LIOUVILLE,
    PHI,
    NUMDIV,
    SIGMA_3,
    POWERFUL,
    K_PHI,
    SQUARE_DIVISORS,
    TWO_SQUARES,
    ODD_AT_TWO,
    LATE,
    TRIANGULAR,
    RECIPROCAL,
    PRIME_CUBES,
    PRIME_CLASSES,
    FUNCTION_COUNT,
} TestFunction;

static const struct {
    uint64_t from, period;
    unsigned known;
    size_t degree;      /* at p; that at p^e is e times as much */
    const char *method; /* at 10^7 */
} SHAPES[FUNCTION_COUNT] = {
    [MU] = {0, 1, 3, 0, "inversion over a sieve"},
    [SQUAREFREE] = {0, 1, 3, 0, "squares"},
    [LIOUVILLE] = {0, 1, 3, 0, NULL},
    [PHI] = {0, 1, 3, 1, NULL},
    [NUMDIV] = {0, 1, 3, 0, "convolution"},
    [SIGMA_3] = {0, 1, 2, 3, "convolution"},
    [POWERFUL] = {0, 1, 3, 0, NULL},
    [K_PHI] = {0, 1, 3, 2, "back over"},
    [SQUARE_DIVISORS] = {0, 1, 1, 0, "back over"},
    [TWO_SQUARES] = {0, 4, 3, 0, "back over"},
    [ODD_AT_TWO] = {3, 1, 1, 1, "back over"},
    [LATE] = {500, 1, 3, 1, "back over"},
    [TRIANGULAR] = {0, 1, 1, 2, "back over"},
    [RECIPROCAL] = {0, 1, 3, 0, NULL},
    [PRIME_CUBES] = {0, 1, 1, 3, "Legendre"},
    [PRIME_CLASSES] = {0, 12, 1, 1, "Legendre"},
};

static Status local_value(const void *state, uint64_t prime, unsigned e, mpq_ptr out) {
    const int64_t p = (int64_t)prime;
    mpz_ptr value = mpq_numref(out);
    mpq_set_ui(out, 0, 1);
    switch (*(const TestFunction *)state) {
    case PHI:
    case K_PHI:
        mpz_ui_pow_ui(value, prime, *(const TestFunction *)state == PHI ? e - 1 : 2 * e - 1);
        mpz_mul_ui(value, value, prime - 1);
        break;
    case SIGMA_3:
        mpz_ui_pow_ui(value, prime, 3 * e + 3);
        mpz_sub_ui(value, value, 1);
        mpz_divexact_ui(value, value, prime * prime + prime + 1);
        mpz_divexact_ui(value, value, prime - 1);
        break;
    case PRIME_CUBES:
        mpz_ui_pow_ui(value, prime, 3);
        mpz_ui_sub(value, 5, value);
        break;
    case RECIPROCAL:
        mpq_set_ui(out, 1, e);
        break;
    default:
        mpz_set_si(value, (int64_t[FUNCTION_COUNT]){
                              [MU] = -(e == 1),
                              [SQUAREFREE] = e == 1,
                              [LIOUVILLE] = e % 2 ? -1 : 1,
                              [NUMDIV] = e + 1,
                              [POWERFUL] = e > 1,
                              [SQUARE_DIVISORS] = 2 * e + 1,
                              [TWO_SQUARES] = p % 4 == 1 ? e + 1 : p == 2 || e % 2 == 0,
                              [ODD_AT_TWO] = p ^ e,
                              [LATE] = p < 500 ? -1000 * (p % 7) : p,
                              [TRIANGULAR] = p * (p + 1) / 2,
                              [PRIME_CLASSES] = p % 12 == 5 ? p : p % 3 - 2,
                          }[*(const TestFunction *)state]);
    }
    return STATUS_OK;
}

static Summand summand_of(const TestFunction *function, uint64_t modulus) {
    const size_t degree = SHAPES[*function].degree;
    Summand summand = {.from = SHAPES[*function].from,
                       .period = SHAPES[*function].period,
                       .known = SHAPES[*function].known,
                       .value = local_value,
                       .state = function,
                       .is_on_primes = *function >= PRIME_CUBES,
                       .modulus = modulus};
    cr_assert_eq(summand_interpolate(&summand, (size_t[]){degree, 2 * degree, 3 * degree}),
                 STATUS_OK);
    return summand;
}

static void add_term(Context *context, const Summand *summand, uint64_t k, mpq_ptr sum) {
    WordFactors factors;
    LOCAL_MPQ(term);
    LOCAL_MPQ(local);
    word_factor_shared(context, k, &factors);
    if (summand->is_on_primes && (factors.count != 1 || factors.exponents[0] != 1))
        return;
    mpq_set_ui(term, 1, 1);
    for (size_t i = 0; i < factors.count; i++) {
        local_value(summand->state, factors.primes[i], factors.exponents[i], local);
        mpq_mul(term, term, local);
    }
    mpq_add(sum, sum, term);
}

static bool agrees(const Summand *summand, mpz_srcptr found, mpq_srcptr wanted) {
    LOCAL_MPZ(difference);
    mpz_set(difference, mpq_numref(wanted));
    mpz_submul(difference, found, mpq_denref(wanted));
    return mpz_divisible_ui_p(difference, summand->modulus);
}

static const uint64_t MODULI[] = {0, 1000000007, 720720, 1ULL << 40, INT64_MAX, UINT64_MAX, 0};

static uint64_t modulus_for(TestFunction function, uint64_t *seed) {
    return function == RECIPROCAL ? 1000000007 : MODULI[random_below(seed, 7)];
}

/* At the usual scale each n goes to one function, and at 16 times that to all. */
Test(summatory, every_small_n) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(found);
    uint64_t seed = 1;
    const size_t share = test_rounds(1);
    for (TestFunction function = 0; function < FUNCTION_COUNT; function++) {
        SCOPED(summand_clear) Summand summand = summand_of(&function, 0);
        LOCAL_MPQ(wanted);
        for (uint64_t n = 1; n <= 3000; n++) {
            add_term(context, &summand, n, wanted);
            if (n > 130 && (n + function) % FUNCTION_COUNT >= share)
                continue;
            summand.modulus = modulus_for(function, &seed);
            cr_assert_eq(summatory(context, &summand, n, found), STATUS_OK);
            cr_assert(agrees(&summand, found, wanted), "function %d to %lu", function, n);
        }
    }
}

Test(summatory, tables_at_each_quotient) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(found);
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(2 * FUNCTION_COUNT); round++) {
        const TestFunction function = round % FUNCTION_COUNT;
        const uint64_t n = 1 + random_below(&seed, round % 3 ? 20000 : 100);
        context->avx2 &= round < FUNCTION_COUNT || round >= 2 * FUNCTION_COUNT;
        SCOPED(summand_clear) Summand summand = summand_of(&function, modulus_for(function, &seed));
        SCOPED(quotient_sums_clear) QuotientSums sums = {0};
        LOCAL_MPQ(wanted);
        cr_assert_eq(quotient_sums_init(context, &summand, n, &sums), STATUS_OK);
        for (uint64_t k = 1; k <= n; k++) {
            add_term(context, &summand, k, wanted);
            if (n / (n / k) != k)
                continue;
            quotient_sums_between(&sums, 0, k, found);
            cr_assert(agrees(&summand, found, wanted), "function %d to %lu of %lu", function, k, n);
        }
    }
}

static void note_method(void *state, Span span, const char *method) {
    (void)span;
    text_printf(state, "%s;", method);
}

/* Far out, the difference of two sums is checked term by term, and one sum against the table. */
Test(summatory, large_n) {
    uint64_t seed = 3;
    LOCAL_MPZ(low);
    LOCAL_MPZ(high);
    for (size_t round = 0; round < test_rounds(FUNCTION_COUNT); round++) {
        LOCAL_CONTEXT(context);
        LOCAL_TEXT(methods);
        LOCAL_MPQ(wanted);
        context->host = (Host){.state = &methods, .method = note_method};
        const TestFunction function = round % FUNCTION_COUNT;
        const uint64_t n = 10000000 + random_below(&seed, 100000000), start = n - 2000;
        SCOPED(summand_clear) Summand summand = summand_of(&function, modulus_for(function, &seed));
        cr_assert_eq(summatory(context, &summand, start, low), STATUS_OK);
        cr_assert_eq(summatory(context, &summand, n, high), STATUS_OK);
        const char *method = SHAPES[function].method;
        cr_assert(!method || strstr(text_string(&methods), method), "function %d by %s", function,
                  text_string(&methods));
        for (uint64_t k = start + 1; k <= n; k++)
            add_term(context, &summand, k, wanted);
        mpz_sub(low, high, low);
        cr_assert(agrees(&summand, low, wanted), "function %d near %lu", function, n);
        SCOPED(quotient_sums_clear) QuotientSums sums = {0};
        cr_assert_eq(quotient_sums_init(context, &summand, n, &sums), STATUS_OK);
        quotient_sums_between(&sums, 0, n, low);
        mpq_set_z(wanted, low);
        cr_assert(agrees(&summand, high, wanted), "function %d to %lu", function, n);
    }
}

Test(summatory, fractions_have_no_exact_sum) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(sum);
    const TestFunction function = RECIPROCAL;
    for (size_t i = 0; i < 2; i++) {
        SCOPED(summand_clear) Summand summand = summand_of(&function, i ? 720720 : 0);
        cr_assert_eq(summatory(context, &summand, 1000, sum), STATUS_UNABLE);
    }
}

/* A new context has no table, so each n is inverted afresh. */
Test(summatory, moebius_and_omega) {
    int64_t mertens = 0, squarefree = 0, omega = 0, bigomega = 0, found;
    LOCAL_MPZ(sum);
    for (uint64_t n = 1; n <= 3000; n++) {
        WordFactors factors;
        word_factor(n, &factors);
        int64_t mu = 1;
        for (size_t i = 0; i < factors.count; i++) {
            mu *= -(factors.exponents[i] == 1);
            omega++;
            bigomega += factors.exponents[i];
        }
        mertens += mu;
        squarefree += mu * mu;
        LOCAL_CONTEXT(context);
        context->avx2 &= n % 4 < 2;
        cr_assert_eq((n % 2 ? mertens_sum : squarefree_count)(context, n, &found), STATUS_OK);
        cr_assert_eq(found, n % 2 ? mertens : squarefree, "at %lu", n);
        cr_assert_eq((n % 2 ? squarefree_count : mertens_sum)(context, n, &found), STATUS_OK);
        cr_assert_eq(found, n % 2 ? squarefree : mertens, "at %lu", n);
        cr_assert_eq(prime_factor_count_sum(context, n, n % 2, sum), STATUS_OK);
        cr_assert_eq(mpz_get_si(sum), n % 2 ? bigomega : omega, "at %lu", n);
    }
}

static void set_random(mpz_ptr out, uint64_t *seed) {
    mpz_set_si(out, (int64_t)random_word(seed) >> random_below(seed, 64));
    if (random_below(seed, 4) == 0)
        mpz_mul_ui(out, out, random_word(seed));
}

Test(summatory, floors_of_lines) {
    LOCAL_CONTEXT(context);
    LOCAL_INTEGERS(numbers);
    integers_extend(&numbers, 9);
    mpz_t *x = numbers.items;
    mpz_ptr found = x[5], wanted = x[6], k = x[7], term = x[8];
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(600); round++) {
        for (size_t i = 0; i < 4; i++)
            set_random(x[i], &seed);
        mpz_abs(x[2], x[2]);
        mpz_add_ui(x[2], x[2], 1);
        mpz_set_ui(x[4], random_below(&seed, 200));
        const FloorSum sum = {
            x[0], x[1], x[2], x[3], x[4], (unsigned)round % 3, (unsigned)round / 3 % 4};
        cr_assert_eq(floor_sum(context, &sum, found), STATUS_OK);
        mpz_set_ui(wanted, 0);
        for (uint64_t i = 0; i < mpz_get_ui(sum.count); i++) {
            mpz_add_ui(k, sum.first, i);
            mpz_set(term, sum.offset);
            mpz_addmul(term, sum.slope, k);
            mpz_fdiv_q(term, term, sum.divisor);
            mpz_pow_ui(term, term, sum.floor_power);
            mpz_pow_ui(k, k, sum.index_power);
            mpz_addmul(wanted, term, k);
        }
        cr_assert(mpz_cmp(found, wanted) == 0, "round %zu", round);
    }
}
