/* Primality tests. They need no context, and are safe on any thread. */
#ifndef COMBI_PRIMES_PRIMALITY_H
#define COMBI_PRIMES_PRIMALITY_H

#include "kernel/word.h"

#include <gmp.h>

/* Proven for every word. */
bool word_is_prime(uint64_t n);
/* False below 2. Proven below 2^64; above, the Baillie-PSW test, which has no known exception. */
bool big_is_prime(mpz_srcptr n);
/* An estimate for one modular power with a modulus and an exponent of this size. It takes one to
 * reject most composites, and about four to pass a prime. */
double big_power_seconds(double bits);

/* Exact division by multiplication: prime divides n just when n * inverse <= largest_quotient. */
typedef struct {
    uint64_t prime, inverse, largest_quotient;
} TrialDivisor;

/* The odd primes below TRIAL_LIMIT. */
enum { TRIAL_LIMIT = 256, TRIAL_DIVISOR_COUNT = 53 };
extern const TrialDivisor trial_divisors[TRIAL_DIVISOR_COUNT];

static inline bool trial_divides(const TrialDivisor *divisor, uint64_t n) {
    return n * divisor->inverse <= divisor->largest_quotient;
}

/* word_is_prime, for an odd n > 61 that is not worth any more trial division. */
bool word_is_prime_after_trial(uint64_t n);

/* Either root of a residue modulo an odd prime; false if there is none. */
bool word_square_root(uint64_t a, uint64_t p, uint64_t *root);

/* A fixed mixing of the bits, for the methods that need arbitrary choices. */
static inline uint64_t word_scramble(uint64_t word) {
    word = (word + 1) * 0x9e3779b97f4a7c15;
    word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
    return word ^ word >> 32;
}

#endif
