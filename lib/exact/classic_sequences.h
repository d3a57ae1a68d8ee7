/* Derangements, involutions, and the paths of Motzkin, Schroeder and Delannoy. Each is a sum of
 * hypergeometric terms, and obeys a recurrence of order two. */
#ifndef COMBI_EXACT_CLASSIC_SEQUENCES_H
#define COMBI_EXACT_CLASSIC_SEQUENCES_H

#include "exact/holonomic.h"

/* Arguments must be below this, so that every factor fits a word. */
#define CLASSIC_LIMIT (INT64_C(1) << 61)

typedef struct {
    int64_t start, step;
} Linear;

static inline uint64_t linear_at(Linear factor, uint64_t j) {
    return (uint64_t)(factor.start + factor.step * (int64_t)j);
}

/* The sum of t(0) = 1, ..., t(last), where t(j + 1) / t(j) = up[0] up[1] / (down[0] down[1]) at j.
 * Every term is an integer, and every factor is positive for j < last. */
typedef struct {
    Linear up[2], down[2];
    uint64_t last;
} TermSum;

typedef enum {
    DERANGEMENTS,
    INVOLUTIONS,
    MOTZKIN,
    SCHROEDER,
    CENTRAL_DELANNOY,
    CLASSIC_COUNT
} ClassicSequence;

/* For any sequence but DERANGEMENTS, whose terms alternate. */
TermSum classic_sum(ClassicSequence sequence, int64_t n);
TermSum delannoy_sum(int64_t m, int64_t n);

/* Sums of j < count, as holonomic_of_sum gives them. The second adds up to (-1)^n D(n). */
Holonomic term_sum_steps(Pool *pool, const TermSum *sum);
Holonomic derangement_steps(Pool *pool, mpz_srcptr n);

double classic_bits(ClassicSequence sequence, double n);
double delannoy_bits(double m, double n);

/* `bits` is about the size of the result. */
Status term_sum(Context *context, mpz_ptr out, const TermSum *sum, double bits);
double term_sum_seconds(const Context *context, const TermSum *sum, double bits);

/* Calls in a loop share work. */
Status classic_term(Context *context, mpz_ptr out, ClassicSequence sequence, int64_t n);
Status classic_lone_term(Context *context, mpz_ptr out, ClassicSequence sequence, int64_t n);

#endif
