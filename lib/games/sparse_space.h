/* Grundy values of single heaps, by the sparse-space method (Gangolli and Plambeck, 1989).
 *
 * In most heap games there is a mask such that nearly every value is "common": it has an odd number
 * of bits under the mask. Two common values xor to a rare one. So the common options of a heap all
 * come from the few splits with a rare half, which are listed in full; the rare options abound, and
 * a search for each ends early. split_block.h does most of both for many heaps at once.
 * The mask affects only the speed: any mask gives the right values. */
#ifndef COMBI_GAMES_SPARSE_SPACE_H
#define COMBI_GAMES_SPARSE_SPACE_H

#include "games/heap_rules.h"
#include "games/split_block.h"

typedef struct {
    const HeapRules *rules;
    uint16_t *values; /* of the heaps below `count` */
    size_t count, capacity;
    size_t span;   /* a power of two above every value */
    uint64_t work; /* steps so far, each about one option looked at; the same on every CPU */

    uint64_t *split_amounts; /* rising */
    size_t split_count;
    /* A heap is common if parity(value & mask) ^ (by_parity & heap) == common_class. Without a
     * mask, every heap is common and every value is searched for. */
    unsigned mask, by_parity, common_class;
    size_t next_review; /* of the mask */
    RareHeap *rare;
    size_t rare_count, rare_capacity;
    SplitBlock *block; /* NULL, or takes over most of the rare heaps */
    BlockCover cover;

    /* Bit sets of `span` bits. */
    uint64_t *searchable; /* two: what common halves can xor to, for even and for odd totals */
    uint64_t *splits;     /* a ring, by total: values known to be splits of it */
    uint64_t *options;    /* of the heap in hand */
    size_t ring_size;     /* a power of two */
    uint8_t *marks;       /* a byte for each value, all 0 between heaps */
    size_t lead;          /* how many splits are listed before any is searched for */
    size_t searches;      /* since `lead` was last adjusted */
} SparseSpace;

/* The rules must outlive the space. */
void sparse_space_init(SparseSpace *space, const HeapRules *rules);
void sparse_space_clear(SparseSpace *space);

/* Adds heaps until there are `count`, at most 2^32, or `work` reaches `work_limit`. */
Status sparse_space_extend(Context *context, SparseSpace *space, size_t count, uint64_t work_limit);

#endif
