/* Ways to look for a divisor of an odd composite n. Each sets `divisor` to one that may be 1 or n,
 * and is safe on any thread. They return early if the context is stopping. */
#ifndef COMBI_PRIMES_SPLIT_H
#define COMBI_PRIMES_SPLIT_H

#include "base/context.h"

/* Pollard-Brent: likely to find the primes below steps^2 / 10. Each seed gives another walk. */
void split_by_rho(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t seed,
                  uint64_t steps);

/* One elliptic curve: Suyama's for sigma > 5, with a first stage up to `bound`, which is at least
 * 105. It takes some CURVE_COST * bound multiplications. */
enum { CURVE_COST = 30 };
void split_by_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                    uint64_t bound);

/* The same by GMP-ECM, whose second stage goes much further. False if that is not installed. */
bool split_by_library_curve(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t sigma,
                            uint64_t bound);

/* For an n that is no perfect power. This one runs on the context's own thread, and always finds a
 * proper divisor. The estimate is infinite outside these sizes. */
enum { QUADRATIC_LEAST_BITS = 90, QUADRATIC_MOST_BITS = 330 };
Status split_by_quadratic_sieve(Context *context, mpz_ptr divisor, mpz_srcptr n);
double quadratic_sieve_seconds(double bits);

#endif
