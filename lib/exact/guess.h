/* Finds a rule for a sequence of integers from its first terms. */
#ifndef COMBI_EXACT_GUESS_H
#define COMBI_EXACT_GUESS_H

#include "exact/kronecker.h"

/* p[0](n) a(n) = p[1](n) a(n-1) + ... + p[order](n) a(n-order) + extra(n), for every n >= first.
 * The coefficient of n^j in p[i] is number j (order + 1) + i of `factors`. Starts as {0}. */
typedef struct {
    size_t order, first;
    BigPoly factors, extra;
    size_t spare; /* how many terms confirm it, beyond those that determine it */
} Rule;

void rule_clear(Rule *rule);
/* False before `first` and where p[0] is zero. */
bool rule_determines(const Rule *rule, size_t n);

/* Tries a polynomial, constant coefficients and polynomial coefficients, in that order. A rule that
 * comes back holds for every term. Fails with STATUS_REFUSED if none is confirmed. */
Status guess_rule(Context *context, const BigPoly *terms, Rule *out);

/* The shortest recurrence with constant coefficients, if two more terms than it needs confirm it; else
 * STATUS_UNABLE. */
Status guess_constants(Context *context, const BigPoly *terms, Rule *rule);

#endif
