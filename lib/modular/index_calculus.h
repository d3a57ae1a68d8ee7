/* Logarithms modulo a prime p in its subgroup of a large prime order q, where q^2 does not divide
 * p - 1. The logarithms of the small primes are found first, and later calls share them. */
#ifndef COMBI_MODULAR_INDEX_CALCULUS_H
#define COMBI_MODULAR_INDEX_CALCULUS_H

#include "base/context.h"

/* h = g^x modulo the odd prime p, where g has the prime order q, and h is a power of it. */
typedef struct {
    mpz_srcptr h, g, q, p;
} LogarithmProblem;

/* Gives x modulo q. STATUS_UNABLE if it does not apply, or does not yet pay beside a method that takes
 * so many seconds. */
Status solve_by_index_calculus(Context *context, mpz_ptr x, const LogarithmProblem *problem,
                               double seconds_without);

#endif
