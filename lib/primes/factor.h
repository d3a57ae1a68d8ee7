/* Factoring into primes, which come out in rising order. */
#ifndef COMBI_PRIMES_FACTOR_H
#define COMBI_PRIMES_FACTOR_H

#include "base/context.h"

enum { MAX_WORD_PRIMES = 15 };

typedef struct {
    size_t count;
    uint64_t primes[MAX_WORD_PRIMES];
    unsigned exponents[MAX_WORD_PRIMES];
} WordFactors;

/* A few milliseconds at worst, and safe on any thread. 0 and 1 have no factors. */
void word_factor(uint64_t n, WordFactors *factors);
/* The same, but faster in a loop: calls with small or neighbouring n share a sieve. */
void word_factor_shared(Context *context, uint64_t n, WordFactors *factors);

typedef struct {
    mpz_t prime;
    uint64_t exponent;
} PrimePower;

/* Start from {0}. */
typedef struct {
    size_t count, capacity;
    PrimePower *items;
} Factors;

void factors_clear(Factors *factors);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_FACTORS(name) SCOPED(factors_clear) Factors name = {0}
/* Multiplies by prime^exponent. */
void factors_include(Factors *factors, mpz_srcptr prime, uint64_t exponent);

typedef enum {
    FACTOR_QUICK,   /* little more than a primality test: words, powers, and primes below 10^7 */
    FACTOR_MODULUS, /* every prime up to about 10^13, and one larger; gives up soon after that */
    FACTOR_FULLY,   /* goes on until the time limit */
} FactorEffort;

/* Includes in `factors` those of |n|, for n other than 0. Fails with STATUS_REFUSED if the effort
 * was not enough; `factors` then has the primes that were found, each with its full exponent. */
Status big_factor(Context *context, mpz_srcptr n, FactorEffort effort, Factors *factors);

/* Replaces n >= 2 with the least number of which it is a power. */
Status big_least_root(Context *context, mpz_ptr n, uint64_t *exponent);

#endif
