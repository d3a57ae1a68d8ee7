/* Hardware intervals, against MPFR alone. */
#include "approx/ball.h"
#include "approx/mpfr_scope.h"
#include "unit/rules.h"

enum { TRUE_BITS = 160 };

static double random_unit(uint64_t *seed) {
    return (double)(random_word(seed) >> 11) * 0x1p-52 - 1;
}

/* Some centres are near where a reduction changes, or a result cancels. */
static Ball random_ball(uint64_t *seed) {
    static const double steps[] = {1, 0.5, M_PI_4, M_LN2 / 2, M_SQRT2};
    static const int spreads[] = {2, 10, 50, 1020};
    const int spread = spreads[random_below(seed, 4)];
    double centre = ldexp(random_unit(seed), (int)(random_unit(seed) * spread));
    if (random_below(seed, 6) == 0)
        return ball_of_word((int64_t)random_word(seed) >> (63 - random_below(seed, 64)));
    if (random_below(seed, 3) == 0)
        centre = steps[random_below(seed, 5)] * trunc(centre) +
                 ldexp(random_unit(seed), -(int)random_below(seed, 60));
    const double radius = ldexp(fabs(centre), -(int)random_below(seed, 60));
    return (Ball){centre, BALL_TINY + (random_below(seed, 2) ? 0 : radius)};
}

static void random_point(mpfr_ptr point, Ball ball, uint64_t *seed) {
    const bool is_low = random_below(seed, 2);
    mpfr_set_d(point, ball.centre, MPFR_RNDN);
    if (random_below(seed, 4) > 0)
        mpfr_add_d(point, point, is_low ? -ball.radius : ball.radius,
                   is_low ? MPFR_RNDU : MPFR_RNDD);
}

/* Gives whether the ball has nearly the precision of a double. */
static bool expect_within(Ball result, mpfr_ptr truth, const char *name, Ball x, Ball y) {
    if (!ball_is_known(result))
        return false;
    mpfr_sub_d(truth, truth, result.centre, MPFR_RNDZ);
    mpfr_abs(truth, truth, MPFR_RNDZ);
    if (mpfr_nan_p(truth) || mpfr_cmp_d(truth, result.radius) > 0 ||
        (ball_is_exact(result) && result.centre != trunc(result.centre)))
        cr_assert_fail("%s of %a +- %a and %a +- %a", name, x.centre, x.radius, y.centre, y.radius);
    return result.radius <= 0x1p-46 * fabs(result.centre);
}

static int true_frac(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t rounding) {
    mpfr_floor(out, x);
    return mpfr_sub(out, x, out, rounding);
}

Test(ball, functions_enclose_the_truth) {
    static const struct {
        const char *name;
        Ball (*ball)(Ball);
        int (*truth)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    } functions[] = {
        {"abs", ball_abs, mpfr_abs},         {"floor", ball_floor, mpfr_rint_floor},
        {"ceil", ball_ceil, mpfr_rint_ceil}, {"round", ball_round, mpfr_rint_round},
        {"frac", ball_frac, true_frac},      {"sqrt", ball_sqrt, mpfr_sqrt},
        {"exp", ball_exp, mpfr_exp},         {"log", ball_log, mpfr_log},
        {"log2", ball_log2, mpfr_log2},      {"log10", ball_log10, mpfr_log10},
        {"sin", ball_sin, mpfr_sin},         {"cos", ball_cos, mpfr_cos},
        {"tan", ball_tan, mpfr_tan},         {"atan", ball_atan, mpfr_atan},
    };
    MPFR_SCOPE(NULL);
    LOCAL_MPFR(point, TRUE_BITS);
    LOCAL_MPFR(truth, TRUE_BITS);
    uint64_t seed = 1;
    const size_t rounds = test_rounds(3000);
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        size_t narrow = 0;
        for (size_t round = 0; round < rounds; round++) {
            const Ball x = random_ball(&seed);
            random_point(point, x, &seed);
            functions[i].truth(truth, point, MPFR_RNDN);
            narrow += expect_within(functions[i].ball(x), truth, functions[i].name, x, x);
        }
        cr_assert_gt(10 * narrow, rounds, "%s", functions[i].name);
        cr_assert(!ball_is_known(functions[i].ball(ball_unknown())), "%s", functions[i].name);
    }
}

