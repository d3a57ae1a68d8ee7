/* Random expressions in x are expanded here by the schoolbook, in fractions, and by `series` and
 * `coeff` in every kind of coefficient. */
#include "unit/expressions.h"

enum { ROOM = 64 };

typedef struct {
    mpq_t terms[ROOM];
    size_t count; /* that are known */
} Naive;

static Naive *naive_new(size_t count) {
    Naive *a = memory_array(1, sizeof *a);
    for (size_t i = 0; i < ROOM; i++)
        mpq_init(a->terms[i]);
    a->count = count;
    return a;
}

static void naive_free(Naive **a) {
    for (size_t i = 0; i < ROOM; i++)
        mpq_clear((*a)->terms[i]);
    memory_free(*a);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_NAIVE(name, made) SCOPED(naive_free) Naive *name = made

/* total += factor * x^shift * a. */
static void add_multiple(Naive *total, const Naive *a, mpq_srcptr factor, size_t shift) {
    LOCAL_MPQ(product);
    total->count = a->count < total->count ? a->count : total->count;
    for (size_t i = shift; i < total->count && mpq_sgn(factor) != 0; i++) {
        mpq_mul(product, a->terms[i - shift], factor);
        mpq_add(total->terms[i], total->terms[i], product);
    }
}

static void multiply(Naive **a, const Naive *b) {
    LOCAL_NAIVE(old, *a);
    *a = naive_new(old->count < b->count ? old->count : b->count);
    for (size_t j = 0; j < (*a)->count; j++)
        add_multiple(*a, old, b->terms[j], j);
}

/* Each takes a series t with no constant term. */
static const struct {
    const char *before, *after;
    long p, q; /* (1 + t)^(p/q), if q is not 0 */
    char kind;
} FUNCTIONS[] = {
    {"(1/(1+", "))", -1, 1, 0},      {"((1+", ")^7)", 7, 1, 0},         {"((1+", ")^-3)", -3, 1, 0},
    {"((1+", ")^1000)", 1000, 1, 0}, {"((1/(1+", "))^20)", -20, 1, 0},  {"sqrt(1+", ")", 1, 2, 0},
    {"((1+", ")^(-3/2))", -3, 2, 0}, {"(root(8+8*", ",3)/2)", 1, 3, 0}, {"exp(", ")", 0, 0, 'e'},
    {"log(1+", ")", 0, 0, 'l'},      {"sin(", ")", 0, 0, 's'},          {"cos(", ")", 0, 0, 'c'},
    {"atan(", ")", 0, 0, 'a'},
};
enum { RATIONAL_FUNCTIONS = 3, ALL_FUNCTIONS = sizeof FUNCTIONS / sizeof *FUNCTIONS };

static void taylor_coefficient(mpq_ptr out, size_t function, unsigned long k) {
    const char kind = FUNCTIONS[function].kind;
    LOCAL_MPQ(factor);
    mpq_set_ui(out, 1, 1);
    for (unsigned long i = 0; i < k && kind != 'l' && kind != 'a'; i++) {
        const long p = FUNCTIONS[function].p, q = FUNCTIONS[function].q;
        mpq_set_si(factor, kind ? 1 : p - q * (long)i, (i + 1) * (unsigned long)(kind ? 1 : q));
        mpq_canonicalize(factor);
        mpq_mul(out, out, factor);
    }
    if (kind == 'l' || kind == 'a')
        mpq_set_ui(out, k > 0, k > 0 ? k : 1);
    if (kind == 'l' ? k % 2 == 0 : kind && kind != 'e' && k % 4 >= 2)
        mpq_neg(out, out);
    if (kind == 'c' ? k % 2 == 1 : (kind == 's' || kind == 'a') && k % 2 == 0)
        mpq_set_ui(out, 0, 1);
}

static Naive *compose(size_t function, const Naive *t) {
    Naive *total = naive_new(t->count);
    LOCAL_NAIVE(power, naive_new(t->count));
    LOCAL_MPQ(coefficient);
    mpq_set_ui(power->terms[0], 1, 1);
    for (size_t k = 0; k < t->count; k++) {
        taylor_coefficient(coefficient, function, k);
        add_multiple(total, power, coefficient, 0);
        multiply(&power, t);
    }
    return total;
}

static void write_fraction(Text *text, mpq_srcptr number) {
    const size_t start = text->length;
    const size_t room =
        mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10) + 3;
    text_truncate(text, start + strlen(mpq_get_str(text_extend(text, room), 10, number)));
}

typedef struct {
    uint64_t seed;
    size_t count, functions;
    Text text;
} Maker;

static Naive *random_polynomial(Maker *maker) {
    Naive *a = naive_new(maker->count);
    const bool is_dense = random_below(&maker->seed, 3) == 0;
    const size_t length = is_dense ? maker->count : 1 + random_below(&maker->seed, 3);
    LOCAL_MPQ(term);
    text_append(&maker->text, "(0");
    for (size_t i = 0; i < length; i++) {
        const size_t power = is_dense ? i : random_below(&maker->seed, 5);
        mpq_set_si(term, (long)random_below(&maker->seed, 9) - 4,
                   random_below(&maker->seed, 8) ? 1 : 3);
        mpq_canonicalize(term);
        mpq_add(a->terms[power], a->terms[power], term);
        text_append(&maker->text, "+(");
        write_fraction(&maker->text, term);
        text_printf(&maker->text, ")*x^%zu", power);
    }
    text_append(&maker->text, ")");
    return a;
}

static Naive *random_series(Maker *maker, unsigned depth);

static Naive *random_without_constant(Maker *maker, unsigned depth) {
    text_append(&maker->text, "(");
    Naive *a = random_series(maker, depth);
    text_append(&maker->text, "-(");
    write_fraction(&maker->text, a->terms[0]);
    text_append(&maker->text, "))");
    mpq_set_ui(a->terms[0], 0, 1);
    return a;
}

