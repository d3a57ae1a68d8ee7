#include "games/split_block.h"

#include <sched.h>
#include <stdlib.h>

enum {
    SHIFTS = 8,
    BLOCK_WORDS = 8,
    BATCH = 8,
    LEAST_RARE = 16, /* with fewer in reach, or values past MOST_LIMIT, blocks do not pay */
    MOST_LIMIT = 768,
    MOST_SPAN = 2048,
    MOST_REACH = 1 << 17,
    CHOICE_REACH = 1 << 14, /* the halves that are chosen for searchable values lie below this */
    SAMPLE = 1 << 14,       /* the frequencies of values come from this many heaps */
    MOST_CHOSEN = 128,      /* for one value and shift */
    BLOCKS_PER_SLIDE = 64,
    FAR_FROM = 2 * BLOCK_TOTALS,
    CHUNK = 32, /* values */
};

/* The half 8 * bytes - shift. Those with equal shifts are kept together, and shifted as one. */
typedef struct {
    uint32_t value, bytes;
} Probe;

/* The probes with shift s are those from starts[s] to below starts[s + 1]. */
typedef struct {
    uint32_t starts[SHIFTS + 1];
} ProbeGroups;

typedef struct {
    ProbeGroups chosen; /* enough to find a searchable value nearly always */
    bool needs_rare;
} ProbeTarget;

struct SplitBlock {
    size_t span, limit, words; /* of a set of the values below `limit` */
    Probe *probes;
    size_t probe_count, probe_capacity;
    ProbeGroups near, far; /* the rare heaps below FAR_FROM, and the rest */
    ProbeTarget *targets;

    uint8_t *planes;
    size_t stride, reach; /* in bytes: of a plane, and of the longest probe */
    size_t cursor;        /* the byte in a plane where `total` would go */
    size_t total;         /* the first of the next block */

    uint64_t *found; /* for each word of values, a word for each total */

    /* The far probes of the next block, which any thread may claim a chunk at a time. All that they
     * read stays as it is from when `claimed` becomes 0 until `finished` reaches `chunks`. */
    uint64_t *ahead; /* a row of bits for each value */
    size_t chunks;
    /* The gaps keep what each thread writes off the cache lines that the other reads. */
    char first_gap[128];
    atomic_size_t claimed, finished, far_probes;
    char second_gap[128];
    size_t used; /* totals of the block that have been handed out */
};

static void add_probe(SplitBlock *block, size_t half, uint32_t value) {
    const size_t bytes = (half + 7) / 8;
    block->probes = memory_reserve(block->probes, &block->probe_capacity, block->probe_count + 1,
                                   sizeof(Probe));
    block->probes[block->probe_count++] = (Probe){value, (uint32_t)bytes};
    block->reach = bytes > block->reach ? bytes : block->reach;
}

static void plan_rare(SplitBlock *block, const RareHeap *rare, size_t count, ProbeGroups *groups) {
    groups->starts[0] = (uint32_t)block->probe_count;
    for (size_t shift = 0; shift < SHIFTS; shift++) {
        for (size_t i = 0; i < count; i++)
            if ((rare[i].heap + shift) % 8 == 0)
                add_probe(block, rare[i].heap, rare[i].value);
        /* Repeats fill up the last batch. */
        while (block->probe_count % BATCH) {
            const Probe last = block->probes[block->probe_count - 1];
            add_probe(block, 8 * (size_t)last.bytes, last.value);
        }
        groups->starts[shift + 1] = (uint32_t)block->probe_count;
    }
}

typedef struct {
    uint32_t count, value;
} Frequency;

static int by_falling_count(const void *left, const void *right) {
    const Frequency *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->value > b->value) - (a->value < b->value);
}

/* A half g with value ^ g frequent succeeds far more often than any half would. They are added until
 * each total expects about ten successes. */
