/* Gauss's elimination modulo any word, halved again and again so that products of matrices do nearly
 * all the work. Where no entry of a column is a unit, Euclid's algorithm on rows makes one that
 * divides the others. */
#include "modular/word_matrix.h"

#include "base/scoped.h"

enum { HALVING_FROM = 9 };

/* A fixed factor, with floor(2^64 factor/m), by Shoup's method. It needs m < 2^63. */
static void subtract_multiple(const WordModulus *mod, uint64_t *row, const uint64_t *other,
                              size_t count, uint64_t factor) {
    if (factor == 0)
        return;
    if (count < 16 || mod->shift == 0) {
        for (size_t j = 0; j < count; j++)
            row[j] = word_sub(row[j], word_mul(other[j], factor, mod), mod);
        return;
    }
    const WordModulus own = *mod;
    const uint64_t scaled = (uint64_t)(((uint128_t)factor << 64) / own.m);
    for (size_t j = 0; j < count; j++) {
        const uint64_t near =
            other[j] * factor - (uint64_t)((uint128_t)other[j] * scaled >> 64) * own.m;
        row[j] = word_sub(row[j], word_min(near, near - own.m), &own);
    }
}

/* (a, b) becomes (b, -a). */
static void rotate(const WordModulus *mod, uint64_t *a, uint64_t *b, size_t count, size_t step) {
    for (size_t j = 0; j < count * step; j += step) {
        const uint64_t entry = a[j];
        a[j] = b[j];
        b[j] = word_neg(entry, mod);
    }
}

/* These two are the row operations. In a similarity, the inverse acts on the columns. */
static void rotate_rows(const WordModulus *mod, WordMatrix a, size_t i, size_t k, bool is_similar) {
    rotate(mod, word_row(a, i), word_row(a, k), a.columns, 1);
    if (is_similar)
        rotate(mod, a.entries + i, a.entries + k, a.rows, a.stride);
}

static void subtract_row(const WordModulus *mod, WordMatrix a, size_t i, size_t k, uint64_t factor,
                         bool is_similar) {
    subtract_multiple(mod, word_row(a, i), word_row(a, k), a.columns, factor);
    for (size_t j = 0; is_similar && j < a.rows; j++)
        word_row(a, j)[k] =
            word_add(word_row(a, j)[k], word_mul(word_row(a, j)[i], factor, mod), mod);
}

/* An entry e of its column is (e/shared) inverse times it. */
typedef struct {
    uint64_t shared, inverse;
} WordPivot;

/* Makes the entry at this place divide all below it. False if they are all zero. */
static bool make_pivot(const WordModulus *mod, WordMatrix a, size_t row, size_t column,
                       bool is_similar, WordPivot *pivot) {
    uint64_t *const top = word_row(a, row) + column;
    uint64_t shared = word_gcd(*top, mod->m);
    for (size_t i = row + 1; i < a.rows && shared > 1; i++) {
        const uint64_t *entry = word_row(a, i) + column;
        if (*entry % shared == 0)
            continue;
        if (*top % word_gcd(*entry, mod->m) == 0) {
            rotate_rows(mod, a, row, i, is_similar);
        } else {
            while (*top != 0 && *entry != 0) {
                if (*top >= *entry)
                    subtract_row(mod, a, row, i, *top / *entry, is_similar);
                else
                    subtract_row(mod, a, i, row, *entry / *top, is_similar);
            }
            if (*top == 0)
                rotate_rows(mod, a, row, i, is_similar);
        }
        shared = word_gcd(*top, mod->m);
    }
    pivot->shared = shared;
    return shared != mod->m && word_invert(*top / shared, mod->m / shared, &pivot->inverse);
}

static inline uint64_t multiplier_of(const WordModulus *mod, WordPivot pivot, uint64_t entry) {
    return word_mul(pivot.shared > 1 ? entry / pivot.shared : entry, pivot.inverse, mod);
}

/* Replaces b by l^-1 b, where l has ones on its diagonal and is read only below it. */
static Status solve_lower(Context *context, const WordModulus *mod, WordMatrix l, WordMatrix b) {
    if (l.rows < HALVING_FROM) {
        for (size_t i = 1; i < l.rows; i++)
            for (size_t k = 0; k < i; k++)
                subtract_multiple(mod, word_row(b, i), word_row(b, k), b.columns,
                                  word_row(l, i)[k]);
        return STATUS_OK;
    }
    const size_t half = l.rows / 2, rest = l.rows - half;
    const WordMatrix top = word_block(b, 0, 0, half, b.columns);
    const WordMatrix bottom = word_block(b, half, 0, rest, b.columns);
    TRY(solve_lower(context, mod, word_block(l, 0, 0, half, half), top));
    TRY(word_matrix_add_product(context, mod, bottom, word_block(l, half, 0, rest, half), top,
                                true));
    return solve_lower(context, mod, word_block(l, half, half, rest, rest), bottom);
}

/* The multipliers of pivot r are kept below it, in column r. All rows without a pivot have been through
 * the same steps, so whole ones may be combined at any time. */
typedef struct {
    Context *context;
    const WordModulus *mod;
    WordMatrix a;
    size_t *pivots, rank;
} WordElimination;

static void eliminate_column(WordElimination *self, size_t column, size_t end) {
    const WordMatrix a = self->a;
    const size_t row = self->rank;
    WordPivot pivot;
    if (row == a.rows || !make_pivot(self->mod, a, row, column, false, &pivot))
        return;
    const WordModulus mod = *self->mod;
    const uint64_t *top = word_row(a, row);
    for (size_t i = row + 1; i < a.rows; i++) {
        uint64_t *entries = word_row(a, i);
        const uint64_t factor = multiplier_of(&mod, pivot, entries[column]);
        entries[column] = 0;
        entries[row] = factor;
        for (size_t j = column + 1; j < end; j++)
            entries[j] = word_sub(entries[j], word_mul(top[j], factor, &mod), &mod);
    }
    self->pivots[self->rank++] = column;
}

