/* The linear extensions of an order. An only first or last element is dropped, and parts that no edge
 * joins are shuffled together. What is left is counted by the sets of elements that can come first. */
#include "exact/factorial.h"
#include "exact/state_counts.h"
#include "graphs/counts.h"
#include "value/print.h"

#include <math.h>

/* A piece is a stretch of `elements`. No edge joins two pieces. */
typedef struct {
    size_t start, count;
} OrderPiece;

typedef struct {
    const GraphQuestion *question;
    const Adjacent *next[2]; /* the later elements, and the earlier */
    size_t *waiting[2]; /* how many elements that are left are just before each, and just after */
    bool *is_gone;
    uint32_t *elements, *queue;
    size_t *place; /* within the piece in hand */
    OrderPiece piece, *pieces;
    size_t piece_count;
    FactorialPower *shuffles; /* for each size */
} PartialOrder;

/* Drops the first elements, or the last, for as long as there are at most `most` to choose from. */
static size_t drop_ends(const PartialOrder *order, int side, size_t most) {
    size_t head = 0, tail = 0;
    for (size_t i = 0; i < order->piece.count; i++) {
        const uint32_t v = order->elements[order->piece.start + i];
        if (!order->is_gone[v] && order->waiting[side][v] == 0)
            order->queue[tail++] = v;
    }
    for (; head < tail && tail - head <= most; head++) {
        order->is_gone[order->queue[head]] = true;
        FOR_NEIGHBOURS (w, order->next[side], order->queue[head])
            if (--order->waiting[side][*w] == 0 && !order->is_gone[*w])
                order->queue[tail++] = *w;
    }
    return head;
}

static void restore(const PartialOrder *order) {
    for (size_t v = 0; v < order->next[0]->count; v++) {
        order->is_gone[v] = false;
        order->waiting[0][v] = adjacent_degree(order->next[1], v);
        order->waiting[1][v] = adjacent_degree(order->next[0], v);
    }
}

static Status cycle_through(const PartialOrder *order, size_t v) {
    return FAIL(order->question->context, STATUS_UNDEFINED,
                "the edges form a cycle, which puts %s before itself",
                BRIEF(graph_vertex(order->question->graph, v)));
}

static Status require_no_cycle(const PartialOrder *order) {
    const Multigraph *graph = order->question->graph;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].ends[0] == graph->edges[i].ends[1])
            return cycle_through(order, graph->edges[i].ends[0]);
    restore(order);
    if (drop_ends(order, 0, SIZE_MAX) == graph->vertex_count)
        return STATUS_OK;
    /* Each element that is left has one before it. */
    size_t v = 0;
    while (order->is_gone[v])
        v++;
    while (!order->place[v]++) {
        const uint32_t *earlier = order->next[1]->at + order->next[1]->start[v];
        while (order->is_gone[*earlier])
            earlier++;
        v = *earlier;
    }
    return cycle_through(order, v);
}

/* Makes a piece of each connected part of what is left of the piece in hand. */
static void split(PartialOrder *order) {
    uint32_t *elements = order->elements + order->piece.start;
    for (size_t i = 0; i < order->piece.count; i++)
        order->place[elements[i]] = SIZE_MAX;
    size_t tail = 0;
    for (size_t i = 0; i < order->piece.count; i++) {
        if (order->is_gone[elements[i]] || order->place[elements[i]] != SIZE_MAX)
            continue;
        const size_t start = tail;
        order->place[order->queue[tail++] = elements[i]] = 0;
        for (size_t head = start; head < tail; head++)
            for (int side = 0; side < 2; side++)
                FOR_NEIGHBOURS (w, order->next[side], order->queue[head])
                    if (!order->is_gone[*w] && order->place[*w] == SIZE_MAX) {
                        order->place[*w] = tail - start;
                        order->queue[tail++] = *w;
                    }
        order->pieces[order->piece_count++] =
            (OrderPiece){order->piece.start + start, tail - start};
        order->shuffles[tail - start].exponent--;
    }
    order->shuffles[tail].exponent++;
    memcpy(elements, order->queue, tail * sizeof *elements);
}

