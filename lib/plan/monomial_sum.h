/* Summing the monomials of an arithmetic term over a range. The same code estimates and computes. */
#ifndef COMBI_PLAN_MONOMIAL_SUM_H
#define COMBI_PLAN_MONOMIAL_SUM_H

#include "domain/total.h"
#include "plan/monomials.h"

typedef struct {
    const Job *job;
    const ArithmeticTerm *term;
    Value first, last, step; /* integers: the range ascends, is not empty, and has `last` in it */
    bool is_over_primes;     /* then just those in the range count */
    Total *total;            /* NULL for an estimate, which is added to `seconds` */
    double seconds;
} MonomialSum;

/* monomial_sum.c */
Status add_monomial_sum(MonomialSum *sum, const TermMonomial *monomial);

/* The function of k alone in a monomial: all but its coefficient and its quotients. */
typedef struct {
    MonomialSum *sum;
    const TermMonomial *monomial;
    uint64_t period;
    Value weights; /* a list: what its periodic atoms and the step come to at each residue */
    enum { FACTOR_POLYNOMIAL, FACTOR_SUMMAND, FACTOR_OMEGA } kind;
    Interpolant *class_sums; /* of a polynomial one, for the residues from 1 to the period */
    Summand summand;         /* over the weight at 1, unless it is on the primes */
    bool counts_repeats;     /* of omega */
} IndexFactor;

/* The sum from 1 to n, and its cost. It is exact, or else a residue of the job's domain. */
Status index_factor_sum(const IndexFactor *factor, uint64_t n, Value *out);
double index_factor_seconds(const IndexFactor *factor, uint64_t n);
/* The same, from what the back end gave for the summand. It empties that. */
Status index_factor_value(const IndexFactor *factor, mpz_ptr sum, Value *out);

/* quotient_blocks.c: the factor times the monomial's functions of n // k. Gives nothing for an estimate. */
Status sum_by_blocks(const IndexFactor *factor, uint64_t n, Value *out);

#endif
