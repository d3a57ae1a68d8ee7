/* Long sums, products and counts, split over threads. */
#ifndef COMBI_EVAL_PARALLEL_H
#define COMBI_EVAL_PARALLEL_H

#include "eval/generator.h"

/* Runs the first clause of a loop that has a total, with the result and the first error that one
 * thread would give. */
Status loop_in_parallel(const Loop *loop, const WordRange *range);

#endif
