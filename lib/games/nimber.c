/* With x = x1 F + x0 and H = F/2, the top bit of the subfield:
 *
 *   a b  = ((a0 + a1)(b0 + b1) + a0 b0) F + a0 b0 + a1 b1 H
 *   x H' = (x0 + x1) H F + x1 H H,      where H' = H F is the top bit of the larger field
 *   1/x  = (x1 F + x0 + x1) / (x0 (x0 + x1) + x1 x1 H)
 *
 * Each is written twice: within a word, down to a table of bytes, and across words. */
#include "games/nimber.h"

#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

enum { WORDS_PER_REPORT = 256 };

typedef struct {
    unsigned bits; /* the products below 2^bits are filled in */
    uint8_t products[256][256];
} ByteTable;

typedef struct {
    Context *context;
    const ByteTable *table;
    Status status; /* after a failure the rest of the work is skipped */
} NimberField;

static uint64_t low_half(uint64_t x, unsigned half) {
    return x & (((uint64_t)1 << half) - 1);
}

static uint64_t word_times_top(const ByteTable *table, uint64_t x, unsigned bits) {
    if (bits <= table->bits)
        return table->products[1 << (bits - 1)][x];
    const unsigned half = bits / 2;
    const uint64_t x1 = x >> half;
    return word_times_top(table, low_half(x, half) ^ x1, half) << half |
           word_times_top(table, word_times_top(table, x1, half), half);
}

static uint64_t word_product(const ByteTable *table, uint64_t a, uint64_t b, unsigned bits) {
    if (bits <= table->bits)
        return table->products[a][b];
    const unsigned half = bits / 2;
    const uint64_t a0 = low_half(a, half), a1 = a >> half, b0 = low_half(b, half), b1 = b >> half;
    const uint64_t low = word_product(table, a0, b0, half);
    if (!(a1 | b1))
        return low;
    return (word_product(table, a0 ^ a1, b0 ^ b1, half) ^ low) << half |
           (low ^ word_times_top(table, word_product(table, a1, b1, half), half));
}

static uint64_t word_inverse(const ByteTable *table, uint64_t x, unsigned bits) {
    if (bits == 1)
        return x;
    const unsigned half = bits / 2;
    const uint64_t x0 = low_half(x, half), x1 = x >> half;
    const uint64_t norm = word_product(table, x0, x0 ^ x1, half) ^
                          word_times_top(table, word_product(table, x1, x1, half), half);
    const uint64_t scale = word_inverse(table, norm, half);
    return word_product(table, x1, scale, half) << half | word_product(table, x0 ^ x1, scale, half);
}

/* A product is linear in each factor, so only those with a power of two need the formula. */
static const ByteTable *byte_table(Context *context) {
    static const CacheType cache_type = {sizeof(ByteTable), NULL};
    ByteTable *table = context_cache(context, &cache_type);
    if (table->bits)
        return table;
    table->bits = 1;
    table->products[1][1] = 1;
    for (unsigned a = 1; a < 256; a++)
        for (unsigned b = 1; b < 256; b++) {
            const unsigned a_rest = a & (a - 1), b_rest = b & (b - 1);
            table->products[a][b] =
                (uint8_t)(a_rest   ? table->products[a_rest][b] ^ table->products[a ^ a_rest][b]
                          : b_rest ? table->products[a][b_rest] ^ table->products[a][b ^ b_rest]
                                   : word_product(table, a, b, 8));
        }
    table->bits = 8;
    return table;
}

static bool field_fails(NimberField *field, size_t size) {
    if (size == WORDS_PER_REPORT && field->status == STATUS_OK)
        field->status = context_progress(field->context, "nimber product", 0, 0);
    return field->status != STATUS_OK;
}

static void add_words(mp_limb_t *sum, const mp_limb_t *left, const mp_limb_t *right, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum[i] = left[i] ^ right[i];
}

