/* Matrices of residues modulo any word above 1. */
#ifndef COMBI_MODULAR_WORD_MATRIX_H
#define COMBI_MODULAR_WORD_MATRIX_H

#include "base/context.h"
#include "kernel/word.h"

typedef struct {
    uint64_t *entries;
    size_t rows, columns, stride;
} WordMatrix;

/* All zeros. */
WordMatrix word_matrix_new(size_t rows, size_t columns);
void word_matrix_clear(WordMatrix *a);
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_WORD_MATRIX(name, rows, columns)                                                     \
    SCOPED(word_matrix_clear) WordMatrix name = word_matrix_new(rows, columns)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t *word_row(WordMatrix a, size_t row) {
    return a.entries + row * a.stride;
}

/* It borrows the entries. */
static inline WordMatrix word_block(WordMatrix a, size_t row, size_t column, size_t rows,
                                    size_t columns) {
    return (WordMatrix){rows ? word_row(a, row) + column : a.entries, rows, columns, a.stride};
}

/* For so many products of entries, within a product of matrices or an elimination. */
double word_matrix_seconds(const Context *context, const WordModulus *mod, double products);

/* sum += a b, or sum -= a b. The sum overlaps neither. */
Status word_matrix_add_product(Context *context, const WordModulus *mod, WordMatrix sum,
                               WordMatrix a, WordMatrix b, bool subtracts);

/* Brings a to echelon form by row operations of determinant 1. A pivot need not be a unit. `pivots`
 * gets the column of each of the first `rank` rows. Entries before those columns mean nothing. */
Status word_matrix_eliminate(Context *context, const WordModulus *mod, WordMatrix a, size_t *pivots,
                             size_t *rank);
/* Then gives the other columns of the reduced form, in `rank` rows. Fails with STATUS_UNABLE if a
 * pivot is no unit. */
Status word_matrix_reduce(Context *context, const WordModulus *mod, WordMatrix a,
                          const size_t *pivots, WordMatrix out);
/* These two spoil a. The second gives det(x - a), from the constant term up. */
Status word_matrix_determinant(Context *context, const WordModulus *mod, WordMatrix a,
                               uint64_t *out);
Status word_matrix_characteristic(Context *context, const WordModulus *mod, WordMatrix a,
                                  uint64_t *out);

/* The AVX2 kernel, for a modulus up to 2^31. Residues are signed, and at most m/2 in size. */
enum { TILE_ROWS = 6, TILE_COLUMNS = 8 };
/* Adds to a whole tile. For each step, `a` has an entry of each row, and `b` those of the columns 0, 4,
 * 1, 5, 2, 6, 3 and 7. One more entry of b must be readable. */
void word_matrix_tile_avx2(uint64_t *sum, size_t stride, const int32_t *a, const int32_t *b,
                           size_t steps, uint32_t m);

#endif
