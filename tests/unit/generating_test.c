/* Equations, composition and endless totals against plain iteration and finite totals. */
#include "unit/claims.h"

/* Past the blocks of a relaxed product, in words, in fractions and where division fails. */
#define IN_EVERY_RING(left, right)                                                                 \
    "(series(" left ", x, 300) mod 998244353) == (series(" right ", x, 300) mod 998244353) and "   \
    "series(" left ", x, 70) == series(" right ", x, 70)"

Test(generating, a_solution_satisfies_its_equation) {
    static const char *const sides[] = {
        "1 + x*T(x)^5",
        "2 + x/(1 - x*T(x))^2",
        "x*exp(T(x))",
        "x + log(1/(1 - T(x))) - T(x)",
        "x*cos(T(x)) + x*sin(T(x) + x)",
        "x + x*atan(T(x))",
        "x*sqrt(4 + T(x))",
        "x + x*(1 + T(x))^(-2/3)",
        "x^2 + T(x)^2/x",
        "1 + x*T(-x)*T(2x)",
        "1 + x*T(x)*T(x^2)*T(x^3)",
        "x + x*T(x^2 + x^3)",
        "x*prod(1/(1 - x^k*T(x^k)) for k in 1..)",
        "x + x*sqrt(x^2 + x^2*T(x))",
    };
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        LOCAL_TEXT(definitions);
        text_printf(&definitions, "T(x) = %s; S(x) = %s", sides[i], sides[i]);
        expect_claim(text_string(&definitions), IN_EVERY_RING("T(x)", "S(x)"));
    }
}

Test(generating, equations_hold_in_every_domain) {
    static const char definitions[] = "T(x) = 1 + x*T(x)^3; t(n) = binom(3n, n)/(2n + 1)\n"
                                      "W(x) = x*exp(W(x)); w(n) = n^(n - 1)";
    expect_claim(definitions, "(series(T(x), x, 150) mod m) == ([t(n) for n in 0..149] mod m) "
                              "for m in [2, 1e9, 2^61 - 1, 10^30]");
    expect_claim(definitions, "(egf(W(x), x, 30)[29] mod m) == w(29) % m for m in [7, 1e9]");
    expect_claim(definitions, "approx(coeff(T(x), x, 40), 12) == approx(t(40), 12)");
}

Test(generating, reversion_undoes_composition) {
    static const char definitions[] = "G(x) = 7x + sum((k^3 % 11 - 5)*x^k for k in 2..40)\n"
                                      "X(n) = [k == 1 for k in 0..n - 1]";
    expect_claim(definitions, "(series(G(revert(G(x), x)), x, n) mod m) == X(n) "
                              "for n in [1, 2, 3, 4, 5, 16, 17, 33, 200] for m in [1e9, 1e9 + 7]");
    expect_claim(definitions, "series(G(revert(G(x), x)), x, n) == X(n) for n in 1..18");
    expect_claim("C(x) = 1 + x*C(x)^2; K(x) = 2/(1 + sqrt(1 - 4x))",
                 "(series(C(x^a + x^b), x, n) mod 1e9 + 7) == (series(K(x^a + x^b), x, n) mod "
                 "1e9 + 7) for [a, b] in [[1, 2], [2, 3], [4, 6]] for n in [1, 2, 5, 8, 9, 131]");
}

Test(generating, an_endless_total_is_cut_off_late_enough) {
    static const char *const terms[] = {
        "x^k/(1 - x^k)",
        "x^(k^2 - 9k + 21)",
        "x^(k // 3)*k!",
        "x^binom(k, 2)*prod(1 + x^j for j in 1..k)",
        "x^(3k)/x^k",
        "exp(x^k) - 1",
        "log(1 - x^k)/k",
        "sin(k*x)^k",
        "(x + x^2)^isqrt(k^2)*x^(k % 5)",
        "if k % 2 == 0 then x^(k/2) else x^(k^3)",
        "sum(x^(j + k) for j in -1..k)",
        "(1 + x^k)^(1/k) - 1",
        "x^prime(k) + x^abs(k - 7)",
    };
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        LOCAL_TEXT(definitions);
        text_printf(&definitions, "f(k, x) = %s", terms[i]);
        expect_claim(text_string(&definitions),
                     "series(sum(f(k, x) for k in 1..), x, n) == "
                     "series(sum(f(k, x) for k in 1..80), x, n) and "
                     "series(prod(1 + x*f(k, x) for k in 1..), x, n) == "
                     "series(prod(1 + x*f(k, x) for k in 1..80), x, n) for n in [1, 2, 3, 20]");
    }
}

