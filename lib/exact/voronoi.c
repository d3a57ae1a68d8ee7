/* Voronoi's congruence for the multiplier 2 is
 *
 *     (2^n - 1) B(n) / n = 2^(n - 1) times the sum of x^(n - 1) s(x)   (mod p),
 *
 * over one x from each pair +-x, where s(x) is 1 if x > p/2 and else -1. If the powers of 2 meet
 * every pair, s(2^j) is read from bit j + 1 of the fraction 1/p, and the weights are the powers of
 * r = 2^(n - 1). Tables give the sum for each byte of a word. The idea is David Harvey's. */
#include "exact/voronoi.h"

#include "algebra/crt.h"
#include "base/threads.h"
#include "exact/multimodular.h"
#include "exact/power_sieve.h"
#include "primes/sieve.h"

enum { PRIMES_PER_TASK = 64, UNUSABLE = UINT32_MAX >> 1 };

static bool two_meets_every_pair(const WordModulus *mod, const uint16_t *factors) {
    const uint32_t half = (uint32_t)(mod->m / 2);
    for (uint32_t rest = half; rest > 1;) {
        const uint32_t q = factors[rest] ? factors[rest] : rest;
        const uint64_t power = word_pow(2, half / q, mod);
        if (power == 1 || power == mod->m - 1)
            return false;
        while (rest % q == 0)
            rest /= q;
    }
    return true;
}

/* table[v] is the sum of +-weights[i] by bit 7 - i of v, and below 16p. */
static void fill_table(uint32_t *restrict table, const uint32_t *restrict weights, uint32_t p) {
    uint32_t low[16], high[16];
    low[0] = high[0] = 4 * p;
    for (size_t i = 0; i < 4; i++) {
        high[0] -= weights[i];
        low[0] -= weights[4 + i];
    }
    for (size_t i = 0, size = 1; i < 4; i++, size *= 2) {
        for (size_t v = 0; v < size; v++) {
            high[size + v] = high[v] + 2 * weights[3 - i];
            low[size + v] = low[v] + 2 * weights[7 - i];
        }
    }
    for (size_t v = 0; v < 16; v++)
        for (size_t w = 0; w < 16; w++)
            table[16 * v + w] = high[v] + low[w];
}

/* The sum of s(2^j) r^j over j < (p - 1) / 2. It runs backward, so that Montgomery's reduction of
 * 2^j gives both 2^(j - 64) and the word of 1/p between them. */
static uint64_t signed_sum(const WordModulus *mod, uint64_t r) {
    const uint64_t p = mod->m, half = p / 2, minus_inverse = -montgomery(p).inverse;
    uint32_t weights[65] = {1}, tables[8][256];
    for (size_t i = 1, step = 1; i <= 64; i++) {
        step = i > 2 * step ? 2 * step : step;
        weights[i] = (uint32_t)(i == 1 ? r : word_mul(weights[step], weights[i - step], mod));
    }
    for (size_t byte = 0; byte < 8; byte++)
        fill_table(tables[byte], weights + 56 - 8 * byte, (uint32_t)p);
    /* The sum stays below 2^8 p, so its product with the factor fits a word. */
    const uint64_t factor = word_reduce((uint64_t)weights[64] << 32, mod);
    const uint32_t factor_over_p = (uint32_t)(factor * minus_inverse);
    uint64_t x = word_pow(2, half, mod), sum = 0;
    for (uint64_t words = half / 64; words > 0; words--) {
        const uint64_t bits = x * minus_inverse;
        x = (uint64_t)((uint128_t)bits * p >> 64) + 1;
        uint64_t part = 0;
        _Pragma("GCC unroll 8") for (size_t byte = 0; byte < 8; byte++) part +=
            tables[byte][bits >> 8 * byte & 255];
        sum = ((sum * factor + (uint64_t)((uint32_t)sum * factor_over_p) * p) >> 32) + part;
    }
    sum = word_mul(sum, weights[half % 64], mod);
    for (uint64_t j = 0, bits = UINT64_MAX / p; j < half % 64; j++, bits <<= 1)
        sum += bits >> 63 ? weights[j] : p - weights[j];
    return word_reduce(sum, mod);
}

typedef struct {
    uint64_t n;
    const uint16_t *factors;
    const uint32_t *primes;
    uint32_t *residues;
    size_t count;
} VoronoiJob;

static uint32_t residue_for(const VoronoiJob *job, uint32_t p) {
    const WordModulus mod = word_modulus(p);
    if (p < 5 || !two_meets_every_pair(&mod, job->factors))
        return UNUSABLE;
    const uint64_t r = word_pow(2, (job->n - 1) % (p - 1), &mod);
    uint64_t inverse;
    if (!word_invert((2 * r + p - 1) % p, p, &inverse))
        return UNUSABLE;
    const uint64_t scale = word_mul(job->n, word_mul(r, inverse, &mod), &mod);
    return (uint32_t)word_mul(signed_sum(&mod, r), scale, &mod);
}

static void find_residues(void *state, size_t task) {
    const VoronoiJob *job = state;
    for (size_t i = task * PRIMES_PER_TASK; i < (task + 1) * PRIMES_PER_TASK && i < job->count; i++)
        job->residues[i] = residue_for(job, job->primes[i]);
}

Status bernoulli_residue(Context *context, mpz_ptr residue, mpz_ptr modulus, uint64_t n,
                         uint32_t limit) {
    VoronoiJob job = {.n = n};
    SCOPED(scoped_memory_free) uint16_t *factors = small_factor_table(limit / 2);
    SCOPED(scoped_memory_free) uint32_t *primes = sieve_list(limit, &job.count);
    LOCAL_ARRAY(uint32_t, found, job.count + 1);
    job.factors = factors;
    job.primes = primes;
    job.residues = found;
    TRY(parallel_for_with_progress(context, "residues", job.count / PRIMES_PER_TASK + 1,
                                   find_residues, &job));
    /* Several primes share a word. */
    LOCAL_ARRAY(uint64_t, moduli, job.count + 1);
    LOCAL_ARRAY(uint64_t, residues, job.count + 1);
    size_t last = 0;
    moduli[0] = 1;
    for (size_t i = 0; i < job.count; i++) {
        if (found[i] == UNUSABLE)
            continue;
        if (moduli[last] > UINT64_MAX / primes[i])
            moduli[++last] = 1;
        crt_join_words(&residues[last], &moduli[last], found[i], primes[i]);
    }
    return chinese_remainder(context, residue, modulus, moduli, residues, last + 1);
}
