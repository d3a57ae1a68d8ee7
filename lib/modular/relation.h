/* Linear relations among the terms of a sequence, modulo an odd prime that is a word. */
#ifndef COMBI_MODULAR_RELATION_H
#define COMBI_MODULAR_RELATION_H

#include "base/context.h"
#include "kernel/word.h"

/* The shortest c, with c[0] = 1, such that c[0] a[n] + c[1] a[n-1] + ... is zero wherever all those
 * terms exist. `c` needs room for count + 1 words. `length` is one more than the order. */
Status relation_with_constants(Context *context, uint64_t *c, size_t *length, const uint64_t *a,
                               size_t count, const WordModulus *prime);

/* Products n^j a[n-i], for i <= order and first <= n < count, are numbered j (order + 1) + i. */
typedef struct {
    size_t order, first; /* first >= order */
    size_t most;         /* products to try */
} RelationShape;

/* The shortest c that ends in 1 and makes the sum of c[k] times product k zero for every n. `c` needs
 * room for shape.most words. `length` is 0 if there is none. */
Status relation_with_polynomials(Context *context, uint64_t *c, size_t *length, const uint64_t *a,
                                 size_t count, RelationShape shape, const WordModulus *prime);

#endif
