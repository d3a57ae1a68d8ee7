/* Balanced trees of products, shared among threads. */
#ifndef COMBI_EXACT_PRODUCT_TREE_H
#define COMBI_EXACT_PRODUCT_TREE_H

#include "base/threads.h"
#include "exact/natural.h"

/* Builds `count` pieces of about `limbs` limbs, then merges neighbours until all are in piece 0. */
typedef struct {
    Task build;
    void (*merge)(void *state, size_t left, size_t right);
    void *state;
    size_t count;
    double limbs;
} Pieces;

Status pieces_merge(Context *context, Pieces pieces);

/* How many items of this size to a piece: enough to share well, filling a power of two. */
size_t items_per_piece(uint64_t count, double limbs_per_item);

typedef struct {
    /* A new number, in the target's base. It is called from several threads. */
    Natural (*factor)(const Target *target, const void *state, size_t index);
    const void *state;
    size_t count;
    double limbs; /* of each factor; an upper bound makes the best use of the transforms */
} FactorSource;

Status tree_product(const Target *target, Natural *out, FactorSource factors);

#endif
