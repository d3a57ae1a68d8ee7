/* The best of several orders: the given one, one for trees, and greedy sweeps. If the count will still
 * be long, that is annealed. */
#include "graphs/vertex_order.h"

#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

#define NO_VERTEX UINT32_MAX

/* A second edge at a vertex of the frontier adds to its states, but less than the first. */
static const double SECOND_EDGE_SHARE = 0.3;
/* The cost knows nothing of a frontier that is one curve across a plane graph, which has far fewer states.
 * Annealing breaks such a curve for small gains, so it must save at least so many bits. */
static const double LEAST_ANNEALING_GAIN = 2;
static const double MOST_SEARCH_SECONDS = 1, STEP_SECONDS = 2 * WORD_PRODUCT_SECONDS;

typedef struct {
    Context *context;
    const Adjacent *graph;
    double bits;
    uint32_t *best, *trial;
    double best_cost;
    uint32_t *done, *fresh, *queue, *parent; /* for each vertex */
    bool *is_placed;
    double steps, most_steps;
    uint64_t random;
} OrderSearch;

static size_t random_below(OrderSearch *search, size_t bound) {
    search->random = search->random * 6364136223846793005 + 1442695040888963407;
    return (size_t)((search->random >> 32) * bound >> 32);
}

static void forget_progress(OrderSearch *search) {
    const size_t n = search->graph->count;
    memset(search->done, 0, n * sizeof *search->done);
    memset(search->is_placed, 0, n * sizeof *search->is_placed);
    search->steps += (double)(4 * n + search->graph->start[n]);
}

static double weight(size_t done) {
    return done == 0 ? 0 : done == 1 ? 1 : 1 + SECOND_EDGE_SHARE;
}

/* log2 of the states, summed over the turns. */
static double cost_of(OrderSearch *search, const uint32_t *order) {
    const Adjacent *graph = search->graph;
    uint32_t *done = search->done;
    forget_progress(search);
    double level = 0, peak = 0, sum = 1;
    for (size_t i = 0; i < graph->count; i++) {
        const uint32_t v = order[i];
        search->is_placed[v] = true;
        if (done[v] == adjacent_degree(graph, v))
            continue;
        level -= weight(done[v]);
        FOR_NEIGHBOURS (w, graph, v)
            if (!search->is_placed[*w]) {
                level -= weight(done[*w]++);
                level += done[*w] < adjacent_degree(graph, *w) ? weight(done[*w]) : 0;
            }
        const double ratio = exp2(-search->bits * fabs(level - peak));
        sum = level > peak ? sum * ratio + 1 : sum + ratio;
        peak = real_max(peak, level);
    }
    return search->bits * peak + log2(sum);
}

static double offer(OrderSearch *search) {
    const double cost = cost_of(search, search->trial);
    if (cost < search->best_cost) {
        search->best_cost = cost;
        memcpy(search->best, search->trial, search->graph->count * sizeof *search->best);
    }
    return cost;
}

/* Fills `queue` with a depth-first forest, each vertex after its parent. */
static void span_depth_first(OrderSearch *search) {
    const Adjacent *graph = search->graph;
    forget_progress(search);
    for (uint32_t root = 0, count = 0; root < graph->count; root++) {
        if (search->is_placed[root])
            continue;
        search->parent[root] = NO_VERTEX;
        for (uint32_t v = root; v != NO_VERTEX;) {
            if (!search->is_placed[v])
                search->queue[count++] = v;
            search->is_placed[v] = true;
            if (search->done[v] == adjacent_degree(graph, v)) {
                v = search->parent[v];
                continue;
            }
            const uint32_t w = graph->at[graph->start[v] + search->done[v]++];
            if (!search->is_placed[w]) {
                search->parent[w] = v;
                v = w;
            }
        }
    }
}

/* Children before their parent, and first one that has most of its descendants. In a tree, only log n
 * vertices then wait at a time. */
