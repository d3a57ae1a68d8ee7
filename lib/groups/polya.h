/* The terms of Burnside's average. Each gives a map whose values are weights, and their sum. */
#ifndef COMBI_GROUPS_POLYA_H
#define COMBI_GROUPS_POLYA_H

#include "groups/group.h"

/* The keys are numbers of cycles. */
Status polya_by_cycles(Context *context, PermutationGroup *group, Value *weights, mpz_ptr total);
/* The keys are lists of pairs [length, count]. */
Status polya_by_types(Context *context, PermutationGroup *group, Value *weights, mpz_ptr total);
/* For colours that are used so often, which is not 0, and covers the points. The keys are lists, and
 * their multinomials, times the weights, add up to the colourings that the elements fix. */
Status polya_by_counts(Context *context, PermutationGroup *group, const int64_t *rising,
                       size_t colors, Value *weights, mpz_ptr total);

#endif
