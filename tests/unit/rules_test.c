/* Each shortcut of the planner and the evaluator, against the plain route. */
#include "unit/rules.h"

#define CONSTANTS "C: 3 | 1 | 2 | 0 | (-1) | (-7) | 12 | (1/2) | (-5/3) | (2^70)"

Test(rules, sums_of_polynomials) {
    static const char *const grammar[] = {
        "D: cube(x) = x^3; power(x, n) = x^n; one(x) = 1; kink(555) = 0; kink(x) = x; four = 4; "
        "ramp(x) = if x < 300 then x^2 else 600 - x",
        "E: sum(@T for k in @R) | sum(@T for k in @R if @B) | sum(@T + @X for k in @R) | "
        "sum(@T * j for j in 1..3 for k in @R) | sum(@T * j for k in @R for j in 1..3)",
        "R: 1..700 | -400..450 | 900..1 by -2 | 1/2..600 by 3/2 | 2^70..2^70 + 600 | "
        "2^63 - 300..2^63 + 300 | 2^63 - 600..2^63 - 1 | -2^63..-2^63 + 500",
        "T: k | k | k | @C | @C | (@T + @T) | (@T - @T) | (@T * @T) | (@T / @C) | (@T)^2 | "
        "(@T)^0 | cube(@T) | power(@T, 2) | one(@T) | binom(@T, 3) | C(k - 9, 2) | "
        "choose(@L, 2) | rising(@T, four) | falling(@T, 2) | (x^2 - x where x = @T) | "
        "(if @B then @T else @T) | kink(@L) | ramp(@L) | sum(@T * j for j in 1..3)",
        "L: k | (k + 5) | (2k - 301) | (500 - k) | (1000 - 3k)",
        "B: (@L < @L) | (@L >= 250) | (@L == 300) | (@L != @L) | (@B and @B) | (@B or @B) | "
        "(not @B) | @L | (100 <= k < 500)",
        /* These only look like polynomials. */
        "X: k // 2 | 1/(k - 550) | k^-1 | abs(k - 600) | 2^(k % 3) | k^2 % 5 | one(1/(k - 550)) | "
        "(1 where x = 1/(k - 550)) | power(k, k % 2) | 0*(1/(k - 550)) | "
        "sum(j for j in 1..k % 9) | (1/(k - 550))^0",
        CONSTANTS,
        NULL,
    };
    compare_when_forced((RuleTest){SHORTCUT_POLYNOMIAL_SUM, grammar, 100, IN_ALL, 0},
                        SHORTCUT_POLYNOMIAL_SUM);
}

Test(rules, linear_recurrences) {
    static const char *const grammar[] = {
        "D: f(0) = @C; f(1) = @C; f(2) = @C; f(n) = @R | f(n) = if n < 3 then @C + n else @R | "
        "f(n) = if n <= 2 then @C else if n @O 150 then @R else @R | "
        "f(0) = 1; f(1) = 2; f(2) = 5; f(n) = (@R) % @Q | "
        "f(0) = 1; f(1) = 2; f(2) = 5; f(n) = (@R) mod @Q | "
        "f(0) = 1; f(1) = @C; f(2) = 5; f(100) = @C; f(n) = @R | "
        "g(n, c) = if n < 3 then c else c*g(n - 1, c) - g(n - 3, c) + @W; f(n) = g(n, @C)",
        "E: f(1500) | f(1501) | f(2000) - f(1999)",
        "R: @P | @P + @P | @P - @P + @W | @P + @W | (@P + @W) / 2 | @P + @X | "
        "sum(j*f(n - j) for j in 1..3) | x + 2x + @W where x = @P",
        "P: f(n - 1) | f(n - 2) | f(n - 3) | @K * f(n - 1) | f(n - 2) * @K",
        "W: @C | n | n^2 | (-1)^n | 2^n | n*3^(n - 5) | binom(n, 2) | (1/2)^n | 2^(200 - n) | "
        "choose(n - 50, 2)",
        "X: n % 3 | 1/(n - 700) | n // 2 | (n == 700)",
        "K: 2 | 0 | (-1) | 3 | (1/2)",
        "O: < | > | == | !=",
        "Q: 1000003 | 1000 | 1 | (2^80 + 13)",
        CONSTANTS,
        NULL,
    };
    compare_with_plain_route(
        (RuleTest){SHORTCUT_LINEAR_RECURRENCE, grammar, 60, IN_ALL, SHORTCUT_MEMO});
}

Test(rules, quotients_that_cancel) {
    static const char *const grammar[] = {
        "E: @F / @F | @F * @F / (@F * @F) | @C * @F / @F / @F | @F / (@F / @C)",
        "F: (@N)! | (@N)! | binom(90000, @N + 20000) | 6^(4*@N) | (-10)^(3*@N) | (2/3)^(5*@N) | "
        "falling(20000, @N) | ((@N)! + 1) | (2*@N)!!",
        "N: 7000 | 7001 | 7500 | 8191",
        CONSTANTS,
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_CANCEL, grammar, 20, IN_EXACT, 0});
}

