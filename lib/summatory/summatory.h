/* The sums of an arithmetic function up to n, in less time than it takes to visit each term. The
 * function is given at the prime powers, and is multiplicative, or else 0 but at the primes. */
#ifndef COMBI_SUMMATORY_SUMMATORY_H
#define COMBI_SUMMATORY_SUMMATORY_H

#include "summatory/interpolant.h"
#include "summatory/quotients.h"

enum { MOST_KNOWN_POWERS = 3, GREATEST_PRIME_DEGREE = 60, LONGEST_PRIME_PERIOD = 120 };

/* The polynomials are for p^1 to p^known, where p is at least `from`, and prime to the period. That
 * for p^e is at (e - 1) period + p % period; those of the other classes are zero. */
typedef struct {
    uint64_t from, period;
    unsigned known;
    Interpolant *polynomials;
    /* At any prime power. With STATUS_UNABLE, or any other failure, the sum fails likewise. */
    Status (*value)(const void *state, uint64_t p, unsigned e, mpq_ptr out);
    const void *state;
    bool is_on_primes; /* it is 0 at every other number, 1 too */
    uint64_t modulus;  /* if not 0, a sum need be right only modulo this */
} Summand;

/* Finds the polynomials, given `known` and the rest, and bounds on their degrees. */
Status summand_interpolate(Summand *summand, const size_t *degrees);
void summand_clear(Summand *summand);

/* These are infinite where there is no method. */
double summatory_seconds(const Summand *summand, uint64_t n);
double quotient_sums_seconds(const Summand *summand, uint64_t n);

/* The sum from 1 to n. STATUS_UNABLE if some value is a fraction, unless the modulus is a word
 * under which it has a residue. */
Status summatory(Context *context, const Summand *summand, uint64_t n, mpz_ptr out);

/* The same at each n/i. Start from {0}. */
typedef struct {
    Quotients quotients;
    size_t ring_count;
    uint64_t *moduli, *inverses; /* of the product of the earlier moduli */
    uint64_t **tables;
} QuotientSums;

Status quotient_sums_init(Context *context, const Summand *summand, uint64_t n, QuotientSums *out);
void quotient_sums_clear(QuotientSums *sums);
/* The sum over low < k <= high, where each is 0 or some n/i. */
void quotient_sums_between(const QuotientSums *sums, uint64_t low, uint64_t high, mpz_ptr out);

/* How many primes divide each k up to n, in all: each once, or as often as it does. */
Status prime_factor_count_sum(Context *context, uint64_t n, bool repeats, mpz_ptr out);

/* Of those from `low` to `high`. STATUS_UNABLE if walking through them is faster. */
Status sum_of_primes(Context *context, uint64_t low, uint64_t high, mpz_ptr out);

#endif
