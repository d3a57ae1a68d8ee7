/* The inner loops of the NTT, which exist in a portable and an AVX2 version.
 *
 * A transform splits x^n - 1 down a binary tree. Node j, which is x^size - w(j)^2, has the children
 * 2j and 2j + 1, which are x^(size/2) -+ w(j). Here w(j) is the product, over the set bits b of j,
 * of a root of unity of order 2^(b+2), so it does not depend on the size. Splitting stops at degree
 * 4: lanes then never mix during a transform, and a quarter as many roots are needed. */
#ifndef COMBI_KERNEL_NTT_KERNELS_H
#define COMBI_KERNEL_NTT_KERNELS_H

#include "kernel/word.h"

#include <stddef.h>

enum {
    NTT_PRIME_BITS = 49,
    NTT_MAX_ORDER = 34, /* roots of unity have an order of at most 2^34 */
    NTT_LEAF_LEVELS = 10,
    NTT_LEAF = 4 << NTT_LEAF_LEVELS, /* this many cells stay in the first-level cache */
    NTT_STRIP = 512,                 /* the cells that pass through a chain of kernels at once */
};

/* A residue, not always reduced, in a form that only the kernels know. Zero bytes are zero. */
typedef uint64_t NttCell;

typedef struct {
    uint64_t of_bit[NTT_MAX_ORDER]; /* w(2^b) */
    NttCell table[NTT_LEAF / 8];    /* w(j) */
} NttRoots;

typedef struct {
    WordModulus mod; /* odd, and below 2^NTT_PRIME_BITS */
    Montgomery montgomery;
    double reciprocal;
    unsigned order; /* there is a root of unity of order 2^order */
    NttRoots forward, inverse;
} NttPrime;

/* Within a leaf: level[l][i] is w of node i on level l below it. */
typedef const NttCell *const *NttLevels;

/* Counts of cells are multiples of 4. Factors and `w` are plain residues. */
typedef struct {
    NttCell (*first_root)(const NttPrime *prime);
    /* Any count of any words; fills the last group of 4 with zeros. */
    void (*load)(const NttPrime *prime, NttCell *out, const uint64_t *words, size_t count);
    void (*scale)(const NttPrime *prime, NttCell *out, const NttCell *in, uint64_t factor,
                  size_t count);
    void (*add_scaled)(const NttPrime *prime, NttCell *sum, const NttCell *in, uint64_t factor,
                       size_t count);
    /* Two levels, on `count` columns of four rows that are `stride` apart. `w` has the roots of the
     * node and its two children, or their inverses. Each inverse level doubles the result. */
    void (*forward_pass)(const NttPrime *prime, NttCell *cells, size_t stride, size_t count,
                         const uint64_t w[3]);
    void (*inverse_pass)(const NttPrime *prime, NttCell *cells, size_t stride, size_t count,
                         const uint64_t w[3]);
    /* All levels, for a power of two from 16 to NTT_LEAF. */
    void (*forward_leaf)(const NttPrime *prime, NttCell *cells, size_t size, NttLevels level);
    void (*inverse_leaf)(const NttPrime *prime, NttCell *cells, size_t size, NttLevels level);
    /* Products modulo x^4 - w[0], x^4 + w[0], x^4 - w[1], ..., for a multiple of 16 cells. */
    void (*multiply)(const NttPrime *prime, NttCell *out, const NttCell *a, const NttCell *b,
                     const NttCell *w, size_t count, bool accumulate);
    /* out = product * factors[rows] + the sum of digits[r] * factors[r], fully reduced. `product`
     * has been through `multiply` once, or is NULL. Digits are below 2^NTT_PRIME_BITS. */
    void (*mix)(const WordModulus *mod, uint64_t *out, const NttCell *product,
                uint64_t (*digits)[NTT_STRIP], size_t rows, const uint64_t *factors, size_t count);
} NttKernels;

/* Its `mix` takes any modulus when there is no product; the other's, one below 2^NTT_PRIME_BITS. */
extern const NttKernels ntt_portable_kernels;
extern const NttKernels ntt_avx2_kernels;

#endif
