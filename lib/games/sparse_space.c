#include "games/sparse_space.h"

#include "base/threads.h"
#include "games/split_scan.h"
#include "kernel/word.h"

#include <sched.h>

enum {
    LEAST_SPAN = 64,
    MOST_SPAN = 1 << 16,
    FIRST_REVIEW = 256,
    LEAST_LEAD = 16,
    HEAPS_PER_ADJUSTMENT = 256,
    /* A split that is searched costs about this much less than one that is listed. */
    SEARCHED_PER_STEP = 16,
    MOST_RARE_SHARE = 8, /* with more than one rare heap in this many, there is no mask */
    MARKS_PER_BATCH = 12,
    STEPS_PER_HEAP = 32,
    STEPS_PER_STRETCH = 1 << 24,
};

static size_t set_words(const SparseSpace *space) {
    return space->span / 64;
}

static void set_add(uint64_t *set, size_t value) {
    set[value / 64] |= (uint64_t)1 << value % 64;
}

static uint64_t *splits_of(const SparseSpace *space, size_t total) {
    return space->splits + (total & (space->ring_size - 1)) * set_words(space);
}

/* One past the smaller half of the most even split. */
static size_t split_end(const SparseSpace *space, size_t total) {
    return (total + 2 - space->rules->unequal) / 2;
}

static void note_if_rare(SparseSpace *space, size_t heap) {
    const unsigned value = space->values[heap];
    const unsigned class =
        (unsigned)__builtin_parity(value & space->mask) ^ (space->by_parity & (unsigned)heap);
    if (!space->mask || class == space->common_class)
        return;
    space->rare =
        memory_reserve(space->rare, &space->rare_capacity, space->rare_count + 1, sizeof(RareHeap));
    space->rare[space->rare_count++] = (RareHeap){(uint32_t)heap, value};
}

static void mark_rare_splits(SparseSpace *space, size_t total, size_t first, size_t end) {
    if (first == end)
        return;
    const RareHeap *rare = space->rare + first;
    size_t count = end - first;
    space->work += count;
    while (count && rare[count - 1].heap >= total)
        count--;
    const uint16_t *last = space->values + total;
    uint8_t *marks = space->marks;
    /* Equal halves give 0, which must not be marked for their sake where they are forbidden. */
    if (space->rules->unequal && count && 2 * (size_t)rare[count - 1].heap >= total) {
        for (size_t i = 0; i < count; i++)
            if (2 * (size_t)rare[i].heap != total)
                marks[*(last - rare[i].heap) ^ rare[i].value] = 0xff;
        return;
    }
    /* A load may have to wait for the address of every store before it, so the loads go first. */
    size_t i = 0;
    for (; i + MARKS_PER_BATCH <= count; i += MARKS_PER_BATCH) {
        size_t batch[MARKS_PER_BATCH];
#pragma GCC unroll MARKS_PER_BATCH
        for (size_t j = 0; j < MARKS_PER_BATCH; j++)
            batch[j] = *(last - rare[i + j].heap) ^ rare[i + j].value;
#pragma GCC unroll MARKS_PER_BATCH
        for (size_t j = 0; j < MARKS_PER_BATCH; j++)
            marks[batch[j]] = 0xff;
    }
    for (; i < count; i++)
        marks[*(last - rare[i].heap) ^ rare[i].value] = 0xff;
}

/* Records the splits of `total` with a half of at most `lead`, or a rare one outside the cover. */
static void list_splits(SparseSpace *space, bool avx2, size_t total, const BlockCover *cover) {
    mark_rare_splits(space, total, 0, cover->first_rare);
    mark_rare_splits(space, total, cover->end_rare, space->rare_count);
    const uint16_t *values = space->values;
    uint8_t *marks = space->marks;
    const size_t all = split_end(space, total), end = all > space->lead ? space->lead + 1 : all;
#pragma GCC unroll 8
    for (size_t a = 1; a < end; a++)
        marks[values[a] ^ values[total - a]] = 0xff;
    split_collect_marks(avx2, marks, space->span, splits_of(space, total));
    space->work += end;
}

