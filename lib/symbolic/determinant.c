/* The determinant of a matrix of polynomials, from its values at enough points. */
#include "symbolic/sparse.h"

#include "domain/residue.h"
#include "kernel/tuning.h"

#include <math.h>

/* Up to this size an expansion by minors is quicker. */
enum { POINTS_FROM_ROWS = 9 };

/* The sum over the rows of their highest powers. */
static double degree_bound(const Matrix *a, Value symbol) {
    double bound = 0;
    for (size_t i = 0; i < a->rows; i++) {
        uint64_t degree = 0;
        for (size_t j = 0; j < a->columns; j++) {
            const Value entry = matrix_at(a, i, j);
            if (symbolic_mentions(entry, symbol))
                degree = word_max(
                    degree, sparse_degree(&value_polynomial(entry)->terms,
                                          names_find(value_polynomial(entry)->names, symbol)));
        }
        bound += (double)degree;
    }
    return bound;
}

/* VALUE_NONE unless every entry is a polynomial or a number. */
static Value names_of(const Matrix *a) {
    LOCAL_VALUE(names);
    for (size_t i = 0; i < a->rows; i++) {
        for (size_t j = 0; j < a->columns; j++) {
            const Value entry = matrix_at(a, i, j);
            if (value_is_polynomial(entry))
                value_replace(&names, names_with(names, entry));
            else if (entry.tag == VALUE_OBJECT)
                return (Value){.tag = VALUE_NONE};
        }
    }
    return value_take(&names);
}

typedef struct {
    Domain *domain;
    Value symbol, value;
} PointOfMatrix;

static Status at_point(Context *context, void *state, Value part, Value *out) {
    const PointOfMatrix *point = state;
    return part.tag == VALUE_LIST ? value_map(context, part, at_point, state, out)
                                  : symbolic_substitute(context, point->domain, part, point->symbol,
                                                        point->value, out);
}

static Status interpolate(Context *context, Domain *domain, const Matrix *a, Value symbol,
                          Value *out) {
    const int64_t count = (int64_t)degree_bound(a, symbol) + 1;
    LOCAL_VALUE(xs);
    LOCAL_VALUE(ys);
    xs = list_new((size_t)count);
    ys = list_new((size_t)count);
    for (int64_t k = 0; k < count; k++) {
        PointOfMatrix point = {domain, symbol, value_word(k - count / 2)};
        LOCAL_VALUE(rows);
        LOCAL_MATRIX(values);
        Value determinant;
        TRY(context_progress(context, "points", (double)k, (double)count));
        TRY(at_point(context, &point, a->list, &rows));
        TRY(matrix_read(context, domain, rows, &values));
        TRY(symbolic_determinant(context, domain, &values, &determinant));
        list_push(xs, point.value);
        list_push(ys, determinant);
    }
    NOTE_METHOD(context, "determinants at %ld points", count);
    return polynomial_interpolate(context, domain, xs, ys, symbol, out);
}

Status symbolic_determinant(Context *context, Domain *domain, const Matrix *a, Value *out) {
    LOCAL_VALUE(names);
    LOCAL_VALUE(symbol);
    if (a->has_objects && a->rows >= POINTS_FROM_ROWS)
        names = names_of(a);
    double points = 1;
    for (size_t i = 0; names.tag && i < value_list(names)->count; i++) {
        value_replace(&symbol, symbol_named(value_string(list_at(value_list(names), i))));
        points *= degree_bound(a, symbol) + 1;
    }
    const double size = (double)a->rows;
    if (!names.tag || points > fmin(exp2(size) / 8, 64 * size * size))
        return matrix_determinant(context, domain, a, out);
    /* Interpolation divides by small numbers, so exact entries take the domain only where those are units. */
    Domain exact = domain_exact();
    Coefficients numbers = coefficients_fast(context, domain);
    if (!a->has_inexact && !domain_is_exact(domain) &&
        (!numbers.ring.word || domain_admits_only_integers(domain) ||
         !terms_divide_by_indices(&numbers, (size_t)points)))
        domain = &exact;
    TRY(domain_afford(context, domain,
                      (Cost){.seconds = points * size * size * (VALUE_SECONDS + size * 1e-10)}));
    return interpolate(context, domain, a, symbol, out);
}
