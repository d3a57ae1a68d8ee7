#include "primes/factor.h"

#include "primes/primality.h"

static void include(WordFactors *factors, uint64_t prime, unsigned exponent) {
    size_t place = factors->count;
    while (place > 0 && factors->primes[place - 1] > prime)
        place--;
    if (place > 0 && factors->primes[place - 1] == prime) {
        factors->exponents[place - 1] += exponent;
        return;
    }
    for (size_t i = factors->count++; i > place; i--) {
        factors->primes[i] = factors->primes[i - 1];
        factors->exponents[i] = factors->exponents[i - 1];
    }
    factors->primes[place] = prime;
    factors->exponents[place] = exponent;
}

static inline uint64_t rho_step(uint64_t x, uint64_t shift, const Montgomery *mod) {
    const uint64_t square = montgomery_mul(x, x, mod);
    return square < shift ? square - shift + mod->m : square - shift;
}

static inline uint64_t distance(uint64_t x, uint64_t y) {
    return x > y ? x - y : y - x;
}

/* Pollard's rho with Brent's cycle finding, and one gcd for a batch of steps. Gives a divisor above
 * 1, which is the modulus itself if the walk closed modulo all its primes at once. */
static uint64_t rho(const Montgomery *mod, uint64_t shift) {
    enum { BATCH = 128 };
    uint64_t hare = 3, product = 1;
    for (uint64_t lap = 16;; lap *= 2) {
        const uint64_t tortoise = hare;
        for (uint64_t i = 0; i < lap; i += BATCH) {
            uint64_t replay = hare;
            for (uint64_t j = 0; j < BATCH && j < lap; j++) {
                hare = rho_step(hare, shift, mod);
                product = montgomery_mul(product, distance(hare, tortoise), mod);
            }
            uint64_t divisor = word_gcd(product, mod->m);
            if (divisor == mod->m) {
                do {
                    replay = rho_step(replay, shift, mod);
                    divisor = word_gcd(distance(replay, tortoise), mod->m);
                } while (divisor == 1);
            }
            if (divisor > 1)
                return divisor;
        }
    }
}

/* For n > 1 that is prime, or has no factor below TRIAL_LIMIT. */
static void include_rough(WordFactors *factors, uint64_t n, unsigned exponent) {
    if (n < TRIAL_LIMIT * TRIAL_LIMIT || word_is_prime_after_trial(n)) {
        include(factors, n, exponent);
        return;
    }
    const uint64_t root = word_isqrt(n);
    if (root * root == n) {
        include_rough(factors, root, 2 * exponent);
        return;
    }
    const Montgomery mod = montgomery(n);
    uint64_t divisor = n;
    for (uint64_t shift = 1; divisor == n; shift++)
        divisor = rho(&mod, shift);
    include_rough(factors, divisor, exponent);
    include_rough(factors, n / divisor, exponent);
}

void word_factor(uint64_t n, WordFactors *factors) {
    factors->count = 0;
    if (n == 0)
        return;
    const unsigned twos = (unsigned)__builtin_ctzll(n);
    if (twos)
        include(factors, 2, twos);
    n >>= twos;
    for (size_t i = 0; i < TRIAL_DIVISOR_COUNT; i++) {
        const TrialDivisor *divisor = &trial_divisors[i];
        if (divisor->prime * divisor->prime > n)
            break;
        unsigned exponent = 0;
        for (; trial_divides(divisor, n); n *= divisor->inverse)
            exponent++;
        if (exponent)
            include(factors, divisor->prime, exponent);
    }
    if (n > 1)
        include_rough(factors, n, 1);
}
