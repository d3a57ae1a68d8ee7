/* Logarithms modulo a prime that a loop keeps asking about. A table has those up to sqrt(p). For a
 * larger a, p = at + r gives a = -r/t = (a - r)/(t + 1), and one of r and a - r is at most a/2. */
#include "modular/units.h"

#include "kernel/tuning.h"
#include "modular/modulus.h"
#include "primes/sieve.h"

#include <math.h>

typedef struct {
    uint64_t *logarithms; /* to the least generator; NULL until they pay */
    uint64_t last;
    Rent rent;
    /* The logarithm of the latest base is `shared` times a unit modulo its order, with this inverse. */
    uint64_t base, shared, inverse;
    WordModulus order;
} LogarithmTable;

static void clear_table(void *table) {
    memory_free(((LogarithmTable *)table)->logarithms);
}

static const CacheType TABLE = {sizeof(LogarithmTable), clear_table};

static Status fill_table(Context *context, Modulus *prime, LogarithmTable *table, uint64_t last) {
    LOCAL_ARRAY(uint64_t, logarithms, last + 1);
    LOCAL_MPZ(generator);
    LOCAL_MPZ(x);
    TRY(units_generator(context, generator, prime->m));
    LOCAL_SIEVE(sieve, 2, last);
    for (uint64_t q; (q = sieve_next(&sieve));) {
        TRY(units_lone_logarithm(context, x, WORD_AS_MPZ(q), generator, prime->m));
        for (uint64_t power = q; power <= last; power *= q)
            for (uint64_t k = power; k <= last; k += power)
                logarithms[k] += mpz_get_ui(x);
        TRY(context_progress(context, "a table of logarithms", (double)q, (double)last));
    }
    NOTE_METHOD(context, "a shared table of %zu logarithms", (size_t)last);
    modulus_account(context, prime, last * sizeof *logarithms);
    *table = (LogarithmTable){.logarithms = logarithms, .last = last};
    logarithms = NULL;
    return STATUS_OK;
}

/* The entries are not reduced, but are below 2^5 p, and p is below 2^50: nothing overflows. */
static uint64_t look_up(const LogarithmTable *table, uint64_t a, uint64_t p) {
    uint64_t sum = 2048 * (p - 1);
    while (a > table->last) {
        const uint64_t t = p / a, r = p % a;
        const bool rounds_up = 2 * r > a;
        sum += (rounds_up ? 0 : p / 2) - table->logarithms[t + rounds_up];
        a = rounds_up ? a - r : r;
    }
    return (sum + table->logarithms[a]) % (p - 1);
}

/* The table costs as much as one call for each of its primes, whatever a call takes. */
Status units_tabled_logarithm(Context *context, uint64_t *x, uint64_t a, uint64_t g, uint64_t p) {
    if (p < 100 || p >> 50 || a == 0 || g == 0)
        return STATUS_UNABLE;
    LOCAL_MODULUS(prime, modulus_acquire_word(context, p));
    LogarithmTable *table = modulus_attachment(prime, &TABLE);
    if (!table->logarithms) {
        const double last = sqrt((double)p) + 2, call = 500 * GMP_CALL_SECONDS;
        const Price price = {.seconds = call * sieve_count_bound(last), .bytes = 8 * last};
        if (!rent_buys(context, &table->rent, call, price) || !modulus_is_prime(prime))
            return STATUS_UNABLE;
        TRY(fill_table(context, prime, table, (uint64_t)last));
    }
    if (table->base != g) {
        const uint64_t of_base = look_up(table, g, p);
        table->base = g;
        table->shared = word_gcd(of_base, p - 1);
        table->order = word_modulus((p - 1) / table->shared);
        word_invert(of_base / table->shared, table->order.m, &table->inverse);
    }
    const uint64_t logarithm = look_up(table, a, p);
    if (logarithm % table->shared)
        return STATUS_UNDEFINED;
    *x = word_mul(logarithm / table->shared, table->inverse, &table->order);
    return STATUS_OK;
}
