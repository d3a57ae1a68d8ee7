#include "games/heap_table.h"

#include "games/sparse_space.h"
#include "kernel/tuning.h"
#include "value/number.h"
#include "value/print.h"

#include <math.h>

enum { KEPT_TABLES = 32, KEPT_HEAPS = 1 << 27, FIRST_CHECK = 64 };
static const double SECONDS_PER_STEP = 0.3 * WORD_PRODUCT_SECONDS;

struct HeapTable {
    Value rules;
    SparseSpace space;
    Period period;
    size_t next_check; /* for a period, when the table has this many heaps */
    /* A subtraction set a..b needs no table: its values are (n mod (a + b)) // a. This is a, or 0. */
    uint64_t run_start;
};

typedef struct {
    HeapTable *tables[KEPT_TABLES]; /* the most recently used first */
    size_t count;
} KeptHeapTables;

static bool is_one_run(const HeapRules *rules) {
    for (size_t i = 0; i < rules->count; i++)
        if (rules->takes[i].digit != (LEAVE_NONE | LEAVE_ONE) ||
            rules->takes[i].amount != rules->takes[0].amount + i)
            return false;
    return rules->count > 0;
}

static HeapTable *new_table(Value rules) {
    HeapTable *table = memory_zeroed(1, sizeof *table);
    table->rules = value_retain(rules);
    table->next_check = FIRST_CHECK;
    sparse_space_init(&table->space, heap_rules(rules));
    if (is_one_run(heap_rules(rules))) {
        table->run_start = heap_rules(rules)->takes[0].amount;
        table->period.length = table->run_start + heap_rules_reach(heap_rules(rules));
    }
    return table;
}

static void keep_tables(KeptHeapTables *kept, size_t count) {
    while (kept->count > count) {
        HeapTable *table = kept->tables[--kept->count];
        sparse_space_clear(&table->space);
        value_release(table->rules);
        memory_free(table);
    }
}

static void clear_tables(void *kept) {
    keep_tables(kept, 0);
}

static void make_room(KeptHeapTables *kept) {
    size_t count = 0, heaps = 0;
    while (count < kept->count && count + 1 < KEPT_TABLES &&
           (heaps += kept->tables[count]->space.capacity) <= KEPT_HEAPS)
        count++;
    keep_tables(kept, count);
}

HeapTable *heap_table(Context *context, Value rules) {
    static const CacheType cache_type = {sizeof(KeptHeapTables), clear_tables};
    KeptHeapTables *kept = context_cache(context, &cache_type);
    size_t i = 0;
    while (i < kept->count &&
           !heap_rules_equal(heap_rules(kept->tables[i]->rules), heap_rules(rules)))
        i++;
    if (i == kept->count) {
        make_room(kept);
        i = kept->count++;
        kept->tables[i] = new_table(rules);
    }
    HeapTable *table = kept->tables[i];
    for (; i > 0; i--)
        kept->tables[i] = kept->tables[i - 1];
    return kept->tables[0] = table;
}

/* How many of the last values equal the one `shift` before them. */
static size_t matching_tail(const uint16_t *values, size_t count, size_t shift) {
    size_t n = count;
    while (n >= shift + 4 && memcmp(values + n - 4, values + n - 4 - shift, 8) == 0)
        n -= 4;
    while (n > shift && values[n - 1] == values[n - 1 - shift])
        n--;
    return count - n;
}

/* How many heaps must be known, and agree with the period, to prove it for all. Without splits a
 * value depends only on the `reach` before it, so one repeated window suffices. With them, the larger
 * half of a split of a heap past 2 (start + length) + reach lies a period inside the periodic part
 * (Guy and Smith, 1956). Either way heap 0 is no heap, and cannot stand in for one. */
static uint64_t heaps_to_prove(const SparseSpace *space, Period period) {
    const uint64_t window = (period.start ? period.start : 1) + period.length;
    return (space->split_count ? 2 * window : window) + heap_rules_reach(space->rules);
}

/* Proves a period if the table is long enough, and otherwise says when to try again. */
static void check_period(HeapTable *table) {
    const SparseSpace *space = &table->space;
    const size_t count = space->count;
    const size_t longest = space->split_count ? count / 2 : count - 1;
    uint64_t soonest = 2 * count;
    for (size_t length = 1; length <= longest; length++) {
        const size_t tail = matching_tail(space->values, count, length);
        const Period period = {count - tail - length, length};
        const uint64_t needed = heaps_to_prove(space, period);
        if (needed <= count) {
            table->period = period;
            return;
        }
        soonest = needed < soonest ? needed : soonest;
        /* By Fine and Wilf, a period up to `tail` that reached further back would share a divisor
         * with this one, and so carry this one further back too. */
        if (tail > length)
            length = tail;
    }
    table->next_check = soonest > count + count / 8 ? soonest : count + count / 8;
}

