/* Sums of the Moebius function, by Dirichlet inversion over a sieved table. Calls share the table. */
#ifndef COMBI_SUMMATORY_MERTENS_H
#define COMBI_SUMMATORY_MERTENS_H

#include "summatory/cell.h"

#include "base/context.h"

/* M at each n/i. It lasts until the next call of a function here. Start from {0}. */
typedef struct {
    uint64_t n;
    uint64_t limit;       /* at least the root of n */
    const int16_t *small; /* up to the limit */
    int64_t *large;       /* at i, for each n/i above it */
} MertensSums;

Status mertens_sums_init(Context *context, uint64_t n, MertensSums *out);
void mertens_sums_clear(MertensSums *sums);

static inline int64_t mertens_sums_at(const MertensSums *sums, uint64_t v) {
    return v <= sums->limit ? sums->small[v] : sums->large[short_quotient(sums->n, v)];
}

/* For n below GREATEST_SUMMED. */
Status mertens_sum(Context *context, uint64_t n, int64_t *sum);
/* For all the quotients; one sum takes less. */
double mertens_seconds(double n);

/* How many of 1..n are squarefree, for n below 2^63. */
Status squarefree_count(Context *context, uint64_t n, int64_t *count);
double squarefree_seconds(double n);

#endif