/* In place. From here on a size is a power of two. */
static void times_top(NimberField *field, mp_limb_t *x, size_t size) {
    if (size == 1) {
        *x = word_times_top(field->table, *x, 64);
        return;
    }
    if (field_fails(field, size))
        return;
    const size_t half = size / 2;
    for (size_t i = 0; i < half; i++) {
        const mp_limb_t high = x[half + i];
        x[half + i] ^= x[i];
        x[i] = high;
    }
    times_top(field, x + half, half);
    times_top(field, x, half);
    times_top(field, x, half);
}

/* `scratch` holds 2 * size words. */
static void multiply(NimberField *field, mp_limb_t *product, const mp_limb_t *a, const mp_limb_t *b,
                     size_t size, mp_limb_t *scratch) {
    if (size == 1) {
        *product = word_product(field->table, *a, *b, 64);
        return;
    }
    if (field_fails(field, size))
        return;
    const size_t half = size / 2;
    add_words(scratch, a, a + half, half);
    add_words(scratch + half, b, b + half, half);
    multiply(field, product + half, scratch, scratch + half, half, scratch + size);
    multiply(field, product, a, b, half, scratch);
    add_words(product + half, product + half, product, half);
    if (mpn_zero_p(a + half, (mp_size_t)half) || mpn_zero_p(b + half, (mp_size_t)half))
        return;
    multiply(field, scratch, a + half, b + half, half, scratch + size);
    times_top(field, scratch, half);
    add_words(product, product, scratch, half);
}

/* `scratch` holds 3 * size words. */
static void invert(NimberField *field, mp_limb_t *inverse, const mp_limb_t *x, size_t size,
                   mp_limb_t *scratch) {
    if (size == 1) {
        *inverse = word_inverse(field->table, *x, 64);
        return;
    }
    const size_t half = size / 2;
    mp_limb_t *sum = scratch, *norm = sum + half, *scale = norm + half, *rest = scale + half;
    add_words(sum, x, x + half, half);
    multiply(field, norm, x, sum, half, rest);
    multiply(field, scale, x + half, x + half, half, rest);
    times_top(field, scale, half);
    add_words(norm, norm, scale, half);
    invert(field, scale, norm, half, rest);
    multiply(field, inverse, sum, scale, half, rest);
    multiply(field, inverse + half, x + half, scale, half, rest);
}

/* left * right, or 1/left if `right` is NULL. */
static Status operate(Context *context, mpz_ptr result, mpz_srcptr left, mpz_srcptr right) {
    NimberField field = {context, byte_table(context), STATUS_OK};
    const size_t longest =
        right && mpz_size(right) > mpz_size(left) ? mpz_size(right) : mpz_size(left);
    if (longest <= 1) {
        const uint64_t a = mpz_get_ui(left);
        mpz_set_ui(result, right ? word_product(field.table, a, mpz_get_ui(right), 64)
                                 : word_inverse(field.table, a, 64));
        return STATUS_OK;
    }
    const unsigned levels = word_bit_length(longest - 1);
    const size_t size = (size_t)1 << levels;
    TRY(context_afford(
        context, (Cost){.bits = 64 * (double)size,
                        .bytes = 48 * (double)size,
                        .seconds = 10 * WORD_PRODUCT_SECONDS * (levels + 6) * pow(3, levels)}));
    NOTE_METHOD(context, "Karatsuba's method on the tower of Fermat powers");
    LOCAL_ARRAY(mp_limb_t, words, 6 * size);
    mp_limb_t *a = words + size, *b = a + size, *scratch = b + size;
    mpz_export(a, NULL, -1, sizeof *a, 0, 0, left);
    if (right) {
        mpz_export(b, NULL, -1, sizeof *b, 0, 0, right);
        multiply(&field, words, a, b, size, scratch);
    } else {
        invert(&field, words, a, size, scratch);
    }
    TRY(field.status);
    mpz_import(result, size, -1, sizeof *words, 0, 0, words);
    return STATUS_OK;
}

Status nimber_multiply(Context *context, mpz_ptr product, mpz_srcptr left, mpz_srcptr right) {
    return operate(context, product, left, right);
}

Status nimber_invert(Context *context, mpz_ptr inverse, mpz_srcptr number) {
    return operate(context, inverse, number, NULL);
}
