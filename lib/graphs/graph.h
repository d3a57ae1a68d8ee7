/* A graph as a value. It keeps its edges as they were given, with their loops and repeats. */
#ifndef COMBI_GRAPHS_GRAPH_H
#define COMBI_GRAPHS_GRAPH_H

#include "value/list.h"

typedef struct {
    uint32_t ends[2];
} GraphEdge;

typedef struct {
    Object object;
    Value names; /* of the vertices, ascending; VALUE_NONE if they are their numbers, from 0 */
    size_t vertex_count, edge_count;
    GraphEdge edges[];
} Multigraph;

/* With room for so many edges, and none yet. */
Status graph_new(Context *context, double vertices, double edges, Value *out);

static inline void graph_add_edge(Value graph, size_t from, size_t to) {
    Multigraph *self = (Multigraph *)graph.object;
    self->edges[self->edge_count++] = (GraphEdge){{(uint32_t)from, (uint32_t)to}};
}

/* From exact lists. The vertices are the ends of the edges, and those in `extra`, which may be NONE. */
Status graph_from_edges(Context *context, Value edges, Value extra, Value *out);
/* NULL if it is something else. */
const Multigraph *value_graph(Value value);

/* Borrowed. */
Value graph_vertex(const Multigraph *graph, size_t number);
bool graph_find_vertex(const Multigraph *graph, Value name, size_t *number);
Status graph_edge_list(Context *context, const Multigraph *graph, Value *out);
/* Whether there are edges, and each that is no loop is listed in the other direction too. */
bool graph_lists_both_directions(const Multigraph *graph);

/* The neighbours of v are at[start[v]] up to at[start[v + 1] - 1], once for each edge but loops. */
typedef struct {
    size_t count; /* of vertices */
    size_t *start;
    uint32_t *at;
} Adjacent;

/* A bit for each direction in which an edge [a, b] is followed. */
typedef enum { EDGES_FORWARD = 1, EDGES_BACKWARD = 2, EDGES_BOTH_WAYS = 3 } EdgeDirections;

Adjacent adjacent_new(const Multigraph *graph, EdgeDirections directions);
void adjacent_clear(Adjacent *adjacent);
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#define LOCAL_ADJACENT(name, graph, directions)                                                    \
    SCOPED(adjacent_clear) Adjacent name = adjacent_new(graph, directions)
/* A loop in which `*name` is each neighbour. */
#define FOR_NEIGHBOURS(name, adjacent, vertex)                                                     \
    for (const uint32_t *name = (adjacent)->at + (adjacent)->start[vertex],                        \
                        *name##_end = (adjacent)->at + (adjacent)->start[(vertex) + 1];            \
         name < name##_end; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline size_t adjacent_degree(const Adjacent *adjacent, size_t vertex) {
    return adjacent->start[vertex + 1] - adjacent->start[vertex];
}

#endif
