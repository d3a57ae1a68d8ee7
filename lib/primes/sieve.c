/* Each block is sieved afresh by the primes of a smaller sieve, so that nothing is stored per
 * prime. Blocks start small, for a caller that stops early, and grow until they are long beside the
 * root of their end, which makes up for finding each prime's first multiple again. */
#include "primes/sieve.h"

#include "kernel/tuning.h"
#include "primes/primality.h"

#include <math.h>

enum {
    FIRST_BLOCK = 1 << 11,
    USUAL_BLOCK = 1 << 18, /* fits the second-level cache */
    LARGEST_BLOCK = 1 << 25,
    PIECE = 2 * USUAL_BLOCK,
    MEDIUM_LIMIT = 1 << 19, /* primes up to this cross a long block piece by piece */
    CHUNK = 1 << 15,        /* fits the first-level cache */
    DENSE_LIMIT = 1 << 13,
    DENSE_COUNT = 1028, /* the primes below DENSE_LIMIT */
    PATTERN = 7 * 11 * 13 * 17,
    /* Testing the survivors of one byte costs as much as sieving by the primes among this many. */
    TEST_COST = 1000,
};

const uint8_t sieve_wheel[8] = {1, 7, 11, 13, 17, 19, 23, 29};

/* The index of the first spoke of the wheel that is at least this residue. */
static const uint8_t SPOKE[30] = {0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4,
                                  4, 4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7};

static inline uint8_t mask_without(uint64_t number) {
    return (uint8_t) ~(1U << SPOKE[number % 30]);
}

/* The multiples of a prime that lie on the wheel, from its square on. */
typedef struct {
    uint64_t offset; /* from the start of the block */
    uint32_t prime;
    uint8_t spoke;
} PrimeMultiple;

static inline PrimeMultiple first_multiple(uint64_t start, uint64_t p) {
    const uint64_t least = start <= p * p ? p : (start - 1) / p + 1;
    const uint8_t spoke = SPOKE[least % 30];
    /* The product may wrap round, but the difference is right. */
    return (PrimeMultiple){p * (least - least % 30 + sieve_wheel[spoke]) - start, (uint32_t)p,
                           spoke};
}

static inline PrimeMultiple cross_multiple(uint8_t *bytes, PrimeMultiple multiple) {
    static const uint64_t gaps[8] = {6, 4, 2, 4, 2, 4, 6, 2};
    bytes[multiple.offset / 30] &= mask_without(multiple.offset);
    return (PrimeMultiple){multiple.offset + multiple.prime * gaps[multiple.spoke], multiple.prime,
                           (uint8_t)((multiple.spoke + 1) % 8)};
}

static void cross_sparse(uint8_t *bytes, size_t size, uint64_t start, uint64_t p) {
    for (PrimeMultiple multiple = first_multiple(start, p); multiple.offset < 30 * size;)
        multiple = cross_multiple(bytes, multiple);
}

/* Large primes hit seldom and at random. A queue of those that still hit takes the place of a
 * branch for each, which lets their cache misses overlap. */
static void cross_large(const Sieve *sieve, uint64_t limit) {
    enum { QUEUE = 512 };
    const uint64_t start = 30 * sieve->first_byte, width = 30 * sieve->size;
    uint8_t *bytes = sieve->bytes;
    PrimeMultiple queue[QUEUE];
    size_t count = 0;
    LOCAL_SIEVE(primes, MEDIUM_LIMIT + 1, limit);
    for (uint64_t p = sieve_next(&primes); p || count;) {
        for (; p && count < QUEUE; p = sieve_next(&primes)) {
            const PrimeMultiple first = queue[count] = first_multiple(start, p);
            count += first.offset < width;
            __builtin_prefetch(bytes + (first.offset < width ? first.offset / 30 : 0));
        }
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const PrimeMultiple next = queue[kept] = cross_multiple(bytes, queue[i]);
            kept += next.offset < width;
            __builtin_prefetch(bytes + (next.offset < width ? next.offset / 30 : 0));
        }
        count = kept;
    }
}

/* A turn of the wheel takes p bytes and crosses out eight multiples. Whole turns need no checks,
 * but spill up to p bytes over either end. With a constant residue the masks are constants. */
static inline __attribute__((always_inline)) uint8_t *cross_turns(uint8_t *turn, const uint8_t *end,
                                                                  size_t p, size_t residue) {
    const size_t q = p / 30;
    for (; turn < end; turn += p) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            turn[q * sieve_wheel[i] + residue * sieve_wheel[i] / 30] &=
                mask_without(residue * sieve_wheel[i]);
    }
    return turn;
}

