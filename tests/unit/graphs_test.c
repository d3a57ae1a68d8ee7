/* Each count in a graph, by each of its methods, against a search. */
#include "graphs/counts.h"
#include "unit/claims.h"

enum { MOST_VERTICES = 8, MOST_EDGES = 12 };

static size_t root_of(const size_t *parent, size_t v) {
    return parent[v] == v ? v : root_of(parent, parent[v]);
}

typedef struct {
    int64_t matchings, perfect, trees, cycles, paths, independent, extensions;
    int64_t chromatic[MOST_VERTICES + 1];
} Expected;

/* The paths run from the first vertex to the last. Colourings come from Whitney's sum. */
static void try_edge_set(const Multigraph *graph, unsigned set, Expected *expected) {
    const size_t n = graph->vertex_count, size = (size_t)__builtin_popcount(set);
    size_t parent[MOST_VERTICES] = {0, 1, 2, 3, 4, 5, 6, 7}, degree[MOST_VERTICES] = {0}, parts = n;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (set >> i & 1) {
            const uint32_t *ends = graph->edges[i].ends;
            degree[ends[0]]++;
            degree[ends[1]]++;
            parts -= root_of(parent, ends[0]) != root_of(parent, ends[1]);
            parent[root_of(parent, ends[0])] = root_of(parent, ends[1]);
        }
    size_t with_degree[2 * MOST_EDGES + 1] = {0};
    for (size_t v = 0; v < n; v++)
        with_degree[degree[v]]++;
    expected->matchings += with_degree[0] + with_degree[1] == n;
    expected->perfect += with_degree[1] == n;
    expected->trees += parts == 1 && size == n - 1;
    expected->cycles += parts == 1 && with_degree[2] == n;
    expected->paths += n < 2 ? size == 0
                             : degree[0] == 1 && degree[n - 1] == 1 && parts == n - size &&
                                   with_degree[0] + with_degree[2] == n - 2;
    expected->chromatic[parts] += size % 2 ? -1 : 1;
}

static int64_t orders_after(const Multigraph *graph, unsigned placed) {
    unsigned blocked = placed;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (!(placed >> graph->edges[i].ends[0] & 1))
            blocked |= 1U << graph->edges[i].ends[1];
    int64_t orders = placed + 1 == 1U << graph->vertex_count;
    for (size_t v = 0; v < graph->vertex_count; v++)
        orders += blocked >> v & 1 ? 0 : orders_after(graph, placed | 1U << v);
    return orders;
}

static Expected search(const Multigraph *graph) {
    Expected expected = {.extensions = orders_after(graph, 0)};
    for (unsigned set = 0; set < 1U << graph->edge_count; set++)
        try_edge_set(graph, set, &expected);
    for (unsigned set = 0; set < 1U << graph->vertex_count; set++) {
        bool is_independent = true;
        for (size_t i = 0; i < graph->edge_count; i++)
            is_independent &=
                !(set >> graph->edges[i].ends[0] & set >> graph->edges[i].ends[1] & 1);
        expected.independent += is_independent;
    }
    return expected;
}

static void expect_congruent(const GraphQuestion *question, mpz_srcptr found, int64_t wanted,
                             const char *name) {
    LOCAL_MPZ(modulus);
    if (question->modulus)
        mpz_set(modulus, question->modulus->m);
    cr_assert(mpz_congruent_p(found, AS_MPZ(value_word(wanted)), modulus),
              "%s by route %d: %ld, not %ld", name, question->route, mpz_get_si(found),
              (long)wanted);
}

