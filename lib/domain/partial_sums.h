#ifndef COMBI_DOMAIN_PARTIAL_SUMS_H
#define COMBI_DOMAIN_PARTIAL_SUMS_H

#include "domain/domain.h"

/* The running totals of a list. In an exact domain they are deferred from the first deferred term
 * on, and asking for them in order then costs one addition each. */
Status partial_sums(Context *context, Domain *domain, Value terms, Value *out);

#endif
