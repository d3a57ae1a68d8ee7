/* Long totals, split over threads. */
#ifndef COMBI_EVAL_PARALLEL_H
#define COMBI_EVAL_PARALLEL_H

#include "eval/loop.h"

/* As loop_over_words, to the end of the range, for the outermost loop of a total. The result and the
 * first error are those that one thread would give. */
Value loop_in_parallel(const Ir *node, const Frame *frame, Domain *domain, const WordRange *range,
                       uint64_t *done);

#endif
