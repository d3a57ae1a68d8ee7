/* Sorting and grouping the items of a sequence, deferred ones too, which stay deferred. */
#ifndef COMBI_DOMAIN_SORTING_H
#define COMBI_DOMAIN_SORTING_H

#include "domain/domain.h"

/* Equal items keep their order. */
Status sort_values(Context *context, Value sequence, Value *out);
/* The same for a list, by a list of as many keys. */
Status sort_by_keys(Context *context, Value list, Value keys, Value *out);
/* The first occurrences, in their order. */
Status distinct_values(Context *context, Value sequence, Value *out);
/* [value, count] pairs, by rising value. */
Status tally_values(Context *context, Value sequence, Value *out);

#endif