static uint8_t *cross_dense(uint8_t *turn, const uint8_t *end, size_t p) {
    switch (SPOKE[p % 30]) {
    case 0:
        return cross_turns(turn, end, p, 1);
    case 1:
        return cross_turns(turn, end, p, 7);
    case 2:
        return cross_turns(turn, end, p, 11);
    case 3:
        return cross_turns(turn, end, p, 13);
    case 4:
        return cross_turns(turn, end, p, 17);
    case 5:
        return cross_turns(turn, end, p, 19);
    case 6:
        return cross_turns(turn, end, p, 23);
    default:
        return cross_turns(turn, end, p, 29);
    }
}

/* The largest prime to take whole turns in a block, and so the margin on each side of it. */
static size_t dense_limit(size_t size) {
    return size < 17 ? 17 : size < DENSE_LIMIT ? size : DENSE_LIMIT;
}

/* The multiples of 7, 11, 13 and 17 repeat, so one period of them is copied. */
static void fill_pattern(Sieve *sieve) {
    const size_t period = sieve->size < PATTERN ? sieve->size : PATTERN;
    memset(sieve->bytes, 0xff, period);
    for (size_t i = 1; i <= 4; i++) {
        const size_t p = sieve_wheel[i];
        cross_dense(sieve->bytes - sieve->first_byte % p, sieve->bytes + period, p);
    }
    for (size_t done = period; done < sieve->size; done += period)
        memcpy(sieve->bytes + done, sieve->bytes,
               sieve->size - done < period ? sieve->size - done : period);
}

static void cross_block(Sieve *sieve, uint64_t limit) {
    LOCAL_SIEVE(primes, 19, limit);
    uint16_t dense[DENSE_COUNT];
    uint8_t *turns[DENSE_COUNT];
    size_t count = 0;
    uint64_t p = sieve_next(&primes);
    for (; p && p <= dense_limit(sieve->size); p = sieve_next(&primes)) {
        const uint64_t of_square = p / 30 * p, of_start = sieve->first_byte / p * p;
        dense[count] = (uint16_t)p;
        turns[count++] = sieve->bytes + (int64_t)((of_square > of_start ? of_square : of_start) -
                                                  sieve->first_byte);
    }
    for (size_t done = 0; done < sieve->size; done += CHUNK) {
        const uint8_t *end =
            sieve->bytes + (done + CHUNK < sieve->size ? done + CHUNK : sieve->size);
        for (size_t i = 0; i < count; i++)
            turns[i] = cross_dense(turns[i], end, dense[i]);
    }
    if (!p)
        return;
    for (size_t done = 0; done < sieve->size; done += PIECE) {
        const size_t size = sieve->size - done < PIECE ? sieve->size - done : PIECE;
        LOCAL_SIEVE(medium, p, limit < MEDIUM_LIMIT ? limit : MEDIUM_LIMIT);
        for (uint64_t q; (q = sieve_next(&medium));)
            cross_sparse(sieve->bytes + done, size, 30 * (sieve->first_byte + done), q);
    }
    if (limit > MEDIUM_LIMIT)
        cross_large(sieve, limit);
}

/* Clears what lies outside the range, up to a whole word past the end. */
static void trim_block(Sieve *sieve) {
    if (sieve->first_byte == 0)
        sieve->bytes[0] = 0xfe; /* 1 is no prime, and 7 to 29 have crossed themselves out */
    const bool is_first = sieve->first_byte == sieve->low / 30;
    const bool is_last = sieve->first_byte + sieve->size > sieve->high / 30;
    for (size_t i = 0; i < 8; i++) {
        if (is_first && sieve_wheel[i] < sieve->low % 30)
            sieve->bytes[0] &= mask_without(sieve_wheel[i]);
        if (is_last && sieve_wheel[i] > sieve->high % 30)
            sieve->bytes[sieve->size - 1] &= mask_without(sieve_wheel[i]);
    }
    memset(sieve->bytes + sieve->size, 0, sizeof(uint64_t));
}

static size_t next_block_size(const Sieve *sieve) {
    const size_t ideal = word_isqrt(30 * sieve->first_byte) / 8;
    const size_t largest = ideal < USUAL_BLOCK     ? USUAL_BLOCK
                           : ideal < LARGEST_BLOCK ? ideal
                                                   : LARGEST_BLOCK;
    const size_t grown = sieve->size ? 8 * sieve->size : FIRST_BLOCK;
    /* A block that goes through millions of primes may as well be as long as it can. */
    const bool is_dear = largest > USUAL_BLOCK && TEST_COST * grown > 8 * ideal;
    const size_t size = sieve->is_read_whole || is_dear || grown > largest ? largest : grown;
    const size_t left = sieve->high / 30 - sieve->first_byte + 1;
    return size < left ? size : left;
}

