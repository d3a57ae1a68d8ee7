/* The values are taken from the greatest down, in blocks that span less than a factor of the divisor.
 * So no block reads itself, and its parts may go to different threads. */
#include "summatory/quotients.h"

#include "base/threads.h"
#include "kernel/tuning.h"

#include <math.h>

enum { CHUNK = 1 << 15, SHARED_CHUNKS = 6, SHORTEST_RUN = 6 };

#define INLINED static inline __attribute__((always_inline))

/* x -> factor x + constant, by Shoup's method. */
typedef struct {
    uint64_t m, factor, scaled, constant;
} AffineMap;

static AffineMap affine_map(const QuotientUpdate *update, uint64_t m) {
    return (AffineMap){m, update->factor, m ? (uint64_t)(((uint128_t)update->factor << 64) / m) : 0,
                       update->constant};
}

/* For x below 2m. */
INLINED uint64_t fold(uint64_t x, uint64_t m) {
    return word_min(x, x - m);
}

INLINED uint64_t image_of(uint64_t x, AffineMap map) {
    const uint64_t near = x * map.factor - (uint64_t)((uint128_t)x * map.scaled >> 64) * map.m;
    return fold(fold(near, map.m) + map.constant, map.m);
}

typedef uint64_t CellLanes __attribute__((vector_size(32), aligned(8), may_alias));

INLINED void add_to_run(uint64_t *cells, size_t count, uint64_t added, uint64_t m) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const CellLanes excess = *(CellLanes *)(cells + i) + (added - m);
        *(CellLanes *)(cells + i) = excess + (-(excess >> 63) & m);
    }
    for (; i < count; i++)
        cells[i] = fold(cells[i] + added, m);
}

/* For the n/d with d from `low` to below `high`. */
INLINED void update_large(const Quotients *quotients, const QuotientUpdate *update, AffineMap map,
                          uint64_t low, uint64_t high) {
    const uint64_t root = quotients->root, divisor = update->divisor;
    const uint64_t reduced = quotients->n / divisor, *source = update->source;
    uint64_t *target = update->target + root, d = low;
    high = word_min(high, quotients->n / update->least + 1);
    for (const uint64_t end = word_min(high, reduced / (root + 1) + 1); d < end; d++)
        target[d] = fold(target[d] + image_of(source[root + d * divisor], map), map.m);
    const uint64_t runs_from = (uint64_t)sqrt(SHORTEST_RUN * (double)reduced);
    for (const uint64_t end = word_min(high, runs_from); d < end; d++)
        target[d] = fold(target[d] + image_of(source[short_quotient(reduced, d)], map), map.m);
    if (d >= high)
        return;
    for (uint64_t v = short_quotient(reduced, d); d < high; v--) {
        const uint64_t end = word_min(high, short_quotient(reduced, v) + 1);
        add_to_run(target + d, end - d, image_of(source[v], map), map.m);
        d = end;
    }
}

/* For the places from `low` to below `high` in the list of those wanted. */
INLINED void update_wanted(const QuotientSieve *sieve, const QuotientUpdate *update, AffineMap map,
                           size_t low, size_t high) {
    const uint64_t root = sieve->quotients.root, divisor = update->divisor;
    const uint64_t reduced = sieve->quotients.n / divisor, last_large = reduced / (root + 1);
    const uint64_t last = sieve->quotients.n / update->least, *source = update->source;
    const uint32_t *wanted = sieve->wanted;
    uint64_t *target = update->target + root;
    for (size_t i = low; i < high && wanted[i] <= last; i++) {
        const uint64_t d = wanted[i];
        const size_t place = d <= last_large ? root + d * divisor : short_quotient(reduced, d);
        target[d] = fold(target[d] + image_of(source[place], map), map.m);
    }
}

INLINED void update_small(const QuotientUpdate *update, AffineMap map, uint64_t low,
                          uint64_t high) {
    uint64_t v = word_max(low, update->least);
    for (uint64_t inner = v / update->divisor; v < high; inner++) {
        const uint64_t end = word_min(high, (inner + 1) * update->divisor);
        add_to_run(update->target + v, end - v, image_of(update->source[inner], map), map.m);
        v = end;
    }
}

typedef struct {
    const QuotientSieve *sieve;
    const QuotientUpdate *updates;
    size_t count;
    bool is_large;
    uint64_t low, high;
} UpdateBlock;

INLINED void update_chunk_modulo(const UpdateBlock *block, size_t chunk, uint64_t m) {
    const uint64_t low = block->low + chunk * CHUNK, high = word_min(block->high, low + CHUNK);
    for (size_t i = 0; i < block->count; i++) {
        const QuotientUpdate *update = &block->updates[i];
        if (!block->is_large)
            update_small(update, affine_map(update, m), low, high);
        else if (block->sieve->wanted)
            update_wanted(block->sieve, update, affine_map(update, m), low, high);
        else
            update_large(&block->sieve->quotients, update, affine_map(update, m), low, high);
    }
}

/* Modulo 2^64 the compiler drops every reduction. */
INLINED void update_chunk(const UpdateBlock *block, size_t chunk) {
    if (block->sieve->ring.m)
        update_chunk_modulo(block, chunk, block->sieve->ring.m);
    else
        update_chunk_modulo(block, chunk, 0);
}

static void update_portably(void *block, size_t chunk) {
    update_chunk(block, chunk);
}

#ifdef HAVE_AVX2_CODE
TARGET_AVX2 static void update_with_avx2(void *block, size_t chunk) {
    update_chunk(block, chunk);
}
#endif

static void update_block(UpdateBlock *block) {
    Context *context = block->sieve->context;
    Task task = update_portably;
#ifdef HAVE_AVX2_CODE
    task = context->avx2 ? update_with_avx2 : task;
#endif
    const size_t chunks = (block->high - block->low + CHUNK - 1) / CHUNK;
    if (chunks >= SHARED_CHUNKS)
        parallel_for(context, chunks, task, block);
    for (size_t i = 0; chunks < SHARED_CHUNKS && i < chunks; i++)
        task(block, i);
}

/* The first place from `low` on whose d is at least the bound. */
static size_t first_from(const QuotientSieve *sieve, size_t low, uint64_t bound) {
    if (!sieve->wanted)
        return bound;
    for (size_t high = sieve->wanted_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sieve->wanted[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void quotients_update(const QuotientSieve *sieve, const QuotientUpdate *updates, size_t count) {
    const Quotients *quotients = &sieve->quotients;
    const uint64_t divisor = updates->divisor;
    const uint64_t end = 1 + quotients->n / word_max(updates->least, quotients->root + 1);
    UpdateBlock block = {sieve, updates, count, true, 0, sieve->wanted ? 0 : 1};
    for (uint64_t d = 1; d < end; d *= divisor) {
        block.low = block.high;
        block.high = first_from(sieve, block.low, word_min(end, d * divisor));
        update_block(&block);
    }
    block.is_large = false;
    for (block.high = quotients->root + 1; block.high > updates->least; block.high = block.low) {
        block.low = word_max(updates->least, (block.high - 1) / divisor + 1);
        update_block(&block);
    }
}

double quotient_sieve_seconds(double n) {
    return WORD_PRODUCT_SECONDS * (2.2 * pow(n, 0.75) / log(n + 2) + 20 * sqrt(n));
}
