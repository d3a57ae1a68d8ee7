/* How many elements of a group have each cycle type. */
#ifndef COMBI_GROUPS_CYCLE_TYPES_H
#define COMBI_GROUPS_CYCLE_TYPES_H

#include "groups/group.h"

typedef struct {
    size_t length, count;
} CycleRun;

/* The lengths descend, and no count is 0. */
typedef struct {
    const CycleRun *runs;
    size_t count;
} CycleType;

typedef Status (*CycleTypeVisitor)(void *state, CycleType type, mpz_srcptr weight);

/* Visits types, perhaps more than once, with weights in proportion to the elements that have them.
 * `total` gets the sum of the weights. */
Status group_cycle_types(Context *context, PermutationGroup *group, CycleTypeVisitor visit,
                         void *state, mpz_ptr total);

#endif
