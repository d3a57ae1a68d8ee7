#include "unit/reading.h"

Test(parser, precedence) {
    static const char *const pairs[][2] = {
        {"a or b and not c == d", "a or (b and (not (c == d)))"},
        {"0 <= k < n in L", "0 <= k < n in L"},
        {"n mod 3 == 0", "(n mod 3) == 0"},
        {"W(100) mod 1e9+7", "W(100) mod (1000000000 + 7)"},
        {"a mod 7 mod 2n mod 2", "((a mod 7) mod (2 * n)) mod 2"},
        {"1..n+1 by 2 mod 3", "(1..(n + 1) by 2) mod 3"},
        {"1.. by 2", "1.. by 2"},
        {"1..-1", "1..(-1)"},
        {"a xor b + c * d", "a xor (b + (c * d))"},
        {"a - b + c // d % e", "a - b + (c // d % e)"},
        {"-2^2", "-(2^2)"},
        {"2^-3**2", "2^(-(3^2))"},
        {"2^3!", "2^(3!)"},
        {"-n!!", "-(n!!)"},
        {"3! !", "(3!)!"},
        {"L[0][-1]!", "L[0][-1]!"},
        {"n!==k", "(n!) == k"},
        {"k%2!=0", "(k % 2) != 0"},
        {"xor(a, b) xor c", "xor(a, b) xor c"},
        {"1 + if a then b else c or d", "1 + (if a then b else (c or d))"},
        {"_ + $1", "ans + $1"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, touching_factors) {
    static const char *const pairs[][2] = {
        {"2n^2", "2 * (n^2)"},
        {"2n!", "2 * (n!)"},
        {"(n+1)(n+2)/2", "(n + 1) * (n + 2) / 2"},
        {"n!/(k!(n-k)!)", "(n!) / ((k!) * ((n - k)!))"},
        {"a/b*2n", "a / b * 2 * n"},
        {"(2^2)n", "(2^2) * n"},
        {"f(2^n)k", "f(2^n) * k"},
        {"2e", "2 * e"},
        {"2e-x", "(2 * e) - x"},
        {"10mod 3", "10 mod 3"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, clauses) {
    static const char *const pairs[][2] = {
        {"a where a = 1, b = a+1", "a where a = 1, b = (a + 1)"},
        {"f(a where a = 1, b == 2)", "f(a where a = 1, b == 2)"},
        {"a where a = k for k in L", "(a where a = k) for k in L"},
        {"k for k in 1..n if k > 1 where n = 3", "k for k in (1..n) if (k > 1) where n = 3"},
        {"k for j in L where L = M for k in j", "k for j in (L where L = M) for k in j"},
        {"[p for [p, [e]] in F]", "[p for [p, [e]] in F]"},
        {"first(n for n in 1.. if c)", "first(n for n in (1..) if c)"},
        {"(k for k in L) mod 7", "[k for k in L] mod 7"},
        {"x = k for k in L", "x = [k for k in L]"},
        {"f(n, -1, 1/2, [a]) = 0", "f(n, -1, 1/2, [a]) = 0"},
        {"check a == b for n in L", "check (a == b) for n in L"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, literals) {
    static const char *const pairs[][2] = {
        {"[1.5e3, 0.1, .5, 5., 2e-1, 1E+2, 1.e1]", "[1500, 1/10, 1/2, 5, 1/5, 100, 10]"},
        {"[0xff, 0XaB, 0b101, 010, 1_000_000, 0xe1]", "[255, 171, 5, 10, 1000000, 225]"},
        {"9223372036854775807; 9223372036854775808", "9223372036854775807; 9223372036854775808"},
        {"1.5..2", "(3/2)..2"},
        {"1e1000000000000", "10^1000000000000"},
        {"1/2.5e-99999", "1 / (25 * (10^(-100000)))"},
        {"0e1000000000000", "0"},
        {"1,000,000,007; 12 345.5", "1000000007; 24691/2"},
        {"binom(200,100)", "binom(200, 100)"},
        {"[1,0,01,0001]", "[1, 0, 1, 1]"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, pasted_input) {
    static const char *const pairs[][2] = {
        {"\xef\xbb\xbf"
         "1\r\n\t2\r3\x1a",
         "1; 2; 3"},
        {"a×b·c⋅d∗e÷f−g–h", "(a * b * c * d * e / f) - g - h"},
        {"a ≤ b ≥ c ≠ d ⊕ 2π", "a <= b >= c != (d xor (2 * pi))"},
        {"4≠24", "4 != 24"},
        {"10⁹+7; 2⁻¹⁰; 2³!; x²y", "(10^9) + 7; 2^(-10); (2^3)!; (x^2) * y"},
        {"Ｗ（１２，３）［０］", "W(12, 3)[0]"},
        {"1\u00a0000\u202f000\u2009+\u00a01e−1", "1000000 + (1/10)"},
        {"a MOD 7; a Mod MOD; MOD = 2MOD + 1; 9MOD 2",
         "a mod 7; a mod MOD; MOD = (2 * MOD) + 1; 9 mod 2"},
        {"octal(“0.77”)", "octal(\"0.77\")"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, lines) {
    static const char *const pairs[][2] = {
        {"1 + # one\n\n 2\n-3", "1 + 2; -3"},
        {"f(1,\n2\n)", "f(1, 2)"},
        {"1..\n5", "1..; 5"},
        {"5!\n3", "5!; 3"},
        {"f(n) =\n if n\n then 1\n else 2\n3", "f(n) = if n then 1 else 2; 3"},
        {"a where a = 1,\n b = 2", "a where a = 1, b = 2"},
        {"#!/usr/bin/combi\n;;1;", "1"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(parser, ambiguous_forms) {
    static const char *const pairs[][2] = {
        {"1/2n", "`(1/2)*n` or `1/(2*n)`"},
        {"3*2^2n", "`(2^2)*n` or `2^(2*n)`"},
        {"a % (b)(c)", "two ways"},
        {"a // -2n", "two ways"},
        {"-n^-2(k)", "two ways"},
        {"1/k!n", "two ways"},
        {"4!=24", "`4! == 24` or `4 != 24`"},
        {"2^6 == 1 mod 7", "`2^6 mod 7 == 1 mod 7`"},
        {"a != b mod 7", "only the right"},
        {"a mod 2 + b mod 2", "`(a mod 2) + (b mod 2)`"},
        {"a mod 2 * b mod 2", "`(a mod 2) * (b mod 2)`"},
        {"W(n) for n in 1..5 mod 7", "`mod 7` before the `for`"},
        {"len([1..5])", "`1..5`, or for a list of one list `[(1..5)]`"},
        {"W(10,000)", "`10_000`"},
        {"[1,234,000]", "`1_234_000`"},
        {"(1 000)", "`1_000`"},
        {"1...5", "two dots"},
        {"5!!!", "several ways"},
        {"5!!=15", "`n!! == k`"},
        {"2³⁺¹", "one integer"},
    };
    expect_refusals(pairs, COUNT(pairs));
}

Test(parser, mistakes) {
    static const char *const pairs[][2] = {
        {"0,125", "decimal point"},
        {"1,5", "decimal point"},
        {"1234,567", "found `,`"},
        {"1,000 000", "as in 10_000"},
        {"1 2+3", "between `1` and `2`"},
        {"2 n", "`2 * n`"},
        {"1.000.000", "not a number"},
        {"1__0", "not a number"},
        {"0b102", "not a number"},
        {"1..2..3", "end of the range"},
        {"(1]", "expected `)`"},
        {"1)", "closes nothing"},
        {"()", "expected a value"},
        {"f(1,)", "expected a value"},
        {"in = 3", "reserved"},
        {"2+2 = 4", "`==`"},
        {"f(n^2) = 2", "parameter"},
        {"k for 2k in L", "a name"},
        {"k for [k, 1] in L", "list of names"},
        {"sum(a for a in A, b in B)", "its own `for`"},
        {"[1, k for k in L]", "brackets of its own"},
        {"a AND b", "small letters"},
        {"a && b", "`and`"},
        {"\"0.7", "closing quote"},
        {"1+\xff", "UTF-8"},
        {"1 # \xed\xa0\x80", "UTF-8"},
        {"\xff\xfe"
         "1",
         "UTF-16"},
    };
    expect_refusals(pairs, COUNT(pairs));
}

Test(parser, tight_remainder_warns) {
    static const char *const warned[] = {"x % 1e9+7", "a*b % 10^9 + 7", "x % 2^61-1", "x%10⁹+7"};
    static const char *const silent[] = {"x % 2+1", "x % 1000 + 1", "(x % 1e9)+7", "x % (1e9+7)",
                                         "x % 1e9 + y"};
    for (size_t i = 0; i < COUNT(warned); i++) {
        READ(reading, warned[i]);
        cr_expect(reading.status == STATUS_OK && strstr(text_string(&reading.text), "warning"));
    }
    for (size_t i = 0; i < COUNT(silent); i++) {
        READ(reading, silent[i]);
        cr_expect(reading.status == STATUS_OK && !strstr(text_string(&reading.text), "warning"));
    }
}

Test(parser, knows_an_unfinished_statement) {
    static const char *const unfinished[] = {"1 +",           "f(1,\n",          "[1\n",
                                             "x =\n",         "if a\n",          "k for k ",
                                             "if a then b\n", "a where a = 1,\n"};
    static const char *const wrong[] = {"1 + *", "(1 2", "if a then b\nc d", "\"a", "1,"};
    expect_failures(unfinished, COUNT(unfinished), true);
    expect_failures(wrong, COUNT(wrong), false);
}

Test(parser, goes_on_after_the_failed_statement) {
    READ(whole, "[1 2,\n3]\n44");
    cr_expect(strstr(text_string(&whole.text), "\n; 44") && !strstr(whole.text.bytes, "test:2"));
    READ(open, "(1 + 2\n33\n44");
    cr_expect(strstr(text_string(&open.text), "; 33; 44"));
}

static Status read_repeated(const char *before, const char *middle, const char *after,
                            size_t count) {
    LOCAL_TEXT(text);
    for (size_t i = 0; i < count; i++)
        text_append(&text, before);
    text_append(&text, middle);
    for (size_t i = 0; i < count; i++)
        text_append(&text, after);
    READ(reading, text.bytes);
    cr_expect(reading.text.length < 3000);
    return reading.status;
}

Test(parser, nesting_has_a_limit) {
    static const char *const shapes[][3] = {
        {"(", "1", ")"},           {"[", "1", "]"},
        {"f(1+", "1", ")"},        {"-", "x", ""},
        {"not ", "x", ""},         {"2^", "2", ""},
        {"", "x", "! "},           {"", "x", "[0]"},
        {"", "x", " mod 2"},       {"if a then b else ", "c", ""},
        {"", "x", " where a = 1"}, {"", "x", " for a in b"},
        {"{", "1", "}"},           {"{1:", "1", "}"},
        {"x -> ", "x", ""},        {"do {", "1", "}"},
        {"while a {", "", "}"},    {"if a {", "", "}"},
        {"for a in b {", "", "}"}, {"if a {} else ", "{}", ""},
        {"do { x = ", "1", "}"},
    };
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const char *const *shape = shapes[i];
        cr_expect_eq(read_repeated(shape[0], shape[1], shape[2], MAX_NESTING), STATUS_OK, "%zu", i);
        cr_expect_eq(read_repeated(shape[0], shape[1], shape[2], MAX_NESTING + 1), STATUS_REFUSED,
                     "%zu", i);
    }
    cr_expect_eq(read_repeated("1+", "1", "", 10 * (size_t)MAX_NESTING), STATUS_OK);
}

Test(parser, diagnostics_point_at_characters) {
    static const char *const pairs[][2] = {
        {"\xef\xbb\xbf"
         "2 × * 3",
         "test:1:5: error: expected a value, but found `*`\n  2 × * 3\n      ^\n"},
        {"#\r\n#\r\t１+\x1b[0m]", "test:3:4: error: `\\x1b` has no meaning here\n"
                                  "   １+\\x1b[0m]\n      ^~~~\n"},
    };
    expect_readings(pairs, COUNT(pairs));
    LOCAL_TEXT(line);
    for (int i = 0; i < 1000; i++)
        text_append(&line, i == 500 ? "@" : "1×");
    READ(reading, line.bytes);
    cr_expect(strstr(reading.text.bytes, "test:1:1001:") && strstr(reading.text.bytes, "  ...1×") &&
              strstr(reading.text.bytes, "...\n") && reading.text.length < 300);
}

/* Whatever parses must parse again from the way it is shown, and be shown the same. */
Test(parser, random_tokens) {
    static const char *const tokens[] = {
        "1",          "2.5",        "n",      "k",        "f(",          "(",     ")",     ")",
        "[",          "]",          ",",      "+",        "-",           "*",     "/",     "^",
        "!",          "²",          "..",     "==",       "<",           " mod ", " ",     "=",
        " for k in ", " if ",       " then ", " else ",   " where n = ", " not ", " xor ", "\xff",
        "|",          "<<",         "&",      " not in ", "->",          "{",     "}",     ":",
        " (mod ",     " with n = ", "+=",
    };
    uint64_t seed = 1;
    size_t accepted = 0;
    for (size_t round = test_rounds(4000); round > 0; round--) {
        LOCAL_TEXT(text);
        for (uint64_t length = 1 + random_below(&seed, 7); length > 0; length--)
            text_append(&text,
                        tokens[random_below(&seed, random_below(&seed, 2) ? 4 : COUNT(tokens))]);
        READ(first, text.bytes);
        if (first.status != STATUS_OK || first.text.length == 0 || strchr(first.text.bytes, '/'))
            continue;
        READ(second, first.text.bytes);
        cr_assert_str_eq(text_string(&second.text), first.text.bytes, "%s", text.bytes);
        accepted++;
    }
    cr_expect(accepted >= test_rounds(4000) / 20);
}
