/* The Hardy-Ramanujan-Rademacher series for the number of partitions. */
#ifndef COMBI_EXACT_RADEMACHER_H
#define COMBI_EXACT_RADEMACHER_H

#include "base/context.h"

/* For n >= 2. It estimates its cost and polls. */
Status rademacher_partitions(Context *context, mpz_ptr out, uint64_t n);
double rademacher_seconds(const Context *context, double n);

#endif
