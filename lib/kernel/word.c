#include "kernel/word.h"

#include <math.h>

uint64_t word_gcd(uint64_t a, uint64_t b) {
    if (a == 0 || b == 0)
        return a | b;
    const int shared_twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    b >>= __builtin_ctzll(b);
    while (a != b) {
        const int twos = __builtin_ctzll(a - b);
        const uint64_t difference = a > b ? a - b : b - a;
        b = a < b ? a : b;
        a = difference >> twos;
    }
    return a << shared_twos;
}

uint64_t word_isqrt(uint64_t x) {
    uint64_t root = (uint64_t)sqrt((double)x);
    while ((uint128_t)root * root > x)
        root--;
    while ((uint128_t)(root + 1) * (root + 1) <= x)
        root++;
    return root;
}

uint64_t word_pow(uint64_t base, uint64_t exponent, const WordModulus *mod) {
    uint64_t result = mod->m > 1;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1)
            result = word_mul(result, base, mod);
        base = word_mul(base, base, mod);
    }
    return result;
}

/* Euclid's cofactors alternate in sign, so only their magnitudes are kept; none exceeds m. */
bool word_invert(uint64_t a, uint64_t m, uint64_t *inverse) {
    uint64_t previous = m, current = a % m, previous_cofactor = 0, cofactor = 1;
    bool negative = true;
    while (current != 0) {
        const uint64_t quotient = previous / current, remainder = previous % current;
        const uint64_t next_cofactor = previous_cofactor + quotient * cofactor;
        previous = current;
        current = remainder;
        previous_cofactor = cofactor;
        cofactor = next_cofactor;
        negative = !negative;
    }
    *inverse = negative && previous_cofactor ? m - previous_cofactor : previous_cofactor;
    return previous == 1;
}

Montgomery montgomery(uint64_t odd_modulus) {
    uint64_t inverse = (3 * odd_modulus) ^ 2; /* right to 5 bits; each step doubles that */
    for (int step = 0; step < 4; step++)
        inverse *= 2 - odd_modulus * inverse;
    const uint64_t one = -odd_modulus % odd_modulus;
    return (Montgomery){odd_modulus, inverse, one,
                        (uint64_t)(((uint128_t)one << 64) % odd_modulus)};
}
