/* Each restricted family against a filter of a plainer one. */
#include "unit/claims.h"

/* F has the members L, in order, and no others among U. */
#define AGREES                                                                                     \
    "agrees(F, L, U) = [m for m in F] == L and len(F) == len(L) and "                              \
    "(len(F) mod 12) == len(L) % 12 and (count(F) mod 101) == len(L) % 101 and "                   \
    "approx(len(F)) == len(L) and sum(len(m) for m in F) == sum(len(m) for m in L) and "           \
    "[text(m) for m in F] == [text(m) for m in L] and "                                            \
    "all(F[i] == L[i] and rank(F, L[i]) == rank(L, L[i]) for i in 0..len(L) - 1) and "             \
    "all((m in F) == (m in L) for m in U)\n"                                                       \
    "filters(F, U, f) = agrees(F, [m for m in U if f(m)], U)\n"                                    \
    "some(L, n, seed) = sample(tuples(L, n), seed)\n"

Test(restricted, exactly_k_parts) {
    expect_claim(AGREES, "filters(intpartitions(n, k), intpartitions(n), m -> len(m) == k) "
                         "for n in 0..13 for k in 0..n + 1");
    expect_claim(AGREES, "filters(compositions(n, k), compositions(n), m -> len(m) == k) "
                         "for n in 0..7 for k in 0..n + 1");
    expect_claim(AGREES, "filters(setpartitions(L, k), setpartitions(L), m -> len(m) == k) "
                         "for L in [[], [7], 1..5, [1, 1, 2, 1], \"abcd\"] for k in 0..6");
}

Test(restricted, given_parts) {
    expect_claim(AGREES,
                 "filters(partitionsinto(n, P), intpartitions(n), m -> all(p in P for p in m)) "
                 "for n in [0, 1, 7, 12] for P in subsets([9, 1, 2, 5, 4, 4])");
}

Test(restricted, products_and_bounded_sums) {
    expect_claim(AGREES,
                 "agrees(cartesian(A, B), [[a, b] for a in A for b in B], tuples(0..3, 2)) "
                 "for [A, B] in tuples([[], 1..0, 1..3, [2, 0, 2], [1/2, [1]], 3..1 by -2], 2)");
    expect_claim(AGREES
                 "R = [1..3, -2..1, 4..0 by -1, 0..7 by 3, 5..-1 by -2, [3, 0, 3, 0], [1], 2..2]",
                 "filters(boundedsums(n, [A, B, C]), cartesian(A, B, C), m -> sum(m) == n) "
                 "for seed in 1..4*rounds with T = some(R, 3, seed) for [A, B, C] in [T] "
                 "for n in [-3, 1, 4, 7, 13]");
    expect_claim(AGREES, "agrees(boundedsums(n, []), if n == 0 then [[]] else [], [[], [0]]) and "
                         "len(boundedsums(n, [1..2, []])) == 0 for n in -1..1");
    /* On both sides of where the numerator is multiplied out. */
    expect_claim("",
                 "len(boundedsums(n, [3..200 by s, -5.., 90..0 by -1])) == "
                 "count(a + b <= n + 5 for a in 3..200 by s for b in 0..90) and "
                 "len(boundedsums(n, [[0, 7, 7], 0..300 by s])) == "
                 "count(n - a in 0..300 by s for a in [0, 7, 7]) for n in 155..162 for s in 1..2");
    expect_claim(
        "", "boundedsums(n, filled(k, 1..)) == compositions(n, k) for n in 0..6 for k in 0..4");
}

Test(restricted, repeated_items) {
    const char *lists =
        " for L in [[], [5], [2, 1, 2], [3, 3, 3], [1, 3, 1, 2, 3], [[1], [1/2], [1]], "
        "\"abca\", \"n\xc3\xa9\xc3\xa9\"]";
    const char *claims[] = {
        "agrees(anagrams(L), sort(unique(permutations(L))), tuples(L, min(len(L), 3)))",
        "agrees(submultisets(L), sort(unique(subsets(sorted(L)))), tuples(L, 2))",
        "all(filters(submultisets(L, k), submultisets(L), m -> len(m) == k) for k in 0..6)"};
    for (size_t i = 0; i < 3; i++) {
        LOCAL_TEXT(claim);
        text_printf(&claim, "%s%s", claims[i], lists);
        expect_claim(AGREES "sorted(L) = min(permutations(L))", text_string(&claim));
    }
}

