/* The splits of some five hundred consecutive totals at once, by bit slicing.
 *
 * For each value there is a plane, with a bit for each recent heap that has it. A split of a total
 * with a half r has the value w just when the other half is in the plane of w ^ g(r), so one stretch
 * of that plane answers for the whole block. Only halves of at least the block's length can be used
 * so, since the other half must be known before the block starts. Those of twice that length can
 * be used a whole block ahead, and so on another thread. */
#ifndef COMBI_GAMES_SPLIT_BLOCK_H
#define COMBI_GAMES_SPLIT_BLOCK_H

#include "base/context.h"

/* 512 bits are read from a byte boundary, and then shifted by up to 7. */
enum { BLOCK_TOTALS = 504 };

typedef struct {
    uint32_t heap, value;
} RareHeap;

typedef struct {
    const uint16_t *values;
    size_t total; /* the first that will be asked for; the heaps below it are known */
    size_t span;
    const uint64_t *searchable; /* as in SparseSpace */
    const RareHeap *rare;
    size_t rare_count;
} BlockPlan;

typedef struct SplitBlock SplitBlock;

/* For the values below `limit`, a block finds every split with one of the rare heaps from `first_rare`
 * to below `end_rare`, and most of the searchable values. */
typedef struct {
    size_t limit, first_rare, end_rare;
} BlockCover;

/* NULL, with a cover of zeros, if blocks would not pay. */
SplitBlock *split_block_new(const BlockPlan *plan, BlockCover *cover);
void split_block_free(SplitBlock *block);

/* Adds to a bit set the values found for the next total, and returns the steps that this took. */
uint64_t split_block_next(SplitBlock *block, bool avx2, const uint16_t *values, uint64_t *splits);
/* Does a little of the work for the next block; false if none is left for now. It is safe beside
 * split_block_next on another thread, and changes neither the values nor the steps that that gives. */
bool split_block_work_ahead(SplitBlock *block, bool avx2);

#endif