/* Lists again, without the block, the totals that the next heap will take from the ring. */
static void refill_ring(SparseSpace *space, bool avx2) {
    if (!space->split_count)
        return;
    const uint64_t least = space->split_amounts[0];
    for (uint64_t amount = space->split_amounts[space->split_count - 1]; amount > least; amount--)
        if (amount <= space->count)
            list_splits(space, avx2, space->count - amount, &(BlockCover){0});
}

/* Sets up everything that depends on the span or the mask. */
static void rebuild(SparseSpace *space, bool avx2) {
    const size_t words = set_words(space);
    memory_free(space->searchable);
    memory_free(space->marks);
    space->searchable = memory_zeroed((3 + space->ring_size) * words, sizeof(uint64_t));
    space->options = space->searchable + 2 * words;
    space->splits = space->options + words;
    space->marks = memory_zeroed(space->span, 1);
    for (unsigned odd = 0; odd < 2 && space->split_count; odd++)
        for (unsigned value = 0; value < space->span; value++)
            if ((unsigned)__builtin_parity(value & space->mask) == (odd & space->by_parity))
                set_add(space->searchable + odd * words, value);
    space->rare_count = 0;
    for (size_t heap = 1; heap < space->count && space->mask; heap++)
        note_if_rare(space, heap);
    refill_ring(space, avx2);
    split_block_free(space->block);
    const bool may_pay = space->mask && space->count > space->split_amounts[0];
    const BlockPlan plan = {space->values, may_pay ? space->count - space->split_amounts[0] : 0,
                            space->span,   space->searchable,
                            space->rare,   space->rare_count};
    space->block = split_block_new(&plan, &space->cover);
}

static void walsh_transform(int64_t *counts, size_t size) {
    for (size_t half = 1; half < size; half *= 2)
        for (size_t i = 0; i < size; i++)
            if (!(i & half)) {
                const int64_t other = counts[i + half];
                counts[i + half] = counts[i] - other;
                counts[i] += other;
            }
}

/* Picks the mask that leaves the fewest rare heaps. The transform of the tally of (value, parity of
 * the heap) gives, for every mask at once, class 0 less class 1. */
static void review_mask(SparseSpace *space, bool avx2) {
    LOCAL_ARRAY(int64_t, excess, 2 * space->span);
    for (size_t heap = 1; heap < space->count; heap++)
        excess[2 * (size_t)space->values[heap] + heap % 2]++;
    walsh_transform(excess, 2 * space->span);

    /* The usual value of a heap must be one that needs no search, or every search would run to its
     * end. With the parity of the heap in the mask, that needs all splitting amounts of one parity. */
    const unsigned odd_amounts = space->split_amounts[0] % 2;
    bool one_parity = true;
    for (size_t i = 1; i < space->split_count; i++)
        one_parity = one_parity && space->split_amounts[i] % 2 == odd_amounts;
    int64_t best = (int64_t)(space->count - 2 * (space->count / MOST_RARE_SHARE));
    space->mask = space->by_parity = 0;
    for (unsigned index = 2; index < 2 * space->span; index += one_parity ? 1 : 2) {
        const unsigned by_parity = index % 2, common_class = 1 ^ (by_parity & odd_amounts);
        const int64_t margin = common_class ? -excess[index] : excess[index];
        if (margin > best) {
            best = margin;
            space->mask = index / 2;
            space->by_parity = by_parity;
            space->common_class = common_class;
        }
    }
    space->next_review = space->count + (space->count < 1 << 20 ? space->count / 2 : space->count);
    rebuild(space, avx2);
}

/* Listing one more split pays while about eight values are left to search for. */
static void adjust_lead(SparseSpace *space, bool avx2) {
    if (space->searches > 10 * (size_t)HEAPS_PER_ADJUSTMENT && space->lead < space->count) {
        space->lead += space->lead / 4;
        refill_ring(space, avx2);
    } else if (space->searches < 7 * (size_t)HEAPS_PER_ADJUSTMENT && space->lead > LEAST_LEAD) {
        space->lead -= space->lead / 8;
    }
    space->searches = 0;
}

