/* Transforms modulo one prime, depth first so that each level of the cache is filled once.
 *
 * A length that is no power of two is a sum of up to three segments. The segment at offset o of size
 * n is node o / n of the tree, M = x^n - c. Every later segment lies under its sibling x^n + c, so
 * M is the constant -2c there, and the Chinese remainder theorem takes only sums of rows. */
#include "base/threads.h"
#include "kernel/ntt_internal.h"
#include "kernel/tuning.h"

enum { COLUMN_TASKS = 32 };

typedef struct {
    size_t offset, size;
    uint64_t c, inverse_c;
} NttSegment;

typedef struct {
    const NttPlan *plan;
    const NttPrime *prime;
    const NttWork *work;
    NttSegment segments[NTT_MAX_SEGMENTS];
} NttTransform;

typedef struct {
    const NttTransform *transform;
    size_t offset, size;
} NttNode;

/* Calls `run` on parts of a range of columns, on all threads if they cover enough cells. */
typedef struct {
    void (*run)(const void *state, size_t first, size_t count);
    const void *state;
    size_t width;
} Columns;

static void columns_task(void *state, size_t index) {
    const Columns *columns = state;
    const size_t count = columns->width / COLUMN_TASKS;
    columns->run(columns->state, index * count, count);
}

static void over_columns(Context *context, size_t cells, Columns columns) {
    if (cells >= SHARED_COLUMNS_FROM && context->threads > 1)
        parallel_for(context, COLUMN_TASKS, columns_task, &columns);
    else
        columns.run(columns.state, 0, columns.width);
}

/* Uses w(node * 2^l + i) = w(node * 2^l) w(i), and w(2j)^2 = w(j). */
static void leaf_roots(const NttNode *leaf, const NttRoots *roots, size_t levels_wanted,
                       const NttCell *level[NTT_LEAF_LEVELS], NttCell *space) {
    const NttPrime *prime = leaf->transform->prime;
    const size_t node = leaf->offset >> __builtin_ctzl(leaf->size);
    size_t depth = (size_t)__builtin_ctzl(leaf->size) - 2;
    uint64_t root = 0;
    while (levels_wanted-- > 0 && depth-- > 0) {
        if ((node + 1) << depth <= NTT_LEAF / 8) {
            level[depth] = roots->table + (node << depth);
            continue;
        }
        const size_t count = depth < 2 ? 4 : (size_t)1 << depth;
        root = root ? word_mul(root, root, &prime->mod) : ntt_root(prime, roots, node << depth);
        leaf->transform->plan->kernels->scale(prime, space, roots->table, root, count);
        level[depth] = space;
        space += count;
    }
}

static __attribute__((noinline)) void run_leaf(const NttNode *leaf) {
    const NttKernels *kernels = leaf->transform->plan->kernels;
    const NttPrime *prime = leaf->transform->prime;
    const NttWork *work = leaf->transform->work;
    NttCell *cells = work->cells + leaf->offset;
    _Alignas(32) NttCell space[NTT_LEAF / 4 + 4];
    const NttCell *level[NTT_LEAF_LEVELS];
    if (work->stages & (NTT_FORWARD | NTT_MULTIPLY))
        leaf_roots(leaf, &prime->forward, work->stages & NTT_FORWARD ? NTT_LEAF_LEVELS : 1, level,
                   space);
    if (work->stages & NTT_FORWARD)
        kernels->forward_leaf(prime, cells, leaf->size, level);
    if (work->stages & NTT_MULTIPLY)
        kernels->multiply(prime, cells, work->a + leaf->offset, work->b + leaf->offset,
                          level[__builtin_ctzl(leaf->size) - 3], leaf->size,
                          work->stages & NTT_ACCUMULATE);
    if (work->stages & NTT_INVERSE) {
        leaf_roots(leaf, &prime->inverse, NTT_LEAF_LEVELS, level, space);
        kernels->inverse_leaf(prime, cells, leaf->size, level);
    }
}

typedef struct {
    const NttNode *node;
    bool forward;
    uint64_t w[3];
} Pass;

static void pass_columns(const void *state, size_t first, size_t count) {
    const Pass *pass = state;
    const NttTransform *transform = pass->node->transform;
    const NttKernels *kernels = transform->plan->kernels;
    (pass->forward ? kernels->forward_pass : kernels->inverse_pass)(
        transform->prime, transform->work->cells + pass->node->offset + first, pass->node->size / 4,
        count, pass->w);
}

static void run_pass(const NttNode *node, bool forward) {
    const NttPrime *prime = node->transform->prime;
    const NttRoots *roots = forward ? &prime->forward : &prime->inverse;
    const uint64_t left = ntt_root(prime, roots, 2 * (node->offset / node->size));
    const Pass pass = {
        node,
        forward,
        {word_mul(left, left, &prime->mod), left, word_mul(left, roots->of_bit[0], &prime->mod)}};
    over_columns(node->transform->plan->context, node->size,
                 (Columns){pass_columns, &pass, node->size / 4});
}

static void run_node(NttNode node);

static void child_task(void *state, size_t index) {
    const NttNode *node = state;
    run_node((NttNode){node->transform, node->offset + index * (node->size / 4), node->size / 4});
}

static void run_node(NttNode node) {
    if (node.size <= NTT_LEAF) {
        run_leaf(&node);
        return;
    }
    const unsigned stages = node.transform->work->stages;
    if (stages & NTT_FORWARD)
        run_pass(&node, true);
    if (node.size >= SHARED_CHILDREN_FROM) {
        parallel_for(node.transform->plan->context, 4, child_task, &node);
    } else {
        for (size_t child = 0; child < 4; child++)
            child_task(&node, child);
    }
    if (stages & NTT_INVERSE)
        run_pass(&node, false);
}

