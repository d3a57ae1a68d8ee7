/* Beyond the processor's cache, a look-up in a full table costs several products. So
 * longer tables keep only every fourth factorial, and multiply the rest of the way. */
#include "modular/quotient.h"

#include "modular/table.h"

enum { FULL_TABLE_BELOW = 1 << 15, STRIDE = 4, SPARSE_TABLE_BELOW = 1 << 25 };
static const double SECONDS_PER_MARK = 1e-8;

typedef struct {
    uint64_t factorial, inverse;
} Mark;

typedef struct {
    Mark *marks; /* of i * STRIDE, for i below count */
    size_t count;
    double rent;
} SparseTable;

static void clear_table(void *contents) {
    memory_free(((SparseTable *)contents)->marks);
}

static const CacheType SPARSE_TABLE = {sizeof(SparseTable), clear_table};

/* A residue x times the `count` numbers from `first`, for count <= STRIDE. The count is unpredictable, so
 * the terms past it become 1 instead of ending a loop. */
static inline uint64_t times_run(uint64_t x, uint64_t first, uint64_t count,
                                 const WordModulus *mod) {
    uint64_t pairs[STRIDE / 2];
#pragma GCC unroll 2
    for (uint64_t i = 0; i < STRIDE; i += 2) {
        const uint64_t left = 1 + ((first + i - 1) & -(uint64_t)(i < count));
        const uint64_t right = 1 + ((first + i) & -(uint64_t)(i + 1 < count));
        pairs[i / 2] = left * right;
    }
    return word_mul(pairs[0], word_mul(pairs[1], x, mod), mod);
}

static void grow(Context *context, Modulus *power, SparseTable *table, size_t count) {
    const WordModulus mod = power->word;
    const size_t first = table->count ? table->count : 1;
    Mark *marks = table->marks = memory_resize(table->marks, count, sizeof(Mark));
    marks[0] = (Mark){1, 1};
    for (size_t i = first; i < count; i++) /* each run waits in the place of its inverse */
        marks[i].inverse = times_run(1, (i - 1) * STRIDE + 1, STRIDE, &mod);
    for (size_t i = first; i < count; i++)
        marks[i].factorial = word_mul(marks[i - 1].factorial, marks[i].inverse, &mod);
    uint64_t inverse;
    word_invert(marks[count - 1].factorial, mod.m, &inverse);
    for (size_t i = count - 1; i >= first; i--) {
        const uint64_t run = marks[i].inverse;
        marks[i].inverse = inverse;
        inverse = word_mul(inverse, run, &mod);
    }
    modulus_account(context, power, (count - table->count) * sizeof(Mark));
    table->count = count;
    table->rent = 0;
}

static const Mark *marks_if_worthwhile(Context *context, Modulus *power, uint64_t n,
                                       double seconds_without) {
    SparseTable *table = modulus_attachment(power, &SPARSE_TABLE);
    const uint64_t needed = (n + STRIDE - 1) / STRIDE + 1;
    if (needed <= table->count)
        return table->marks;
    const uint64_t most = (power->word_prime - 1) / STRIDE + 1;
    const uint64_t count = needed + needed / 4 < most ? needed + needed / 4 : most;
    if (needed > count || (double)(count * sizeof(Mark)) > context->limits.bytes / 4)
        return NULL;
    if (table->rent < (double)(count - table->count) * SECONDS_PER_MARK) {
        table->rent += seconds_without;
        return NULL;
    }
    grow(context, power, table, count);
    return table->marks;
}

/* x / n!, from the mark at or above n. */
static uint64_t over_factorial(uint64_t x, const Mark *marks, uint64_t n, const WordModulus *mod) {
    const uint64_t index = (n + STRIDE - 1) / STRIDE;
    return word_mul(times_run(marks[index].inverse, n + 1, index * STRIDE - n, mod), x, mod);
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
        const Mark *marks =
            n < SPARSE_TABLE_BELOW ? marks_if_worthwhile(context, power, n, seconds_without) : NULL;
        if (!marks)
            return false;
        __builtin_prefetch(&marks[(a + STRIDE - 1) / STRIDE]);
        __builtin_prefetch(&marks[(b + STRIDE - 1) / STRIDE]);
        *out = times_run(marks[n / STRIDE].factorial, n - n % STRIDE + 1, n % STRIDE, mod);
        if (a > 1)
            *out = over_factorial(*out, marks, a, mod);
        if (b > 1)
            *out = over_factorial(*out, marks, b, mod);
    }
    NOTE_METHOD(context, "a table of factorials");
    return true;
}