/* Extends the table to `count` heaps, unless a period is proved or the work runs out first. */
static Status extend(Context *context, HeapTable *table, size_t count, uint64_t work_limit) {
    SparseSpace *space = &table->space;
    while (!table->period.length && space->count < count && space->work < work_limit) {
        TRY(sparse_space_extend(context, space,
                                count < table->next_check ? count : table->next_check, work_limit));
        if (space->count < table->next_check)
            continue;
        /* Neither proof covers a ban on equal halves. */
        if (space->rules->unequal)
            table->next_check *= 2;
        else
            check_period(table);
    }
    return STATUS_OK;
}

Status heap_table_prove_period(Context *context, HeapTable *table) {
    const SparseSpace *space = &table->space;
    if (space->rules->unequal)
        return FAIL(context, STATUS_REFUSED,
                    "whether Grundy's game has a period is an open problem");
    NOTE_METHOD(context, "%s",
                table->run_start     ? "closed form for a run of amounts"
                : space->split_count ? "sparse-space table and the Guy-Smith bound"
                                     : "table of values and a repeated window");
    TRY(extend(context, table, PERIOD_MOST_HEAPS, PERIOD_MOST_STEPS));
    if (!table->period.length)
        check_period(table);
    if (!table->period.length)
        return FAIL(context, STATUS_REFUSED,
                    "no period could be proved from the heaps up to %zu, where the search ends",
                    space->count - 1);
    return STATUS_OK;
}

/* Goes on at the rate so far: a heap costs a constant, or without a mask in proportion to its size. */
static double seconds_to_reach(const SparseSpace *space, double heap) {
    const double growth = heap / (double)space->count;
    const bool quadratic = space->split_count && !space->mask;
    return SECONDS_PER_STEP * (double)space->work * ((quadratic ? growth * growth : growth) - 1);
}

static Status refuse_heap(Context *context, const HeapTable *table, Value heap) {
    if (table->space.rules->unequal)
        return FAIL(context, STATUS_REFUSED,
                    "heap %s is too large for a table, and Grundy's game has no known period",
                    BRIEF(heap));
    return FAIL(context, STATUS_REFUSED,
                "heap %s is too large for a table, and the heaps up to %zu prove no period",
                BRIEF(heap), table->space.count - 1);
}

static Status reach_new_heap(Context *context, HeapTable *table, Value heap) {
    const SparseSpace *space = &table->space;
    const double size = value_to_double(heap);
    const bool fits = size < UINT32_MAX && 3 * size < context->limits.bytes;
    if (!fits && space->rules->unequal)
        return refuse_heap(context, table, heap);
    const size_t count = fits ? (size_t)heap.word + 1 : SIZE_MAX;
    NOTE_METHOD(context, "%s of Grundy values, watched for a period",
                space->split_count ? "sparse-space table" : "table");
    TRY(extend(context, table, count < PERIOD_MOST_HEAPS ? count : PERIOD_MOST_HEAPS,
               PERIOD_MOST_STEPS));
    if (table->period.length || space->count >= count)
        return STATUS_OK;
    if (fits && seconds_to_reach(space, size) <= context->limits.seconds)
        return extend(context, table, count, UINT64_MAX);
    if (!space->rules->unequal)
        check_period(table);
    return table->period.length ? STATUS_OK : refuse_heap(context, table, heap);
}

Status heap_table_reach(Context *context, HeapTable *table, Value heap) {
    if (table->period.length || (heap.tag == VALUE_WORD && (size_t)heap.word < table->space.count))
        return STATUS_OK;
    return reach_new_heap(context, table, heap);
}

uint64_t heap_table_value(const HeapTable *table, Value heap) {
    if (heap.tag == VALUE_WORD && (size_t)heap.word < table->space.count)
        return table->space.values[heap.word];
    const Period period = table->period;
    const uint64_t residue = heap.tag == VALUE_WORD ? (uint64_t)heap.word % period.length
                                                    : mpz_fdiv_ui(AS_MPZ(heap), period.length);
    if (table->run_start)
        return residue / table->run_start;
    const uint64_t offset = residue + period.length - period.start % period.length;
    return table->space.values[period.start + offset % period.length];
}

Period heap_table_period(const HeapTable *table) {
    return table->period;
}
