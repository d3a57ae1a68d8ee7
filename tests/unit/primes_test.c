#include "primes/primality.h"
#include "primes/prime_count.h"
#include "primes/primes.h"
#include "primes/sieve.h"
#include "unit/support.h"

Test(primes, quotient_counts_agree_with_the_sieve) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 1, expected = 0, count, wrong = 0;
    for (uint64_t x = 0; x < 20000; x++) {
        expected += word_is_prime(x);
        wrong += prime_count_by_quotients(context, x, &count) != STATUS_OK || count != expected;
    }
    for (uint64_t x = 19999, round = 0; round < test_rounds(300); round++) {
        const uint64_t next = x + 1 + random_below(&seed, 1000000);
        expected += sieve_count(x + 1, next);
        x = next;
        wrong += prime_count_by_quotients(context, x, &count) != STATUS_OK || count != expected;
    }
    cr_assert_eq(wrong, 0);
}

Test(primes, large_counts_by_either_route) {
    LOCAL_CONTEXT(context);
    uint64_t own, chosen;
    cr_assert_eq(prime_count_by_quotients(context, 1000000000000, &own), STATUS_OK);
    cr_assert_eq(prime_count(context, 1000000000000, &chosen), STATUS_OK);
    cr_assert(own == 37607912018 && chosen == own);
}

static void check_rank(Context *context, uint64_t n, uint64_t expected) {
    uint64_t prime, at, before;
    cr_assert(primes_nth(context, n, &prime) == STATUS_OK && prime == expected &&
                  primes_up_to(context, prime, &at) == STATUS_OK && at == n &&
                  primes_up_to(context, prime - 1, &before) == STATUS_OK && before == n - 1 &&
                  primes_contain(context, prime) &&
                  primes_contain(context, prime + 2) == word_is_prime(prime + 2),
              "n = %lu", n);
}

Test(primes, ranks_with_and_without_the_table) {
    size_t count;
    SCOPED(scoped_memory_free) uint32_t *primes = sieve_list(20000000, &count);
    uint64_t seed = 2;
    for (int has_room = 0; has_room < 2; has_room++) {
        LOCAL_CONTEXT(context);
        if (!has_room)
            context->limits.bytes = 50000;
        for (size_t n = 1; n < 5000; n++)
            check_rank(context, n, primes[n - 1]);
        for (size_t round = 0; round < test_rounds(1000); round++) {
            const size_t n = 1 + random_below(&seed, count >> random_below(&seed, 20));
            check_rank(context, n, primes[n - 1]);
        }
    }
    for (size_t n = 1; n < 1500; n += 1 + n / 50) {
        LOCAL_CONTEXT(fresh);
        check_rank(fresh, n, primes[n - 1]);
    }
}

Test(primes, ranks_far_out) {
    LOCAL_CONTEXT(context);
    check_rank(context, 1000000000, 22801763489);
    check_rank(context, 100000000, 2038074743);
    uint64_t count;
    cr_assert(primes_between(context, 1000000000000, 1000100000000, &count) == STATUS_OK &&
              count == 3618282);
}

Test(primes, neighbours_agree_with_gmp) {
    LOCAL_CONTEXT(context);
    LOCAL_MPZ(n);
    LOCAL_MPZ(found);
    LOCAL_MPZ(expected);
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(1500); round++) {
        mpz_ui_pow_ui(n, 2, round % 2 ? 64 : random_below(&seed, 200));
        mpz_add_ui(n, n, random_below(&seed, 200));
        mpz_sub_ui(n, n, 100);
        mpz_nextprime(expected, n);
        cr_assert(primes_next(context, found, n) == STATUS_OK && mpz_cmp(found, expected) == 0);
        if (mpz_cmp_ui(n, 2) <= 0)
            continue;
        cr_assert_eq(primes_previous(context, found, n), STATUS_OK);
        mpz_nextprime(expected, found);
        cr_assert(big_is_prime(found) && mpz_cmp(found, n) < 0 && mpz_cmp(expected, n) >= 0);
    }
}