Test(rules, digits_made_in_base_ten) {
    static const char *const grammar[] = {
        "E: @C^@N | (@N)! | binom(3*@N, @N) | catalan(@N) | fib(4*@N) | (-3)^(2*@N)",
        "N: 30000 | 30001 | 40000",
        "C: 7 | 10 | (-10) | 1000 | (-7) | (7/2)",
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_DECIMAL, grammar, 10, IN_EXACT, 0});
}

Test(rules, inlined_functions) {
    static const char *const grammar[] = {
        "D: f(x, y) = @A; g(x) = f(@V, x) + @C; h(0) = 5; h(x) = f(x, @V); pair([x, y]) = @A",
        "E: @G | sum(@G * k + f(k, 2) for k in 1..4) | [f(k, @G) for k in 0..2] | "
        "f(x, y) + f(y, x) where x = @G, y = @G",
        "G: g(@C) | f(@G, @G) | g(@G) | h(@G) | pair([@G, @C]) | @C | 3^50000",
        "A: x | y | @C | (@A + @A) | (@A * @A) | (@A / @A) | (@A % 7) | (@A // 2) | "
        "(if @A < @A then @A else @A) | (x - z where z = @A) | (x * y where x = @A) | "
        "binom(@A, 2) | sum(x + k for k in 1..2) | [x, y][1]",
        "V: x | x + 1 | @C",
        CONSTANTS,
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_INLINE, grammar, 100, IN_ALL, 0});
}

Test(rules, remembered_calls) {
    static const char *const grammar[] = {
        "D: f(n, x) = if n <= 0 then @B else @R | "
        "f(n, x) = if n <= 0 then @B else g(n - 1, @X) + @P; g(n, x) = if n < 0 then 1 else @R",
        "E: f(7, @C) | sum(f(k, @C) for k in 0..5) | f(6, 1) + f(6, true) + f(6, @C) % 7",
        "R: @P + @P | @P - @C * @P | (@P + @P) % 1009 | (@P + @P) / (n + 1) | max(@P, @P) + n | "
        "sum(f(j, @X) for j in n - 2..n - 1) | @P // 3 + @P",
        "P: f(n - 1, @X) | f(n - 2, @X) | f(n // 2, @X)",
        "X: x | x | x | x + 1 | -x | n | x / 2",
        "B: x | x + n | 2^61 + x | 2^62 - x | 3^45000 + x | 1/(x - 4)",
        CONSTANTS,
        NULL,
    };
    compare_with_plain_route((RuleTest){SHORTCUT_MEMO, grammar, 100, IN_ALL, 0});
}

static void ignore_method(void *state, Span span, const char *method) {
    (void)state;
    (void)span;
    (void)method;
}

Test(rules, each_spelling_takes_its_rule_whether_or_not_methods_are_reported) {
    static const struct {
        Shortcut shortcut;
        const char *program;
    } cases[] = {
        {SHORTCUT_POLYNOMIAL_SUM, "sum(C(k, 3) + k^0 for k in 1..900)"},
        {SHORTCUT_POLYNOMIAL_SUM, "g(k, p) = k^p; n = 2; sum(g(k, n) for k in 1..900) mod 720"},
        {SHORTCUT_POLYNOMIAL_SUM, "sum(x^2 where x = 3k for k in -700..800 if 2k < 99)"},
        {SHORTCUT_POLYNOMIAL_SUM, "approx(sum(k^60 * pi for k in 13000..1/2 by -3/2))"},
        {SHORTCUT_POLYNOMIAL_SUM, "sum(k * sum(j for j in 1..n) for k in 1..900) where n = 11"},
        {SHORTCUT_LINEAR_RECURRENCE, "f(0) = 0; f(n) = f(n - 1) + binom(n, 2); f(5000) % 1009"},
        {SHORTCUT_CANCEL, "20000! / 19998!"},
        {SHORTCUT_DECIMAL, "7^n where n = 30000"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        LOCAL_SESSION(quiet);
        LOCAL_SESSION(reporting);
        LOCAL_TEXT(wanted);
        LOCAL_TEXT(answer);
        reporting->context->host.method = ignore_method;
        cr_assert_eq(run_program(quiet, cases[i].program, &wanted), 0, "%s", cases[i].program);
        cr_assert_eq(run_program(reporting, cases[i].program, &answer), 0);
        cr_assert_str_eq(text_string(&answer), text_string(&wanted));
        cr_assert(quiet->context->shortcuts_taken & cases[i].shortcut, "%s", cases[i].program);
        cr_assert_eq(reporting->context->shortcuts_taken, quiet->context->shortcuts_taken);
    }
}
