/* Ways to a lone Stirling number, for 0 < k < n. Each estimates its cost and polls. */
#ifndef COMBI_EXACT_STIRLING_H
#define COMBI_EXACT_STIRLING_H

#include "exact/triangles.h"

/* The entry at (n, n - rest) of either kind, as a polynomial in n of degree 2 rest. */
Status stirling_near_diagonal(Context *context, mpz_ptr out, Triangle kind, mpz_srcptr n,
                              uint64_t rest);
double stirling_near_diagonal_seconds(const Context *context, mpz_srcptr n, double rest);

/* A coefficient of x (x + 1) ... (x + n - 1). */
Status stirling1_by_product(Context *context, mpz_ptr out, uint64_t n, uint64_t k);
Cost stirling1_product_cost(const Context *context, double k, double rest);
/* The same from that product modulo many primes, which needs little memory but cannot stop at the
 * coefficient that is wanted. */
Status stirling1_by_residues(Context *context, mpz_ptr out, uint64_t n, uint64_t k);
Cost stirling1_residue_cost(const Context *context, double k, double rest);

#endif
