#include "modular/factorial_table.h"

#include "kernel/tuning.h"

enum { MIN_ENTRIES = 64, MAX_UNASKED_ENTRIES = 1 << 23, ENTRY_BYTES = 2 * sizeof(uint64_t) };
static const double SECONDS_PER_ENTRY = 2.5 * WORD_PRODUCT_SECONDS;

static void clear_table(void *contents) {
    const FactorialTable *table = contents;
    memory_free(table->factorials);
    memory_free(table->inverses);
}

static const CacheType TABLE = {sizeof(FactorialTable), clear_table};

/* Entries `first` to end - 1, leaving out the multiples of `skipped`. The factors go in two at a
 * time where they can, which halves the chain of dependent products. */
static void fill_factorials(uint64_t *factorials, uint64_t first, uint64_t end, uint64_t skipped,
                            const WordModulus mod) {
    uint64_t product = factorials[first - 1], i = first;
    for (uint64_t multiple = first + (skipped - 1 - (first - 1) % skipped); i < end;
         multiple += skipped) {
        const uint64_t stop = multiple < end ? multiple : end;
        for (; i + 1 < stop && i < UINT32_MAX; i += 2) {
            factorials[i] = word_mul(i, product, &mod);
            factorials[i + 1] = product = word_mul(i * (i + 1), product, &mod);
        }
        for (; i < stop; i++)
            factorials[i] = product = word_mul(i, product, &mod);
        if (i < end)
            factorials[i++] = product;
    }
}

/* The same downwards, from inverses[end - 1]. */
static void fill_inverses(uint64_t *inverses, uint64_t first, uint64_t end, uint64_t skipped,
                          const WordModulus mod) {
    uint64_t i = end - 1, product = inverses[i];
    for (uint64_t multiple = i - i % skipped; i > first; multiple -= skipped) {
        const uint64_t stop = multiple > first ? multiple : first;
        for (; i > stop + 1 && i < UINT32_MAX; i -= 2) {
            inverses[i - 1] = word_mul(i, product, &mod);
            inverses[i - 2] = product = word_mul(i * (i - 1), product, &mod);
        }
        for (; i > stop; i--)
            inverses[i - 1] = product = word_mul(i, product, &mod);
        if (i > first)
            inverses[--i] = product;
    }
}

static uint64_t *moved(uint64_t *entries, size_t count, size_t capacity) {
    uint64_t *block = memory_array(capacity, sizeof *block);
    if (count > 0)
        memcpy(block, entries, count * sizeof *block);
    memory_free(entries);
    return block;
}

/* Spare room costs nothing until it is written, while a move costs more than the arithmetic. */
static void make_room(const Context *context, FactorialTable *table, size_t size) {
    if (size <= table->capacity)
        return;
    const bool is_ample =
        size <= MAX_UNASKED_ENTRIES && (double)size * ENTRY_BYTES * 32 <= context->limits.bytes;
    table->capacity = is_ample ? 4 * size : size + size / 2;
    table->factorials = moved(table->factorials, table->size, table->capacity);
    table->inverses = moved(table->inverses, table->size, table->capacity);
}

static void grow(Context *context, Modulus *modulus, FactorialTable *table, size_t size) {
    const uint64_t skipped = modulus->exponent ? modulus->word_prime : modulus->word.m;
    const size_t first = table->size ? table->size : 1;
    make_room(context, table, size);
    table->factorials[0] = table->inverses[0] = 1;
    fill_factorials(table->factorials, first, size, skipped, modulus->word);
    word_invert(table->factorials[size - 1], modulus->word.m, &table->inverses[size - 1]);
    fill_inverses(table->inverses, first, size, skipped, modulus->word);
    modulus_account(context, modulus, (size - table->size) * ENTRY_BYTES);
    table->size = size;
}

/* A little more than is asked for, since a loop will ask for one more each turn. */
static size_t grown_size(uint64_t n, uint64_t most) {
    const uint64_t size = n + n / 32 + MIN_ENTRIES;
    return size < most ? size : most;
}

Status factorial_table(Context *context, Modulus *modulus, uint64_t n,
                       const FactorialTable **table) {
    if (!modulus->is_word || modulus->word.m == 1)
        return STATUS_UNABLE;
    TRY(modulus_split(context, modulus));
    const uint64_t least_prime = modulus->parts[0]->word_prime;
    if (n >= least_prime)
        return STATUS_UNABLE;
    FactorialTable *own = modulus_attachment(modulus, &TABLE);
    if (n >= own->size) {
        TRY(context_afford(context, (Cost){.bytes = (double)n * ENTRY_BYTES}));
        const size_t size = grown_size(n, least_prime);
        TRY(context_afford(context, (Cost){.bytes = 1.5 * (double)size * ENTRY_BYTES,
                                           .seconds = (double)size * SECONDS_PER_ENTRY}));
        grow(context, modulus, own, size);
    }
    *table = own;
    return STATUS_OK;
}

const FactorialTable *factorial_table_if_worthwhile(Context *context, Modulus *power, uint64_t n,
                                                    double seconds_without) {
    FactorialTable *table = modulus_attachment(power, &TABLE);
    if (n < table->size)
        return table;
    if (n >= MAX_UNASKED_ENTRIES)
        return NULL;
    const size_t size =
        grown_size(n, power->word.m < MAX_UNASKED_ENTRIES ? power->word.m : MAX_UNASKED_ENTRIES);
    /* The first question never pays, so rows whose modulus changes build nothing. */
    const Price price = {.seconds =
                             seconds_without + (double)(size - table->size) * SECONDS_PER_ENTRY,
                         .bytes = (double)size * ENTRY_BYTES};
    if (!rent_buys(context, &table->rent, seconds_without, price))
        return NULL;
    grow(context, power, table, size);
    return table;
}
