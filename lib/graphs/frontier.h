/* Counting an edge at a time. The frontier is the vertices that have some edges done and others not.
 * Each holds a slot, and a state has a field for each slot, which says all that the edges to come need
 * to know of the choices so far. A free slot's field is 0. */
#ifndef COMBI_GRAPHS_FRONTIER_H
#define COMBI_GRAPHS_FRONTIER_H

#include "exact/state_counts.h"
#include "graphs/counts.h"

/* An edge from the vertex whose turn it is to a later one, or else a vertex that has only loops. */
typedef struct {
    uint32_t vertices[2], slots[2];
    bool enters[2], leaves[2]; /* it is the first edge of that end, or the last */
    bool is_edge, is_last;
    uint32_t width; /* slots in use */
} FrontierStep;

/* What a transition gets as its step. */
typedef struct {
    FrontierStep step;
    size_t slots; /* field number `slots` is spare */
    const void *details;
} FrontierTurn;

typedef struct {
    StateTransition transition;
    const void *details;
    uint64_t largest_field;
    bool names_slots;   /* the number of slots is added to `largest_field` */
    size_t factor_bits; /* see state_counts_step */
    double
        slot_bits; /* log2 of the states that one more slot makes of one, roughly; the first rule's counts */
} FrontierRule;

/* The total count after the last step, by whichever of `count` <= 2 rules proves cheaper: `winner`, if
 * not NULL, says which. Gives STATUS_UNABLE once it has taken a share of `other_seconds`, the time of
 * another method. */
Status frontier_count(const GraphQuestion *question, const FrontierRule *rules, size_t count,
                      double other_seconds, size_t *winner, mpz_ptr out);

#endif
