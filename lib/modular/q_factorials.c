/* Gaussian binomials modulo a word, from a table of the products (q - 1)(q^2 - 1)...(q^i - 1) and of
 * their inverses. It lives with the modulus, for one q at a time. */
#include "modular/shapes.h"

#include "kernel/tuning.h"
#include "modular/binomial.h"

typedef struct {
    uint64_t q;
    size_t count;
    struct {
        uint64_t product, inverse;
    } * entries;
    bool is_whole; /* the next factor is no unit */
    bool repeats;  /* the modulus is prime, and so `count` is the order of q */
    Rent rent;
} QFactorials;

static void clear_table(void *table) {
    memory_free(((QFactorials *)table)->entries);
}

static const CacheType TABLE = {sizeof(QFactorials), clear_table};

static void extend(QFactorials *table, Modulus *modulus, size_t count) {
    const WordModulus mod = modulus->word;
    const size_t known = table->count ? table->count : 1;
    table->entries = memory_resize(table->entries, count, sizeof *table->entries);
    table->entries[0].product = table->entries[0].inverse = 1;
    uint64_t power = word_pow(table->q, known - 1, &mod), inverse = 1;
    for (size_t i = known; i < count; i++) {
        power = word_mul(power, table->q, &mod);
        table->entries[i].inverse = word_sub(power, 1, &mod); /* for now, the factor */
        table->entries[i].product =
            word_mul(table->entries[i - 1].product, table->entries[i].inverse, &mod);
    }
    size_t units = count;
    for (size_t low = known; low < units;) {
        const size_t middle = (low + units) / 2;
        if (word_gcd(table->entries[middle].product, mod.m) == 1)
            low = middle + 1;
        else
            units = middle;
    }
    word_invert(table->entries[units - 1].product, mod.m, &inverse);
    for (size_t i = units; i-- > known;) {
        const uint64_t factor = table->entries[i].inverse;
        table->entries[i].inverse = inverse;
        inverse = word_mul(inverse, factor, &mod);
    }
    table->count = units;
    table->is_whole = units < count;
    table->repeats = table->is_whole && modulus_is_prime(modulus);
}

static bool table_reaches(Context *context, Modulus *modulus, QFactorials *table, uint64_t n,
                          uint64_t steps) {
    if (n < table->count || table->is_whole)
        return n < table->count || table->repeats;
    const double count = 1.125 * (double)word_min(n, modulus->word.m) + 2;
    const double added = count - (double)table->count;
    const double call = 50 * GMP_CALL_SECONDS + 4 * WORD_PRODUCT_SECONDS * (double)steps;
    if (!rent_buys(
            context, &table->rent, call,
            (Price){.seconds = call + 6 * WORD_PRODUCT_SECONDS * added, .bytes = 16 * count}))
        return false;
    NOTE_METHOD(context, "a shared table of q-factorials");
    extend(table, modulus, (size_t)count);
    modulus_account(context, modulus, (size_t)(16 * added));
    return n < table->count || table->repeats;
}

Status q_binomial_from_table(Context *context, Modulus *modulus, uint64_t n, uint64_t k, uint64_t q,
                             uint64_t *residue) {
    QFactorials *table = modulus_attachment(modulus, &TABLE);
    if (table->q != q) {
        clear_table(table);
        *table = (QFactorials){.q = q};
    }
    if (!table_reaches(context, modulus, table, n, word_min(k, n - k)))
        return STATUS_UNABLE;
    const WordModulus *mod = &modulus->word;
    *residue = 1;
    if (n >= table->count) {
        TRY(binomial_mod_word(context, modulus, n / table->count, k / table->count, residue));
        n %= table->count;
        k %= table->count;
    }
    *residue =
        k > n ? 0
              : word_mul(word_mul(table->entries[k].inverse, table->entries[n - k].inverse, mod),
                         word_mul(table->entries[n].product, *residue, mod), mod);
    return STATUS_OK;
}
