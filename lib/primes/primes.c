#include "primes/primes.h"

#include "base/rent.h"
#include "base/threads.h"
#include "kernel/tuning.h"
#include "primes/primality.h"
#include "primes/prime_count.h"
#include "primes/sieve.h"

#include <math.h>

enum { SPAN = 240 /* numbers to a word of the table */, TABLE_WORDS = 1 << 22 };

static const double SECONDS_PER_WORD = 50 * SIEVE_SECONDS,
                    SECONDS_PER_TEST = 15 * WORD_PRODUCT_SECONDS;

typedef struct {
    uint64_t *bits;
    uint32_t *before; /* the primes below each word, counting 2, 3 and 5 from the start */
    size_t size;
    uint64_t total;
    Rent rent;
    uint64_t anchor, anchor_count; /* the last count that was made without the table */
} PrimeTable;

static void clear_table(void *cache) {
    memory_free(((PrimeTable *)cache)->bits);
    memory_free(((PrimeTable *)cache)->before);
}

static const CacheType TABLE = {sizeof(PrimeTable), clear_table};

static void extend_table(PrimeTable *table, size_t size) {
    table->bits = memory_resize(table->bits, size, sizeof *table->bits);
    table->before = memory_resize(table->before, size, sizeof *table->before);
    sieve_bitmap(table->bits + table->size, table->size, size - table->size);
    if (table->size == 0)
        table->total = 3;
    for (; table->size < size; table->size++) {
        table->before[table->size] = (uint32_t)table->total;
        table->total += (uint64_t)__builtin_popcountll(table->bits[table->size]);
    }
}

/* Extends the table to x once that is no dearer than doing without has been, this call included. */
static bool table_reaches(const Context *context, PrimeTable *table, uint64_t x, double seconds) {
    const size_t word = x / SPAN;
    if (word < table->size || word >= TABLE_WORDS)
        return word < table->size;
    const size_t wanted = word + word / 2 + 8, size = wanted < TABLE_WORDS ? wanted : TABLE_WORDS;
    const Price price = {.seconds = SECONDS_PER_WORD * (double)(size - table->size),
                         .bytes = 12 * (double)size};
    if (!rent_buys(context, &table->rent, seconds, price))
        return false;
    extend_table(table, size);
    return true;
}

/* The bits of a word that stand for offsets up to this one. */
static uint64_t bits_up_to(uint64_t offset) {
    static const uint8_t spokes[30] = {0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 4,
                                       4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 8};
    return (uint64_t)(((uint128_t)1 << (offset / 30 * 8 + spokes[offset % 30])) - 1);
}

static uint64_t table_count(const PrimeTable *table, uint64_t x) {
    return table->before[x / SPAN] +
           (uint64_t)__builtin_popcountll(table->bits[x / SPAN] & bits_up_to(x % SPAN));
}

static uint64_t table_nth(const PrimeTable *table, uint64_t n) {
    size_t word = 0;
    for (size_t left = table->size; left > 1; left -= left / 2)
        word += table->before[word + left / 2] < n ? left / 2 : 0;
    Sieve survivors = {.bits = table->bits[word], .base = SPAN * word};
    for (uint64_t i = table->before[word] + 1; i < n; i++)
        survivors.bits &= survivors.bits - 1;
    return sieve_take_survivor(&survivors);
}

bool primes_contain(Context *context, uint64_t n) {
    PrimeTable *table = context_cache(context, &TABLE);
    if (n < 7 || n % 2 == 0 || !table_reaches(context, table, n, SECONDS_PER_TEST))
        return word_is_prime(n);
    return table->bits[n / SPAN] & bits_up_to(n % SPAN) & ~bits_up_to(n % SPAN - 1);
}

typedef struct {
    uint64_t low, high, length;
    _Atomic uint64_t count;
} SievedPieces;

static void count_piece(void *state, size_t index) {
    SievedPieces *pieces = state;
    const uint64_t low = pieces->low + index * pieces->length;
    pieces->count += sieve_count(
        low, pieces->high - low < pieces->length ? pieces->high : low + pieces->length - 1);
}

/* For low <= high. */
static Status count_by_sieve(Context *context, uint64_t low, uint64_t high, uint64_t *count) {
    if (high - low < 1 << 16) {
        *count = sieve_count(low, high);
        return STATUS_OK;
    }
    const uint64_t length = (uint64_t)fmin(fmax(64 * sqrt((double)high), 0x1p26), 1e9);
    const double bytes = fmin((double)(high - low), 8 * sqrt((double)high)) / 30;
    TRY(context_afford(context, (Cost){.bytes = bytes * context->threads,
                                       .seconds = sieve_seconds((double)low, (double)high)}));
    NOTE_METHOD(context, "a segmented sieve");
    SievedPieces pieces = {low, high, length, 0};
    TRY(parallel_for_with_progress(context, "sieving", (high - low) / length + 1, count_piece,
                                   &pieces));
    *count = pieces.count;
    return STATUS_OK;
}

