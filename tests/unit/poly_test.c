#include "modular/poly.h"
#include "unit/support.h"

static const uint64_t MODULI[] = {
    2, 7, 360, 101 * 103, 998244353, 1000000007, 1ULL << 63, (1ULL << 61) - 1, UINT64_MAX - 58};
enum { MODULUS_COUNT = sizeof MODULI / sizeof *MODULI, ROOM = 300 };

typedef struct {
    uint64_t terms[ROOM + 1];
    size_t count;
} Sample;

typedef struct {
    Context *context;
    uint64_t seed;
    WordModulus mod;
    size_t count;
} Trial;

/* Dense or sparse, long or short, so that both sides of every threshold are met. */
static Sample random_sample(Trial *trial, uint64_t constant) {
    Sample sample = {.count = 1 + random_below(&trial->seed, ROOM)};
    const uint64_t spacing = 1ULL << 2 * random_below(&trial->seed, 4);
    for (size_t i = 1; i < sample.count; i++)
        if (random_below(&trial->seed, spacing) == 0)
            sample.terms[i] = random_below(&trial->seed, 4)
                                  ? random_below(&trial->seed, trial->mod.m)
                                  : trial->mod.m - 1;
    sample.terms[0] = constant % trial->mod.m;
    return sample;
}

static Sample naive_product(const Trial *trial, const Sample *a, const Sample *b) {
    Sample product = {.count = trial->count};
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count && i + j < product.count; j++)
            product.terms[i + j] = word_add(
                product.terms[i + j], word_mul(a->terms[i], b->terms[j], &trial->mod), &trial->mod);
    return product;
}

/* x a'. */
static Sample weighted(const Trial *trial, Sample a) {
    for (size_t i = 0; i < a.count; i++)
        a.terms[i] = word_mul(i, a.terms[i], &trial->mod);
    return a;
}

static void expect_same(const Trial *trial, Sample a, Sample b) {
    size_t i = 0;
    while (i < trial->count && a.terms[i] == b.terms[i])
        i++;
    cr_assert_eq(i, trial->count, "term %zu of %zu differs mod %lu", i, trial->count, trial->mod.m);
}

static bool has_reciprocals(const Trial *trial) {
    for (size_t i = 1; i < trial->count; i++)
        if (word_gcd(i, trial->mod.m) != 1)
            return false;
    return true;
}

static void run_trials(void (*attempt)(Trial *trial)) {
    LOCAL_CONTEXT(context);
    const bool avx2 = context->avx2;
    Trial trial = {.context = context, .seed = 7};
    for (size_t round = 0; round < test_rounds(270); round++) {
        context->avx2 = avx2 && round % 2;
        trial.mod = word_modulus(MODULI[round % MODULUS_COUNT]);
        trial.count = 1 + random_below(&trial.seed, round % 4 ? ROOM : 40);
        attempt(&trial);
    }
}

static void try_product_and_quotient(Trial *trial) {
    const Sample a = random_sample(trial, random_word(&trial->seed));
    const Sample b = random_sample(trial, random_word(&trial->seed));
    Sample out = {.count = trial->count};
    poly_mul(trial->context, out.terms, out.count, a.terms, a.count, b.terms, b.count, &trial->mod);
    expect_same(trial, out, naive_product(trial, &a, &b));
    const Status status = poly_divide(trial->context, out.terms, out.count, a.terms, a.count,
                                      b.terms, b.count, &trial->mod);
    cr_assert_eq(status, word_gcd(b.terms[0], trial->mod.m) == 1 ? STATUS_OK : STATUS_UNABLE);
    if (status != STATUS_OK)
        return;
    expect_same(trial, naive_product(trial, &out, &b), a);

    LOCAL_MPZ(n);
    mpz_set_ui(n, out.count - 1);
    uint64_t term;
    cr_assert_eq(poly_quotient_term(trial->context, &term, n, a.terms, a.count, b.terms, b.count,
                                    &trial->mod),
                 STATUS_OK);
    cr_assert_eq(term, out.terms[out.count - 1]);

    cr_assert_eq(poly_inverse(trial->context, out.terms, out.count, b.terms, b.count, &trial->mod),
                 STATUS_OK);
    expect_same(trial, naive_product(trial, &out, &b), (Sample){{1}, 1});

    Sample extended = {.count = out.count};
    const size_t known = 1 + random_below(&trial->seed, out.count);
    memcpy(extended.terms, out.terms, known * sizeof *out.terms);
    cr_assert_eq(poly_extend_inverse(trial->context, extended.terms, known, out.count, b.terms,
                                     b.count, &trial->mod),
                 STATUS_OK);
    expect_same(trial, extended, out);
}

