/* Two tables that a loop over Stirling numbers may share: all the first rows under a small modulus, and
 * one column, whose exponential generating function is a k-th power. */
#include "modular/triangles.h"

#include "kernel/tuning.h"
#include "modular/factorial_table.h"
#include "modular/residue_table.h"

typedef struct {
    uint16_t *entries; /* row n from n (n + 1) / 2 on */
    size_t rows;
    Rent rent;
} FirstRows;

typedef struct {
    uint64_t k;
    ResidueTable table; /* from n = k on */
} ResidueColumn;

typedef struct {
    FirstRows first;
    ResidueColumn column;
} StirlingTables;

static void clear_tables(void *attachment) {
    for (StirlingTables *tables = attachment; tables < (StirlingTables *)attachment + 2; tables++) {
        memory_free(tables->first.entries);
        residue_table_clear(&tables->column.table);
    }
}

static StirlingTables *tables_of(Modulus *modulus, Triangle triangle) {
    static const CacheType type = {2 * sizeof(StirlingTables), clear_tables};
    return (StirlingTables *)modulus_attachment(modulus, &type) + (triangle == STIRLING2);
}

/* The remainder of x is the top of m times the fraction x/m (Lemire, Kaser and Kurz). */
static void extend_rows(FirstRows *first, Triangle triangle, size_t rows, uint64_t m) {
    const uint64_t reciprocal = UINT64_MAX / m + 1;
    first->entries = memory_resize(first->entries, rows * (rows + 1) / 2, sizeof(uint16_t));
    for (size_t n = first->rows; n < rows; n++) {
        uint16_t *row = first->entries + n * (n + 1) / 2;
        const uint16_t *above = row - n;
        row[0] = 0;
        row[n] = 1;
        for (size_t k = 1; k < n; k++) {
            const uint64_t entry = (triangle == STIRLING1 ? n - 1 : k) * above[k] + above[k - 1];
            row[k] = (uint16_t)((uint128_t)(entry * reciprocal) * m >> 64);
        }
    }
    first->rows = rows;
}

/* It never goes past row m, from where on a prime has its congruence. */
static bool rows_reach(Context *context, Modulus *modulus, Triangle triangle, FirstRows *first,
                       uint64_t n, double seconds_without) {
    if (n >= modulus->word.m || modulus->word.m > UINT16_MAX)
        return false;
    const size_t rows = word_min(modulus->word.m, n + n / 4 + 64);
    const double added = (double)(rows * rows - first->rows * first->rows) / 2;
    if (!rent_buys(
            context, &first->rent, seconds_without,
            (Price){.seconds = added * WORD_PRODUCT_SECONDS, .bytes = (double)(rows * rows)}))
        return false;
    NOTE_METHOD(context, "a shared table of %zu rows", rows);
    extend_rows(first, triangle, rows, modulus->word.m);
    modulus_account(context, modulus, (size_t)(2 * added));
    return true;
}

/* The power of -log(1 - x) or of e^x - 1, over k!. */
static Status fill_column(Context *context, Modulus *modulus, Triangle triangle,
                          ResidueColumn *column, size_t count) {
    const uint64_t k = column->k;
    const FactorialTable *table;
    TRY(factorial_table(context, modulus, k + count, &table));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_RESIDUES(z, base, count);
    LOCAL_RESIDUES(z, terms, count);
    for (size_t i = 0; i < count; i++)
        base[i] = word_mul(triangle == STIRLING1 ? table->factorials[i] : 1, table->inverses[i + 1],
                           &z->word);
    const uint64_t leading = table->inverses[k];
    TRY(poly_power(zmod_poly(z, terms, count), zmod_poly(z, base, count), &k, &leading));
    for (size_t i = 0; i < count; i++)
        terms[i] = word_mul(terms[i], table->factorials[k + i], &z->word);
    replace_attached(context, modulus, &column->table.terms, &column->table.count, terms, count);
    terms = NULL;
    NOTE_METHOD(context, "a shared column of the triangle");
    return STATUS_OK;
}

/* Only calls in a row with one k pay for it. One just past its end is a sign of many more. */
static Status column_reaches(Context *context, Modulus *modulus, Triangle triangle,
                             ResidueColumn *column, uint64_t n, uint64_t k,
                             double seconds_without) {
    if (column->k != k) {
        replace_attached(context, modulus, &column->table.terms, &column->table.count, NULL, 0);
        *column = (ResidueColumn){.k = k};
        return STATUS_UNABLE;
    }
    const size_t count = (size_t)1 << word_bit_length((n - k) | 63);
    const Cost cost = zmod_poly_cost(context, modulus, (double)count, 8);
    const double weight = n - k < column->table.count + 16 ? 256 : 1;
    if (!rent_buys(context, &column->table.rent, weight * seconds_without,
                   (Price){cost.seconds, 8 * (double)(count + 2 * n), cost.bytes}) ||
        !is_rough_word(context, modulus, (double)(k + count)))
        return STATUS_UNABLE;
    TRY(context_afford(context, cost));
    return fill_column(context, modulus, triangle, column, count);
}

bool stirling_from_tables(Modulus *modulus, Triangle triangle, uint64_t n, uint64_t k,
                          uint64_t *residue) {
    const StirlingTables *tables = tables_of(modulus, triangle);
    if (n < tables->first.rows)
        *residue = tables->first.entries[n * (n + 1) / 2 + k];
    else if (tables->column.k == k && n - k < tables->column.table.count)
        *residue = tables->column.table.terms[n - k];
    else
        return false;
    return true;
}

Status stirling_tables_grow(Context *context, Modulus *modulus, Triangle triangle, uint64_t n,
                            uint64_t k, double seconds_without) {
    StirlingTables *tables = tables_of(modulus, triangle);
    return rows_reach(context, modulus, triangle, &tables->first, n, seconds_without)
               ? STATUS_OK
               : column_reaches(context, modulus, triangle, &tables->column, n, k, seconds_without);
}
