/* Sums of hypergeometric kind, by binary splitting. */
#ifndef COMBI_EXACT_SPLITTING_H
#define COMBI_EXACT_SPLITTING_H

#include "base/context.h"

/* Sets p(k), q(k) and t(k). It is called from several threads at once, in any order. */
typedef void (*SplitTerm)(const void *state, uint64_t k, mpz_ptr p, mpz_ptr q, mpz_ptr t);

/* Over first <= k < end, sets p and q to the products of p(k) and of q(k), and t so that
 *
 *     t / q  =  the sum of  t(k) / q(k) * (the product of p(j) / q(j) over first <= j < k).
 *
 * So t(k) = a(k) p(k) gives the sum of a(k) times the running product of p / q, and p(k) = q(k)
 * gives a plain sum of fractions. `p` may be NULL. The cost is estimated from sample terms. */
Status split_sum(Context *context, mpz_ptr p, mpz_ptr q, mpz_ptr t, SplitTerm term,
                 const void *state, uint64_t first, uint64_t end);

#endif
