/* What can be counted in a graph. Under a modulus, a result is only congruent to the count. */
#ifndef COMBI_GRAPHS_COUNTS_H
#define COMBI_GRAPHS_COUNTS_H

#include "graphs/graph.h"
#include "modular/modulus.h"

typedef struct {
    Context *context;
    const Multigraph *graph;
    Modulus *modulus; /* a word, or NULL */
    /* Tests choose, where there is a method beside the frontier. */
    enum { GRAPH_ROUTE_CHEAPEST, GRAPH_ROUTE_FRONTIER, GRAPH_ROUTE_OTHER } route;
} GraphQuestion;

Status count_matchings(const GraphQuestion *question, mpz_ptr out);
Status count_perfect_matchings(const GraphQuestion *question, mpz_ptr out);
Status count_independent_sets(const GraphQuestion *question, mpz_ptr out);
Status count_hamiltonian_cycles(const GraphQuestion *question, mpz_ptr out);
Status count_simple_paths(const GraphQuestion *question, size_t from, size_t to, mpz_ptr out);
/* An edge [a, b] puts a before b. A cycle is STATUS_UNDEFINED. */
Status count_linear_extensions(const GraphQuestion *question, mpz_ptr out);
/* Gives STATUS_UNABLE if a determinant would be quicker. */
Status count_spanning_trees(const GraphQuestion *question, mpz_ptr out);

/* The chromatic polynomial is one with these coefficients, lowest first, times (k - d)^m for each pair
 * [d, m] of `roots`. If k is not NULL, they need only give the right value there. The caller releases
 * both lists, whatever the result. */
Status chromatic_polynomial(const GraphQuestion *question, mpz_srcptr k, Value *coefficients,
                            Value *roots);

#endif
