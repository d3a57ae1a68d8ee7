#include "exact/triangles.h"

#include "base/rent.h"
#include "exact/count_sizes.h"
#include "exact/power_sieve.h"
#include "exact/stirling.h"
#include "exact/term_table.h"
#include "kernel/word.h"

#include <math.h>

/* Rows below this are all kept. Beyond them one row is, which moves down as loops do. */
enum { KEPT_ROWS = 128 };

double triangle_bits(Triangle triangle, mpz_srcptr n, mpz_srcptr k) {
    const double rest = rough_difference(n, k);
    if (isinf(rough_value(n)))
        return triangle == EULERIAN ? INFINITY : 2 * rest * (double)mpz_sizeinbase(n, 2);
    if (triangle == EULERIAN)
        return eulerian_bits(mpz_get_d(k), rest);
    return (triangle == STIRLING1 ? stirling1_bits : stirling2_bits)(mpz_get_d(k), rest);
}

/* The tree is left alone where it does not fit, unless nothing else is in reach either. */
static double product_seconds(const Context *context, mpz_srcptr n, mpz_srcptr k) {
    const Cost cost = stirling1_product_cost(context, mpz_get_d(k), rough_difference(n, k));
    return cost.bytes <= context->limits.bytes ? cost.seconds
                                               : fmax(cost.seconds, context->limits.seconds);
}

static double general_seconds(const Context *context, Triangle triangle, mpz_srcptr n,
                              mpz_srcptr k) {
    if (mpz_sizeinbase(n, 2) > 60)
        return INFINITY;
    if (triangle == STIRLING1)
        return fmin(product_seconds(context, n, k),
                    stirling1_residue_cost(context, mpz_get_d(k), rough_difference(n, k)).seconds);
    return power_difference_seconds(context, mpz_get_d(n), mpz_get_d(k),
                                    triangle_bits(triangle, n, k));
}

double triangle_diagonal_seconds(const Context *context, Triangle triangle, mpz_srcptr n,
                                 mpz_srcptr k) {
    const double rest = rough_difference(n, k);
    return triangle == EULERIAN || rest > 1e9 ? INFINITY
                                              : stirling_near_diagonal_seconds(context, n, rest);
}

double triangle_lone_seconds(const Context *context, Triangle triangle, mpz_srcptr n,
                             mpz_srcptr k) {
    return fmin(general_seconds(context, triangle, n, k),
                triangle_diagonal_seconds(context, triangle, n, k));
}

Status triangle_lone_entry(Context *context, mpz_ptr out, Triangle triangle, mpz_srcptr n,
                           mpz_srcptr k) {
    const double bits = triangle_bits(triangle, n, k);
    const double general = general_seconds(context, triangle, n, k);
    if (triangle_diagonal_seconds(context, triangle, n, k) < general)
        return stirling_near_diagonal(context, out, triangle, n, (uint64_t)rough_difference(n, k));
    if (isinf(general))
        return context_afford(context, (Cost){.bits = bits, .seconds = general});
    if (triangle == STIRLING1)
        return (product_seconds(context, n, k) == general
                    ? stirling1_by_product
                    : stirling1_by_residues)(context, out, mpz_get_ui(n), mpz_get_ui(k));
    const PowerDifference sum =
        (triangle == STIRLING2 ? stirling2_difference : eulerian_difference)(n, mpz_get_ui(k));
    return power_difference(context, out, &sum, bits);
}

/* From row n - 1 to row n, in place, as far as the row goes. */
static void advance_row(Triangle triangle, mpz_t *row, size_t width, uint64_t n) {
    for (size_t k = n < width ? n + 1 : width; k-- > 0;) {
        const TriangleRule rule = triangle_rule(triangle, n, k);
        mpz_mul_ui(row[k], row[k], rule.same);
        if (k > 0)
            mpz_addmul_ui(row[k], row[k - 1], rule.previous);
    }
}

typedef struct {
    Integers kept; /* row n starts at n (n + 1) / 2 */
    size_t kept_rows;
    Integers row; /* the first entries of row number n */
    uint64_t n;
    size_t width;
    Rent rent;
} KeptRows;

static void clear_rows(void *cache) {
    for (KeptRows *rows = cache; rows < (KeptRows *)cache + TRIANGLE_COUNT; rows++) {
        integers_clear(&rows->kept);
        integers_clear(&rows->row);
    }
}

static const CacheType rows_cache = {TRIANGLE_COUNT * sizeof(KeptRows), clear_rows};

static mpz_srcptr kept_entry(KeptRows *rows, Triangle triangle, size_t n, size_t k) {
    for (size_t i = rows->kept_rows; i <= n; rows->kept_rows = ++i) {
        integers_extend(&rows->kept, (i + 1) * (i + 2) / 2);
        mpz_t *row = rows->kept.items + i * (i + 1) / 2;
        for (size_t j = 0; j < i; j++)
            mpz_set(row[j], (row - i)[j]);
        if (i == 0)
            mpz_set_ui(row[0], 1);
        else
            advance_row(triangle, row, i + 1, i);
    }
    return rows->kept.items[n * (n + 1) / 2 + k];
}

