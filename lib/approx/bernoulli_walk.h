/* All the Bernoulli numbers that an asymptotic series needs, in the order of Horner's rule. */
#ifndef COMBI_APPROX_BERNOULLI_WALK_H
#define COMBI_APPROX_BERNOULLI_WALK_H

#include "approx/interval.h"

enum { TABLED_BERNOULLI = 256 }; /* up to this k they come from a table, built on first use */

typedef void (*BernoulliVisitor)(void *state, unsigned long k, mpq_srcptr number);

/* Visits B(2k) for k = count, count - 1, ..., 1. Needs an MpfrScope. */
Status bernoulli_descend(Context *context, unsigned long count, BernoulliVisitor visit,
                         void *state);
double bernoulli_descend_seconds(double count);
/* For estimates: log2 of 2 (2k)! / (2 pi)^(2k), which is |B(2k)| / zeta(2k). */
double bernoulli_log2(double k);

#endif
