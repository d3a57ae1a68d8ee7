/* Permutations and groups against their definitions. */
#include "unit/claims.h"

#define SMALL " for n in 0..5 for p in permutations(0..n - 1)"
#define SHUFFLE "shuffle(n, seed) = sample(permutations(0..n - 1), seed)\n"

Test(groups, statistics) {
    expect_claim(
        "", "inversions(p) == count(a > b for [a, b] in subsets(p, 2)) and "
            "descents(p) == [i for i in 1..len(p) - 1 if p[i - 1] > p[i]] and "
            "majorindex(p) == sum(descents(p)) "
            "for p in concat(tuples(0..3, 4), tuples([1/2, 7, 2^70], 3), tuples(\"ab\", 4), [[]])");
    expect_claim(
        "up(p) = [x + 1 for x in p]\npower(p, k) = fold((q, i) -> compose(p, q), sort(p), 1..k)",
        "permsign(p) == (-1)^inversions(p) and compose(p, invperm(p)) == sort(p) and "
        "invperm(up(p)) == up(invperm(p)) and cycles(up(p)) == [up(c) for c in cycles(p)] and "
        "permorder(p) == first(k for k in 1.. if power(p, k) == sort(p)) and "
        "cycles(p) == sort(cycles(p)) and sort(flatten(cycles(p))) == sort(p) and "
        "all(c[0] == min(c) and p[c[i - 1]] == c[i] for c in cycles(p) for i in 0..len(c) - 1) "
        "and cycletype(p) == reverse(sort([len(c) for c in cycles(p)]))" SMALL);
}

Test(groups, patterns) {
    expect_claim(SHUFFLE "form(s) = [rank(sort(s), x) for x in s]",
                 "avoids(p, q) == (q not in found) for seed in 1..3*rounds with p = shuffle(seed % "
                 "10, seed) "
                 "for k in 0..5 with found = {form(s) for s in subsets(p, k)} for q in "
                 "permutations(0..k - 1)");
}

Test(groups, insertion_and_kostka_numbers) {
    expect_claim("shape(T) = [len(r) for r in T]",
                 "rsk(invperm(p)) == [Q, P] and P in youngtableaux(shape(P)) and "
                 "avoids(p, 1..len(P[0]) + 1) and not avoids(p, 1..len(P[0])) "
                 "for n in 1..5 for p in permutations(1..n) for [P, Q] in [rsk(p)]");
    /* Insertion pairs the anagrams with a semistandard and a standard tableau of one shape. */
    expect_claim("word(c) = [i for i in 0..len(c) - 1 for j in 1..c[i]]",
                 "kostka(S, c) == count([len(r) for r in P] == S for P in Ps) and "
                 "(kostka(S, c) mod 3) == kostka(S, c) % 3 "
                 "for c in [[], [0, 2], [2, 0, 1, 2], [1, 3, 2], [1, 1, 2, 1, 1], [2, 2, 2, 1]] "
                 "with Ps = {rsk(w)[0] for w in anagrams(word(c))} for S in intpartitions(sum(c))");
    expect_claim("", "kostka(S, filled(sum(S), 1)) == tableaux(S) and kostka(S, [1]) == 0 "
                     "for S in [[9, 8, 7, 6, 5, 4, 3], [300, 20]]");
}

/* The closure of some permutations, and a group's agreement with a set of them. */
#define GROUPS                                                                                     \
    SHUFFLE                                                                                        \
    "close(S, gens) = if T == S then S else close(T, gens) "                                       \
    "where T = union(S, [compose(g, p) for g in gens for p in S])\n"                               \
    "agrees(G, S) = len(G) == len(S) and set(G) == S and G[0] == min(S) and "                      \
    "(len(G) mod 7) == len(S) % 7 and "                                                            \
    "all(G[i] == g and rank(G, g) == i for [i, g] in enumerate(G)) and "                           \
    "all((p in G) == (p in S) for p in take(permutations(G[0]), 130))\n"                           \
    "burnside(G, k) = sum(k^len(cycles(g)) for g in G)/len(G)\n"                                   \
    "word(c) = [i for i in 0..len(c) - 1 for j in 1..c[i]]\n"                                      \
    "orbits(G, c) = len({min([w[x - min(g)] for x in g] for g in G) "                              \
    "for w in anagrams(word(c))})\n"                                                               \
    "gens(n, seed) = [compose(p, p, p) for i in 0..seed % 3 with p = shuffle(n, 3*seed + "         \
    "i)]\n"                                                                                        \
    "known(n) = [cyclicgroup(n), dihedralgroup(n), symmetricgroup(n), alternatinggroup(n)]\n"