/* Brings the moving row to n if lone entries have cost as much as that will; else STATUS_UNABLE. */
static Status move_row(Context *context, KeptRows *rows, Triangle triangle, mpz_srcptr big_n,
                       mpz_srcptr big_k) {
    const uint64_t n = mpz_get_ui(big_n), k = mpz_get_ui(big_k);
    const bool goes_on = rows->n <= n && k < rows->width;
    if (goes_on && rows->n == n)
        return STATUS_OK;
    const size_t width = goes_on ? rows->width : (size_t)4 << word_bit_length(k);
    const double entries = fmin((double)width, (double)n);
    const double bits = (double)n * log2(triangle == STIRLING1 ? (double)n : entries) / 2;
    const double per_row = addition_seconds(2 * entries, bits);
    const Price price = {.seconds = per_row * (double)(goes_on ? n - rows->n : n / 2),
                         .bytes = entries * bits / 8};
    if (!rent_buys(context, &rows->rent, triangle_lone_seconds(context, triangle, big_n, big_k),
                   price))
        return STATUS_UNABLE;
    NOTE_METHOD(context, "a shared row of the triangle");
    if (!goes_on) {
        integers_clear(&rows->row);
        integers_extend(&rows->row, 1);
        mpz_set_ui(rows->row.items[0], 1);
        rows->n = 0;
        rows->width = width;
    }
    for (double unreported = 0; rows->n < n;) {
        rows->n++;
        integers_extend(&rows->row, rows->n < width ? rows->n + 1 : width);
        advance_row(triangle, rows->row.items, rows->row.count, rows->n);
        if ((unreported += per_row) > 1e-3) {
            unreported = 0;
            TRY(context_progress(context, "rows", (double)rows->n, (double)n));
        }
    }
    return STATUS_OK;
}

Status triangle_entry(Context *context, mpz_ptr out, Triangle triangle, mpz_srcptr n,
                      mpz_srcptr k) {
    KeptRows *rows = (KeptRows *)context_cache(context, &rows_cache) + triangle;
    if (mpz_cmp_ui(n, KEPT_ROWS) < 0) {
        mpz_set(out, kept_entry(rows, triangle, mpz_get_ui(n), mpz_get_ui(k)));
        return STATUS_OK;
    }
    const Status status =
        mpz_fits_uint_p(n) ? move_row(context, rows, triangle, n, k) : STATUS_UNABLE;
    if (status == STATUS_OK)
        mpz_set(out, rows->row.items[mpz_get_ui(k)]);
    return status == STATUS_UNABLE ? triangle_lone_entry(context, out, triangle, n, k) : status;
}

double bell_seconds(const Context *context, double n) {
    return power_difference_seconds(context, n, n, bell_bits(n));
}

static double one_per_entry(double n) {
    return n;
}

static Status lone_bell(Context *context, mpz_ptr out, uint64_t n) {
    LOCAL_MPZ(exponent);
    mpz_set_ui(exponent, n);
    const PowerDifference sum = bell_difference(exponent);
    return power_difference(context, out, &sum, bell_bits((double)n));
}

/* Aitken's array, with each row written from right to left over the one before. */
static void append_bell(TermTable *table, size_t n) {
    integers_extend(&table->row, n + 1);
    mpz_t *row = table->row.items;
    if (n == 0)
        mpz_set_ui(row[0], 1);
    else
        mpz_set(row[n], row[0]);
    mpz_set(table->terms.items[n], row[n]);
    for (size_t i = n; i-- > 0;)
        mpz_add(row[i], row[i], row[i + 1]);
}

Status big_bell(Context *context, mpz_ptr out, uint64_t n) {
    static const TabledSequence bell = {TERM_TABLE_CACHE, bell_bits,   lone_bell,
                                        bell_seconds,     append_bell, one_per_entry};
    return tabled_term(context, &bell, out, n);
}

static Status lone_fubini(Context *context, mpz_ptr out, uint64_t n) {
    LOCAL_MPZ(exponent);
    mpz_set_ui(exponent, n);
    const PowerDifference sum = fubini_difference(exponent);
    return power_difference(context, out, &sum, fubini_bits((double)n));
}

static double three_per_entry(double n) {
    return 3 * n;
}

/* The row holds the numbers of surjections. */
static void append_fubini(TermTable *table, size_t n) {
    integers_extend(&table->row, n + 1);
    mpz_t *row = table->row.items;
    for (size_t k = n; k > 0; k--) {
        mpz_add(row[k], row[k], row[k - 1]);
        mpz_mul_ui(row[k], row[k], k);
        mpz_add(table->terms.items[n], table->terms.items[n], row[k]);
    }
    mpz_set_ui(row[0], n == 0);
    mpz_add(table->terms.items[n], table->terms.items[n], row[0]);
}

Status big_fubini(Context *context, mpz_ptr out, uint64_t n) {
    static const TabledSequence fubini = {TERM_TABLE_CACHE, fubini_bits,   lone_fubini,
                                          bell_seconds,     append_fubini, three_per_entry};
    return tabled_term(context, &fubini, out, n);
}
