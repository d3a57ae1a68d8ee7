/* The reduced echelon form, and what is read off it: ranks, null spaces, solutions and inverses. */
#include "matrix/routes.h"

#include "kernel/tuning.h"

#include <math.h>

typedef struct {
    size_t rank, *pivots; /* the column of each */
    Value rest;           /* the other columns, as a matrix of `rank` rows; if they were wanted */
} Echelon;

static void echelon_clear(Echelon *self) {
    memory_free(self->pivots);
    value_clear(&self->rest);
}

#define LOCAL_ECHELON(name, rows)                                                                  \
    SCOPED(echelon_clear)                                                                          \
    Echelon name = {.pivots = memory_zeroed(rows, sizeof(size_t))} /* NOLINT */

/* The columns of a, and then those of b, which may be NULL. */
typedef struct {
    Context *context;
    Scalars scalars;
    const Matrix *a, *b;
    bool reduces;
    size_t rows, columns;
} EchelonJob;

static double products_of(const EchelonJob *job) {
    const double rows = (double)job->rows, columns = (double)job->columns;
    return rows * columns * fmin(rows, columns) / 2;
}

/* Unless residues are a field, only a full set of leading pivots tells of the exact entries. */
static Status echelon_of_words(const EchelonJob *job, Echelon *out) {
    Context *context = job->context;
    Domain *domain = job->scalars.domain;
    const WordModulus *mod = domain_word_modulus(domain);
    TRY(afford_matrix(context, domain, (job->reduces ? 3 : 1) * (double)(job->rows * job->columns),
                      0, word_matrix_seconds(context, mod, products_of(job))));
    LOCAL_WORD_MATRIX(words, job->rows, job->columns);
    TRY(matrix_to_words(context, domain, job->a, words));
    if (job->b)
        TRY(matrix_to_words(context, domain, job->b,
                            word_block(words, 0, job->a->columns, job->rows, job->b->columns)));
    NOTE_METHOD(context, "elimination on a matrix of words");
    TRY(word_matrix_eliminate(context, mod, words, out->pivots, &out->rank));
    if (!job->scalars.is_field &&
        (out->rank < job->rows || out->pivots[out->rank - 1] != out->rank - 1))
        return STATUS_UNABLE;
    if (!job->reduces)
        return STATUS_OK;
    LOCAL_WORD_MATRIX(rest, out->rank, job->columns - out->rank);
    TRY(word_matrix_reduce(context, mod, words, out->pivots, rest));
    out->rest = matrix_from_words(rest);
    return STATUS_OK;
}

static Status to_integers(const EchelonJob *job, const IntegerMatrix *a, const IntegerMatrix *b) {
    Domain exact = domain_exact();
    LOCAL_INTEGER_MATRIX(scales, job->rows, 1);
    find_scales(&exact, job->a, SCALE_ROWS, scales.entries);
    if (job->b) {
        find_scales(&exact, job->b, SCALE_ROWS, scales.entries);
        TRY(matrix_to_integers(job->context, &exact, job->b, SCALE_ROWS, scales.entries, b));
    }
    return matrix_to_integers(job->context, &exact, job->a, SCALE_ROWS, scales.entries, a);
}

/* The columns that have no pivot. With `pivots` NULL, that is all. */
static Status rest_from_integers(const EchelonJob *job, const IntegerMatrix *a,
                                 const size_t *pivots, mpz_srcptr denominator, Echelon *out) {
    Domain exact = domain_exact();
    out->rest = matrix_new(out->rank);
    for (size_t i = 0; i < out->rank; i++) {
        TRY(context_progress(job->context, "rows", (double)i, (double)out->rank));
        const Value row = list_new(job->columns - out->rank);
        for (size_t j = 0, passed = 0; j < a->columns; j++) {
            if (pivots && passed < out->rank && pivots[passed] == j)
                passed++;
            else
                list_push(row, entry_from_integers(job->context, &exact,
                                                   a->entries[i * a->columns + j], denominator));
        }
        list_push(out->rest, row);
    }
    return STATUS_OK;
}

