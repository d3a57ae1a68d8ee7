/* Each counting function against a definition that shares no code with it. */
#include "builtin/registry.h"
#include "unit/expressions.h"
#include "unit/paths.h"

typedef struct {
    const char *name, *definitions, *condition;
} Definition;

#define TRIANGLE " for n in 0..24 for k in -1..n + 1"
#define WORDS "tuples(1..k, n)"
#define ROTATIONS "turns(w) = [[w[(i + s) % len(w)] for i in 0..len(w) - 1] for s in 0..len(w) - 1]"

static const Definition definitions[] = {
    {"multinomial", "",
     "multinomial(a, b, c) == (a + b + c)!/(a!*b!*c!) for a in [0, 1, 7, 5000] for b in [0, 3, "
     "6000] "
     "for c in [0, 40]"},
    {"multichoose", "",
     "multichoose(n, k) == count(m for m in multisets(1..n, k)) for n in 0..5 for k in 0..5"},
    {"pascal",
     "f(n, k) = if k < 0 or k > n then 0 else if n == 0 then 1 else f(n-1, k) + f(n-1, k-1)",
     "pascal(n) == [f(n, k) for k in 0..n] for n in 0..70"},
    {"catalan", "f(0) = 1; f(n) = sum(f(i)*f(n - 1 - i) for i in 0..n - 1)",
     "catalan(n) == f(n) for n in 0..60"},
    {"narayana", "peaks(w) = count(w[i] > w[i + 1] for i in 0..len(w) - 2)",
     "narayana(n, k) == count(peaks(w) == k for w in dyckwords(n)) for n in 0..6 for k in -1..7"},
    {"ballot", "f(a, b) = if b > a then 0 else if b == 0 then 1 else f(a - 1, b) + f(a, b - 1)",
     "ballot(a, b) == f(a, b) for a in 0..20 for b in 0..20"},
    {"motzkin",
     "f(n, h) = if h < 0 or h > n then 0 else if n == 0 then 1 else f(n-1, h-1) + f(n-1, h) + "
     "f(n-1, h+1)",
     "motzkin(n) == f(n, 0) for n in 0..60"},
    {"schroeder",
     "f(x, y) = if y > x then 0 else if y == 0 then 1 else f(x-1, y) + f(x, y-1) + f(x-1, y-1)",
     "schroeder(n) == f(n, n) for n in 0..40"},
    {"delannoy", "f(x, y) = if x*y == 0 then 1 else f(x-1, y) + f(x, y-1) + f(x-1, y-1)",
     "delannoy(m, n) == f(m, n) and delannoy(n) == f(n, n) for m in 0..30 for n in 0..30"},
    {"derangements", "",
     "derangements(n) == count(all(p[i] != i for i in 0..n - 1) for p in permutations(0..n - 1)) "
     "for n in 0..6"},
    {"involutions", "",
     "involutions(n) == count(all(p[p[i]] == i for i in 0..n - 1) for p in permutations(0..n - 1)) "
     "for n in 0..6"},
    {"surjections", "",
     "surjections(n, k) == count(len(unique(w)) == k for w in " WORDS
     ") for n in 0..5 for k in 0..4"},
    {"fib",
     "f(n) = if n < 0 then f(n + 2) - f(n + 1) else if n < 2 then n else f(n - 1) + f(n - 2)",
     "fib(n) == f(n) for n in -100..200"},
    {"lucas", "", "lucas(n) == fib(n - 1) + fib(n + 1) for n in -100..200"},
    {"stirling1", "",
     "sum(stirling1(n, k)*x^k for k in 0..n) == prod(x + i for i in 0..n - 1) for n in 0..30 for x "
     "in [1, 1e40]"},
    {"stirling1s", "",
     "sum(stirling1s(n, k)*x^k for k in 0..n) == prod(x - i for i in 0..n - 1) for n in 0..30 for "
     "x in [1, 1e40]"},
    {"stirling2", "",
     "stirling2(n, k) == count(len(p) == k for p in setpartitions(1..n)) for n in 0..6 for k in "
     "-1..7"},
    {"lah", "", "lah(n, k) == sum(stirling1(n, j)*stirling2(j, k) for j in 0..n)" TRIANGLE},
    {"eulerian", "ascents(p) = count(p[i] < p[i + 1] for i in 0..len(p) - 2)",
     "eulerian(n, k) == count(ascents(p) == k for p in permutations(1..n)) for n in 0..5 for k in "
     "-1..6"},
    {"bell", "f(0) = 1; f(n) = sum(binom(n - 1, k)*f(k) for k in 0..n - 1)",
     "bell(n) == f(n) for n in 0..60"},
    {"fubini", "f(0) = 1; f(n) = sum(binom(n, k)*f(k) for k in 0..n - 1)",
     "fubini(n) == f(n) for n in 0..60"},
    {"partitions",
     "f(n, k) = if k < 1 or k > n then n == 0 and k == 0 else f(n - 1, k - 1) + f(n - k, k)",
     "partitions(n, k) == f(n, k) and partitions(n) == sum(f(n, j) for j in 0..n)" TRIANGLE},
    {"distinctparts", "f(n, k) = if n <= 0 or k > n then n == 0 else f(n, k + 1) + f(n - k, k + 1)",
     "distinctparts(n) == f(n, 1) for n in -2..70"},
    {"bernoulli", "", "sum(binom(n + 1, k)*bernoulli(k) for k in 0..n) == (n == 0) for n in 0..70"},
    {"harmonic", "", "harmonic(n) == sum(1/k for k in 1..n) for n in 0..100"},
    {"powersum", "", "powersum(n, k) == sum(i^k for i in 1..n) for n in 0..30 for k in 0..12"},
    {"necklaces", ROTATIONS,
     "necklaces(n, k) == count(w == min(turns(w)) for w in " WORDS ") for n in 1..6 for k in 0..3"},
    {"bracelets", ROTATIONS,
     "bracelets(n, k) == count(w == min(turns(w)) and w <= min(turns(reverse(w))) for w in " WORDS
     ") for n in 1..6 for k in 0..3"},
    {"lyndon", ROTATIONS,
     "lyndon(n, k) == count(count(t <= w for t in turns(w)) == 1 for w in " WORDS
     ") for n in 1..6 for k in 0..3"},
    {"qbinom",
     "f(n, k, q) = if k < 0 or k > n then 0 else if n == 0 then 1 else f(n-1, k-1, q) + q^k*f(n-1, "
     "k, q)",
     "qbinom(n, k, q) == f(n, k, q) for q in [-2, -1, 0, 1, 3, -2/3] for n in 0..10 for k in -1..n "
     "+ 1"},
    {"tableaux",
     "f(a, b, c) = if a < b or b < c or c < 0 then 0 else if a == 0 then 1 else f(a-1, b, c) + "
     "f(a, b-1, c) + f(a, b, c-1)",
     "tableaux(a, b, c) == f(a, b, c) for a in [0, 1, 2, 5, 9, 1900] for b in 0..min(a, 4) for c "
     "in 0..b"},
};

Test(counting_definitions, each_function_meets_its_definition) {
    LOCAL_SESSION(session);
    LOCAL_TEXT(program);
    LOCAL_TEXT(printed);
    for (const Definition *item = definitions; item < definitions + COUNT(definitions); item++) {
        session_forget(session, NULL);
        text_truncate(&program, 0);
        text_printf(&program, "%s\ncheck %s", item->definitions, item->condition);
        cr_expect_eq(run_program(session, text_string(&program), &printed), 0, "%s: %s %s",
                     item->name, text_string(&printed), session->context->failure.message);
    }
}

Test(counting_definitions, no_function_is_left_out) {
    for (size_t i = 0; i < registry_entry_count; i++) {
        bool is_covered = strcmp(registry_entries[i].topic, "counting") != 0;
        for (size_t j = 0; j < COUNT(definitions); j++)
            is_covered |= strcmp(definitions[j].name, registry_entries[i].name) == 0;
        cr_expect(is_covered, "%s has no second definition", registry_entries[i].name);
    }
}
