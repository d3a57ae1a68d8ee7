#include "modular/poly_sparse.h"

#include <string.h>

bool sparse_gather(SparsePoly *out, const uint64_t *a, size_t first, size_t count, size_t most) {
    out->count = 0;
    for (size_t i = first; i < count; i++) {
        if (!a[i])
            continue;
        if (out->count == most)
            return false;
        out->terms[out->count].power = i;
        out->terms[out->count++].coefficient = a[i];
    }
    return true;
}

/* sum[i] += factor * a[i] in rising order, so a recurrence may let the two overlap. */
static void add_multiple(uint64_t *sum, const uint64_t *a, size_t count, uint64_t factor,
                         const WordModulus *modulus) {
    const WordModulus mod = *modulus; /* a copy cannot alias `sum` */
    if (factor == 1)
        for (size_t i = 0; i < count; i++)
            sum[i] = word_add(sum[i], a[i], &mod);
    else if (factor == mod.m - 1)
        for (size_t i = 0; i < count; i++)
            sum[i] = word_sub(sum[i], a[i], &mod);
    else
        for (size_t i = 0; i < count; i++)
            sum[i] = word_add(sum[i], word_mul(a[i], factor, &mod), &mod);
}

void sparse_mul(uint64_t *out, size_t count, const uint64_t *a, size_t a_count, const SparsePoly *b,
                const WordModulus *mod) {
    const bool starts_with_one = b->count && b->terms[0].power == 0 && b->terms[0].coefficient == 1;
    const size_t copied = !starts_with_one ? 0 : a_count < count ? a_count : count;
    memcpy(out, a, copied * sizeof *out);
    memset(out + copied, 0, (count - copied) * sizeof *out);
    for (size_t j = starts_with_one; j < b->count && b->terms[j].power < count; j++) {
        const size_t room = count - b->terms[j].power;
        add_multiple(out + b->terms[j].power, a, a_count < room ? a_count : room,
                     b->terms[j].coefficient, mod);
    }
}

void sparse_divide(uint64_t *a, size_t count, const SparsePoly *tail, const WordModulus *mod) {
    if (tail->count == 0 || tail->terms[0].power >= count)
        return;
    const size_t gap = tail->terms[0].power;
    if (tail->count == 1) {
        add_multiple(a + gap, a, count - gap, word_neg(tail->terms[0].coefficient, mod), mod);
        return;
    }
    for (size_t i = gap; i < count; i++) {
        uint64_t sum = 0;
        /* The nearest term goes last: it is the one that the step before has only just made. */
        for (size_t j = tail->count; j--;)
            if (tail->terms[j].power <= i)
                sum = word_add(
                    sum, word_mul(a[i - tail->terms[j].power], tail->terms[j].coefficient, mod),
                    mod);
        a[i] = word_sub(a[i], sum, mod);
    }
}

/* The terms of x * d/dx (factor * tail). */
static SparsePoly weighted(const SparsePoly *tail, uint64_t factor, const WordModulus *mod) {
    SparsePoly result = *tail;
    for (size_t j = 0; j < tail->count; j++)
        result.terms[j].coefficient =
            word_mul(tail->terms[j].power, word_mul(factor, tail->terms[j].coefficient, mod), mod);
    return result;
}

/* The coefficient of x^i in a * tail. */
static uint64_t product_term(const uint64_t *a, size_t i, const SparsePoly *tail,
                             const WordModulus *mod) {
    uint64_t sum = 0;
    for (size_t j = 0; j < tail->count && tail->terms[j].power <= i; j++)
        sum = word_add(sum, word_mul(a[i - tail->terms[j].power], tail->terms[j].coefficient, mod),
                       mod);
    return sum;
}

/* y' = tail' y. */
void sparse_exp(uint64_t *out, size_t count, const SparsePoly *tail, const WordModulus *mod) {
    const SparsePoly slope = weighted(tail, 1, mod);
    out[0] = 1;
    for (size_t i = 1; i < count; i++)
        out[i] = word_mul(product_term(out, i, &slope, mod), out[i], mod);
}

/* (1 + tail) y' = r tail' y, so that x y' + x (tail y)' = (r + 1) x tail' y. */
void sparse_power(uint64_t *out, size_t count, const SparsePoly *tail, uint64_t exponent,
                  const WordModulus *mod) {
    const SparsePoly slope = weighted(tail, word_add(exponent, 1, mod), mod);
    out[0] = 1;
    for (size_t i = 1; i < count; i++)
        out[i] = word_sub(word_mul(product_term(out, i, &slope, mod), out[i], mod),
                          product_term(out, i, tail, mod), mod);
}
