/* Natural numbers as arrays of words, lowest first, in base 2^64 or 10^19. */
#ifndef COMBI_KERNEL_LIMBS_H
#define COMBI_KERNEL_LIMBS_H

#include "kernel/word.h"

#include <stddef.h>

typedef enum { RADIX_BINARY, RADIX_DECIMAL } Radix;

enum { DECIMAL_LIMB_DIGITS = 19 };
#define DECIMAL_BASE UINT64_C(10000000000000000000)

static inline uint64_t word_mul_high(uint64_t a, uint64_t b) {
    return (uint64_t)((uint128_t)a * b >> 64);
}

/* Splits x, whose high word must be below 10^19, into a decimal limb and a carry. */
static inline uint64_t decimal_split(uint128_t x, uint64_t *carry) {
    /* As word_reduce_shifted: 10^19 has its top bit set. */
    const uint64_t reciprocal = (uint64_t)(~(uint128_t)0 / DECIMAL_BASE);
    const uint128_t estimate = (uint128_t)reciprocal * (uint64_t)(x >> 64) + x;
    uint64_t quotient = (uint64_t)(estimate >> 64) + 1;
    uint64_t limb = (uint64_t)x - quotient * DECIMAL_BASE;
    const uint64_t over = -(uint64_t)(limb > (uint64_t)estimate);
    quotient += over;
    limb += over & DECIMAL_BASE;
    if (__builtin_expect(limb >= DECIMAL_BASE, 0)) {
        quotient++;
        limb -= DECIMAL_BASE;
    }
    *carry = quotient;
    return limb;
}

/* floor(2^64 * limb / 10^19). */
static inline uint64_t decimal_fraction(uint64_t limb) {
    uint64_t quotient;
    decimal_split((uint128_t)limb << 64, &quotient);
    return quotient;
}

/* The limb of a + b + *carry, where a is a limb and b + *carry is at most the base. */
static inline uint64_t decimal_limb_add(uint64_t a, uint64_t b, uint64_t *carry) {
    const uint64_t room = DECIMAL_BASE - b - *carry;
    *carry = a >= room;
    return a - room + (DECIMAL_BASE & (*carry - 1));
}

/* In place, for b_count <= a_count. They return the carry or borrow. */
uint64_t limbs_add(Radix radix, uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count);
uint64_t limbs_sub(Radix radix, uint64_t *a, size_t a_count, const uint64_t *b, size_t b_count);
/* out = a * factor, where the factor is a limb. Returns the limb that is left over. `out` may be a. */
uint64_t limbs_scale(Radix radix, uint64_t *out, const uint64_t *a, size_t count, uint64_t factor);

#endif
