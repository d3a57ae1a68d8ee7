/* The primes of any range of words, in rising order and in bounded memory: under 1 MB up to 10^13,
 * and 33 MB at most. A sieve needs no context, and is safe on any thread.
 *
 *     LOCAL_SIEVE(sieve, 2, n);
 *     for (uint64_t p; (p = sieve_next(&sieve));)
 */
#ifndef COMBI_PRIMES_SIEVE_H
#define COMBI_PRIMES_SIEVE_H

#include "base/scoped.h"
#include "kernel/word.h"

/* The eight bits of a byte stand for the numbers prime to 30 in a run of 30. */
extern const uint8_t sieve_wheel[8];

typedef struct {
    uint64_t low, high;
    unsigned wheel_primes; /* those of 2, 3 and 5 still to come, as bits */
    uint8_t *memory, *bytes;
    size_t capacity;
    uint64_t first_byte; /* the block starts at 30 times this */
    size_t size, read;   /* bytes in the block, and those already taken */
    bool is_read_whole;  /* so that blocks need not start small */
    bool is_partial;     /* what survives in this block must still be tested */
    uint64_t bits, base; /* the survivors left of the 240 numbers from `base` */
} Sieve;

/* Both ends are included. The range may be empty. */
Sieve sieve_new(uint64_t low, uint64_t high);
void sieve_clear(Sieve *sieve);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_SIEVE(name, low, high) SCOPED(sieve_clear) Sieve name = sieve_new(low, high)

static inline uint64_t sieve_take_survivor(Sieve *sieve) {
    const unsigned bit = (unsigned)__builtin_ctzll(sieve->bits);
    sieve->bits &= sieve->bits - 1;
    return sieve->base + 30 * (bit / 8) + sieve_wheel[bit % 8];
}

uint64_t sieve_advance(Sieve *sieve);

/* The next prime, or 0 when there are no more. */
static inline uint64_t sieve_next(Sieve *sieve) {
    return sieve->bits && !sieve->is_partial ? sieve_take_survivor(sieve) : sieve_advance(sieve);
}

/* How many primes lie in the range. */
uint64_t sieve_count(uint64_t low, uint64_t high);
/* The sieve itself, without 2, 3 and 5: out[i] stands for the 240 numbers from 240 (first + i).
 * They must be below 2^32, and count above 0. */
void sieve_bitmap(uint64_t *out, size_t first, size_t count);
/* An estimate of the time to walk the range. */
double sieve_seconds(double low, double high);
/* At least the number of primes up to x, and at most a quarter more once x is past 100. */
double sieve_count_bound(double x);
/* The primes up to `high`, as an array for memory_free. */
uint32_t *sieve_list(uint32_t high, size_t *count);

#endif
