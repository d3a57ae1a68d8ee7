/* What a permutation of points does to a list of subsets of them. */
#ifndef COMBI_GROUPS_ACTION_H
#define COMBI_GROUPS_ACTION_H

#include "value/list.h"

typedef struct SubsetAction SubsetAction;

/* `subsets` is an exact list of lists or sets, of the `degree` points from `base` on. The caller frees
 * the action, whatever the result. */
Status action_new(Context *context, Value subsets, size_t degree, int64_t base, SubsetAction **out);
/* Takes NULL too. */
void action_free(SubsetAction *action);

/* Fills `out` with the permutation of the subsets, or fails if one goes to a set that is not listed. */
Status action_check(Context *context, const SubsetAction *action, const uint32_t *element,
                    uint32_t *out);
/* The same for a product of elements that have passed that check. */
void action_apply(const SubsetAction *action, const uint32_t *element, uint32_t *out);

#endif
