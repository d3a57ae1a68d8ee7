/* Beyond the processor's cache, a look-up in a full table costs more than a dozen products. So
 * longer tables keep only every eighth factorial, and multiply the rest of the way. */
#include "modular/factorial_quotient.h"

#include "base/rent.h"
#include "kernel/tuning.h"
#include "modular/factorial_table.h"

enum { FULL_TABLE_BELOW = 1 << 15, STRIDE = 8, SPARSE_TABLE_BELOW = 1 << 25 };
static const double SECONDS_PER_MARK = 7.5 * WORD_PRODUCT_SECONDS;

/* In Montgomery form. */
typedef struct {
    uint64_t factorial, inverse;
} Mark;

typedef struct {
    /* The marks of i * STRIDE, for i below count. Under a modulus below 2^32 each fits one word. */
    uint64_t *words;
    bool is_narrow;
    Montgomery mod;
    uint64_t run_start; /* 1 in Montgomery form, with room for the products of a run */
    size_t count;
    Rent rent;
} SparseTable;

static inline Mark mark_at(const SparseTable *table, size_t i) {
    return table->is_narrow ? (Mark){(uint32_t)table->words[i], table->words[i] >> 32}
                            : (Mark){table->words[2 * i], table->words[2 * i + 1]};
}

static inline void set_mark(const SparseTable *table, size_t i, Mark mark) {
    if (table->is_narrow) {
        table->words[i] = mark.inverse << 32 | mark.factorial;
    } else {
        table->words[2 * i] = mark.factorial;
        table->words[2 * i + 1] = mark.inverse;
    }
}

static void clear_table(void *contents) {
    memory_free(((SparseTable *)contents)->words);
}

static const CacheType SPARSE_TABLE = {sizeof(SparseTable), clear_table};

/* The product of the `count` numbers from `first`, in Montgomery form, for count <= STRIDE. The
 * count is unpredictable, so the terms past it become 1 instead of ending a loop. */
static inline uint64_t run_product(const SparseTable *table, uint64_t first, uint64_t count) {
    uint64_t run = table->run_start;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < STRIDE; i += 2) {
        const uint64_t left = 1 + ((first + i - 1) & -(uint64_t)(i < count));
        const uint64_t right = 1 + ((first + i) & -(uint64_t)(i + 1 < count));
        run = montgomery_mul(left * right, run, &table->mod);
    }
    return run;
}

static void grow(Context *context, Modulus *power, SparseTable *table, size_t count) {
    const Montgomery mod = table->mod = montgomery(power->word.m);
    table->run_start = word_pow(mod.one, STRIDE / 2 + 1, &power->word);
    table->is_narrow = mod.m <= UINT32_MAX;
    const size_t first = table->count ? table->count : 1;
    const size_t mark_bytes = table->is_narrow ? sizeof(uint64_t) : sizeof(Mark);
    table->words = memory_resize(table->words, count, mark_bytes);
    set_mark(table, 0, (Mark){mod.one, mod.one});
    uint64_t factorial = mark_at(table, first - 1).factorial, inverse;
    for (size_t i = first; i < count; i++) { /* each run waits in the place of its inverse */
        const uint64_t run = run_product(table, (i - 1) * STRIDE + 1, STRIDE);
        factorial = montgomery_mul(factorial, run, &mod);
        set_mark(table, i, (Mark){factorial, run});
    }
    word_invert(montgomery_leave(factorial, &mod), mod.m, &inverse);
    inverse = montgomery_enter(inverse, &mod);
    for (size_t i = count - 1; i >= first; i--) {
        const Mark waiting = mark_at(table, i);
        set_mark(table, i, (Mark){waiting.factorial, inverse});
        inverse = montgomery_mul(inverse, waiting.inverse, &mod);
    }
    modulus_account(context, power, (count - table->count) * mark_bytes);
    table->count = count;
}

static const SparseTable *marks_if_worthwhile(Context *context, Modulus *power, uint64_t n,
                                              double seconds_without) {
    SparseTable *table = modulus_attachment(power, &SPARSE_TABLE);
    const uint64_t needed = (n + STRIDE - 1) / STRIDE + 1;
    if (needed <= table->count)
        return table;
    const uint64_t most = (power->word_prime - 1) / STRIDE + 1;
    const uint64_t count = needed + needed / 4 < most ? needed + needed / 4 : most;
    const Price price = {.seconds =
                             seconds_without + (double)(count - table->count) * SECONDS_PER_MARK,
                         .bytes = (double)(count * sizeof(Mark))};
    if (needed > count || !rent_buys(context, &table->rent, seconds_without, price))
        return NULL;
    grow(context, power, table, count);
    return table;
}

/* n! / (a! b!), from the mark at or below n and those at or above a and b. The marks are read first,
 * so that the wait for them overlaps the other products. */
static uint64_t sparse_quotient(const SparseTable *table, uint64_t n, uint64_t a, uint64_t b) {
    const Montgomery *mod = &table->mod;
    const uint64_t top = mark_at(table, n / STRIDE).factorial;
    const uint64_t left = mark_at(table, (a + STRIDE - 1) / STRIDE).inverse;
    const uint64_t right = mark_at(table, (b + STRIDE - 1) / STRIDE).inverse;
    uint64_t runs = run_product(table, n - n % STRIDE + 1, n % STRIDE), marks = top;
    if (a > 1 || b > 1) {
        runs = montgomery_mul(runs, run_product(table, a + 1, -a % STRIDE), mod);
        runs = montgomery_mul(runs, run_product(table, b + 1, -b % STRIDE), mod);
        marks = montgomery_mul(top, montgomery_mul(left, right, mod), mod);
    }
    return montgomery_mul(marks, montgomery_leave(runs, mod), mod);
}

bool tabled_quotient(Context *context, Modulus *power, uint64_t n, uint64_t a, uint64_t b,
                     double seconds_without, uint64_t *out) {
    const WordModulus *mod = &power->word;
    if (n < FULL_TABLE_BELOW) {
        const FactorialTable *table =
            factorial_table_if_worthwhile(context, power, n, seconds_without);
        if (!table)
            return false;
        *out = word_mul(table->factorials[n], word_mul(table->inverses[a], table->inverses[b], mod),
                        mod);
    } else {
        const SparseTable *marks =
            n < SPARSE_TABLE_BELOW ? marks_if_worthwhile(context, power, n, seconds_without) : NULL;
        if (!marks)
            return false;
        *out = sparse_quotient(marks, n, a, b);
    }
    NOTE_METHOD(context, "a table of factorials");
    return true;
}
