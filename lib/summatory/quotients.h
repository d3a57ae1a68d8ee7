/* Tables of the prefix sums of a function at each value n/i, of which there are about 2 sqrt(n), and
 * the one operation that sieves them. */
#ifndef COMBI_SUMMATORY_QUOTIENTS_H
#define COMBI_SUMMATORY_QUOTIENTS_H

#include "base/context.h"
#include "summatory/cell.h"

/* A value v up to the root has the place v, and n/d above it has the place root + d. */
typedef struct {
    uint64_t n, root;
    size_t size;
} Quotients;

static inline Quotients quotients_of(uint64_t n) {
    const uint64_t root = word_isqrt(n);
    return (Quotients){n, root, root + 1 + n / (root + 1)};
}

static inline size_t quotient_place(const Quotients *quotients, uint64_t v) {
    return v <= quotients->root ? v : quotients->root + short_quotient(quotients->n, v);
}

static inline uint64_t quotient_at(const Quotients *quotients, size_t place) {
    return place <= quotients->root ? place : short_quotient(quotients->n, place - quotients->root);
}

/* target[v] += factor * source[v / divisor] + constant, for each v from `least` on. */
typedef struct {
    uint64_t *target;
    const uint64_t *source;
    uint64_t divisor, least;
    uint64_t factor, constant;
} QuotientUpdate;

typedef struct {
    Context *context;
    Quotients quotients;
    WordModulus ring;
    /* If not NULL, only these d, in rising order, are kept up to date above the root. */
    const uint32_t *wanted;
    size_t wanted_count;
} QuotientSieve;

/* Each reads what was there before any of them. The first has the least divisor, which is above 1,
 * and the least `least`, which is above the divisor. */
void quotients_update(const QuotientSieve *sieve, const QuotientUpdate *updates, size_t count);

/* An estimate for one update by each prime up to the root, from its square on. */
double quotient_sieve_seconds(double n);

#endif