static bool next_block(Sieve *sieve) {
    if (sieve->low > sieve->high || sieve->first_byte + sieve->size > sieve->high / 30)
        return false;
    sieve->first_byte += sieve->size;
    sieve->size = next_block_size(sieve);
    sieve->read = 0;
    if (sieve->size > sieve->capacity) {
        const size_t margin = dense_limit(sieve->size);
        memory_free(sieve->memory);
        sieve->memory = memory_zeroed(sieve->size + 2 * margin, 1);
        sieve->bytes = sieve->memory + margin;
        sieve->capacity = sieve->size;
    }
    const uint64_t end_byte = sieve->first_byte + sieve->size;
    const uint64_t root = word_isqrt(end_byte > sieve->high / 30 ? sieve->high : 30 * end_byte - 1);
    sieve->is_partial = root > TEST_COST * sieve->size && (root > UINT16_MAX || sieve->size < 8);
    fill_pattern(sieve);
    if (root >= 19)
        cross_block(sieve, sieve->is_partial ? 30 * sieve->size : root);
    trim_block(sieve);
    return true;
}

static uint64_t take_word(Sieve *sieve) {
    uint64_t word;
    memcpy(&word, sieve->bytes + sieve->read, sizeof word);
    sieve->base = 30 * (sieve->first_byte + sieve->read);
    sieve->read += sizeof word;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

Sieve sieve_new(uint64_t low, uint64_t high) {
    Sieve sieve = {.low = low, .high = high, .first_byte = low / 30};
    for (unsigned p = 2; p <= 5; p += p - 1)
        sieve.wheel_primes |= (unsigned)(low <= p && p <= high) << p;
    return sieve;
}

void sieve_clear(Sieve *sieve) {
    memory_free(sieve->memory);
    *sieve = sieve_new(1, 0);
}

uint64_t sieve_advance(Sieve *sieve) {
    if (sieve->wheel_primes) {
        const unsigned p = (unsigned)__builtin_ctz(sieve->wheel_primes);
        sieve->wheel_primes &= sieve->wheel_primes - 1;
        return p;
    }
    for (;;) {
        while (!sieve->bits) {
            if (sieve->read >= sieve->size && !next_block(sieve))
                return 0;
            sieve->bits = take_word(sieve);
        }
        const uint64_t survivor = sieve_take_survivor(sieve);
        if (!sieve->is_partial || word_is_prime_after_trial(survivor))
            return survivor;
    }
}

uint64_t sieve_count(uint64_t low, uint64_t high) {
    LOCAL_SIEVE(sieve, low, high);
    sieve.is_read_whole = true;
    uint64_t count = 0;
    while (sieve_next(&sieve)) {
        count++;
        if (sieve.is_partial || !sieve.size)
            continue;
        count += (uint64_t)__builtin_popcountll(sieve.bits);
        sieve.bits = 0;
        while (sieve.read < sieve.size)
            count += (uint64_t)__builtin_popcountll(take_word(&sieve));
    }
    return count;
}

void sieve_bitmap(uint64_t *out, size_t first, size_t count) {
    LOCAL_SIEVE(sieve, 240 * first, 240 * (first + count) - 1);
    for (size_t i = 0; i < count; i++) {
        if (sieve.read >= sieve.size)
            next_block(&sieve);
        out[i] = take_word(&sieve);
    }
}

double sieve_seconds(double low, double high) {
    const double width = fmax(high - low, 0), root = sqrt(fmax(high, 0));
    const double blocks = 1 + width / (30.0 * LARGEST_BLOCK);
    return fmin(15 * WORD_PRODUCT_SECONDS * width,
                (high < 1e12 ? 0.3 * SIEVE_SECONDS : SIEVE_SECONDS) * width +
                    SIEVE_SECONDS * root * blocks);
}

/* Rosser and Schoenfeld, 1962. */
double sieve_count_bound(double x) {
    return x < 2 ? 0 : 1.25506 * x / log(x);
}

uint32_t *sieve_list(uint32_t high, size_t *count) {
    uint32_t *primes = memory_array((size_t)sieve_count_bound(high) + 1, sizeof *primes);
    LOCAL_SIEVE(sieve, 2, high);
    *count = 0;
    for (uint64_t p; (p = sieve_next(&sieve));)
        primes[(*count)++] = (uint32_t)p;
    return primes;
}
