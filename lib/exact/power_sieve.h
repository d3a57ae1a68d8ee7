/* The sums that give surjections and the Stirling, Eulerian, Bell and Fubini numbers. All are
 *
 *     the sum over 0 <= j <= last of  (-1)^j binom(top, j) y(last - j),
 *     where  y(i) = (carry + carry_step i) y(i - 1) + i^n,  y(0) = 0  and  n >= 1.
 *
 * Since i^n is multiplicative, only primes need a power. */
#ifndef COMBI_EXACT_POWER_SIEVE_H
#define COMBI_EXACT_POWER_SIEVE_H

#include "base/context.h"

typedef struct {
    mpz_srcptr n;
    uint64_t top, last; /* last <= top */
    uint64_t carry, carry_step;
    bool over_factorial; /* the sum is divided by last! */
} PowerDifference;

/* Each borrows n, which must fit a word wherever it is also a count of terms. */
static inline PowerDifference surjection_difference(mpz_srcptr n, uint64_t k) {
    return (PowerDifference){.n = n, .top = k, .last = k};
}

static inline PowerDifference stirling2_difference(mpz_srcptr n, uint64_t k) {
    return (PowerDifference){.n = n, .top = k, .last = k, .over_factorial = true};
}

static inline PowerDifference eulerian_difference(mpz_srcptr n, uint64_t k) {
    return (PowerDifference){.n = n, .top = mpz_get_ui(n) + 1, .last = k + 1};
}

static inline PowerDifference bell_difference(mpz_srcptr n) {
    return (PowerDifference){n, mpz_get_ui(n), mpz_get_ui(n), 0, 1, true};
}

static inline PowerDifference fubini_difference(mpz_srcptr n) {
    return (PowerDifference){n, mpz_get_ui(n) + 1, mpz_get_ui(n), 2, 0, false};
}

/* For each i up to `last`, its least prime factor, or 0 if it is not composite.
 * An array for memory_free. */
uint16_t *small_factor_table(uint32_t last);
/* Fills the block from `low` on in such a table, once those before it are filled. */
enum { SMALL_FACTOR_BLOCK = 1 << 17 };
void small_factor_block(uint16_t *factors, uint32_t low, uint32_t last);

/* `bits` must bound the result. The first picks one of the other two, and asks context_afford. */
Status power_difference(Context *context, mpz_ptr out, const PowerDifference *sum, double bits);
Status power_difference_directly(Context *context, mpz_ptr out, const PowerDifference *sum);
Status power_difference_by_residues(Context *context, mpz_ptr out, const PowerDifference *sum,
                                    double bits);
/* Roughly, for choosing between methods. */
double power_difference_seconds(const Context *context, double n, double last, double bits);

#endif