/* Whether some split that is not listed gives the value. The totals take turns, in growing
 * stretches, since a value may be missing from one and abound in another. */
static bool search_splits(SparseSpace *space, bool avx2, size_t heap, uint16_t value) {
    const uint64_t *searchable = space->searchable + value / 64;
    space->searches++;
    for (size_t start = space->lead + 1, stretch = 2048; start <= heap / 2;
         start += stretch, stretch *= 2) {
        for (size_t i = 0; i < space->split_count && space->split_amounts[i] < heap; i++) {
            const size_t total = heap - space->split_amounts[i], all = split_end(space, total);
            if (start >= all || !(searchable[total % 2 * set_words(space)] >> value % 64 & 1))
                continue;
            const size_t end = all - start > stretch ? start + stretch : all;
            const size_t found = split_find(avx2, space->values, total, start, end, value);
            space->work += 8 + (found - start) / SEARCHED_PER_STEP;
            if (found < end) {
                set_add(splits_of(space, total), value);
                return true;
            }
        }
    }
    return false;
}

/* Fills `options` with the values of the moves that do not split, and of the listed splits. */
static void list_options(SparseSpace *space, bool avx2, size_t heap, bool by_block) {
    const size_t words = set_words(space);
    const Take *take = space->rules->takes, *end = take + space->rules->count;
    const uint16_t *values = space->values;
    uint64_t *options = space->options;
    if (!space->split_count) {
        uint8_t *marks = space->marks;
        for (; take < end && take->amount < heap; take++)
            if (take->digit & LEAVE_ONE)
                marks[values[heap - take->amount]] = 0xff;
        split_collect_marks(avx2, marks, space->span, options);
    } else {
        const size_t total = heap - space->split_amounts[0];
        if (space->split_amounts[0] <= heap)
            list_splits(space, avx2, total, by_block ? &space->cover : &(BlockCover){0});
        if (by_block)
            space->work += split_block_next(space->block, avx2, values, splits_of(space, total));
        for (size_t word = 0; word < words; word++) {
            uint64_t bits = 0;
            for (size_t i = 0; i < space->split_count && space->split_amounts[i] < heap; i++)
                bits |= splits_of(space, heap - space->split_amounts[i])[word];
            options[word] = bits;
        }
        for (; take < end && take->amount < heap; take++)
            if (take->digit & LEAVE_ONE)
                set_add(options, values[heap - take->amount]);
    }
    if (take < end && take->amount == heap && take->digit & LEAVE_NONE)
        set_add(options, 0);
    space->work +=
        STEPS_PER_HEAP + (uint64_t)(take - space->rules->takes) + words * (1 + space->split_count);
}

/* The least value that no move gives, or some value from `limit` up to `span` if it is that large. */
static size_t least_missing(SparseSpace *space, bool avx2, size_t limit) {
    const size_t heap = space->count, words = set_words(space);
    /* Where the parity of the total matters, it is the same for every splitting amount. */
    const size_t odd = space->split_count ? (heap ^ space->split_amounts[0]) % 2 : 0;
    const uint64_t *searchable = space->searchable + odd * words;
    for (size_t word = 0; word < words; word++)
        for (uint64_t missing = ~space->options[word]; missing; missing &= missing - 1) {
            const size_t bit = (size_t)__builtin_ctzll(missing), value = 64 * word + bit;
            if (value >= limit || !(searchable[word] >> bit & 1) ||
                !search_splits(space, avx2, heap, (uint16_t)value))
                return value;
        }
    return space->span;
}

static size_t next_value(SparseSpace *space, bool avx2) {
    if (space->block) {
        list_options(space, avx2, space->count, true);
        const size_t value = least_missing(space, avx2, space->cover.limit);
        if (value < space->cover.limit)
            return value;
        refill_ring(space, avx2);
    }
    list_options(space, avx2, space->count, false);
    return least_missing(space, avx2, space->span);
}

