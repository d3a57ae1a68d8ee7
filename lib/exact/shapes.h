/* Gaussian binomials and Young tableaux. Each estimates its cost and polls. */
#ifndef COMBI_EXACT_SHAPES_H
#define COMBI_EXACT_SHAPES_H

#include "exact/product.h"

/* For k <= n, and q other than 0, 1 and -1. */
Status big_q_binomial(Context *context, mpq_ptr out, uint64_t n, uint64_t k, mpq_srcptr q);

/* The number of standard tableaux whose rows have these lengths, which must be positive and must
 * not rise, as powers of primes. The array is for memory_free. */
Status tableaux_factors(Context *context, const uint64_t *rows, size_t row_count,
                        WordPower **powers, size_t *count);

#endif