static bool is_ready(const PartialOrder *order, const uint64_t *taken, size_t v) {
    FOR_NEIGHBOURS (w, order->next[1], v)
        if (!order->is_gone[*w] && !(taken[order->place[*w] / 64] >> order->place[*w] % 64 & 1))
            return false;
    return true;
}

static void take_one(StateCounts *counts, const uint64_t *taken, const void *state) {
    const PartialOrder *order = state;
    for (size_t word = 0; word < counts->key_words; word++)
        for (uint64_t open = ~taken[word]; open; open &= open - 1) {
            const size_t place = 64 * word + (size_t)__builtin_ctzll(open);
            if (place >= order->piece.count)
                return;
            if (is_ready(order, taken, order->elements[order->piece.start + place])) {
                state_draft(counts)[word] |= open & -open;
                state_pass(counts, NULL);
            }
        }
}

/* With w first or last elements, some layer has at least 2^w / (w + 1) states. */
static Status afford_piece(const PartialOrder *order) {
    Context *context = order->question->context;
    for (int side = 0; side < 2; side++) {
        size_t width = 0;
        for (size_t i = 0; i < order->piece.count; i++)
            width += order->waiting[side][order->elements[order->piece.start + i]] == 0;
        if (32 * exp2((double)width) / (double)(width + 1) > context->limits.bytes)
            return FAIL(
                context, STATUS_REFUSED,
                "this order is too wide: the subsets of %zu unrelated elements would not fit "
                "in memory",
                width);
    }
    return STATUS_OK;
}

static Status multiply_by_piece(const PartialOrder *order, mpz_ptr product) {
    TRY(afford_piece(order));
    NOTE_METHOD(order->question->context, "counts for each set of elements that can come first");
    LOCAL_STATE_COUNTS(counts, order->question->context, order->question->modulus,
                       order->piece.count, 1);
    for (size_t i = 0; i < order->piece.count; i++)
        TRY(state_counts_step(&counts, take_one, order, 0));
    LOCAL_MPZ(total);
    state_counts_total(&counts, total);
    mpz_mul(product, product, total);
    return STATUS_OK;
}

Status count_linear_extensions(const GraphQuestion *question, mpz_ptr out) {
    const size_t n = question->graph->vertex_count;
    LOCAL_ADJACENT(later, question->graph, EDGES_FORWARD);
    LOCAL_ADJACENT(earlier, question->graph, EDGES_BACKWARD);
    LOCAL_ARRAY(size_t, rows, 3 * n);
    LOCAL_ARRAY(uint32_t, elements, 2 * n);
    LOCAL_ARRAY(bool, is_gone, n);
    LOCAL_ARRAY(OrderPiece, pieces, n);
    LOCAL_ARRAY(FactorialPower, shuffles, n + 1);
    PartialOrder order = {question,     {&later, &earlier}, {rows, rows + n}, is_gone, elements,
                          elements + n, rows + 2 * n,       {0, n},           pieces,  0,
                          shuffles};
    for (uint32_t v = 0; v < n; v++)
        elements[v] = v;
    TRY(require_no_cycle(&order));
    restore(&order);
    mpz_set_ui(out, 1);
    for (split(&order); order.piece_count;) {
        order.piece = pieces[--order.piece_count];
        if (order.piece.count > 1024)
            TRY(context_progress(question->context, "elements", 0, 0));
        const size_t dropped = drop_ends(&order, 0, 1);
        if (dropped + drop_ends(&order, 1, 1))
            split(&order);
        else
            TRY(multiply_by_piece(&order, out));
    }
    size_t count = 0;
    for (size_t size = 2; size <= n; size++)
        if (shuffles[size].exponent)
            shuffles[count++] = (FactorialPower){size, shuffles[size].exponent};
    LOCAL_MPZ(ways);
    TRY(big_factorial_ratio(question->context, ways, shuffles, count));
    mpz_mul(out, out, ways);
    return STATUS_OK;
}
