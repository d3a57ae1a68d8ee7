/* Counting the primes up to x in less time than it takes to sieve them. primes/primes.h chooses
 * between this and the sieve. */
#ifndef COMBI_PRIMES_PRIME_COUNT_H
#define COMBI_PRIMES_PRIME_COUNT_H

#include "base/context.h"

/* By primecount if x is large and that is installed, else by prime_count_by_quotients. */
Status prime_count(Context *context, uint64_t x, uint64_t *count);
double prime_count_seconds(uint64_t x);

/* In time x^(3/4) / log x and memory sqrt(x). */
Status prime_count_by_quotients(Context *context, uint64_t x, uint64_t *count);

#endif
