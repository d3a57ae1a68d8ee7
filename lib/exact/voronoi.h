/* A Bernoulli number modulo many small primes, 64 terms of Voronoi's congruence at a time. */
#ifndef COMBI_EXACT_VORONOI_H
#define COMBI_EXACT_VORONOI_H

#include "base/context.h"

enum { MOST_VORONOI_PRIME = 1 << 26 };

/* B(n), for even n >= 2, modulo a product of some 56% of the primes up to `limit`. None of them
 * divides its denominator. It takes about 3e-12 limit^2 / log(limit) seconds, on all threads. */
Status bernoulli_residue(Context *context, mpz_ptr residue, mpz_ptr modulus, uint64_t n,
                         uint32_t limit);

#endif