Test(groups, members) {
    expect_claim(GROUPS, "agrees(group(L), close({sort(L[0])}, L)) for seed in 1..3*rounds "
                         "with L = gens(seed % 7, seed)");
    expect_claim(GROUPS, "agrees(cyclicgroup(n), close({r}, [r])) and "
                         "agrees(dihedralgroup(n), close({r}, [r, reverse(1..n)])) "
                         "for n in 1..6 with r = concat(2..n, [1])");
    expect_claim(
        GROUPS,
        "agrees(symmetricgroup(n), set(permutations(1..n))) and agrees(A, set(E)) and A == E "
        "for n in 0..6 with A = alternatinggroup(n) "
        "with E = [p for p in permutations(1..n) if permsign(p) == 1]");
    expect_claim(
        GROUPS,
        "agrees(induced(G, O), {[1 + rank(O, sort([g[x - 1] for x in o])) for o in O] for g in G}) "
        "for n in 1..4 for G in known(n) for k in 0..n with O = reverse(subsets(1..n, k))");
}

/* With a fixed point added, the group is not transitive, and so gets a chain. */
Test(groups, large_groups_with_and_without_a_chain) {
    expect_claim(SHUFFLE,
                 "len(G) == len(H) and (p in G) == (concat(p, [n]) in H) and sample(G, seed) in G "
                 "and rank(H, H[len(H) // 3]) == len(H) // 3 "
                 "for seed in 1..2*rounds with n = 7 + seed % 12 with p = shuffle(n, -seed) "
                 "with L = [shuffle(n, 2*seed), shuffle(n, 2*seed + 1)] "
                 "with G = group(L) with H = group([concat(g, [n]) for g in L])");
    /* Only the proof that it has every even permutation lets this end. */
    expect_claim(SHUFFLE,
                 "len(group([shuffle(n, 1), shuffle(n, 2)])) in [n!, n!/2] for n in [5000]");
    /* PGL(2, 11) has a cycle of 11 = n - 1 points, which proves nothing. */
    expect_claim("",
                 "len(group([concat(1..10, [0, 11]), concat([2*x % 11 for x in 0..10], [11]), "
                 "concat([11], [invmod(x, 11) for x in 1..10], [0])])) == 1320 for once in [1]");
}

Test(groups, colorings) {
    expect_claim(
        GROUPS,
        "colorings(G, k) == burnside(G, k) and (colorings(G, k) mod 12) == burnside(G, k) % 12 "
        "for G in concat([G for n in 1..6 for G in known(n)], "
        "[group(gens(seed % 8, seed)) for seed in 1..2*rounds]) for k in [0, 3]");
    expect_claim(GROUPS "pairs(G) = induced(G, subsets(sort(G[0]), 2))",
                 "colorings(H, 3) == burnside(H, 3) for n in 2..5 for G in concat(known(n), "
                 "[group(gens(n, n))]) "
                 "for H in [pairs(G), pairs(pairs(G))]");
    expect_claim(GROUPS,
                 "colorings(G, c) == orbits(G, c) for n in 1..5 "
                 "for G in concat(known(n), [group(gens(n, n + 1))]) for c in intpartitions(n)");
    expect_claim(
        GROUPS,
        "sum(colorings(G, c) for c in boundedsums(len(G[0]), filled(3, 0..))) == colorings(G, 3) "
        "for G in [dihedralgroup(12), induced(symmetricgroup(6), subsets(1..6, 2))]");
}
