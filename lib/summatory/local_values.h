/* A summand's values at the prime powers up to n, and what the methods that sum it share. */
#ifndef COMBI_SUMMATORY_LOCAL_VALUES_H
#define COMBI_SUMMATORY_LOCAL_VALUES_H

#include "summatory/mertens.h"
#include "summatory/summatory.h"

enum { MOST_EXPONENTS = 64 };

/* The first primes are listed with the values at all their powers: those that the polynomials do not
 * cover. Start from {0}. */
typedef struct {
    const Summand *summand;
    uint64_t n;
    uint32_t *listed;
    size_t listed_count;
    size_t *starts; /* of each one's values, and the end of the last */
    mpq_t *values;
    size_t value_count;
    mpz_t denominator;  /* common to all values and coefficients */
    bool has_fractions; /* among the values */
} LocalValues;

Status local_values_init(Context *context, const Summand *summand, uint64_t n, LocalValues *out);
void local_values_clear(LocalValues *local);
/* How many values that will ask for. */
double local_value_count(const Summand *summand, double n);
/* Whether f(p) is always this, and f is 0 at every higher power. */
bool local_values_are(const LocalValues *local, int at_primes);
/* At least log2 of the sum of |f(k)| up to n. */
double local_values_bits(const LocalValues *local);

/* The same in one ring, in which the denominator is a unit. */
typedef struct {
    const LocalValues *exact;
    WordModulus ring;
    uint64_t *values;
    size_t width;           /* of the longest polynomial */
    uint64_t *coefficients; /* so many for each */
} LocalCells;

LocalCells local_cells_new(const LocalValues *local, uint64_t m);
void local_cells_clear(LocalCells *cells);
/* What the polynomials give, whether or not they hold at p. */
uint64_t local_polynomial_at(const LocalCells *cells, uint64_t p, unsigned e);
/* For the prime of this index, sets out[e] to f(p^e) for each p^e up to n, and gives the last e. */
unsigned local_cells_at(const LocalCells *cells, size_t index, uint64_t p, uint64_t *out);

/* prime_sieve.c: fills a table of zeros with the sums at each quotient, or at least at n itself. */
Status sums_by_sieve(Context *context, const LocalCells *cells, bool only_last, uint64_t *table);
Cost sieve_sums_cost(const Summand *summand, double n, bool only_last);

/* convolution.c: the sum up to n, for a summand that has a finite estimate. It fills in `mertens` if
 * it needs them and they are still {0}. STATUS_UNABLE if some prime does not follow the polynomial. */
Status sum_by_convolution(Context *context, const LocalCells *cells, MertensSums *mertens,
                          uint64_t *sum);
double convolution_seconds(const Summand *summand, double n);

#endif