static Naive *random_pair(Maker *maker, unsigned depth, char operation) {
    LOCAL_MPQ(sign);
    text_append(&maker->text, "(");
    Naive *a = random_series(maker, depth);
    text_repeat(&maker->text, operation, 1);
    LOCAL_NAIVE(b, random_series(maker, depth));
    text_append(&maker->text, ")");
    mpq_set_si(sign, operation == '+' ? 1 : -1, 1);
    if (operation == '*')
        multiply(&a, b);
    else
        add_multiple(a, b, sign, 0);
    return a;
}

/* A division by x, or by a series that only cancellation shows to start with x. */
static Naive *random_shift(Maker *maker, unsigned depth) {
    text_append(&maker->text, "(");
    Naive *a = random_without_constant(maker, depth);
    text_append(&maker->text, random_below(&maker->seed, 2) ? "/x)" : "/(1/(1-x)-1)/(1-x))");
    a->count--;
    for (size_t i = 0; i < a->count; i++)
        mpq_swap(a->terms[i], a->terms[i + 1]);
    return a;
}

static Naive *random_series(Maker *maker, unsigned depth) {
    if (depth == 0)
        return random_polynomial(maker);
    const uint64_t choice = random_below(&maker->seed, 8);
    if (choice < 3)
        return random_pair(maker, depth - 1, "+-*"[choice]);
    if (choice == 3)
        return random_shift(maker, depth - 1);
    const size_t function = random_below(&maker->seed, maker->functions);
    text_append(&maker->text, FUNCTIONS[function].before);
    LOCAL_NAIVE(t, random_without_constant(maker, depth - 1));
    text_append(&maker->text, FUNCTIONS[function].after);
    return compose(function, t);
}

/* Both expressions must print alike, or fail alike, inside each of these. */
static void expect_same(Session *session, const char *tried, const char *expected) {
    static const char *const ASKS[][2] = {
        {"", ""},        {"", " mod 998244353"}, {"", " mod 2^64-59"}, {"", " mod 2^89-1"},
        {"", " mod 35"}, {"", " mod 1000*1009"}, {"approx(", ", 12)"},
    };
    for (size_t i = 0; i < sizeof ASKS / sizeof *ASKS; i++) {
        LOCAL_TEXT(program);
        LOCAL_TEXT(got);
        LOCAL_TEXT(wanted);
        text_printf(&program, "%s%s%s", ASKS[i][0], expected, ASKS[i][1]);
        const int status = run_program(session, text_string(&program), &wanted);
        text_truncate(&program, 0);
        text_printf(&program, "%s%s%s", ASKS[i][0], tried, ASKS[i][1]);
        cr_assert_eq(run_program(session, text_string(&program), &got), status, "%s: %s",
                     text_string(&program), session->context->failure.message);
        cr_assert_str_eq(text_string(&got), text_string(&wanted), "%s", text_string(&program));
    }
}

static void try_expressions(uint64_t seed, size_t rounds, size_t count, unsigned depth,
                            size_t functions) {
    LOCAL_SESSION(session);
    Maker maker = {seed, count, functions, {0}};
    const Thresholds usual = session->context->thresholds;
    for (size_t round = 0; round < test_rounds(rounds); round++) {
        /* With no trial in exact numbers, each domain has to do the work itself. */
        session->context->thresholds.eager_bits = round % 2 ? usual.eager_bits : usual.kept_bits;
        LOCAL_NAIVE(a, random_series(&maker, 1 + (unsigned)round % depth));
        LOCAL_TEXT(tried);
        LOCAL_TEXT(expected);
        text_printf(&tried, "series(%s, x, %zu)", text_string(&maker.text), a->count);
        for (size_t i = 0; i < a->count; i++) {
            text_append(&expected, i == 0 ? "[" : ", ");
            write_fraction(&expected, a->terms[i]);
        }
        text_append(&expected, "]");
        expect_same(session, text_string(&tried), text_string(&expected));

        text_truncate(&tried, 0);
        text_truncate(&expected, 0);
        text_printf(&tried, "coeff(%s, x, %zu)", text_string(&maker.text), a->count - 1);
        write_fraction(&expected, a->terms[a->count - 1]);
        expect_same(session, text_string(&tried), text_string(&expected));
        text_free(&maker.text);
    }
}

Test(series, deep_expressions_agree_with_the_schoolbook) {
    try_expressions(1, 120, 9, 4, ALL_FUNCTIONS);
}

/* Long enough for Newton's iteration and packed products. */
Test(series, long_expansions_agree_with_the_schoolbook) {
    try_expressions(2, 14, 62, 2, ALL_FUNCTIONS);
}

/* The far coefficient comes by halving, and the list by plain expansion. */
Test(series, far_coefficients_agree_with_the_expansion) {
    LOCAL_SESSION(session);
    Maker maker = {3, 6, RATIONAL_FUNCTIONS, {0}};
    for (size_t round = 0; round < test_rounds(20); round++) {
        LOCAL_NAIVE(unused, random_series(&maker, 2));
        LOCAL_TEXT(tried);
        LOCAL_TEXT(expected);
        LOCAL_TEXT(program);
        const uint64_t n = 700 + random_below(&maker.seed, 600);
        text_printf(&program, "series(%s, x, %lu)[-1]", text_string(&maker.text), n + 1);
        cr_assert_eq(run_program(session, text_string(&program), &expected), 0);
        text_printf(&tried, "coeff(%s, x, %lu)", text_string(&maker.text), n);
        expect_same(session, text_string(&tried), text_string(&expected));
        text_free(&maker.text);
    }
}
