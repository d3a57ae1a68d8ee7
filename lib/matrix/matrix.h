/* Linear algebra on lists of rows, in any domain. An entry is a number, or an object with arithmetic,
 * such as a polynomial or a rational function.
 *
 * Each job has three routes. Modulo a word it goes to modular/word_matrix.h, and on rationals to FLINT.
 * The third works on values, through domain_operate, and serves all the rest. */
#ifndef COMBI_MATRIX_MATRIX_H
#define COMBI_MATRIX_MATRIX_H

#include "domain/domain.h"
#include "value/list.h"

typedef struct {
    Value list; /* of lists, whose items are plain and not deferred */
    size_t rows, columns;
    bool has_objects, has_inexact;
    double bits; /* of its longest rational */
} Matrix;

void matrix_clear(Matrix *matrix);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_MATRIX(name) SCOPED(matrix_clear) Matrix name = {.list = {.tag = VALUE_NONE}}

/* Whether it is a list that is marked as a matrix, or that starts with a sequence. */
bool value_has_rows(Value value);
/* From any value, deferred or not. Fails if it is no sequence of rows of one length. */
Status matrix_read(Context *context, Domain *domain, Value value, Matrix *out);
/* The same, for its shape alone: the items may be anything, and stay as they are. */
Status matrix_read_table(Context *context, Domain *domain, Value value, Matrix *out);
/* From a flat sequence, as one row or one column. */
Status matrix_read_vector(Context *context, Domain *domain, Value value, bool is_column,
                          Matrix *out);
Status matrix_require_square(Context *context, const Matrix *a);

/* Borrowed. */
static inline Value matrix_at(const Matrix *a, size_t row, size_t column) {
    return list_at(value_list(list_at(value_list(a->list), row)), column);
}

/* A value that is a matrix below is a list of rows, marked as one. */
Value matrix_value(const Matrix *a);
Status matrix_identity(Context *context, size_t size, Value *out);
Status matrix_transpose(Context *context, const Matrix *a, Value *out);
/* The entries of a matrix as one flat list. */
Value matrix_flattened(Value matrix);

/* For domain_operate and domain_power, where a side has rows. */
Status matrix_operate(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out);
Status matrix_power(Context *context, Domain *domain, Value base, Value exponent, Value *out);

/* These are for a square matrix. */
Status matrix_determinant(Context *context, Domain *domain, const Matrix *a, Value *out);
/* A list of the coefficients of det(x - a), from the constant term up. */
Status matrix_characteristic(Context *context, Domain *domain, const Matrix *a, Value *out);
Status matrix_permanent(Context *context, Domain *domain, const Matrix *a, Value *out);
/* For one that is known to be skew-symmetric. */
Status matrix_pfaffian(Context *context, Domain *domain, const Matrix *a, Value *out);

/* With `is_field`, the domain is of residues modulo a prime, and the entries are taken as such. Else
 * the result is that of the exact entries. */
typedef struct {
    Domain *domain;
    bool is_field;
} Scalars;

Status matrix_rank(Context *context, Scalars scalars, const Matrix *a, size_t *rank);
/* A list of vectors: for each column with no pivot, the solution that has 1 there, and 0 in the other
 * such columns. */
Status matrix_nullspace(Context *context, Scalars scalars, const Matrix *a, Value *out);
/* The matrix x with a x = b, or the inverse if b is NULL. Fails unless there is just one. */
Status matrix_solve(Context *context, Scalars scalars, const Matrix *a, const Matrix *b,
                    Value *out);

#endif