static void try_subtrees(OrderSearch *search) {
    const size_t n = search->graph->count;
    span_depth_first(search);
    uint32_t *size = search->done, *next = search->fresh;
    for (size_t v = 0; v < n; v++)
        size[v] = 1;
    for (size_t i = n; i-- > 0;)
        if (search->parent[search->queue[i]] != NO_VERTEX)
            size[search->parent[search->queue[i]]] += size[search->queue[i]];
    /* A subtree fills a stretch that ends with its root. Light children fill it from that end. */
    LOCAL_ARRAY(uint32_t, start, n);
    for (uint32_t i = 0; i < n; i++) {
        const uint32_t v = search->queue[i], parent = search->parent[v];
        if (parent == NO_VERTEX)
            start[v] = i;
        else
            start[v] = 2 * size[v] >= size[parent] ? start[parent] : (next[parent] -= size[v]);
        next[v] = start[v] + size[v] - 1;
        search->trial[next[v]] = v;
    }
    offer(search);
}

/* Puts in `trial` a shortest path from the nearest other vertex of no greater degree, such as the short
 * side of a grid, and returns its length. */
static size_t find_side(OrderSearch *search, uint32_t corner) {
    const Adjacent *graph = search->graph;
    forget_progress(search);
    search->queue[0] = corner;
    search->parent[corner] = NO_VERTEX;
    search->is_placed[corner] = true;
    uint32_t end = corner;
    for (size_t head = 0, tail = 1; head < tail && end == corner; head++)
        FOR_NEIGHBOURS (w, graph, search->queue[head])
            if (!search->is_placed[*w]) {
                search->is_placed[*w] = true;
                search->parent[*w] = search->queue[head];
                search->queue[tail++] = *w;
                end = adjacent_degree(graph, *w) <= adjacent_degree(graph, corner) ? *w : end;
            }
    size_t length = 0;
    for (; end != NO_VERTEX; end = search->parent[end])
        search->trial[length++] = end;
    return length;
}

static void touch(const OrderSearch *search, uint32_t v) {
    FOR_NEIGHBOURS (w, search->graph, v)
        search->fresh[*w]--;
}

/* Drops from the frontier those that are placed, and finds the one with the fewest untouched neighbours,
 * or NO_VERTEX. */
static uint32_t choose_next(OrderSearch *search, size_t *width, bool prefers_new) {
    uint32_t chosen = NO_VERTEX;
    size_t kept = 0;
    for (size_t i = 0; i < *width; i++) {
        const uint32_t v = search->queue[i];
        if (search->is_placed[v])
            continue;
        search->queue[kept++] = v;
        if (chosen == NO_VERTEX || search->fresh[v] < search->fresh[chosen] + prefers_new)
            chosen = v;
    }
    search->steps += (double)*width;
    *width = kept;
    return chosen;
}

/* Goes on from the first `seeded` vertices of `trial`. It gives up once it is wider than the best. */
static void try_sweep(OrderSearch *search, size_t seeded, bool prefers_new) {
    const Adjacent *graph = search->graph;
    forget_progress(search);
    for (size_t v = 0; v < graph->count; v++)
        search->fresh[v] = (uint32_t)adjacent_degree(graph, v);
    size_t width = 0;
    for (uint32_t i = 0, unplaced = 0; i < graph->count; i++) {
        const uint32_t chosen = choose_next(search, &width, prefers_new);
        if ((double)width * search->bits > 2 * search->best_cost ||
            search->steps > MOST_SEARCH_SECONDS / STEP_SECONDS)
            return;
        while (search->is_placed[unplaced])
            unplaced++;
        const uint32_t v = i < seeded ? search->trial[i] : chosen != NO_VERTEX ? chosen : unplaced;
        search->trial[i] = v;
        search->is_placed[v] = true;
        if (search->done[v] == 0)
            touch(search, v);
        FOR_NEIGHBOURS (w, graph, v)
            if (!search->is_placed[*w] && search->done[*w]++ == 0) {
                touch(search, *w);
                search->queue[width++] = *w;
            }
    }
    offer(search);
}

