#include "primes/primality.h"
#include "primes/sieve.h"
#include "unit/support.h"

static bool gmp_says_prime(mp_limb_t n) {
    mpz_t view;
    return mpz_probab_prime_p(mpz_roinit_n(view, &n, 1), 24) != 0;
}

Test(primality, agrees_with_gmp) {
    uint64_t seed = 1;
    size_t wrong = 0;
    for (uint64_t n = 0; n < 70000; n++)
        wrong += word_is_prime(n) != gmp_says_prime(n);
    for (size_t round = 0; round < test_rounds(50000); round++) {
        const uint64_t n = random_word(&seed) >> random_below(&seed, 48) | 1;
        wrong += word_is_prime(n) != gmp_says_prime(n);
    }
    cr_assert_eq(wrong, 0);
}

Test(primality, rejects_strong_pseudoprimes_and_negatives) {
    static const uint64_t liars[] = {
        1373653,       25326001,        3215031751,          4759123141, 2152302898747,
        3474749660383, 341550071728321, 3825123056546413051, 1093 * 1093};
    for (size_t i = 0; i < sizeof liars / sizeof *liars; i++)
        cr_assert_not(word_is_prime(liars[i]) || word_is_prime_after_trial(liars[i]));
    LOCAL_MPZ(n);
    mpz_set_si(n, -7);
    cr_assert_not(big_is_prime(n));
}

static void check_window(uint64_t low, uint64_t high) {
    LOCAL_SIEVE(sieve, low, high);
    uint64_t count = 0, wrong = 0;
    for (uint64_t n = low; n >= low && n <= high; n++) {
        if (word_is_prime(n)) {
            wrong += sieve_next(&sieve) != n;
            count++;
        }
    }
    cr_assert(wrong == 0 && sieve_next(&sieve) == 0 && sieve_next(&sieve) == 0 &&
                  sieve_count(low, high) == count,
              "%lu..%lu", low, high);
}

Test(sieve, every_tiny_range) {
    for (uint64_t low = 0; low < 64; low++) {
        for (uint64_t high = 0; high < 64; high++)
            check_window(low, high);
    }
    for (uint64_t high = 64; high < 1400; high++)
        check_window(0, high);
}

Test(sieve, random_windows) {
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(300); round++) {
        const uint64_t low = random_word(&seed) >> (1 + random_below(&seed, 60));
        check_window(low, low + random_below(&seed, 1U << random_below(&seed, 18)));
    }
}

Test(sieve, windows_that_change_method_or_reach_the_top) {
    check_window(100000000000000, 100000000000000 + 700000);
    check_window(UINT64_MAX - 70000, UINT64_MAX);
    check_window(UINT64_MAX, UINT64_MAX);
}

Test(sieve, known_counts) {
    cr_assert_eq(sieve_count(0, 100000000), 5761455);
    size_t count;
    uint32_t *primes = sieve_list(113, &count);
    cr_assert(count == 30 && primes[0] == 2 && primes[29] == 113);
    memory_free(primes);
}
