#include "graphs/graph.h"

#include "value/order.h"
#include "value/print.h"
#include "value/table.h"

/* For a vertex or an edge, with all that a count builds beside its table. */
enum { WORKING_BYTES = 96 };

static void clear_graph(Object *self, Reaper *reaper) {
    value_reap(((Multigraph *)self)->names, reaper);
}

Value graph_vertex(const Multigraph *graph, size_t number) {
    return graph->names.tag == VALUE_LIST ? list_at(value_list(graph->names), number)
                                          : value_word((int64_t)number);
}

Status graph_edge_list(Context *context, const Multigraph *graph, Value *out) {
    const double count = (double)graph->edge_count;
    TRY(afford_container(context, "a list", count, count * (double)(sizeof(List) + 64)));
    *out = list_new(graph->edge_count);
    for (const GraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        list_push(*out, list_pair(value_retain(graph_vertex(graph, edge->ends[0])),
                                  value_retain(graph_vertex(graph, edge->ends[1]))));
    return STATUS_OK;
}

/* As input. The second list has the vertices that are on no edge. */
static Status print_graph(Context *context, const Object *self, Text *text) {
    const Multigraph *graph = (const Multigraph *)self;
    LOCAL_ARRAY(bool, has_edge, graph->vertex_count);
    for (size_t i = 0; i < graph->edge_count; i++)
        has_edge[graph->edges[i].ends[0]] = has_edge[graph->edges[i].ends[1]] = true;
    LOCAL_VALUE(edges);
    LOCAL_VALUE(alone);
    TRY(graph_edge_list(context, graph, &edges));
    alone = list_new(0);
    for (size_t v = 0; v < graph->vertex_count; v++)
        if (!has_edge[v])
            list_push(alone, value_retain(graph_vertex(graph, v)));
    text_append(text, "graph(");
    TRY(value_print(context, edges, PRINT_PLAIN, text));
    if (value_list(alone)->count) {
        text_append(text, ", ");
        TRY(value_print(context, alone, PRINT_PLAIN, text));
    }
    text_append(text, ")");
    return STATUS_OK;
}

static double graph_bytes(const Object *self) {
    const Multigraph *graph = (const Multigraph *)self;
    return (double)(sizeof *graph + graph->edge_count * sizeof(GraphEdge)) +
           value_bytes(graph->names);
}

static const ObjectType graph_type = {
    .noun = "a graph", .clear = clear_graph, .print = print_graph, .bytes = graph_bytes};

const Multigraph *value_graph(Value value) {
    return value_as(value, &graph_type);
}

Status graph_new(Context *context, double vertices, double edges, Value *out) {
    if (!(vertices + edges < INT32_MAX))
        return FAIL(context, STATUS_REFUSED,
                    "a graph must have fewer than 2^31 vertices and edges");
    TRY(afford_container(context, "a graph", vertices + edges, WORKING_BYTES * (vertices + edges)));
    Multigraph *graph = object_new(&graph_type, sizeof *graph + (size_t)edges * sizeof(GraphEdge));
    graph->vertex_count = (size_t)vertices;
    *out = value_object(VALUE_OBJECT, graph);
    return STATUS_OK;
}

bool graph_find_vertex(const Multigraph *graph, Value name, size_t *number) {
    size_t low = 0;
    for (size_t high = graph->vertex_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (value_order(graph_vertex(graph, middle), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *number = low;
    return low < graph->vertex_count && value_order(graph_vertex(graph, low), name) == 0;
}

/* Borrowed; NULL unless it is a list or a set of two items. */
static const List *ends_of(Value edge) {
    const Value ends = value_is_set(edge) ? table_keys(edge) : edge;
    return ends.tag == VALUE_LIST && value_list(ends)->count == 2 ? value_list(ends) : NULL;
}

static Status add_vertex(Context *context, Value names, Value name) {
    if (!value_is_data(name))
        return FAIL(context, STATUS_UNDEFINED, "a vertex must be an exact value, but one is %s",
                    BRIEF(name));
    return table_put(context, names, name, (Value){.tag = VALUE_NONE});
}

Status graph_from_edges(Context *context, Value edges, Value extra, Value *out) {
    const List *list = value_list(edges);
    LOCAL_VALUE(names);
    names = set_new();
    for (size_t i = 0; i < list->count; i++) {
        const List *ends = ends_of(list_at(list, i));
        if (!ends)
            return FAIL(context, STATUS_UNDEFINED, "each edge must be a pair [a, b], but one is %s",
                        BRIEF(list_at(list, i)));
        TRY(add_vertex(context, names, list_at(ends, 0)));
        TRY(add_vertex(context, names, list_at(ends, 1)));
    }
    for (size_t i = 0; extra.tag == VALUE_LIST && i < value_list(extra)->count; i++)
        TRY(add_vertex(context, names, list_at(value_list(extra), i)));
    TRY(graph_new(context, (double)table_count(names), (double)list->count, out));
    Multigraph *graph = (Multigraph *)out->object;
    graph->names = value_retain(table_keys(names));
    for (size_t i = 0; i < list->count; i++) {
        size_t from, to;
        graph_find_vertex(graph, list_at(ends_of(list_at(list, i)), 0), &from);
        graph_find_vertex(graph, list_at(ends_of(list_at(list, i)), 1), &to);
        graph_add_edge(*out, from, to);
    }
    return STATUS_OK;
}

bool graph_lists_both_directions(const Multigraph *graph) {
    LOCAL_ADJACENT(after, graph, EDGES_FORWARD);
    LOCAL_ADJACENT(before, graph, EDGES_BACKWARD);
    LOCAL_ARRAY(size_t, mark, graph->vertex_count);
    for (size_t v = 0; v < graph->vertex_count; v++) {
        FOR_NEIGHBOURS (w, &before, v)
            mark[*w] = v + 1;
        FOR_NEIGHBOURS (w, &after, v)
            if (mark[*w] != v + 1)
                return false;
    }
    return after.start[after.count] > 0;
}

Adjacent adjacent_new(const Multigraph *graph, EdgeDirections directions) {
    const size_t count = graph->vertex_count;
    const Adjacent adjacent = {count, memory_zeroed(count + 2, sizeof(size_t)),
                               memory_array(2 * graph->edge_count, sizeof(uint32_t))};
    /* The first pass counts. The second fills, and so moves each start to the place before. */
    for (int pass = 0; pass < 2; pass++) {
        for (const GraphEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
            for (unsigned end = 0; end < 2; end++) {
                if (!(directions >> end & 1) || edge->ends[0] == edge->ends[1])
                    continue;
                if (pass == 0)
                    adjacent.start[edge->ends[end] + 2]++;
                else
                    adjacent.at[adjacent.start[edge->ends[end] + 1]++] = edge->ends[1 - end];
            }
        for (size_t v = 0; v < count && pass == 0; v++)
            adjacent.start[v + 2] += adjacent.start[v + 1];
    }
    return adjacent;
}

void adjacent_clear(Adjacent *adjacent) {
    memory_free(adjacent->start);
    memory_free(adjacent->at);
}