static Status eliminate_columns(WordElimination *self, size_t first, size_t end) {
    if (end - first < HALVING_FROM) {
        for (size_t column = first; column < end; column++)
            eliminate_column(self, column, end);
        return STATUS_OK;
    }
    const WordMatrix a = self->a;
    const size_t middle =
        first + ((end - first) / 2 + TILE_COLUMNS - 1) / TILE_COLUMNS * TILE_COLUMNS;
    const size_t start = self->rank;
    TRY(eliminate_columns(self, first, middle));
    const size_t found = self->rank - start, below = a.rows - self->rank;
    const WordMatrix upper = word_block(a, start, middle, found, end - middle);
    TRY(solve_lower(self->context, self->mod, word_block(a, start, start, found, found), upper));
    TRY(word_matrix_add_product(self->context, self->mod,
                                word_block(a, self->rank, middle, below, end - middle),
                                word_block(a, self->rank, start, below, found), upper, true));
    return eliminate_columns(self, middle, end);
}

Status word_matrix_eliminate(Context *context, const WordModulus *mod, WordMatrix a, size_t *pivots,
                             size_t *rank) {
    WordElimination self = {.context = context, .mod = mod, .a = a};
    self.pivots = pivots;
    TRY(eliminate_columns(&self, 0, a.columns));
    *rank = self.rank;
    return STATUS_OK;
}

Status word_matrix_determinant(Context *context, const WordModulus *mod, WordMatrix a,
                               uint64_t *out) {
    LOCAL_ARRAY(size_t, pivots, a.rows);
    size_t rank;
    TRY(word_matrix_eliminate(context, mod, a, pivots, &rank));
    *out = rank == a.rows;
    for (size_t i = 0; i < rank; i++)
        *out = word_mul(*out, word_row(a, i)[pivots[i]], mod);
    return STATUS_OK;
}

/* With its rows and pivots in reverse, the triangle is a lower one. */
Status word_matrix_reduce(Context *context, const WordModulus *mod, WordMatrix a,
                          const size_t *pivots, WordMatrix out) {
    const size_t rank = out.rows;
    LOCAL_WORD_MATRIX(lower, rank, rank);
    for (size_t i = 0; i < rank; i++) {
        const uint64_t *row = word_row(a, i);
        uint64_t inverse;
        if (!word_invert(row[pivots[i]], mod->m, &inverse))
            return STATUS_UNABLE;
        for (size_t j = pivots[i], passed = i; j < a.columns; j++) {
            const uint64_t entry = word_mul(row[j], inverse, mod);
            if (passed < rank && pivots[passed] == j)
                word_row(lower, rank - 1 - i)[rank - ++passed] = entry;
            else
                word_row(out, rank - 1 - i)[j - passed] = entry;
        }
    }
    TRY(solve_lower(context, mod, lower, out));
    for (size_t i = 0; i < rank / 2; i++) {
        for (size_t j = 0; j < out.columns; j++) {
            const uint64_t entry = word_row(out, i)[j];
            word_row(out, i)[j] = word_row(out, rank - 1 - i)[j];
            word_row(out, rank - 1 - i)[j] = entry;
        }
    }
    return STATUS_OK;
}

/* By similarities, clears all that lies two or more places below the diagonal. */
static Status make_hessenberg(Context *context, const WordModulus *mod, WordMatrix a) {
    const size_t n = a.rows;
    LOCAL_WORD_MATRIX(factors, n, 1);
    for (size_t top = 1; top + 1 < n; top++) {
        WordPivot pivot;
        TRY(context_progress(context, "columns", (double)top, (double)n));
        if (!make_pivot(mod, a, top, top - 1, true, &pivot))
            continue;
        for (size_t i = top + 1; i < n; i++) {
            factors.entries[i] = multiplier_of(mod, pivot, word_row(a, i)[top - 1]);
            subtract_multiple(mod, word_row(a, i) + top - 1, word_row(a, top) + top - 1,
                              n - top + 1, factors.entries[i]);
        }
        TRY(word_matrix_add_product(context, mod, word_block(a, 0, top, n, 1),
                                    word_block(a, 0, top + 1, n, n - top - 1),
                                    word_block(factors, top + 1, 0, n - top - 1, 1), false));
    }
    return STATUS_OK;
}

/* Row k of the table is the polynomial of the first k rows and columns, expanded along the last. */
Status word_matrix_characteristic(Context *context, const WordModulus *mod, WordMatrix a,
                                  uint64_t *out) {
    const size_t n = a.rows;
    TRY(make_hessenberg(context, mod, a));
    LOCAL_WORD_MATRIX(table, n + 1, n + 1);
    table.entries[0] = 1;
    for (size_t k = 0; k < n; k++) {
        TRY(context_progress(context, "minors", (double)k, (double)n));
        uint64_t *next = word_row(table, k + 1), chain = 1;
        memcpy(next + 1, word_row(table, k), (k + 1) * sizeof *next);
        for (size_t i = k + 1; i-- > 0;) {
            subtract_multiple(mod, next, word_row(table, i), i + 1,
                              word_mul(chain, word_row(a, i)[k], mod));
            chain = i > 0 ? word_mul(chain, word_row(a, i)[i - 1], mod) : 0;
        }
    }
    memcpy(out, word_row(table, n), (n + 1) * sizeof *out);
    return STATUS_OK;
}
