/* Linear-time methods for series with few non-zero terms. modular/poly.h chooses when to use them,
 * and its conventions hold here. */
#ifndef COMBI_MODULAR_POLY_SPARSE_H
#define COMBI_MODULAR_POLY_SPARSE_H

#include "kernel/word.h"

#include <stddef.h>

/* Past this many terms, transforms are faster than recurrences. */
enum { SPARSE_MAX_TERMS = 32 };

typedef struct {
    size_t count;
    struct {
        size_t power; /* rising */
        uint64_t coefficient;
    } terms[SPARSE_MAX_TERMS];
} SparsePoly;

/* Collects the non-zero terms from x^first on. False if there are more than `most`. */
bool sparse_gather(SparsePoly *out, const uint64_t *a, size_t first, size_t count, size_t most);

void sparse_mul(uint64_t *out, size_t count, const uint64_t *a, size_t a_count, const SparsePoly *b,
                const WordModulus *mod);
/* Divides in place by 1 + tail, where tail has no constant term. */
void sparse_divide(uint64_t *a, size_t count, const SparsePoly *tail, const WordModulus *mod);

/* exp(tail) and (1 + tail)^exponent. `out` must come in holding what poly_reciprocals gives. */
void sparse_exp(uint64_t *out, size_t count, const SparsePoly *tail, const WordModulus *mod);
void sparse_power(uint64_t *out, size_t count, const SparsePoly *tail, uint64_t exponent,
                  const WordModulus *mod);

#endif
