#ifndef COMBI_GRAPHS_VERTEX_ORDER_H
#define COMBI_GRAPHS_VERTEX_ORDER_H

#include "graphs/graph.h"

/* Fills `order` with the vertices, so that few have some edges done and others not, when each in turn
 * does its edges to later ones. Each such vertex multiplies the states by about 2^bits, and the search
 * takes a fraction of the time that those promise, and about `most_seconds` at most. It is the same
 * on every run. */
Status find_vertex_order(Context *context, const Adjacent *graph, double bits, double most_seconds,
                         uint32_t *order);

#endif