static bool is_worth_more(const OrderSearch *search) {
    return search->steps < fmin(exp2(search->best_cost - 1), search->most_steps);
}

static void move_vertex(uint32_t *order, size_t from, size_t to) {
    const uint32_t v = order[from];
    if (from < to)
        memmove(order + from, order + from + 1, (to - from) * sizeof *order);
    else
        memmove(order + to + 1, order + to, (from - to) * sizeof *order);
    order[to] = v;
}

/* Moves one vertex at a time, most often beside a neighbour. A loss is accepted if it is below a
 * threshold that falls to 0 in each round. Each round is twice as long as the last. */
static Status anneal(OrderSearch *search) {
    const Adjacent *graph = search->graph;
    const size_t n = graph->count;
    uint32_t *order = search->trial;
    for (size_t moves = 16 * n; moves <= 64 * n * n && is_worth_more(search); moves *= 2) {
        memcpy(order, search->best, n * sizeof *order);
        double cost = search->best_cost;
        for (size_t left = moves; left > 0 && is_worth_more(search); left--) {
            const size_t from = random_below(search, n),
                         degree = adjacent_degree(graph, order[from]);
            size_t to = random_below(search, n);
            if (degree && random_below(search, 4)) {
                const uint32_t w =
                    graph->at[graph->start[order[from]] + random_below(search, degree)];
                for (to = 0; order[to] != w;)
                    to++;
            }
            move_vertex(order, from, to);
            const double changed = offer(search);
            if (changed <= cost + 0.25 * (double)random_below(search, left) / (double)moves)
                cost = changed;
            else
                move_vertex(order, to, from);
            if (left % (1 + 100000 / graph->start[n]) == 0)
                TRY(context_progress(search->context, "ordering vertices", 0, 0));
        }
    }
    return STATUS_OK;
}

Status find_vertex_order(Context *context, const Adjacent *graph, double bits, double most_seconds,
                         uint32_t *order) {
    const size_t n = graph->count;
    for (uint32_t v = 0; v < n; v++)
        order[v] = v;
    if (graph->start[n] == 0)
        return STATUS_OK;
    LOCAL_ARRAY(uint32_t, rows, 5 * n);
    LOCAL_ARRAY(bool, is_placed, n);
    OrderSearch search = {.context = context,
                          .graph = graph,
                          .bits = bits,
                          .best = order,
                          .trial = rows,
                          .done = rows + n,
                          .fresh = rows + 2 * n,
                          .queue = rows + 3 * n,
                          .parent = rows + 4 * n,
                          .is_placed = is_placed,
                          .most_steps = fmin(most_seconds, MOST_SEARCH_SECONDS) / STEP_SECONDS,
                          .random = 1};
    search.best_cost = cost_of(&search, order);
    if (exp2(search.best_cost - 1) <= search.steps)
        return STATUS_OK;
    try_subtrees(&search);
    uint32_t start = 0;
    for (uint32_t v = 0; v < n; v++)
        if (adjacent_degree(graph, v) - 1 < adjacent_degree(graph, start) - 1)
            start = v;
    for (size_t round = 0; round < 32 && (round == 0 || is_worth_more(&search)); round++) {
        TRY(context_progress(context, "ordering vertices", 0, 0));
        try_sweep(&search, find_side(&search, start), false);
        for (int prefers_new = 0; prefers_new < 2; prefers_new++) {
            search.trial[0] = start;
            try_sweep(&search, 1, prefers_new);
        }
        start = round % 2 ? (uint32_t)random_below(&search, n) : order[n - 1];
    }
    LOCAL_ARRAY(uint32_t, annealed, n);
    const double swept_cost = search.best_cost;
    search.best = memcpy(annealed, order, n * sizeof *order);
    TRY(anneal(&search));
    if (search.best_cost < swept_cost - LEAST_ANNEALING_GAIN)
        memcpy(order, annealed, n * sizeof *order);
    return STATUS_OK;
}