/* The cells are seen as rows as long as the last segment. A strip of columns is worked at once. */
static size_t row_length(const NttTransform *transform) {
    return transform->plan->segments[transform->plan->segment_count - 1];
}

/* Reduces the words modulo each segment. Rows before a segment's end are copies. */
static void load_strip(const NttTransform *transform, size_t column, size_t width) {
    const NttPlan *plan = transform->plan;
    const NttWork *work = transform->work;
    _Alignas(32) NttCell spare[NTT_STRIP];
    uint64_t powers[NTT_MAX_SEGMENTS] = {1, 1, 1};
    for (size_t at = column; at < work->word_count || at < plan->segments[0];
         at += row_length(transform)) {
        const size_t words = at < work->word_count ? word_min(width, work->word_count - at) : 0;
        const size_t loaded = (words + 3) / 4 * 4;
        NttCell *row = at < plan->segments[0] ? work->cells + at : spare;
        if (words > 0)
            plan->kernels->load(transform->prime, row, work->words + at, words);
        if (loaded < width)
            memset(row + loaded, 0, (width - loaded) * sizeof *row);
        for (size_t s = row == spare ? 0 : 1; s < word_min(plan->segment_count, NTT_MAX_SEGMENTS);
             s++) {
            const NttSegment *segment = &transform->segments[s];
            const size_t place = at & (segment->size - 1);
            NttCell *target = work->cells + segment->offset + place;
            if (at < segment->size) {
                memcpy(target, row, width * sizeof *row);
            } else if (words > 0) {
                if (place == column)
                    powers[s] = word_mul(powers[s], segment->c, &transform->prime->mod);
                plan->kernels->add_scaled(transform->prime, target, row, powers[s], loaded);
            }
        }
    }
}

/* From the residues f(t), finds g(t) with f = g(0) + M(0) (g(1) + M(1) g(2)), then multiplies out.
 * Modulo M(t), that says g(t) = (f(t) - the sum of P(s) g(s) over s < t) / P(t), where P(s) is the
 * product of -2c over the segments before s. */
static void join_strip(const NttTransform *transform, size_t column, size_t width) {
    const NttPlan *plan = transform->plan;
    const NttPrime *prime = transform->prime;
    const WordModulus *mod = &prime->mod;
    const size_t row = row_length(transform);
    NttCell *cells = transform->work->cells + column;
    uint64_t ratios[NTT_MAX_SEGMENTS] = {0}; /* P(s) / P(t) */
    for (size_t t = 1; t < plan->segment_count; t++) {
        const NttSegment *target = &transform->segments[t];
        const uint64_t step = word_mul(mod->m / 2, transform->segments[t - 1].inverse_c, mod);
        for (size_t s = 0; s < t; s++)
            ratios[s] = s == t - 1 ? step : word_mul(ratios[s], step, mod);
        const uint64_t factor = word_mul(plan->segments[0] / target->size, ratios[0], mod);
        for (size_t at = target->offset; at < target->offset + target->size; at += row)
            plan->kernels->scale(prime, cells + at, cells + at, factor, width);
        for (size_t s = 0; s < t; s++) {
            const NttSegment *source = &transform->segments[s];
            uint64_t power = word_neg(ratios[s], mod);
            for (size_t at = 0; at < source->size; at += row) {
                const size_t place = at & (target->size - 1);
                if (at > 0 && place == 0)
                    power = word_mul(power, target->c, mod);
                plan->kernels->add_scaled(prime, cells + target->offset + place,
                                          cells + source->offset + at, power, width);
            }
        }
    }
    for (size_t s = plan->segment_count - 1; s-- > 0;) {
        const NttSegment *segment = &transform->segments[s];
        for (size_t at = segment->offset + segment->size; at < plan->length; at += row)
            plan->kernels->add_scaled(prime, cells + at - segment->size, cells + at,
                                      word_neg(segment->c, mod), width);
    }
}

static void load_columns(const void *state, size_t first, size_t count) {
    for (size_t done = 0; done < count; done += NTT_STRIP)
        load_strip(state, first + done, word_min(NTT_STRIP, count - done));
}

static void join_columns(const void *state, size_t first, size_t count) {
    for (size_t done = 0; done < count; done += NTT_STRIP)
        join_strip(state, first + done, word_min(NTT_STRIP, count - done));
}

void ntt_transform(const NttPlan *plan, const NttPrime *prime, const NttWork *work) {
    NttTransform transform = {.plan = plan, .prime = prime, .work = work};
    for (size_t s = 0, offset = 0; s < plan->segment_count; offset += plan->segments[s++]) {
        const size_t parent = offset >> (__builtin_ctzl(plan->segments[s]) + 1);
        transform.segments[s] =
            (NttSegment){offset, plan->segments[s], ntt_root(prime, &prime->forward, parent),
                         ntt_root(prime, &prime->inverse, parent)};
    }
    if (work->stages & NTT_FORWARD)
        over_columns(plan->context, plan->length,
                     (Columns){load_columns, &transform, row_length(&transform)});
    for (size_t s = 0; s < plan->segment_count; s++)
        run_node((NttNode){&transform, transform.segments[s].offset, plan->segments[s]});
    if (work->stages & NTT_INVERSE && plan->segment_count > 1)
        over_columns(plan->context, plan->length,
                     (Columns){join_columns, &transform, row_length(&transform)});
}
