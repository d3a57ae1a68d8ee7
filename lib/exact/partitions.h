/* Exact numbers of integer partitions. Each estimates its cost and polls, and calls in a loop share
 * their work. */
#ifndef COMBI_EXACT_PARTITIONS_H
#define COMBI_EXACT_PARTITIONS_H

#include "base/context.h"

Status big_partitions(Context *context, mpz_ptr out, uint64_t n);
/* Into at most k parts, or equally into parts of at most k. For n >= 0. */
Status big_bounded_partitions(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k);
/* Into distinct parts. */
Status big_distinct_partitions(Context *context, mpz_ptr out, uint64_t n);
/* The same with no table of its own, and the time of that. */
Status lone_distinct_partitions(Context *context, mpz_ptr out, uint64_t n);
double distinct_partition_seconds(const Context *context, double n);
double distinct_partition_bits(double n);

/* Euler's product (1 - x)(1 - x^2)... is the sum of pentagonal_sign(i) x^pentagonal(i), i >= 0. */
static inline uint64_t pentagonal(uint64_t i) {
    const uint64_t j = (i + 1) / 2;
    return j * (i % 2 ? 3 * j - 1 : 3 * j + 1) / 2;
}

static inline int pentagonal_sign(uint64_t i) {
    return (i + 1) / 2 % 2 ? -1 : 1;
}

#endif
