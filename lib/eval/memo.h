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
    uint64_t hits;
} MemoBudget;

/* They may keep this much however short memory is: with nothing, a recursion takes exponential time. */
static inline double memo_least_bytes(const Context *context) {
    return context->limits.bytes / 32;
}

enum { MOST_DENSE_ARGUMENTS = 4, CELL_TAG_BITS = 2 };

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
    uint64_t misses; /* among entries, in a row */
    const Routine *routine;
    MemoBudget *budget;
    bool holds_containers, has_deferred;
    bool has_too_many_moduli; /* tables have had to make way for others */
} Memo;

void memo_empty(Memo *memo);

static inline bool memo_is_empty(const Memo *memo) {
    return !memo->exact && !memo->others;
}

/* Borrowed; VALUE_NONE if it is not there. There is an argument for each parameter of the routine. */
Value memo_find(Memo *memo, const Domain *domain, const Value *arguments);
/* Says whether it has kept the result. */
bool memo_store(Memo *memo, const Domain *domain, const Value *arguments, Value result,
                int64_t ticks);

#endif
