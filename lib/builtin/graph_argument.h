/* For the functions of a graph. */
#ifndef COMBI_BUILTIN_GRAPH_ARGUMENT_H
#define COMBI_BUILTIN_GRAPH_ARGUMENT_H

#include "builtin/structures.h"
#include "graphs/graph.h"

#define NO_VERTICES ((Value){.tag = VALUE_NONE})

/* The first argument, a graph or its edges, as a graph. `extra` is a list of more vertices. */
Status graph_argument(const Call *call, Value extra, Value *out);
/* The adjacency matrix, or the Laplacian without its last row and column, for which there is a vertex. */
Status graph_matrix(Context *context, const Multigraph *graph, bool is_laplacian, Value *out);

#endif