/* A regular system has a quicker way. STATUS_UNABLE if it is singular. */
static Status solve_by_flint(const EchelonJob *job, const FlintModule *flint, Echelon *out) {
    LOCAL_INTEGER_MATRIX(a, job->rows, job->rows);
    LOCAL_INTEGER_MATRIX(b, job->rows, job->b->columns);
    LOCAL_MPZ(denominator);
    TRY(to_integers(job, &a, &b));
    TRY(flint_outcome(job->context, flint->solve(&a, &b, denominator)));
    if (mpz_sgn(denominator) == 0)
        return STATUS_UNABLE;
    for (; out->rank < job->rows; out->rank++)
        out->pivots[out->rank] = out->rank;
    return rest_from_integers(job, &b, NULL, denominator, out);
}

static Status echelon_by_flint(const EchelonJob *job, const FlintModule *flint, Echelon *out) {
    const double size = (double)word_min(job->rows, job->columns);
    const double results = size * ((double)job->columns - size);
    const double bits = size * (fmax(job->a->bits, job->b ? job->b->bits : 0) + log2(size) / 2);
    TRY(afford_matrix(job->context, job->scalars.domain,
                      results + (double)(job->rows * job->columns) * 128 / (bits + 384), bits,
                      (products_of(job) + (results + size) * size * bits / 16) *
                          WORD_PRODUCT_SECONDS));
    NOTE_METHOD(job->context, "elimination by FLINT");
    if (job->b && job->b->columns > 0 && job->a->columns == job->rows) {
        const Status status = solve_by_flint(job, flint, out);
        if (status != STATUS_UNABLE)
            return status;
    }
    LOCAL_INTEGER_MATRIX(a, job->rows, job->columns);
    LOCAL_MPZ(denominator);
    TRY(to_integers(job, &a, &(IntegerMatrix){a.rows, a.columns, a.entries + job->a->columns}));
    TRY(flint_outcome(job->context, flint->echelon(&a, denominator)));
    for (size_t j = 0; j < a.columns && out->rank < a.rows; j++)
        if (mpz_sgn(a.entries[out->rank * a.columns + j]) != 0)
            out->pivots[out->rank++] = j;
    return job->reduces ? rest_from_integers(job, &a, out->pivots, denominator, out) : STATUS_OK;
}

static Status echelon_of_values(const EchelonJob *job, Echelon *out) {
    Context *context = job->context;
    Domain *domain = job->scalars.domain;
    TRY(afford_matrix(context, domain, (double)(job->rows * job->columns), 128,
                      3 * products_of(job) * entry_seconds(domain, job->a, (double)job->rows / 2)));
    SCOPED(value_matrix_clear) ValueMatrix a = value_matrix_of(context, domain, job->a, job->b);
    TRY(eliminate_values(&a, job->scalars.is_field, job->reduces, out->pivots, &out->rank));
    out->rest = matrix_new(out->rank);
    for (size_t i = 0; i < out->rank && job->reduces; i++) {
        LOCAL_VALUE(row);
        row = list_new(a.columns - out->rank);
        for (size_t j = 0, passed = 0; j < a.columns; j++) {
            Value entry = value_word(0);
            if (passed < out->rank && out->pivots[passed] == j) {
                passed++;
                continue;
            }
            if (j > out->pivots[i])
                TRY(domain_operate(context, domain, DIVIDE, value_row(&a, i)[j],
                                   value_row(&a, i)[out->pivots[i]], &entry));
            list_push(row, entry);
        }
        list_push(out->rest, value_take(&row));
    }
    return STATUS_OK;
}