static double seconds_from_anchor(const PrimeTable *table, uint64_t x) {
    return 300 * SIEVE_SECONDS + sieve_seconds(fmin((double)x, (double)table->anchor),
                                               fmax((double)x, (double)table->anchor));
}

static Status move_anchor(Context *context, PrimeTable *table, uint64_t x) {
    uint64_t count = 0;
    if (seconds_from_anchor(table, x) > 1000 * SIEVE_SECONDS + prime_count_seconds(x)) {
        TRY(prime_count(context, x, &count));
    } else if (x < table->anchor) {
        TRY(count_by_sieve(context, x + 1, table->anchor, &count));
        count = table->anchor_count - count;
    } else {
        if (x > table->anchor)
            TRY(count_by_sieve(context, table->anchor + 1, x, &count));
        count += table->anchor_count;
    }
    table->anchor = x;
    table->anchor_count = count;
    return STATUS_OK;
}

/* table_reaches, for a question that would otherwise move the anchor to x. */
static bool table_can_count(const Context *context, PrimeTable *table, uint64_t x) {
    return x / SPAN < table->size ||
           (x / SPAN < TABLE_WORDS &&
            table_reaches(context, table, x,
                          fmin(seconds_from_anchor(table, x),
                               1000 * SIEVE_SECONDS + prime_count_seconds(x))));
}

Status primes_up_to(Context *context, uint64_t x, uint64_t *count) {
    PrimeTable *table = context_cache(context, &TABLE);
    if (x < 5) {
        *count = x < 2 ? 0 : x < 3 ? 1 : 2;
    } else if (table_can_count(context, table, x)) {
        *count = table_count(table, x);
    } else {
        TRY(move_anchor(context, table, x));
        *count = table->anchor_count;
    }
    return STATUS_OK;
}

Status primes_between(Context *context, uint64_t low, uint64_t high, uint64_t *count) {
    uint64_t below = 0;
    *count = 0;
    if (low > high)
        return STATUS_OK;
    if (high / SPAN >= TABLE_WORDS &&
        sieve_seconds((double)low, (double)high) < prime_count_seconds(high))
        return count_by_sieve(context, low, high, count);
    TRY(primes_up_to(context, low ? low - 1 : 0, &below));
    TRY(primes_up_to(context, high, count));
    *count -= below;
    return STATUS_OK;
}

/* By Ramanujan's series, for x > 1. */
static double logarithmic_integral(double x) {
    const double logarithm = log(x);
    double sum = 0, inner = 0, term = -2;
    for (int k = 1; k < 120; k++) {
        term *= -logarithm / (2 * k);
        inner += k % 2 ? 1.0 / k : 0;
        sum += term * inner;
    }
    return 0.5772156649015329 + log(logarithm) + sqrt(x) * sum;
}

/* Solves li(x) - li(sqrt x) / 2 = n, which misses the prime by about its square root. */
static uint64_t estimate_nth(uint64_t n) {
    double x = (double)n * log((double)n) + 10;
    for (int step = 0; step < 5; step++)
        x -= (logarithmic_integral(x) - logarithmic_integral(sqrt(x)) / 2 - (double)n) * log(x);
    return x < 0x1p64 ? (uint64_t)x : UINT64_MAX;
}

/* Moves the anchor to just below the n-th prime, in leaps that are likely to fall short. */
static Status approach(Context *context, PrimeTable *table, uint64_t n) {
    for (;;) {
        const double gap = log((double)table->anchor + 8);
        const double missing = (double)(int64_t)(n - table->anchor_count);
        if (missing > 0 && missing < 1000)
            return STATUS_OK;
        const double leap = gap * (missing - 2 * sqrt(fabs(missing)) - 2);
        const uint64_t room = leap < 0 ? table->anchor : UINT64_MAX - table->anchor;
        const uint64_t length = fabs(leap) < (double)room ? (uint64_t)fabs(leap) : room;
        TRY(move_anchor(context, table,
                        leap < 0 ? table->anchor - length : table->anchor + length));
    }
}

Status primes_nth(Context *context, uint64_t n, uint64_t *prime) {
    PrimeTable *table = context_cache(context, &TABLE);
    if (n <= 3) {
        *prime = n == 1 ? 2 : 2 * n - 1;
        return STATUS_OK;
    }
    if (n > table->total) {
        const bool is_near = word_magnitude((int64_t)(n - table->anchor_count)) < 1000;
        const uint64_t estimate = is_near ? table->anchor : estimate_nth(n);
        if (!table_can_count(context, table, estimate) || n > table->total)
            TRY(move_anchor(context, table, estimate));
    }
    if (n <= table->total) {
        *prime = table_nth(table, n);
        return STATUS_OK;
    }
    TRY(approach(context, table, n));
    while (table->anchor_count < n)
        table->anchor_count += word_is_prime(++table->anchor);
    *prime = table->anchor;
    return STATUS_OK;
}
