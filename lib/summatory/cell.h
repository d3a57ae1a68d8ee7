/* The sums are taken in words: modulo some m below 2^63, or modulo 2^64, for which m is 0. word_add,
 * word_sub and word_neg serve both as they are. */
#ifndef COMBI_SUMMATORY_CELL_H
#define COMBI_SUMMATORY_CELL_H

#include "kernel/word.h"

#include <gmp.h>

static inline WordModulus cell_ring(uint64_t m) {
    return m ? word_modulus(m) : (WordModulus){0};
}

/* Only b need be reduced. */
static inline uint64_t cell_mul(uint64_t a, uint64_t b, const WordModulus *ring) {
    return ring->m ? word_mul(a, b, ring) : a * b;
}

static inline uint64_t cell_from_signed(int64_t x, const WordModulus *ring) {
    return ring->m ? word_from_signed(x, ring) : (uint64_t)x;
}

static inline uint64_t cell_power(uint64_t base, unsigned exponent, const WordModulus *ring) {
    if (exponent == 0)
        return 1;
    uint64_t power = cell_from_signed((int64_t)base, ring);
    while (--exponent)
        power = cell_mul(base, power, ring);
    return power;
}

/* The denominator must be a unit. */
uint64_t cell_from_fraction(mpz_srcptr numerator, mpz_srcptr denominator, const WordModulus *ring);

/* Sums reach no further than this, so that a double divides exactly. */
#define GREATEST_SUMMED ((uint64_t)1 << 52)

/* x / d, faster than in integers, for x below 2^53. */
static inline uint64_t short_quotient(uint64_t x, uint64_t d) {
    return (uint64_t)(int64_t)((double)(int64_t)x / (double)(int64_t)d);
}

#endif
