/* Recurrences with polynomial coefficients, as products of matrices:
 *
 *     v(j + 1) = A(j) v(j) / q(j),   for j = 0, 1, ...
 *
 * A hypergeometric sum, a product, a user's recurrence and the coefficients of a D-finite series
 * are all such. This is the type and the exact back end; modular/holonomic.h has the modular one, and
 * domain/holonomic.h runs one in any domain. */
#ifndef COMBI_EXACT_HOLONOMIC_H
#define COMBI_EXACT_HOLONOMIC_H

#include "base/context.h"
#include "exact/int_poly.h"

enum { NO_CELL = UINT32_MAX };

/* One product that goes into a cell of later * earlier. */
typedef struct {
    uint32_t out, later, earlier;
} CellProduct;

/* The products of such matrices are kept as `cells`: first q, and then each entry that is not always
 * zero, nor always equal to q. It lives in a pool. */
typedef struct {
    size_t order, cell_count;
    const IntPoly *cells;  /* of one step */
    const uint32_t *place; /* the cell of each entry, row by row, or NO_CELL */
    /* In rising order of `out`. Those of a step leave out what is zero in a single `later`. */
    const CellProduct *products, *step_products;
    size_t product_count, step_product_count;
    size_t degree;      /* the greatest */
    bool is_triangular; /* no entry of v feeds back into itself through another */
} Holonomic;

/* From the entries of A / q, row by row. One that is {0} is zero. */
Holonomic holonomic_new(Pool *pool, size_t order, const PolyRatio *entries);
/* v = (t, s), with t(j + 1) = ratio(j) t(j) and s(j + 1) = s(j) + weight(j) t(j). */
Holonomic holonomic_of_sum(Pool *pool, PolyRatio ratio, PolyRatio weight);
/* v(j) = (a(j), a(j - 1), ...), with a(j + 1) = the sum of coefficients[i](j) a(j - i). */
Holonomic holonomic_of_recurrence(Pool *pool, size_t order, const PolyRatio *coefficients);
/* The same steps from number `first` on. */
Holonomic holonomic_from(Pool *pool, const Holonomic *steps, mpz_srcptr first);

/* Whether the cell is 1 in the product of no steps, rather than 0. */
bool holonomic_is_diagonal(const Holonomic *steps, size_t cell);
/* By which one of so many steps lengthens a product. */
double holonomic_step_bits(const Holonomic *steps, double count);

/* The cells of the product of `count` >= 1 steps, by binary splitting. The caller estimates. */
Status holonomic_product(Context *context, const Holonomic *steps, uint64_t first, uint64_t count,
                         mpz_ptr cells);

/* Takes `vector` / `denominator` through the first `count` steps, at none of which q is zero. The
 * result need not be in lowest terms. Fails with STATUS_TOO_LARGE once it is past `most_bits`. */
Status holonomic_advance_exactly(Context *context, const Holonomic *steps, uint64_t count,
                                 double most_bits, mpz_ptr vector, mpz_ptr denominator);
double holonomic_exact_seconds(const Context *context, const Holonomic *steps, double count);

#endif