Test(ball, operations_enclose_the_truth) {
    static const struct {
        const char *name;
        Ball (*ball)(Ball, Ball);
        int (*truth)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    } operations[] = {{"add", ball_add, mpfr_add},
                      {"sub", ball_sub, mpfr_sub},
                      {"mul", ball_mul, mpfr_mul},
                      {"div", ball_div, mpfr_div},
                      {"pow", ball_pow, mpfr_pow}};
    MPFR_SCOPE(NULL);
    LOCAL_MPFR(left, TRUE_BITS);
    LOCAL_MPFR(right, TRUE_BITS);
    uint64_t seed = 2;
    const size_t rounds = test_rounds(6000);
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        size_t narrow = 0;
        for (size_t round = 0; round < rounds; round++) {
            const Ball x = random_ball(&seed), y = random_ball(&seed);
            random_point(left, x, &seed);
            random_point(right, y, &seed);
            operations[i].truth(left, left, right, MPFR_RNDN);
            narrow += expect_within(operations[i].ball(x, y), left, operations[i].name, x, y);
            const Ball spoilt = round % 2 ? ball_unknown() : ball_rounded(INFINITY, 0);
            if (ball_is_known(operations[i].ball(x, spoilt)) ||
                ball_is_known(operations[i].ball(spoilt, y)))
                cr_assert_fail("%s forgets that an operand is unknown", operations[i].name);
        }
        cr_assert_gt(20 * narrow, rounds, "%s", operations[i].name);
    }
}

#define REALS                                                                                      \
    "X: k | k | k | @C | @C | (@X + @X) | (@X - @X) | (@X * @X) | (@X / @X) | (@X)^2 | "           \
    "(@X)^(1/3) | "                                                                                \
    "k^(-3/2) | (-1)^k | sqrt(@X) | log(@X) | log2(k) | log10(@X) | sin(@X) | cos(@X) | atan(@X) " \
    "| "                                                                                           \
    "exp(-k * @C) | abs(@X) | frac(k * @C) | (k * @C % 1) | mu(k) | (x*x - x where x = @X) | "     \
    "(x / phi(x) where x = 2k) | (if @X < 3 then @X else @X) | half(@X) | (k > 7)",                \
        "C: 3 | pi | e | c | sqrt(2) | log(3) | zeta(3) | 1.23 | (-7) | 0 | (10^400) | (1/10^400)"

Test(ball, comparisons_and_roundings_agree_with_mpfr) {
    static const char *const grammar[] = {
        "D: c = log10(2); half(x) = x/2",
        "E: sum(@B * 2^k for k in 1..12) | sum(@W * k for k in 1..12) | [@B for k in 1..4]",
        "B: (@X < @X + pi/9) | (0.3 <= @X * e < 2) | (not sqrt(k) == 3) | (@B and k > 2) | "
        "(k % 2 or @B) | (@W > 2) | (x < 1/x where x = @X + e) | (log2(k) >= 3) | "
        "(k + 1/10^17 < sqrt(k^2 + 1/10^16))",
        "W: floor(@X + pi) | ceil(@X * e) | round(@X - c) | (@X // sqrt(2)) | floor(sqrt(k)) | "
        "floor(log10(10^k)) | round(sqrt(k)/2) | floor(pi * 10^(k + 8))",
        REALS,
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_HARDWARE, grammar, 60, IN_ALL, 0});
}

Test(ball, few_digits_agree_with_mpfr) {
    static const char *const grammar[] = {
        "D: c = log10(2); half(x) = x/2; f(0) = 1; f(k) = f(k - 1) * 0.9 + @X",
        "E: approx(@L, 3) | approx(@L, 8) | approx(@L, 13) | fixed(@L, 6)",
        "L: sum(@X + e for k in 1..30) | prod(@X + e for k in 1..30) | f(30) + e | "
        "do { s = e; for k in 1..30 { s += @X; s -= s/k/2 }; s } | sum((-1)^k/k for k in 1..99) | "
        "(@X + e where k = 5)",
        REALS,
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_HARDWARE, grammar, 60, IN_ALL, 0});
}