Test(restricted, words_without_forbidden_runs) {
    const char *definitions = AGREES
        "bans(A, seed) = [some(A, sample(1..4, seed + i), 9*seed + i) for i in 1..seed % 5]\n"
        "f(A, B, end, n) = if any(b in end for b in B) then 0 else if n == 0 then 1 "
        "else sum(f(A, B, text(end[max(len(end) - 3, 0)..], a), n - 1) for a in A)";
    expect_claim(definitions,
                 "filters(words(A, n, B), tuples(A, n), m -> not any(b in m for b in B)) "
                 "for seed in 1..2*rounds for A in [\"10\", \"abc\"] with B = bans(A, seed) "
                 "for n in [0, 1, 7 - len(A)]");
    expect_claim(definitions, "len(words(A, 40, B)) == f(A, B, \"\", 40) for seed in 1..rounds "
                              "for A in [\"a\", \"10\", \"abc\"] with B = bans(A, seed)");
    expect_claim(AGREES, "agrees(words(A, n, B), L, [[], [1]]) for [A, n, B, L] in "
                         "[[[], 0, [], [[]]], [[], 2, [], []], [[1], 0, [[]], []], "
                         "[[1], 1, [[2]], [[1]]]]");
}

/* The recurrence then has coefficients of several words. */
Test(restricted, words_with_a_long_recurrence) {
    expect_claim("B = [sample(tuples(1..90, 2), seed) for seed in 1..40]\n"
                 "ends = {b[0] for b in B}\n"
                 "next(a) = [if b in ends then b else 0 for b in 1..90 if [a, b] not in B]\n"
                 "T = {a: tally(next(a)) for a in union(ends, [0])}\n"
                 "f(a, n) = if n == 0 then 1 else sum(c*f(b, n - 1) for [b, c] in T[a])",
                 "len(words(1..90, 150, B)) == f(0, 150)");
}

Test(restricted, tableaux) {
    expect_claim(AGREES
                 "cut(p, S) = [p[sum(S[0..i - 1])..sum(S[0..i]) - 1] for i in 0..len(S) - 1]\n"
                 "rises(T) = all(r == sort(r) for r in T) and "
                 "all(T[i][j] > T[i - 1][j] for i in 1..len(T) - 1 for j in 0..len(T[i]) - 1)",
                 "filters(youngtableaux(S), [cut(p, S) for p in permutations(1..n)], rises) "
                 "for n in 0..5 for S in intpartitions(n)");
    expect_claim(AGREES,
                 "agrees(F, sort(unique(F)), []) for S in [[4, 3, 1], [3, 2, 2, 1], [3, 3, 3]] "
                 "with F = youngtableaux(S)");
    expect_claim(
        "", "{sample(F, seed) for seed in 1..400} == set(F) for F in [youngtableaux([3, 2, 1])]");
}

Test(restricted, rank_undoes_index_at_large_sizes) {
    expect_claim(
        "Fs = [intpartitions(300, 12), intpartitions(3000, 3), intpartitions(200, 150), "
        "compositions(1000, 30), setpartitions(1..60, 7), partitionsinto(500, primes(100)), "
        "boundedsums(200, [0..3*k by 1 + k % 3 for k in 1..25]), anagrams(digits(3^200)), "
        "submultisets(digits(3^200)), submultisets(digits(3^200), 40), "
        "cartesian(1..1e18, \"abc\", 1..1e17), words(\"abc\", 150, [\"abab\", \"cc\"]), "
        "youngtableaux([7, 6, 6, 4, 3, 1])]",
        "rank(F, F[i]) == i and F[i] != F[i + 1] and sample(F, i) in F for F in Fs "
        "for seed in 1..rounds // 4 + 1 with i = sample(0..len(F) - 2, seed)");
}