Test(poly, products_and_quotients) {
    run_trials(try_product_and_quotient);
}

static void try_exp_and_log(Trial *trial) {
    const Status expected = has_reciprocals(trial) ? STATUS_OK : STATUS_UNABLE;
    Sample a = random_sample(trial, 0), out = {.count = trial->count};
    cr_assert_eq(poly_exp(trial->context, out.terms, out.count, a.terms, a.count, &trial->mod),
                 expected);
    if (expected == STATUS_OK) {
        const Sample slope = weighted(trial, a);
        cr_assert_eq(out.terms[0], 1);
        expect_same(trial, weighted(trial, out), naive_product(trial, &out, &slope));
    }
    a.terms[0] = 1;
    cr_assert_eq(poly_log(trial->context, out.terms, out.count, a.terms, a.count, &trial->mod),
                 expected);
    if (expected == STATUS_OK) {
        const Sample slope = weighted(trial, out);
        cr_assert_eq(out.terms[0], 0);
        expect_same(trial, weighted(trial, a), naive_product(trial, &a, &slope));
    }
}

Test(poly, exp_and_log_solve_their_equations) {
    run_trials(try_exp_and_log);
}

static void try_sqrt(Trial *trial) {
    const Sample a = random_sample(trial, 1);
    Sample out = {.count = trial->count};
    const Status status =
        poly_sqrt(trial->context, out.terms, out.count, a.terms, a.count, &trial->mod);
    cr_assert_eq(status, trial->mod.m % 2 || out.count == 1 ? STATUS_OK : STATUS_UNABLE);
    if (status != STATUS_OK)
        return;
    cr_assert_eq(out.terms[0], 1);
    expect_same(trial, naive_product(trial, &out, &out), a);
}

Test(poly, square_roots) {
    run_trials(try_sqrt);
}

static void try_power(Trial *trial) {
    const Sample a = random_sample(trial, random_below(&trial->seed, 4));
    const uint64_t exponent = random_below(&trial->seed, 1ULL << random_below(&trial->seed, 11));
    Sample expected = {{1}, 1}, out = {.count = trial->count};
    for (unsigned bit = word_bit_length(exponent); bit--;) {
        expected = naive_product(trial, &expected, &expected);
        if (exponent >> bit & 1)
            expected = naive_product(trial, &expected, &a);
    }
    LOCAL_MPZ(big);
    mpz_set_ui(big, exponent);
    cr_assert_eq(
        poly_power(trial->context, out.terms, out.count, a.terms, a.count, big, &trial->mod),
        STATUS_OK);
    expect_same(trial, out, expected);
}

Test(poly, powers) {
    run_trials(try_power);
}

static void try_linear_factors(Trial *trial) {
    const size_t n = trial->count - 1;
    const Sample c = random_sample(trial, 5);
    Sample product = {{1}, 1}, rising = {{1}, 1}, out = {.count = trial->count};
    for (size_t i = 0; i < n; i++) {
        product = naive_product(trial, &product, &(Sample){{c.terms[i], 1}, 2});
        rising = naive_product(trial, &rising, &(Sample){{i % trial->mod.m, 1}, 2});
    }
    cr_assert_eq(poly_linear_product(trial->context, out.terms, c.terms, n, &trial->mod),
                 STATUS_OK);
    expect_same(trial, out, product);
    cr_assert_eq(poly_rising(trial->context, out.terms, n, &trial->mod), STATUS_OK);
    expect_same(trial, out, rising);
}

Test(poly, linear_factors) {
    run_trials(try_linear_factors);
}