static Status find_echelon(Context *context, Scalars scalars, const Matrix *a, const Matrix *b,
                           bool reduces, Echelon *out) {
    EchelonJob job = {context, scalars, a, b, reduces, a->rows, a->columns + (b ? b->columns : 0)};
    const Matrix *other = b ? b : a;
    if (job.rows == 0 || job.columns == 0)
        return echelon_of_values(&job, out);
    const bool is_exact = !a->has_inexact && !other->has_inexact;
    if (matrix_fits_words(scalars.domain, a) && matrix_fits_words(scalars.domain, other) &&
        (scalars.is_field ||
         (reduces && job.rows <= job.columns && !domain_admits_only_integers(scalars.domain)))) {
        const Status status = echelon_of_words(&job, out);
        if (status != STATUS_UNABLE && (status != STATUS_NOT_UNIT || scalars.is_field))
            return status;
        if (!is_exact)
            return residue_not_unit(context, scalars.domain, NULL);
        out->rank = 0;
    }
    /* Only exact arithmetic shows that a pivot is missing. */
    Domain exact = domain_exact();
    if (is_exact && !scalars.is_field && !domain_is_exact(scalars.domain))
        job.scalars.domain = &exact;
    const FlintModule *flint = !scalars.is_field && matrix_is_rational(a) &&
                                       matrix_is_rational(other) && products_of(&job) >= 1024
                                   ? flint_module(context)
                                   : NULL;
    return flint ? echelon_by_flint(&job, flint, out) : echelon_of_values(&job, out);
}

Status matrix_rank(Context *context, Scalars scalars, const Matrix *a, size_t *rank) {
    LOCAL_ECHELON(echelon, a->rows);
    TRY(find_echelon(context, scalars, a, NULL, false, &echelon));
    *rank = echelon.rank;
    return STATUS_OK;
}

Status matrix_nullspace(Context *context, Scalars scalars, const Matrix *a, Value *out) {
    LOCAL_ECHELON(echelon, a->rows);
    LOCAL_VALUE(vectors);
    TRY(find_echelon(context, scalars, a, NULL, true, &echelon));
    const Matrix rest = {.list = echelon.rest};
    const size_t count = a->columns - echelon.rank;
    TRY(afford_matrix(context, scalars.domain, (double)count * (double)a->columns, 0, 0));
    vectors = list_new(count);
    for (size_t k = 0; k < count; k++) {
        LOCAL_VALUE(vector);
        vector = list_new(a->columns);
        TRY(context_progress(context, "vectors", (double)k, (double)count));
        for (size_t j = 0, passed = 0; j < a->columns; j++) {
            Value entry = value_word(j - passed == k);
            if (passed < echelon.rank && echelon.pivots[passed] == j)
                TRY(domain_operate(context, scalars.domain, SUBTRACT, value_word(0),
                                   matrix_at(&rest, passed++, k), &entry));
            list_push(vector, entry);
        }
        list_push(vectors, value_take(&vector));
    }
    *out = value_take(&vectors);
    return STATUS_OK;
}

Status matrix_solve(Context *context, Scalars scalars, const Matrix *a, const Matrix *b,
                    Value *out) {
    LOCAL_MATRIX(identity);
    if (!b) {
        TRY(matrix_require_square(context, a));
        TRY(matrix_identity(context, a->rows, &identity.list));
        identity.rows = identity.columns = a->rows;
    } else if (b->rows != a->rows) {
        return FAIL(context, STATUS_UNDEFINED,
                    "the sizes do not match: the matrix has %zu rows, but the right side %zu",
                    a->rows, b->rows);
    }
    LOCAL_ECHELON(echelon, a->rows);
    TRY(find_echelon(context, scalars, a, b ? b : &identity, true, &echelon));
    const bool is_consistent = echelon.rank == 0 || echelon.pivots[echelon.rank - 1] < a->columns;
    if (is_consistent && echelon.rank == a->columns) {
        *out = value_take(&echelon.rest);
        return STATUS_OK;
    }
    if (!b)
        return FAIL(context, STATUS_UNDEFINED, "the matrix is singular, so it has no inverse");
    const char *reason = a->rows == a->columns ? "the matrix is singular, and " : "";
    if (!is_consistent)
        return FAIL(context, STATUS_UNDEFINED, "%sthe equations have no solution", reason);
    return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "nullspace gives their differences",
                          "%sthe equations have no unique solution", reason);
}