void sparse_space_init(SparseSpace *space, const HeapRules *rules) {
    *space = (SparseSpace){
        .rules = rules, .span = LEAST_SPAN, .next_review = FIRST_REVIEW, .lead = LEAST_LEAD};
    size_t capacity = 0;
    for (size_t i = 0; i < rules->count; i++)
        if (rules->takes[i].digit & LEAVE_TWO) {
            space->split_amounts = memory_reserve(space->split_amounts, &capacity,
                                                  space->split_count + 1, sizeof(uint64_t));
            space->split_amounts[space->split_count++] = rules->takes[i].amount;
        }
    const uint64_t spread =
        capacity ? space->split_amounts[space->split_count - 1] - space->split_amounts[0] : 0;
    space->ring_size = (size_t)1 << word_bit_length(spread);
    rebuild(space, false);
}

void sparse_space_clear(SparseSpace *space) {
    memory_free(space->values);
    memory_free(space->split_amounts);
    memory_free(space->rare);
    split_block_free(space->block);
    memory_free(space->searchable);
    memory_free(space->marks);
}

/* A run of heaps in which nothing is rebuilt, so that a second thread can work on the block. */
typedef struct {
    SparseSpace *space;
    bool avx2;
    size_t count;
    uint64_t work_limit;
    bool outgrown; /* the next heap has the value `span` */
    atomic_bool is_over;
} HeapStretch;

static void add_heaps(HeapStretch *stretch) {
    SparseSpace *space = stretch->space;
    while (space->count < stretch->count && space->work < stretch->work_limit) {
        const size_t heap = space->count, value = next_value(space, stretch->avx2);
        if (value == space->span) {
            stretch->outgrown = true;
            return;
        }
        space->values[space->count++] = (uint16_t)value;
        if (heap > 0)
            note_if_rare(space, heap);
        if (space->split_count && space->count % HEAPS_PER_ADJUSTMENT == 0)
            adjust_lead(space, stretch->avx2);
    }
}

/* Each heap needs the one before, so the first task does them all. It never needs the second. A block
 * takes under a millisecond, which is too short to sleep between. */
static void run_stretch(void *state, size_t task) {
    HeapStretch *stretch = state;
    if (task == 0) {
        add_heaps(stretch);
        stretch->is_over = true;
    }
    SplitBlock *block = stretch->space->block;
    while (!stretch->is_over)
        if (!split_block_work_ahead(block, stretch->avx2))
            sched_yield();
}

static Status widen_span(Context *context, SparseSpace *space) {
    if (space->span == MOST_SPAN)
        return FAIL(context, STATUS_REFUSED,
                    "the Grundy value of heap %zu is past the limit of %d for a table",
                    space->count, MOST_SPAN - 1);
    space->span *= 2;
    rebuild(space, context->avx2);
    return STATUS_OK;
}

Status sparse_space_extend(Context *context, SparseSpace *space, size_t count,
                           uint64_t work_limit) {
    if (count > space->capacity) {
        TRY(context_afford(context, (Cost){.bytes = 1.5 * sizeof(uint16_t) * (double)count}));
        space->values = memory_reserve(space->values, &space->capacity, count, sizeof(uint16_t));
    }
    while (space->count < count && space->work < work_limit) {
        HeapStretch stretch = {.space = space,
                               .avx2 = context->avx2,
                               .count =
                                   space->split_count ? word_min(count, space->next_review) : count,
                               .work_limit = word_min(work_limit, space->work + STEPS_PER_STRETCH)};
        if (space->block && stretch.count - space->count >= 4 * (size_t)BLOCK_TOTALS)
            parallel_for(context, 2, run_stretch, &stretch);
        else
            add_heaps(&stretch);
        if (stretch.outgrown)
            TRY(widen_span(context, space));
        if (space->split_count && space->count == space->next_review)
            review_mask(space, context->avx2);
        if (space->work >= stretch.work_limit)
            TRY(context_progress(context, "Grundy values", (double)space->count, 0));
    }
    return STATUS_OK;
}