static void plan_targets(SplitBlock *block, const BlockPlan *plan, Frequency *frequencies) {
    qsort(frequencies, plan->span, sizeof *frequencies, by_falling_count);
    LOCAL_ARRAY(uint16_t, first, plan->span * SHIFTS);
    LOCAL_ARRAY(uint16_t, next, CHOICE_REACH);
    for (size_t half = CHOICE_REACH; half-- > FAR_FROM;) {
        uint16_t *head = &first[(size_t)plan->values[half] * SHIFTS + -half % 8];
        next[half] = *head;
        *head = (uint16_t)half;
    }
    for (uint32_t value = 0; value < block->limit; value++) {
        const bool even = plan->searchable[value / 64] >> value % 64 & 1;
        const bool odd = plan->searchable[(plan->span + value) / 64] >> value % 64 & 1;
        ProbeTarget *target = &block->targets[value];
        target->needs_rare = !even || !odd;
        target->chosen.starts[0] = (uint32_t)block->probe_count;
        for (size_t shift = 0; shift < SHIFTS; shift++) {
            size_t room = even || odd ? MOST_CHOSEN : 0, successes = 0;
            for (size_t i = 0; i < plan->span && frequencies[i].count && room; i++) {
                const uint32_t own = value ^ frequencies[i].value;
                for (size_t half = first[own * SHIFTS + shift]; half && room; half = next[half]) {
                    add_probe(block, half, own);
                    successes += frequencies[i].count;
                    room = successes * SHIFTS < 10 * (size_t)SAMPLE ? room - 1 : 0;
                }
            }
            target->chosen.starts[shift + 1] = (uint32_t)block->probe_count;
        }
    }
}

/* Enters the heaps from `distance` below the next block up to it. */
static void enter_heaps(SplitBlock *block, const uint16_t *values, size_t distance) {
    for (; distance > 0; distance--) {
        const size_t bit = 8 * block->cursor - distance;
        block->planes[values[block->total - distance] * block->stride + bit / 8] |=
            (uint8_t)(1 << bit % 8);
    }
}

SplitBlock *split_block_new(const BlockPlan *plan, BlockCover *cover) {
    *cover = (BlockCover){0};
    /* Every half stays the smaller one, so none is 0 and no two are equal. */
    if (plan->total < 2 * (size_t)CHOICE_REACH || plan->span > MOST_SPAN)
        return NULL;
    const size_t reach = plan->total / 2 < MOST_REACH ? plan->total / 2 : MOST_REACH;
    size_t first = 0, end = plan->rare_count;
    while (first < end && plan->rare[first].heap < BLOCK_TOTALS)
        first++;
    while (end > first && plan->rare[end - 1].heap >= reach)
        end--;
    LOCAL_ARRAY(Frequency, frequencies, plan->span);
    for (uint32_t value = 0; value < plan->span; value++)
        frequencies[value].value = value;
    for (size_t heap = plan->total - SAMPLE; heap < plan->total; heap++)
        frequencies[plan->values[heap]].count++;
    /* One heap in 128 may have a larger value, and go the long way. */
    size_t limit = plan->span;
    for (size_t larger = 0; (larger += frequencies[limit - 1].count) < SAMPLE / 128;)
        limit--;
    if (end - first < LEAST_RARE || limit > MOST_LIMIT)
        return NULL;

    *cover = (BlockCover){limit, first, end};
    SplitBlock *block = memory_zeroed(1, sizeof *block);
    block->span = plan->span;
    block->limit = limit;
    block->words = (limit + 63) / 64;
    block->targets = memory_zeroed(limit, sizeof(ProbeTarget));
    block->chunks = (limit + CHUNK - 1) / CHUNK;
    size_t middle = first;
    while (middle < end && plan->rare[middle].heap < FAR_FROM)
        middle++;
    plan_rare(block, plan->rare + first, middle - first, &block->near);
    plan_rare(block, plan->rare + middle, end - middle, &block->far);
    plan_targets(block, plan, frequencies);
    /* An odd number of cache lines, so that the planes do not compete for the same ones. */
    block->stride = (block->reach + BLOCKS_PER_SLIDE * BLOCK_TOTALS / 8) / 128 * 128 + 192;
    block->planes = memory_zeroed(plan->span, block->stride);
    block->cursor = block->reach;
    block->total = plan->total;
    block->found = memory_array(block->words * BLOCK_WORDS * 64, sizeof(uint64_t));
    block->ahead = memory_array(block->chunks * CHUNK * BLOCK_WORDS, sizeof(uint64_t));
    block->used = BLOCK_TOTALS;
    enter_heaps(block, plan->values, 8 * block->reach);
    return block;
}

void split_block_free(SplitBlock *block) {
    if (!block)
        return;
    memory_free(block->probes);
    memory_free(block->targets);
    memory_free(block->planes);
    memory_free(block->ahead);
    memory_free(block->found);
    memory_free(block);
}

