/* A long sum whose item is a polynomial in the loop's variable needs only its first few items. */
#ifndef COMBI_EVAL_POLYNOMIAL_SUM_H
#define COMBI_EVAL_POLYNOMIAL_SUM_H

#include "eval/generator.h"

/* Adds all the turns of a `for` clause to the loop's total, or fails with STATUS_UNABLE. The bounds
 * are those of evaluate_range_bounds. */
Status sum_if_polynomial(const Loop *loop, uint32_t clause, const Value bounds[3]);

#endif
