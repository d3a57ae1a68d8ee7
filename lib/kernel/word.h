/* Arithmetic on 64-bit words, plain and modulo any m from 1 to 2^64-1. Residues are below m. */
#ifndef COMBI_KERNEL_WORD_H
#define COMBI_KERNEL_WORD_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 uint128_t;
__extension__ typedef __int128 int128_t;

/* 0 for 0. */
static inline unsigned word_bit_length(uint64_t x) {
    return x ? 64 - (unsigned)__builtin_clzll(x) : 0;
}

static inline uint64_t word_magnitude(int64_t x) {
    return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

static inline uint64_t word_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t word_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* Unlike fmax it is one instruction, and takes no care of NaN. */
static inline double real_max(double a, double b) {
    return a > b ? a : b;
}

uint64_t word_gcd(uint64_t a, uint64_t b);
uint64_t word_isqrt(uint64_t x);

/* Division by a precomputed reciprocal (Moeller and Granlund, 2011). */
typedef struct {
    uint64_t m;
    uint64_t reciprocal; /* floor((2^128-1) / (m << shift)) - 2^64 */
    unsigned shift;      /* the leading zeros of m */
} WordModulus;

static inline WordModulus word_modulus(uint64_t m) {
    const unsigned shift = (unsigned)__builtin_clzll(m);
    const uint64_t divisor = m << shift;
    return (WordModulus){m, (uint64_t)(((uint128_t)~divisor << 64 | UINT64_MAX) / divisor), shift};
}

/* For x already shifted left by mod->shift, with a high word below the shifted modulus. */
static inline uint64_t word_reduce_shifted(uint128_t x, const WordModulus *mod) {
    const uint64_t divisor = mod->m << mod->shift;
    const uint128_t estimate = (uint128_t)mod->reciprocal * (uint64_t)(x >> 64) + x;
    uint64_t remainder = (uint64_t)x - ((uint64_t)(estimate >> 64) + 1) * divisor;
    remainder += divisor & -(uint64_t)(remainder > (uint64_t)estimate);
    if (__builtin_expect(remainder >= divisor, 0))
        remainder -= divisor;
    return remainder >> mod->shift;
}

/* For x below m * 2^64. */
static inline uint64_t word_reduce(uint128_t x, const WordModulus *mod) {
    return word_reduce_shifted(x << (mod->shift & 63), mod);
}

/* Only b need be reduced. */
static inline uint64_t word_mul(uint64_t a, uint64_t b, const WordModulus *mod) {
    return word_reduce_shifted((uint128_t)a * (b << mod->shift), mod);
}

static inline uint64_t word_sub(uint64_t a, uint64_t b, const WordModulus *mod) {
    return a - b + (mod->m & -(uint64_t)(a < b));
}

static inline uint64_t word_add(uint64_t a, uint64_t b, const WordModulus *mod) {
    return word_sub(a, mod->m - b, mod);
}

static inline uint64_t word_neg(uint64_t a, const WordModulus *mod) {
    return a ? mod->m - a : 0;
}

static inline uint64_t word_from_signed(int64_t x, const WordModulus *mod) {
    const uint64_t magnitude = word_magnitude(x);
    const uint64_t residue = magnitude < mod->m ? magnitude : word_reduce(magnitude, mod);
    return x < 0 ? word_neg(residue, mod) : residue;
}

uint64_t word_pow(uint64_t base, uint64_t exponent, const WordModulus *mod);
/* False if a shares a factor with m. */
bool word_invert(uint64_t a, uint64_t m, uint64_t *inverse);

/* Montgomery form, x * 2^64 mod m, for odd m: faster than the above in a long chain. */
typedef struct {
    uint64_t m;
    uint64_t inverse; /* of m, modulo 2^64 */
    uint64_t one;     /* 2^64 mod m */
    uint64_t square;  /* 2^128 mod m */
} Montgomery;

Montgomery montgomery(uint64_t odd_modulus);

/* a * b / 2^64 mod m. Only b need be reduced. */
static inline uint64_t montgomery_mul(uint64_t a, uint64_t b, const Montgomery *mod) {
    const uint128_t product = (uint128_t)a * b;
    const uint64_t high = (uint64_t)(product >> 64);
    const uint64_t excess =
        (uint64_t)((uint128_t)((uint64_t)product * mod->inverse) * mod->m >> 64);
    return high < excess ? high - excess + mod->m : high - excess;
}

static inline uint64_t montgomery_enter(uint64_t x, const Montgomery *mod) {
    return montgomery_mul(x, mod->square, mod);
}

static inline uint64_t montgomery_leave(uint64_t x, const Montgomery *mod) {
    return montgomery_mul(1, x, mod);
}

#endif