/* The compiler makes of this whatever vectors the caller's target has. */
typedef uint64_t Lanes __attribute__((vector_size(32), aligned(1), may_alias));
#define KERNEL static inline __attribute__((always_inline))

/* Adds to `bits`, before their shift, the totals that the probes give the value. */
KERNEL void run_probes(const uint8_t *now, size_t stride, const Probe *probes, size_t count,
                       uint32_t value, uint64_t *bits) {
    Lanes low = ((Lanes *)bits)[0], high = ((Lanes *)bits)[1];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        const Lanes *plane =
            (const Lanes *)(now - probes[i].bytes + (value ^ probes[i].value) * stride);
        low |= plane[0];
        high |= plane[1];
    }
    ((Lanes *)bits)[0] = low;
    ((Lanes *)bits)[1] = high;
}

/* Moves the bits to `hits`, and says whether every total now has the value. */
KERNEL bool merge_hits(uint64_t *hits, uint64_t *bits, unsigned shift) {
    uint64_t all = UINT64_MAX, above = 0;
#pragma GCC unroll 8
    for (size_t i = BLOCK_WORDS; i-- > 0;) {
        const uint64_t word =
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bits[i]) : bits[i];
        hits[i] |= word >> shift | above << 1 << (63 - shift);
        all &= hits[i] | (i + 1 < BLOCK_WORDS ? 0 : UINT64_MAX << BLOCK_TOTALS % 64);
        above = word;
    }
    memset(bits, 0, BLOCK_WORDS * sizeof *bits);
    return all == UINT64_MAX;
}

/* A batch of neighbouring halves serves every value that is still open before the next batch starts,
 * so that the stretches of the planes that it reads stay in the first-level cache. */
KERNEL size_t run_rare(const SplitBlock *block, const uint8_t *now, const ProbeGroups *groups,
                       size_t chunk, uint64_t *hits) {
    const size_t stride = block->stride;
    uint64_t unshifted[CHUNK][BLOCK_WORDS] = {{0}};
    uint32_t open[CHUNK];
    size_t open_count = 0, used = 0;
    for (size_t value = chunk * CHUNK; value < (chunk + 1) * CHUNK && value < block->limit; value++)
        if (block->targets[value].needs_rare)
            open[open_count++] = (uint32_t)value;
    for (unsigned shift = 0; shift < SHIFTS; shift++) {
        for (size_t i = groups->starts[shift]; i < groups->starts[shift + 1]; i += BATCH) {
            Probe batch[BATCH];
            memcpy(batch, block->probes + i, sizeof batch);
            for (size_t j = 0; j < open_count; j++)
                run_probes(now, stride, batch, BATCH, open[j], unshifted[j]);
            used += BATCH * open_count;
        }
        size_t kept = 0;
        for (size_t j = 0; j < open_count; j++)
            if (!merge_hits(hits + (size_t)open[j] * BLOCK_WORDS, unshifted[j], shift))
                open[kept++] = open[j];
        open_count = kept;
    }
    return used;
}

KERNEL size_t run_chosen(const SplitBlock *block, const uint8_t *now, size_t value) {
    const uint32_t *starts = block->targets[value].chosen.starts;
    unsigned shift = 0;
    for (bool full = false; !full && starts[shift] < starts[SHIFTS]; shift++) {
        uint64_t bits[BLOCK_WORDS] = {0};
        run_probes(now, block->stride, block->probes + starts[shift],
                   starts[shift + 1] - starts[shift], (uint32_t)value, bits);
        full = merge_hits(block->ahead + value * BLOCK_WORDS, bits, shift);
    }
    return starts[shift] - starts[0];
}

/* Transposes eight 64 by 64 matrices of bits, whose rows are interleaved. */
KERNEL void transpose(uint64_t *rows) {
    uint64_t mask = UINT32_MAX;
    for (unsigned width = 32; width > 0; width /= 2, mask ^= mask << width)
        for (size_t row = 0; row < 64; row = (row + width + 1) & ~(size_t)width)
            for (size_t lane = 0; lane < BLOCK_WORDS; lane += 4) {
                Lanes *upper = (Lanes *)(rows + row * BLOCK_WORDS + lane);
                Lanes *lower = (Lanes *)(rows + (row + width) * BLOCK_WORDS + lane);
                const Lanes swapped = (*upper >> width ^ *lower) & mask;
                *upper ^= swapped << width;
                *lower ^= swapped;
            }
}

