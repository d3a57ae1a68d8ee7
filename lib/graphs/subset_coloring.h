/* The chromatic polynomial of a small graph with no loop, however dense, from its 2^n sets of vertices. */
#ifndef COMBI_GRAPHS_SUBSET_COLORING_H
#define COMBI_GRAPHS_SUBSET_COLORING_H

#include "graphs/counts.h"

/* Infinite if the graph is too large. */
double subset_coloring_seconds(const GraphQuestion *question);
/* Pushes the exact coefficients, lowest first. */
Status subset_coloring(const GraphQuestion *question, Value coefficients);

#endif