Test(generating, sparse_series_keep_only_their_steps) {
    expect_claim("", "(coeff(prod(1 + k*x^1e9 for k in 1..300), x, j*1e9) mod 1e9 + 7) == "
                     "(stirling1(301, 301 - j) mod 1e9 + 7) for j in [0, 1, 150, 300]");
    expect_claim(
        "f(x) = exp(x)/(1 - x^2) + sqrt(1 + x^3) - prod(1 + x^k for k in 1..250)",
        "series(f(x^6)*x^4 + x^10, x, 400)[6j + 4] == coeff(f(x) + x, x, j) for j in 0..65");
}

Test(generating, a_loop_shares_one_expansion) {
    for (unsigned off = 0; off < 2; off++) {
        LOCAL_SESSION(session);
        LOCAL_TEXT(printed);
        session->context->shortcuts_off = off ? SHORTCUT_SHARED_SERIES : 0;
        cr_expect_eq(
            run_program(session,
                        "check coeff(exp(c*x), x, n) == c^n/n! and egf(exp(c*x), x, n + 1) "
                        "== [c^k for k in 0..n] for c in 1..3 for n in 0..40",
                        &printed),
            0, "%s", text_string(&printed));
        cr_expect_eq(!(session->context->shortcuts_taken & SHORTCUT_SHARED_SERIES), off);
    }
}

Test(generating, special_functions_undo_their_inverses) {
    static const char close[] = "close(a, b) = abs(a - b) < 1e-40*(1 + abs(b))";
    expect_claim(close, "close(sin(asin(x)), x) and close(cos(acos(x)), x) and "
                        "close(tanh(atanh(x)), x) and close(sinh(asinh(99x)), 99x) "
                        "for x in [-0.999, -1/3, 1e-30, 0.777]");
    expect_claim(close,
                 "close(lambertw(w*exp(w)), w) for w in [-0.9999, -1/2, -1e-9, 1/3, 5, 1e9]");
    expect_claim(close, "close(x*hypergeom([1, 1], [2], -x), log(1 + x)) and "
                        "close(hypergeom([], [1/2], -x^2/4), cos(x)) for x in [-0.9, 1/3, 1, 50]");
    expect_claim(close, "close(besseli(1/2, x), sinh(x)*sqrt(2/(pi*x))) for x in [1/7, 3, 200]");
    expect_claim(close, "close(atan2(sin(a), cos(a)), a) for a in -3..3 if a != 0");
}

Test(generating, convolutions_match_their_sums) {
    static const char *const kinds[][3] = {
        {"xor", "0", "(i xor j) == k"}, {"and", "0", "(i & j) == k"},
        {"or", "0", "(i | j) == k"},    {"subset", "0", "(i & j) == 0 and i + j == k"},
        {"gcd", "1", "gcd(i, j) == k"}, {"lcm", "1", "lcm(i, j) == k"},
        {"dirichlet", "1", "i*j == k"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        LOCAL_TEXT(definitions);
        text_printf(&definitions,
                    "a(i) = (i^3 + 5) %% 23 - 9; b(j) = 3^j - 50; R(n) = %s..n - 1 + %s\n"
                    "fast(n) = convolve([a(i) for i in R(n)], [b(j) for j in R(n)], \"%s\")\n"
                    "slow(n) = [sum(a(i)*b(j) for i in R(n) for j in R(n) if %s) for k in R(n)]",
                    kinds[i][1], kinds[i][1], kinds[i][0], kinds[i][2]);
        expect_claim(text_string(&definitions),
                     "fast(n) == S and all((fast(n) mod m) == (S mod m) for m in [1e9, 1e9 + 7, "
                     "2^63]) for n in [1, 2, 16] with S = slow(n)");
    }
}

Test(generating, transforms_match_their_sums) {
    static const char list[] = "A(n) = [(k^3 + 5) % 23 - 9 for k in 1..n]";
    expect_claim(list,
                 "binomialtransform(A(n)) == [sum(binom(m, k)*A(n)[k] for k in 0..m) for m in "
                 "0..n - 1] for n in [1, 2, 3, 16, 17, 40]");
    expect_claim(list,
                 "mobiustransform(A(n)) == [sum(mu(m/d)*A(n)[d - 1] for d in divisors(m)) for "
                 "m in 1..n] for n in [1, 2, 40]");
    expect_claim(list, "eulertransform(A(n)) == series(prod((1 - x^k)^-A(n)[k - 1] for k in 1..n), "
                       "x, n + 1)[1..] for n in [1, 2, 60]");
    expect_claim(list,
                 "([invbinomialtransform(binomialtransform(A(n))), "
                 "inveulertransform(eulertransform(A(n))), "
                 "invmobiustransform(mobiustransform(A(n)))] mod m) == ([A(n), A(n), A(n)] mod m) "
                 "for [n, m] in [[300, 1e9 + 7], [30, 1e9]]");
    expect_claim("", "dirichlet(zeta(s)^3*zeta(s - 2)/zeta(s)^2, s, 100) == "
                     "[sigma(n, 2) for n in 1..100]");
}