KERNEL size_t run_far(const SplitBlock *block, size_t chunk) {
    const uint8_t *now = block->planes + block->cursor;
    size_t probes = 0;
    memset(block->ahead + chunk * CHUNK * BLOCK_WORDS, 0, sizeof(uint64_t) * CHUNK * BLOCK_WORDS);
    for (size_t value = chunk * CHUNK; value < (chunk + 1) * CHUNK && value < block->limit; value++)
        probes += run_chosen(block, now, value);
    return probes + run_rare(block, now, &block->far, chunk, block->ahead);
}

/* Completes the block before the cursor, whose far probes are in `found`. */
KERNEL size_t run_near(const SplitBlock *block) {
    const uint8_t *now = block->planes + block->cursor - BLOCK_TOTALS / 8;
    size_t probes = 0;
    for (size_t chunk = 0; chunk < block->chunks; chunk++)
        probes += run_rare(block, now, &block->near, chunk, block->found);
    for (size_t word = 0; word < block->words; word++)
        transpose(block->found + word * BLOCK_WORDS * 64);
    return probes;
}

/* Each gives the number of probes that it ran. */
static size_t far_portable(const SplitBlock *block, size_t chunk) {
    return run_far(block, chunk);
}

static size_t near_portable(const SplitBlock *block) {
    return run_near(block);
}

#ifdef HAVE_AVX2_CODE
TARGET_AVX2 static size_t far_avx2(const SplitBlock *block, size_t chunk) {
    return run_far(block, chunk);
}

TARGET_AVX2 static size_t near_avx2(const SplitBlock *block) {
    return run_near(block);
}
#else
#define far_avx2 far_portable
#define near_avx2 near_portable
#endif

bool split_block_work_ahead(SplitBlock *block, bool avx2) {
    static size_t (*const versions[])(const SplitBlock *, size_t) = {far_portable, far_avx2};
    const size_t chunk = block->claimed < block->chunks ? block->claimed++ : block->chunks;
    if (chunk >= block->chunks)
        return false;
    block->far_probes += versions[avx2](block, chunk);
    block->finished++;
    return true;
}

/* Moves the part of each plane that is still in reach back to its start. */
static void slide_planes(SplitBlock *block) {
    for (size_t value = 0; value < block->span; value++) {
        uint8_t *plane = block->planes + value * block->stride;
        memmove(plane, plane + block->cursor - block->reach, block->reach);
        memset(plane + block->reach, 0, block->cursor - block->reach);
    }
    block->cursor = block->reach;
}

static uint64_t start_block(SplitBlock *block, bool avx2, const uint16_t *values) {
    static size_t (*const versions[])(const SplitBlock *) = {near_portable, near_avx2};
    while (block->finished < block->chunks)
        if (!split_block_work_ahead(block, avx2))
            sched_yield();
    const size_t probes = atomic_exchange(&block->far_probes, 0);
    const size_t rows = block->chunks * CHUNK, row_bytes = BLOCK_WORDS * sizeof(uint64_t);
    memcpy(block->found, block->ahead, rows * row_bytes);
    memset(block->found + rows * BLOCK_WORDS, 0, (64 * block->words - rows) * row_bytes);
    enter_heaps(block, values, BLOCK_TOTALS);
    if (block->cursor + 8 * (size_t)BLOCK_WORDS > block->stride)
        slide_planes(block);
    block->total += BLOCK_TOTALS;
    block->cursor += BLOCK_TOTALS / 8;
    block->used = 0;
    block->finished = 0;
    block->claimed = 0;
    return 2 * (probes + versions[avx2](block));
}

uint64_t split_block_next(SplitBlock *block, bool avx2, const uint16_t *values, uint64_t *splits) {
    const uint64_t steps = block->used == BLOCK_TOTALS ? start_block(block, avx2, values) : 0;
    const uint64_t *found = block->found + block->used % 64 * BLOCK_WORDS + block->used / 64;
    for (size_t word = 0; word < block->words; word++)
        splits[word] |= found[word * BLOCK_WORDS * 64];
    block->used++;
    return steps;
}