static void check_chromatic(const GraphQuestion *question, const Expected *expected, int64_t k,
                            bool is_known) {
    LOCAL_VALUE(coefficients);
    LOCAL_VALUE(roots);
    cr_assert_eq(chromatic_polynomial(question, is_known ? AS_MPZ(value_word(k)) : NULL,
                                      &coefficients, &roots),
                 STATUS_OK);
    LOCAL_MPZ(found);
    for (size_t i = value_list(coefficients)->count; i-- > 0;) {
        mpz_mul_si(found, found, k);
        mpz_add(found, found, AS_MPZ(list_at(value_list(coefficients), i)));
    }
    for (size_t i = 0; i < value_list(roots)->count; i++) {
        const int64_t *root = value_list(list_at(value_list(roots), i))->words;
        for (int64_t j = 0; j < root[1]; j++)
            mpz_mul_si(found, found, k - root[0]);
    }
    int64_t wanted = 0;
    for (size_t i = MOST_VERTICES + 1; i-- > 0;)
        wanted = wanted * k + expected->chromatic[i];
    expect_congruent(question, found, wanted, "chromatic");
}

#define CHECK_COUNT(call, wanted)                                                                  \
    cr_assert_eq(call, STATUS_OK);                                                                 \
    expect_congruent(question, found, wanted, #call)

static void check_counts(const GraphQuestion *question, const Expected *expected) {
    LOCAL_MPZ(found);
    CHECK_COUNT(count_matchings(question, found), expected->matchings);
    CHECK_COUNT(count_perfect_matchings(question, found), expected->perfect);
    CHECK_COUNT(count_independent_sets(question, found), expected->independent);
    CHECK_COUNT(count_hamiltonian_cycles(question, found), expected->cycles);
    if (question->graph->vertex_count) {
        CHECK_COUNT(count_simple_paths(question, 0, question->graph->vertex_count - 1, found),
                    expected->paths);
    }
    if (question->route == GRAPH_ROUTE_FRONTIER) {
        CHECK_COUNT(count_spanning_trees(question, found), expected->trees);
    }
    if (expected->extensions) {
        CHECK_COUNT(count_linear_extensions(question, found), expected->extensions);
    } else {
        cr_assert_eq(count_linear_extensions(question, found), STATUS_UNDEFINED);
    }
    static const int64_t colors[] = {-2, 0, 2, 3, 4, 8, 9};
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++)
        check_chromatic(question, expected, colors[i], true);
    check_chromatic(question, expected, 101, false);
}

static void check_graph(Context *context, Value graph) {
    const Expected expected = search(value_graph(graph));
    LOCAL_MODULUS(modulus, modulus_acquire_word(context, 12));
    check_counts(&(GraphQuestion){context, value_graph(graph), NULL, GRAPH_ROUTE_FRONTIER},
                 &expected);
    check_counts(&(GraphQuestion){context, value_graph(graph), modulus, GRAPH_ROUTE_FRONTIER},
                 &expected);
    check_counts(&(GraphQuestion){context, value_graph(graph), NULL, GRAPH_ROUTE_OTHER}, &expected);
}

Test(graphs, every_small_graph) {
    LOCAL_CONTEXT(context);
    for (size_t n = 0; n <= 5; n++)
        for (unsigned set = 0; set < 1U << n * (n - 1) / 2; set++) {
            LOCAL_VALUE(graph);
            cr_assert_eq(graph_new(context, (double)n, MOST_EDGES, &graph), STATUS_OK);
            for (size_t a = 0, bit = 0; a < n; a++)
                for (size_t b = a + 1; b < n; b++)
                    if (set >> bit++ & 1)
                        graph_add_edge(graph, a, b);
            check_graph(context, graph);
        }
}

Test(graphs, random_graphs_with_loops_and_repeated_edges) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(300); round++) {
        const size_t n = 1 + round % MOST_VERTICES;
        LOCAL_VALUE(graph);
        cr_assert_eq(graph_new(context, (double)n, MOST_EDGES, &graph), STATUS_OK);
        for (size_t left = word_min(n + random_below(&seed, 8), MOST_EDGES); left > 0; left--) {
            const size_t a = random_below(&seed, n), b = random_below(&seed, n);
            if (round % 3 == 0)
                graph_add_edge(graph, a, b);
            else if (a != b)
                graph_add_edge(graph, word_min(a, b), word_max(a, b));
        }
        check_graph(context, graph);
    }
}

#define RENAMED                                                                                    \
    "renamed(G, p) = [[p[a], p[b]] for [a, b] in edges(G)]\n"                                      \
    "mixed(G) = renamed(G, sample(permutations(vertices(G)), 1))\n"

