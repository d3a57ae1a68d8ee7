/* n! is the product over j of P(j)^(2^j), where P(j) multiplies the primes whose exponent has bit j
 * set. All the P(j) together have some 2n bits, where the plain product has n log2(n). */
#include "approx/prime_factorial.h"

#include "exact/product.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <math.h>

double factorial_by_primes_seconds(double n, mpfr_prec_t precision) {
    const double bits = (double)precision;
    return 1000 * MPFR_CALL_SECONDS + sieve_seconds(0, n) +
           (log2(n + 2) + 4 * n / bits) * 3 * multiplication_seconds(bits);
}

static uint64_t exponent_in_factorial(uint64_t prime, uint64_t n) {
    uint64_t exponent = 0;
    while ((n /= prime) > 0)
        exponent += n;
    return exponent;
}

static Status multiply_in(Context *context, Interval *product, const uint64_t *primes,
                          size_t count) {
    LOCAL_MPZ(exact);
    TRY(product_of_words(context, exact, primes, count));
    interval_mul_z(product, product, exact);
    return STATUS_OK;
}

Status factorial_by_primes(Context *context, Interval *out, uint64_t n) {
    NOTE_METHOD(context, "a rounded product of prime powers");
    const unsigned length = word_bit_length(n);
    const mpfr_prec_t precision = interval_precision(out) + length + 32;
    TRY(context_afford(context,
                       (Cost){.bytes = 4 * (double)precision,
                              .seconds = factorial_by_primes_seconds((double)n, precision)}));
    const size_t capacity = (size_t)precision / (length + 1) + 1;
    LOCAL_ARRAY(uint64_t, primes, capacity);
    LOCAL_INTERVAL(product, precision);
    interval_set_si(product, 1);
    size_t runs = 0;
    for (unsigned bit = length; bit-- > 0;) {
        interval_mul(product, product, product);
        size_t count = 0;
        /* The exponent of p is under n/(p - 1). */
        LOCAL_SIEVE(sieve, 2, (n >> bit) + 1);
        for (uint64_t p; (p = sieve_next(&sieve));) {
            primes[count] = p;
            count += exponent_in_factorial(p, n) >> bit & 1;
            if (count < capacity)
                continue;
            if (precision > 1 << 16 || ++runs % 64 == 0)
                TRY(context_progress(context, "factorial", (double)(p + (n >> bit)),
                                     2 * (double)n));
            TRY(multiply_in(context, product, primes, count));
            count = 0;
        }
        TRY(multiply_in(context, product, primes, count));
    }
    interval_set(out, product);
    return STATUS_OK;
}
