/* Products of matrices of words. The right factor is packed once for all, and each task takes a band
 * of rows. */
#include "modular/word_matrix.h"

#include "base/threads.h"
#include "kernel/tuning.h"

/* A packed band stays in the second cache, and a panel of the right factor in the first. */
enum { BAND_ROWS = 16 * TILE_ROWS, DEPTH = 512 };
static const double TASKS_FROM_SECONDS = 5e-4;

WordMatrix word_matrix_new(size_t rows, size_t columns) {
    return (WordMatrix){memory_zeroed(rows, columns * sizeof(uint64_t)), rows, columns, columns};
}

void word_matrix_clear(WordMatrix *a) {
    memory_free(a->entries);
    a->entries = NULL;
}

static bool has_lanes(const Context *context, const WordModulus *mod) {
    return context->avx2 && mod->m <= UINT64_C(1) << 31;
}

double word_matrix_seconds(const Context *context, const WordModulus *mod, double products) {
    return products * LIMB_PRODUCT_SECONDS / (has_lanes(context, mod) ? 12 : 1);
}

typedef struct {
    const WordModulus *mod;
    WordMatrix sum, a;
    const void *packed;
    bool subtracts;
} BandJob;

typedef struct {
    uint128_t low;
    uint64_t high;
} WideSum;

static inline void add_wide(WideSum *sum, uint64_t a, uint64_t b) {
    sum->high += __builtin_add_overflow(sum->low, (uint128_t)a * b, &sum->low);
}

static void finish_wide(const BandJob *job, uint64_t *entry, WideSum sum) {
    const WordModulus *mod = job->mod;
    const uint64_t top = word_reduce(
        (uint128_t)(sum.high ? word_reduce(sum.high, mod) : 0) << 64 | sum.low >> 64, mod);
    const uint64_t product = word_reduce((uint128_t)top << 64 | (uint64_t)sum.low, mod);
    *entry = job->subtracts ? word_sub(*entry, product, mod) : word_add(*entry, product, mod);
}

/* `packed` has the columns in pairs. */
static void multiply_band(void *state, size_t band) {
    const BandJob *job = state;
    const size_t depth = job->a.columns, end = word_min(job->a.rows, (band + 1) * BAND_ROWS);
    for (size_t j = 0; j < job->sum.columns; j += 2) {
        const uint64_t *pair = (const uint64_t *)job->packed + j * depth;
        for (size_t i = band * BAND_ROWS; i < end; i++) {
            const uint64_t *row = word_row(job->a, i);
            WideSum left = {0}, right = {0};
            for (size_t k = 0; k < depth; k++) {
                add_wide(&left, row[k], pair[2 * k]);
                add_wide(&right, row[k], pair[2 * k + 1]);
            }
            finish_wide(job, word_row(job->sum, i) + j, left);
            if (j + 1 < job->sum.columns)
                finish_wide(job, word_row(job->sum, i) + j + 1, right);
        }
    }
}

static void *pack_pairs(WordMatrix b) {
    uint64_t *packed = memory_zeroed(b.rows * (b.columns + 1), sizeof *packed);
    for (size_t k = 0; k < b.rows; k++)
        for (size_t j = 0; j < b.columns; j++)
            packed[(j & ~(size_t)1) * b.rows + 2 * k + j % 2] = word_row(b, k)[j];
    return packed;
}

#ifdef HAVE_AVX2_CODE

static inline int32_t centred(uint64_t residue, uint64_t m) {
    return (int32_t)(residue - (m & -(uint64_t)(residue > m / 2)));
}

static void *pack_panels(WordMatrix b, uint64_t m) {
    const size_t panels = (b.columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    int32_t *packed = memory_zeroed(panels * b.rows * TILE_COLUMNS + 1, sizeof *packed);
    for (size_t k = 0; k < b.rows; k++) {
        const uint64_t *row = word_row(b, k);
        for (size_t j = 0; j < b.columns; j++)
            packed[(j / TILE_COLUMNS * b.rows + k) * TILE_COLUMNS + j % 4 * 2 + j / 4 % 2] =
                centred(row[j], m);
    }
    return packed;
}

static void copy_tile(WordMatrix to, WordMatrix from, WordMatrix shape) {
    for (size_t i = 0; i < shape.rows; i++)
        memcpy(word_row(to, i), word_row(from, i), shape.columns * sizeof(uint64_t));
}

static void add_tile(WordMatrix tile, const int32_t *a, const int32_t *b, size_t depth,
                     uint32_t m) {
    if (tile.rows == TILE_ROWS && tile.columns == TILE_COLUMNS) {
        word_matrix_tile_avx2(tile.entries, tile.stride, a, b, depth, m);
        return;
    }
    const WordMatrix whole = {(uint64_t[TILE_ROWS * TILE_COLUMNS]){0}, TILE_ROWS, TILE_COLUMNS,
                              TILE_COLUMNS};
    copy_tile(whole, tile, tile);
    word_matrix_tile_avx2(whole.entries, whole.stride, a, b, depth, m);
    copy_tile(tile, whole, tile);
}

static void multiply_band_in_lanes(void *state, size_t band) {
    const BandJob *job = state;
    const uint64_t m = job->mod->m;
    const size_t depth = job->a.columns, first = band * BAND_ROWS;
    const size_t rows = word_min(BAND_ROWS, job->a.rows - first), columns = job->sum.columns;
    const int32_t sign = job->subtracts ? -1 : 1;
    LOCAL_ARRAY(int32_t, strips, (rows + TILE_ROWS) * depth);
    for (size_t i = 0; i < rows; i++) {
        const uint64_t *row = word_row(job->a, first + i);
        int32_t *strip = strips + (i - i % TILE_ROWS) * depth + i % TILE_ROWS;
        for (size_t k = 0; k < depth; k++)
            strip[k * TILE_ROWS] = sign * centred(row[k], m);
    }
    for (size_t j = 0; j < columns; j += TILE_COLUMNS)
        for (size_t i = 0; i < rows; i += TILE_ROWS)
            add_tile(word_block(job->sum, first + i, j, word_min(TILE_ROWS, rows - i),
                                word_min(TILE_COLUMNS, columns - j)),
                     strips + i * depth, (const int32_t *)job->packed + j * depth, depth,
                     (uint32_t)m);
}

#endif

Status word_matrix_add_product(Context *context, const WordModulus *mod, WordMatrix sum,
                               WordMatrix a, WordMatrix b, bool subtracts) {
    const size_t bands = (a.rows + BAND_ROWS - 1) / BAND_ROWS;
    for (size_t k = 0; k < a.columns && a.rows > 0 && b.columns > 0; k += DEPTH) {
        const size_t depth = word_min(DEPTH, a.columns - k);
        const WordMatrix slice = word_block(b, k, 0, depth, b.columns);
        SCOPED(scoped_memory_free) void *packed = NULL;
        Task task = multiply_band;
#ifdef HAVE_AVX2_CODE
        if (has_lanes(context, mod) && b.columns > 2) {
            packed = pack_panels(slice, mod->m);
            task = multiply_band_in_lanes;
        }
#endif
        if (!packed)
            packed = pack_pairs(slice);
        BandJob job = {mod, sum, word_block(a, 0, k, a.rows, depth), packed, subtracts};
        if (word_matrix_seconds(context, mod, (double)(a.rows * depth * b.columns)) >
            TASKS_FROM_SECONDS)
            TRY(parallel_for_with_progress(context, "rows", bands, task, &job));
        else
            for (size_t band = 0; band < bands; band++)
                task(&job, band);
    }
    return STATUS_OK;
}
