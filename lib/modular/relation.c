#include "modular/relation.h"

static uint64_t reciprocal(uint64_t nonzero, const WordModulus *prime) {
    uint64_t inverse = 0;
    word_invert(nonzero, prime->m, &inverse);
    return inverse;
}

static void subtract_multiple(uint64_t *a, const uint64_t *b, size_t count, uint64_t factor,
                              const WordModulus *prime) {
    const WordModulus mod = *prime; /* a copy cannot alias `a` */
    const Montgomery form = montgomery(mod.m);
    factor = montgomery_enter(factor, &form);
    for (size_t i = 0; i < count; i++)
        a[i] = word_sub(a[i], montgomery_mul(b[i], factor, &form), &mod);
}

/* Berlekamp and Massey: a relation that misses a term is mended with the last one that was outgrown,
 * shifted so that their misses meet. */
Status relation_with_constants(Context *context, uint64_t *c, size_t *length, const uint64_t *a,
                               size_t count, const WordModulus *prime) {
    LOCAL_ARRAY(uint64_t, outgrown, count + 1);
    LOCAL_ARRAY(uint64_t, saved, count + 1);
    memset(c, 0, (count + 1) * sizeof *c);
    c[0] = outgrown[0] = 1;
    size_t order = 0, old_order = 0, shift = 1;
    uint64_t old_miss_inverse = 1;
    for (size_t n = 0; n < count; n++, shift++) {
        if (n % 256 == 255)
            TRY(context_progress(context, "guessing", (double)n, (double)count));
        uint64_t miss = 0;
        for (size_t i = 0; i <= order; i++)
            miss = word_add(miss, word_mul(c[i], a[n - i], prime), prime);
        if (miss == 0)
            continue;
        memcpy(saved, c, (order + 1) * sizeof *c);
        subtract_multiple(c + shift, outgrown, old_order + 1,
                          word_mul(miss, old_miss_inverse, prime), prime);
        if (2 * order > n)
            continue;
        memcpy(outgrown, saved, (order + 1) * sizeof *c);
        old_order = order;
        order = n + 1 - order;
        old_miss_inverse = reciprocal(miss, prime);
        shift = 0;
    }
    *length = order + 1;
    return STATUS_OK;
}

/* Gaussian elimination, a product at a time. Each vector holds its values for all n, and then the
 * multiples of the products that make it up. */
Status relation_with_polynomials(Context *context, uint64_t *c, size_t *length, const uint64_t *a,
                                 size_t count, RelationShape shape, const WordModulus *prime) {
    const size_t rows = count - shape.first, size = rows + shape.most;
    LOCAL_ARRAY(uint64_t, vectors, shape.most * size);
    LOCAL_ARRAY(size_t, pivots, shape.most);
    for (size_t k = 0; k < shape.most; k++) {
        if (k % 64 == 63)
            TRY(context_progress(context, "guessing", 0, 0));
        uint64_t *const vector = vectors + k * size;
        for (size_t n = shape.first; n < count; n++)
            vector[n - shape.first] = word_mul(word_pow(n, k / (shape.order + 1), prime),
                                               a[n - k % (shape.order + 1)], prime);
        vector[rows + k] = 1;
        for (size_t j = 0; j < k; j++)
            subtract_multiple(vector + pivots[j], vectors + j * size + pivots[j],
                              rows + j + 1 - pivots[j], vector[pivots[j]], prime);
        while (pivots[k] < rows && vector[pivots[k]] == 0)
            pivots[k]++;
        if (pivots[k] == rows) {
            *length = k + 1;
            memcpy(c, vector + rows, *length * sizeof *c);
            return STATUS_OK;
        }
        const uint64_t unit = reciprocal(vector[pivots[k]], prime);
        for (size_t i = pivots[k]; i <= rows + k; i++)
            vector[i] = word_mul(vector[i], unit, prime);
    }
    *length = 0;
    return STATUS_OK;
}
