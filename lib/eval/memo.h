/* The results of a recursive routine, by arguments and by the domain they were found in. It is a
 * cache: it may forget anything at any time, and never fails. */
#ifndef COMBI_EVAL_MEMO_H
#define COMBI_EVAL_MEMO_H

#include "domain/domain.h"
#include "ir/ir.h"

/* What the memos of one thread share. */
typedef struct {
    Context *context;
    double bytes;
    bool holds_containers;
    bool was_used; /* set by each call that is found */
} MemoBudget;

/* They may keep this much however short memory is: with nothing, a recursion takes exponential time. */
static inline double memo_least_bytes(const Context *context) {
    return context->limits.bytes / 32;
}

enum {
    MOST_DENSE_ARGUMENTS = 4,
    CELL_TAG_BITS = 2,
    SKIPPED_LEVELS = 32,
    LEAST_SKIPPING_TOLL = 255
};

/* Arguments that are small natural numbers index nested rows. A cell is 0, or a payload of 62 bits
 * above the tag of a word, a truth value or a residue. Machine code reads and writes the cells. */
typedef struct DenseRow {
    size_t count;
    union {
        int64_t *cells; /* for the last argument */
        struct DenseRow *rows;
    };
} DenseRow;

typedef struct MemoTable {
    DenseRow dense;
    size_t dense_stores;
    bool has_long_results; /* which no cell takes */
    /* Any other call is an entry of words: its hash, the tags, the arguments and the result. Entries
     * stand in the order in which they came, and `index` is a hash table of 1 + their numbers. */
    size_t count, capacity;
    uint64_t *entries;
    uint32_t *index;
    size_t index_mask;

    DomainKey key;
    struct MemoTable *next;
    size_t dense_cells, widths[MOST_DENSE_ARGUMENTS];
    double bytes;
} MemoTable;

/* Starts as zeros, but for the budget. */
typedef struct {
    MemoTable *exact;  /* its results serve every domain */
    MemoTable *others; /* the most recently used first */
    /* A call that the dense rows do not take is kept only if it cost more ticks than this, not
     * counting calls that were kept. It rises while entries go unused, and falls when they are used:
     * so a routine that never repeats a call pays little, and none loses more than this factor. */
    int64_t toll;
    uint32_t hits, stores; /* of entries, since the toll last changed */
    uint64_t all_stores;
    int64_t misses; /* among entries, less the ticks that hits have saved */
    /* The calls in progress, and the most at which an entry was kept since the toll rose. Just below
     * that depth calls are cheap, so entries are not looked for. */
    size_t active, deepest;
    size_t rows_rest, rows_refusals; /* rows that cannot grow are not tried again at once */
    const Routine *routine;
    MemoBudget *budget;
    bool holds_containers, has_deferred;
    bool has_too_many_moduli; /* tables have had to make way for others */
} Memo;

void memo_empty(Memo *memo);

static inline bool memo_is_empty(const Memo *memo) {
    return !memo->exact && !memo->others;
}

/* NULL if the rows do not reach so far. */
static inline int64_t *memo_cell(const MemoTable *table, const Value *arguments, size_t arity) {
    const DenseRow *row = &table->dense;
    for (size_t i = 0; i < arity; row = &row->rows[arguments[i++].word]) {
        if (arguments[i].tag != VALUE_WORD || arguments[i].residue >= row->count)
            return NULL;
        if (i + 1 == arity)
            return &row->cells[arguments[i].word];
    }
    return NULL;
}

static inline bool memo_skips_entries(const Memo *memo) {
    return memo->active - memo->deepest - 1 < SKIPPED_LEVELS && memo->toll >= LEAST_SKIPPING_TOLL;
}

/* Whether it may have an entry for a call whose cell, if there is one, is empty. */
static inline bool memo_table_may_have(const MemoTable *table, const Value *arguments,
                                       size_t arity) {
    return table && table->count > 0 &&
           (table->has_long_results || !memo_cell(table, arguments, arity));
}

/* Borrowed; VALUE_NONE if it is not there. There is an argument for each parameter of the routine. */
Value memo_find(Memo *memo, const Domain *domain, const Value *arguments);

/* False if memo_find would add nothing to a look at the cells. */
static inline bool memo_may_have_entry(const Memo *memo, const Value *arguments) {
    const size_t arity = memo->routine->parameter_count;
    return (memo->others && memo->others->next) ||
           (!memo_skips_entries(memo) && (memo_table_may_have(memo->exact, arguments, arity) ||
                                          memo_table_may_have(memo->others, arguments, arity)));
}

static inline bool fits_cell(Value value) {
    _Static_assert(VALUE_RESIDUE < 1 << CELL_TAG_BITS, "three tags fit a cell");
    return value.tag <= VALUE_RESIDUE &&
           (int64_t)(value.residue << CELL_TAG_BITS) >> CELL_TAG_BITS == value.word;
}

static inline bool fill_cell(MemoTable *table, int64_t *cell, Value result) {
    *cell = (int64_t)(result.residue << CELL_TAG_BITS | result.tag);
    table->dense_stores++;
    return true;
}

bool memo_store_anew(Memo *memo, const Domain *domain, const Value *arguments, Value result,
                     int64_t ticks);

/* Says whether it has kept the result. */
static inline bool memo_store(Memo *memo, const Domain *domain, const Value *arguments,
                              Value result, int64_t ticks) {
    MemoTable *table = result.tag == VALUE_RESIDUE ? memo->others : memo->exact;
    if (table && fits_cell(result) &&
        (table == memo->exact || domain_keys_equal(&table->key, &domain->key))) {
        int64_t *cell = memo_cell(table, arguments, memo->routine->parameter_count);
        if (cell)
            return fill_cell(table, cell, result);
        if (ticks <= memo->toll && memo->rows_rest > 0) {
            memo->rows_rest--;
            return false;
        }
    }
    return memo_store_anew(memo, domain, arguments, result, ticks);
}

#endif
