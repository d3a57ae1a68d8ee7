/* Two sieves serve loops: a table of least factors for small n, and windows for larger ones. Each
 * is built only once the calls that it would have served have cost about as much. */
#include "primes/factor.h"

#include "base/rent.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

enum {
    TABLE_LIMIT = 1 << 24,
    ENTRIES_PER_MISS = 64, /* of the table, for the price of one word_factor */
    WINDOW = 1 << 14,
    WINDOW_COUNT = 4,
    MISSES_PER_WINDOW = 256,
    WINDOW_PRIME_LIMIT = 1 << 20,
};

static const double MISS_SECONDS = 50 * WORD_PRODUCT_SECONDS;

typedef struct {
    uint64_t wanted; /* the index, n / WINDOW, that the rent is for */
    Rent rent;
    uint64_t index, limit;
    uint8_t *counts;  /* of odd primes up to `limit` in each number; NULL until it is built */
    uint32_t *primes; /* the j-th of the i-th number is at j * WINDOW + i */
} FactorWindow;

typedef struct {
    uint16_t *least; /* for odd n, at n / 2: its least factor, or 0 if it is prime */
    uint64_t end;
    Rent rent;
    FactorWindow windows[WINDOW_COUNT];
} Sieves;

static void clear_sieves(void *cache) {
    Sieves *sieves = cache;
    memory_free(sieves->least);
    for (size_t i = 0; i < WINDOW_COUNT; i++) {
        memory_free(sieves->windows[i].counts);
        memory_free(sieves->windows[i].primes);
    }
}

static const CacheType SIEVES = {sizeof(Sieves), clear_sieves};

/* The largest primes go first, so that the least is the one that stays. */
static void extend_table(Sieves *sieves, uint64_t end) {
    enum { BLOCK = 1 << 17 };
    size_t count;
    SCOPED(scoped_memory_free) uint32_t *primes = sieve_list((uint32_t)word_isqrt(end), &count);
    uint16_t *least = sieves->least = memory_resize(sieves->least, end / 2, sizeof *least);
    for (uint64_t low = sieves->end; low < end; low += BLOCK) {
        const uint64_t high = low + BLOCK < end ? low + BLOCK : end;
        memset(least + low / 2, 0, (high - low) / 2 * sizeof *least);
        for (size_t i = count; i-- > 1;) {
            const uint64_t p = primes[i], cofactor = ((low + p - 1) / p) | 1;
            for (uint64_t half = p * (cofactor > p ? cofactor : p) / 2; half < high / 2; half += p)
                least[half] = (uint16_t)p;
        }
    }
    sieves->end = end;
}

static bool table_reaches(const Context *context, Sieves *sieves, uint64_t n) {
    if (n < sieves->end || n >= TABLE_LIMIT)
        return n < sieves->end;
    const uint64_t end = (uint64_t)1 << word_bit_length(n | 1023);
    const Price price = {.seconds = MISS_SECONDS * (double)(end - sieves->end) / ENTRIES_PER_MISS,
                         .bytes = (double)end};
    if (!rent_buys(context, &sieves->rent, MISS_SECONDS, price))
        return false;
    extend_table(sieves, end);
    return true;
}

static void build_window(FactorWindow *window, uint64_t index) {
    if (!window->counts) {
        window->counts = memory_array(WINDOW, 1);
        window->primes = memory_array(MAX_WORD_PRIMES * WINDOW, sizeof *window->primes);
    }
    const uint64_t low = index * WINDOW, root = word_isqrt(low + WINDOW - 1);
    window->index = index;
    window->limit = root < WINDOW_PRIME_LIMIT ? root : WINDOW_PRIME_LIMIT;
    memset(window->counts, 0, WINDOW);
    LOCAL_SIEVE(sieve, 3, window->limit);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        for (uint64_t i = p - 1 - (low - 1) % p; i < WINDOW; i += p)
            window->primes[window->counts[i]++ * WINDOW + i] = (uint32_t)p;
    }
}

static const FactorWindow *window_for(const Context *context, Sieves *sieves, uint64_t n) {
    const uint64_t index = n / WINDOW;
    FactorWindow *window = &sieves->windows[index % WINDOW_COUNT];
    if (window->counts && window->index == index)
        return window;
    if (window->wanted != index)
        window->rent = (Rent){0};
    window->wanted = index;
    const Price price = {.seconds = MISSES_PER_WINDOW * MISS_SECONDS,
                         .bytes = WINDOW_COUNT * WINDOW * MAX_WORD_PRIMES * sizeof(uint32_t)};
    if (index == 0 || !rent_buys(context, &window->rent, MISS_SECONDS, price))
        return NULL;
    build_window(window, index);
    return window;
}

static void append(WordFactors *factors, uint64_t prime, unsigned exponent) {
    factors->primes[factors->count] = prime;
    factors->exponents[factors->count++] = exponent;
}

/* Returns the odd part. */
static uint64_t start_with_twos(uint64_t n, WordFactors *factors) {
    const unsigned twos = (unsigned)__builtin_ctzll(n);
    factors->primes[0] = 2;
    factors->exponents[0] = twos;
    factors->count = twos > 0;
    return n >> twos;
}

static void read_table(const uint16_t *least, uint64_t n, WordFactors *factors) {
    uint32_t rest = (uint32_t)start_with_twos(n, factors), previous = 0;
    while (rest > 1) {
        const uint32_t entry = least[rest / 2], p = entry ? entry : rest;
        if (p == previous)
            factors->exponents[factors->count - 1]++;
        else
            append(factors, p, 1);
        previous = p;
        rest /= p;
    }
}

static void read_window(const FactorWindow *window, uint64_t n, WordFactors *factors) {
    uint64_t rest = start_with_twos(n, factors);
    for (size_t j = 0; j < window->counts[n % WINDOW]; j++) {
        const uint64_t p = window->primes[j * WINDOW + n % WINDOW];
        unsigned exponent = 1;
        for (rest /= p; rest % p == 0; rest /= p)
            exponent++;
        append(factors, p, exponent);
    }
    if (rest >= (window->limit + 1) * (window->limit + 1)) {
        WordFactors large;
        word_factor(rest, &large);
        for (size_t i = 0; i < large.count; i++)
            append(factors, large.primes[i], large.exponents[i]);
    } else if (rest > 1) {
        append(factors, rest, 1);
    }
}

void word_factor_shared(Context *context, uint64_t n, WordFactors *factors) {
    Sieves *sieves = context_cache(context, &SIEVES);
    if (n > 0 && table_reaches(context, sieves, n)) {
        read_table(sieves->least, n, factors);
        return;
    }
    const FactorWindow *window = window_for(context, sieves, n);
    if (window)
        read_window(window, n, factors);
    else
        word_factor(n, factors);
}
