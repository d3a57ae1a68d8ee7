/* What the parts of the self-initialising quadratic sieve share. It looks for u with u^2 - kn smooth,
 * and multiplies some of them into a congruence of squares. */
#ifndef COMBI_PRIMES_QUADRATIC_SIEVE_H
#define COMBI_PRIMES_QUADRATIC_SIEVE_H

#include "base/context.h"

enum { MOST_LEADING_PRIMES = 20 };

/* The place 0 stands for -1, and 1 for 2. Then come the odd primes at which kn is a square. */
typedef struct {
    mpz_t kn;
    size_t count;
    uint32_t *primes, *roots; /* of kn */
    uint8_t *logs;
    size_t first_sieved;
    uint32_t half_width;  /* x runs from minus this; it is a multiple of 16 */
    uint64_t large_limit; /* for one more prime, below the square of the last */
    unsigned threshold;   /* for the sum of the logs, below 128 */
} FactorBase;

/* u^2 - kn is `large` times the primes at these places. */
typedef struct {
    mpz_t u;
    uint64_t large;
    uint32_t count, *places;
} Smooth;

/* Start from {0}. */
typedef struct {
    Smooth *items;
    size_t count, capacity;
} Smooths;

void smooths_clear(Smooths *smooths);

/* The polynomials ((ax + b)^2 - kn) / a, where a is the product of the primes at these places. */
typedef struct {
    size_t count;
    uint32_t places[MOST_LEADING_PRIMES];
    Smooths found;
} PolynomialFamily;

/* quadratic_family.c. Safe on any thread. It returns early if the context is stopping. */
void sieve_family(const Context *context, const FactorBase *base, PolynomialFamily *family);

/* A value with no large prime, or two with the same one. */
typedef struct {
    const Smooth *parts[2]; /* the second may be NULL */
} SmoothProduct;

/* quadratic_squares.c. There are more products than primes. `divisor` may come out as 1. */
Status split_by_squares(Context *context, mpz_ptr divisor, mpz_srcptr n, const FactorBase *base,
                        const SmoothProduct *products, size_t count);

#endif