/* Counts of many words, keys of many words, and orders that have to be found. */
Test(graphs, long_graphs_with_known_counts) {
    expect_claim(RENAMED,
                 "matchings(P) == fib(n + 1) and independentsets(C) == lucas(n) and "
                 "spanningtrees(C) == n and chromatic(C, k) == (k - 1)^n + (k - 1) and "
                 "(chromatic(C, k) mod 2^64 - 1) == (((k - 1)^n + (k - 1)) mod 2^64 - 1) "
                 "for n in [130] with P = mixed(pathgraph(n)) with C = mixed(cyclegraph(n)) "
                 "for k in [3, 1000, -2^70, 2^64, 1/7]");
    expect_claim(RENAMED,
                 "hamiltoniancycles(mixed(gridgraph(3, 200))) == 2^99 and "
                 "simplepaths(gridgraph(2, 150), 0, 299) == 2^149 and "
                 "perfectmatchings(mixed(gridgraph(10, 10))) == 258584046368 and "
                 "independentsets(completegraph(70)) == 71 and "
                 "independentsets([[a, -b] for a in 1..40 for b in 1..40]) == 2^41 - 1 and "
                 "chromatic(completegraph(60), 70) == falling(70, 60) for once in [1]");
    expect_claim(RENAMED "f(v) = if v > 1000 then [0, 1] else ([a[1]*b[1], sum(a)*sum(b)] "
                         "where a = f(2*v), b = f(2*v + 1))\n"
                         "size(v) = if v > 1000 then 0 else 1 + size(2*v) + size(2*v + 1)\n"
                         "T = graph([[v // 2 - 1, v - 1] for v in 2..1000])",
                 "independentsets(mixed(T)) == sum(f(1)) and "
                 "linearextensions(mixed(T)) == 1000!/prod(size(v) for v in 1..1000) and "
                 "linearextensions(gridgraph(3, 30)) == tableaux(30, 30, 30) for once in [1]");
}

/* These are too wide for the frontier. */
Test(graphs, spanning_trees_by_a_determinant) {
    expect_claim(
        "K = subsets(1..n, 2) where n = 40",
        "spanningtrees(K) == 40^38 and (spanningtrees(K) mod 7*2^120) == 40^38 % (7*2^120) and "
        "(spanningtrees(K) mod 1e9) == 0 and (spanningtrees(K) mod 1e9+7) == 40^38 % (1e9+7) and "
        "spanningtrees(concat(K, K, [[1, 1], [40, 40]])) == 2^39*40^38 and "
        "spanningtrees(concat(K, [[0, -1]])) == 0 and "
        "spanningtrees([[a, -b] for a in 1..30 for b in 1..35]) == 30^34*35^29 for once in [1]");
}

static void note_method(void *state, Span span, const char *method) {
    (void)span;
    text_append(state, method);
}

Test(graphs, the_cheaper_method_is_chosen) {
    static const char *const jobs[][3] = {
        {"hamiltoniancycles(completegraph(14))", "3113510400", "the set that they visit"},
        {"simplepaths(completegraph(14), 0, 1)", "1302061345", "the set that they visit"},
        {"spanningtrees(gridgraph(2, 500)) mod 10", "4", "frontier of 3"},
        {"hamiltoniancycles(gridgraph(4, 6))", "37", "frontier of 5"},
        {"chromatic([[a, b] for [a, b] in subsets(0..13, 2) if b != a + 7], 8) / 8!", "8",
         "exclusion"},
        {"chromatic([[a, -b] for a in 1..30 for b in 1..30], 3)", "6442450938", "frontier"}};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        LOCAL_SESSION(session);
        LOCAL_TEXT(methods);
        LOCAL_TEXT(printed);
        session->context->host.state = &methods;
        session->context->host.method = note_method;
        cr_assert_eq(run_program(session, jobs[i][0], &printed), 0);
        cr_expect_str_eq(text_string(&printed), jobs[i][1]);
        cr_expect(strstr(text_string(&methods), jobs[i][2]), "%s: %s", jobs[i][0],
                  text_string(&methods));
    }
}
