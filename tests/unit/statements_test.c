/* The syntax of programs: blocks, loops, sets, maps, lambdas and textbook definitions. */
#include "unit/reading.h"

Test(statements, blocks) {
    static const char *const pairs[][2] = {
        {"do {}", "do { }"},
        {"do {;\n s = 0\n\n s //= 2;; s } mod 7", "do { s = 0; s //= 2; s } mod 7"},
        {"f(do { x = 1,000\n -x }, 2,300\n)", "f(do { x = 1000; -x }, 2, 300)"},
        {"do { x = 1 +\n 2; f(x,\n 3) }", "do { x = 1 + 2; f(x, 3) }"},
        {"do { [L[i], [a]] = p; T[i][j] -= a - b }", "do { [L[i], [a]] = p; T[i][j] -= a - b }"},
        {"x *= 2; x /= 3; x %= 4; x += k for k in L",
         "x *= 2; x /= 3; x %= 4; x += [k for k in L]"},
        {"do { k for k in L }", "do { [k for k in L] }"},
        {"for a in 1.. { k for k in a }", "for a in (1..) { k for k in a }"},
        {"for a in {1} with b = a if b for c in b { continue }",
         "for a in {1} with b = a if b for c in b { continue }"},
        {"do { if a { 1 }\n else if b { 2 }\n\n else { 3 } }",
         "do { if a { 1 } else if b { 2 } else { 3 } }"},
        {"do { if a { push(L, 1) }\n -1 }", "do { if a { push(L, 1) }; -1 }"},
        {"if a { 1 } else { 2 }\nif a then 1 else 2 for a in L",
         "if a { 1 } else { 2 }; (if a then 1 else 2) for a in L"},
        {"do { while a { if b { break }; pop(L) } }", "do { while a { if b { break }; pop(L) } }"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(statements, keywords_are_still_names) {
    static const char *const pairs[][2] = {
        {"do = 3; while = 4; while + do; do(1)", "do = 3; while = 4; while + do; do(1)"},
        {"while (x); while [0]; while -1; while MOD 2",
         "while(x); while[0]; while - 1; while mod 2"},
        {"while (x) { 1 }; while -x {}; while MOD {}",
         "while x { 1 }; while (-x) { }; while MOD { }"},
        {"while(x) = {x}; while(x) + do { 1 }", "while(x) = {x}; while(x) + do { 1 }"},
        {"while (x)\n{1}; do\n{1}", "while(x); {1}; do; {1}"},
        {"return (1); return -1; break; continue", "return(1); return - 1; break; continue"},
        {"do { return (1) }; do { return -1 }", "do { return 1 }; do { return -1 }"},
        {"do { return MOD }; do { return [1] }", "do { return MOD }; do { return [1] }"},
        {"do { while = 1; break = 2; return += break; return * 2 }",
         "do { while = 1; break = 2; return += break; return * 2 }"},
        {"[with for with in 1..with [0]]", "[with for with in (1..with[0])]"},
        {"[a for x in 1.. with [a] = x, b = a]", "[a for x in (1..) with [a] = x with b = a]"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(statements, expressions) {
    static const char *const pairs[][2] = {
        {"a..b | c xor d & e << f + g >> h", "a..(b | (c xor (d & (e << (f + g) >> h))))"},
        {"not a not  in L; a not in L == b", "not (a not in L); a not in L == b"},
        {"not inside", "not inside"},
        {"{}; {:}; {1,200,\n}; {1:200,300:4}[1]", "{}; {:}; {1, 200}; {1: 200, 300: 4}[1]"},
        {"{k: v where v = 1 for k in L where L = M}",
         "{k: (v where v = 1) for k in L where L = M}"},
        {"{k for k in L}; {(k for k in L)}", "{k for k in L}; {[k for k in L]}"},
        {"(k for k in L)[9]; [k for k in L][9]", "(k for k in L)[9]; [k for k in L][9]"},
        {"f(x -> y -> x or y, (a, b) -> a, () -> 1)",
         "f(x -> (y -> (x or y)), (a, b) -> a, () -> 1)"},
        {"(x) -> x where [a, b] = L, [c] = M", "(x -> x) where [a, b] = L, [c] = M"},
        {"a for x in L with [a] = y where y = x for z in a",
         "a for x in L with [a] = (y where y = x) for z in a"},
        {"2^10(mod 7); n (mod 7); f(mode)", "(2^10) mod 7; n mod 7; f(mode)"},
        {"a + 1 != b (mod m) or c", "(((a + 1) mod m) != (b mod m)) or c"},
        {"12\\\n34 + 1.5\\\r\n0 + 2\\\n.5 + x1\\\n+ 1 # 2\\\n3",
         "1234 + (3/2) + (5/2) + x1 + 1; 3"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(statements, definitions) {
    static const char *const pairs[][2] = {
        {"a(n+1, 2n, 2*n-1, [1+n*3]) = 0", "a(n + 1, 2 * n, 2 * n - 1, [3 * n + 1]) = 0"},
        {"a(0) = 1,000, a(1) = 1,a(2) = 2,\n b = 3", "a(0) = 1000; a(1) = 1; a(2) = 2; b = 3"},
        {"a(0) = x where x = 1, y = 2, a(1) = 3", "a(0) = x where x = 1, y = 2; a(1) = 3"},
    };
    expect_readings(pairs, COUNT(pairs));
}

Test(statements, refusals) {
    static const char *const pairs[][2] = {
        {"do { 1; 2 }", "thrown away"},
        {"do { while a { f(a) } }", "thrown away"},
        {"do { if a { 1 } else { x = 2 }; 3 }", "thrown away"},
        {"do { if a { x = 1 } else if b { 2 } else { x = 3 }; 3 }", "thrown away"},
        {"do { for a in L { if a { x = 1 } else { 2 } } }", "thrown away"},
        {"for a in L { do { 1; 2 } }", "thrown away"},
        {"if a { break }", "only in a loop"},
        {"for a in L { do { continue } }", "same `do`"},
        {"for a in L { return (1) }", "only in a `do`"},
        {"do { return }", "needs a value"},
        {"1 + (x = 2)", "`==`"},
        {"f(x += 2)", "statement of its own"},
        {"[a, b] += 1", "changes a name"},
        {"[a, 1] = L", "only a name"},
        {"f(x)[0] = 1", "only a name"},
        {"L[1..2][0] = 1", "only a name"},
        {"x where [a, 1] = L", "list of names"},
        {"for a in L where L = M {}", "cannot cover"},
        {"(a, a) -> 1", "two parameters"},
        {"{1: 2, 3}", "every item"},
        {"{1, k for k in L}", "brackets of its own"},
        {"{1,000}", "1_000"},
        {"f(0n) = 1", "parameter"},
        {"f(1-n) = 1", "parameter"},
        {"f(n/2) = 1", "parameter"},
        {"f(n+1/2) = 1", "parameter"},
        {"a = 1, b", "found `,`"},
        {"a < b (mod m)", "congruence"},
        {"a mod 2 + b (mod 2)", "`mod` of its own"},
        {"a == b (mod (c == d (mod 2)))", "inside another"},
        {"a mod 2 | b mod 2", "binds loosely"},
        {"while (d | n) {}", "`n % d == 0`"},
        {"a and d | n+1", "`(n+1) % d == 0`"},
        {"not d | n", "divides"},
        {"check d | n for d in L", "divides"},
        {"do { i++\n j }", "i += 1"},
        {"x\\\n1", "no meaning"},
    };
    expect_refusals(pairs, COUNT(pairs));
}

Test(statements, know_when_they_are_unfinished) {
    static const char *const unfinished[] = {"do {",
                                             "do { x = 1\n",
                                             "f(do { if a { 1 }\n",
                                             "while a {\n",
                                             "if a { 1 } else\n",
                                             "{1:",
                                             "x +=",
                                             "x ->",
                                             "a(0) = 1,\n",
                                             "a(0) = 1, a(",
                                             "12\\",
                                             "12\\\n",
                                             "if 12\\\n",
                                             "do {\n x = = 1\n",
                                             "f(n) = {\n s = 0\n"};
    static const char *const wrong[] = {"for a in L", "while a:", "{1 2", "do { x = = 1 }",
                                        "do { f(1 }"};
    expect_failures(unfinished, COUNT(unfinished), true);
    expect_failures(wrong, COUNT(wrong), false);
}

Test(statements, a_failed_block_is_skipped_whole) {
    static const char *const programs[] = {
        "do {\n x = = 1\n y = 2\n}\n44", "do {\n x = (1\n y = 2\n}\n44",
        "do {\n x = 1)\n y = 2\n}\n44",  "f(do {\n if a { x = }\n y = 2\n},\n 3)\n44",
        "while a = 1 {\n y = 2\n}; 44",
    };
    for (size_t i = 0; i < COUNT(programs); i++) {
        READ(reading, programs[i]);
        const char *text = text_string(&reading.text), *error = strstr(text, "error:");
        cr_expect(error && !strstr(error + 1, "error:") && strstr(text, "\n; 44"), "%s", text);
    }
}

/* Appends a random expansion of the rule: `E` for an expression, `S` for a statement in a loop. */
static void expand(Text *text, const char *rule, unsigned depth, uint64_t *seed) {
    static const char *const expressions[] = {"n",
                                              "1",
                                              "(E | E & E)",
                                              "{E, E}",
                                              "{E: E for k in E}",
                                              "((a, b) -> E)",
                                              "(E == E (mod 7))",
                                              "(E for k in E with [a] = E)[E]",
                                              "do { for k in E { S\nS }\nreturn E }",
                                              "(E where [a] = E)"};
    static const char *const statements[] = {"break",
                                             "continue",
                                             "n = E",
                                             "L[E] %= E",
                                             "[a, L[E]] = E",
                                             "push(L, E)",
                                             "while E != 0 { S }",
                                             "if E < 1 { S; S }",
                                             "if n { S }\nelse if n { S } else { S }",
                                             "return E"};
    for (; *rule; rule++) {
        if (*rule != 'E' && *rule != 'S') {
            text_append_bytes(text, rule, 1);
            continue;
        }
        const char *const *rules = *rule == 'E' ? expressions : statements;
        const size_t count = *rule == 'E' ? COUNT(expressions) : COUNT(statements);
        expand(text, rules[random_below(seed, depth > 0 ? count : 2)], depth - 1, seed);
    }
}

Test(statements, random_programs_read_back) {
    uint64_t seed = 1;
    for (size_t round = test_rounds(500); round > 0; round--) {
        LOCAL_TEXT(text);
        expand(&text, "do { while n { S } }", 3, &seed);
        READ(first, text.bytes);
        cr_assert_eq(first.status, STATUS_OK, "%s gave %s", text.bytes, first.text.bytes);
        READ(second, first.text.bytes);
        cr_assert_str_eq(text_string(&second.text), first.text.bytes, "%s", text.bytes);
    }
}
