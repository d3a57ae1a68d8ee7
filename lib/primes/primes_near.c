/* The primes next to a number of any size. */
#include "primes/primes.h"

#include "primes/primality.h"
#include "primes/sieve.h"

#include <math.h>

static const uint64_t LAST_WORD_PRIME = UINT64_MAX - 58;

static double test_seconds(mpz_srcptr n) {
    return big_power_seconds((double)mpz_sizeinbase(n, 2));
}

Status primes_contain_big(Context *context, mpz_srcptr n, bool *is_prime) {
    *is_prime = false;
    if (mpz_sgn(n) <= 0 || mpz_size(n) == 1) {
        *is_prime = mpz_sgn(n) > 0 && primes_contain(context, mpz_get_ui(n));
        return STATUS_OK;
    }
    /* A number that is too large to test may still have a small factor. */
    if (test_seconds(n) > 0.1) {
        LOCAL_SIEVE(sieve, 2, mpz_size(n) < 1 << 16 ? 1 << 20 : 1 << 10);
        for (uint64_t p; (p = sieve_next(&sieve));) {
            if (mpz_divisible_ui_p(n, p))
                return STATUS_OK;
        }
    }
    TRY(context_afford(context, (Cost){.seconds = 4 * test_seconds(n)}));
    NOTE_METHOD(context, "the Baillie-PSW test");
    *is_prime = big_is_prime(n);
    return STATUS_OK;
}

/* Marks the i below `length` for which n + direction * i has a small factor. */
static void cross_window(bool *crossed, size_t length, mpz_srcptr n, int direction) {
    const double bits = (double)mpz_sizeinbase(n, 2);
    LOCAL_SIEVE(sieve, 2, (uint64_t)fmin(bits * bits * bits / 1000 + 100, 0x1p28));
    memset(crossed, 0, length * sizeof *crossed);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        for (uint64_t i = direction > 0 ? mpz_cdiv_ui(n, p) : mpz_fdiv_ui(n, p); i < length; i += p)
            crossed[i] = true;
    }
}

static void step(mpz_ptr n, int direction) {
    (direction > 0 ? mpz_add_ui : mpz_sub_ui)(n, n, 1);
}

/* For n near 2^64 or above it. */
static Status search(Context *context, mpz_ptr out, mpz_srcptr n, int direction) {
    const size_t bits = mpz_sizeinbase(n, 2), length = 4 * bits;
    const double tests = (double)bits / 25, seconds = test_seconds(n);
    TRY(context_afford(context, (Cost){.bytes = (double)length, .seconds = tests * seconds}));
    NOTE_METHOD(context, "a sieve, then the Baillie-PSW test");
    LOCAL_ARRAY(bool, crossed, length);
    mpz_set(out, n);
    for (size_t i = 0;; i++) {
        step(out, direction);
        if (i % length == 0)
            cross_window(crossed, length, out, direction);
        if (crossed[i % length])
            continue;
        if (big_is_prime(out))
            return STATUS_OK;
        if (seconds > 1e-4)
            TRY(context_progress(context, "testing candidates", (double)i, 0));
    }
}

Status primes_next(Context *context, mpz_ptr out, mpz_srcptr n) {
    if (mpz_cmp_ui(n, LAST_WORD_PRIME) >= 0)
        return search(context, out, n, 1);
    uint64_t candidate = mpz_cmp_ui(n, 2) < 0 ? 2 : (mpz_get_ui(n) + 1) | 1;
    while (!primes_contain(context, candidate))
        candidate += 2;
    mpz_set_ui(out, candidate);
    return STATUS_OK;
}

Status primes_previous(Context *context, mpz_ptr out, mpz_srcptr n) {
    if (!mpz_fits_ulong_p(n))
        return search(context, out, n, -1);
    uint64_t candidate = mpz_cmp_ui(n, 3) == 0 ? 2 : (mpz_get_ui(n) - 2) | 1;
    while (!primes_contain(context, candidate))
        candidate -= 2;
    mpz_set_ui(out, candidate);
    return STATUS_OK;
}
