/* The primes themselves. */
#include "primes/primes.h"

#include "builtin/builtin.h"
#include "domain/rounding.h"
#include "domain/total.h"
#include "exact/product.h"
#include "modular/modulus.h"
#include "primes/sieve.h"
#include "value/prime_range.h"

#include <math.h>

enum { KEPT_PRIMORIAL_BITS = 1 << 24 };

/* A bound may be any real, as in primes(sqrt(n)). */
static Status rounded_argument(const Call *call, size_t index, Rounding rounding, Value *out) {
    const Value bound = call->arguments[index];
    if (value_is_integer(bound)) {
        *out = value_retain(bound);
        return STATUS_OK;
    }
    if (bound.tag != VALUE_DEFERRED && !value_is_rational(value_plain(bound)))
        return CALL_FAIL(call, STATUS_UNDEFINED, "the bound must be a number, but is %s",
                         value_noun(bound));
    Domain exact = domain_exact();
    return round_in(call->context, bound, rounding, &exact, out);
}

/* The only argument, rounded down; 0 if it is negative. */
static Status word_bound(const Call *call, uint64_t *x) {
    LOCAL_VALUE(bound);
    TRY(rounded_argument(call, 0, ROUND_FLOOR, &bound));
    if (value_sign(bound) > 0 && mpz_size(AS_MPZ(bound)) > 1)
        return CALL_FAIL(call, STATUS_REFUSED, "x must be below 2^64, but is %s", BRIEF(bound));
    *x = value_sign(bound) > 0 ? mpz_getlimbn(AS_MPZ(bound), 0) : 0;
    return STATUS_OK;
}

static Status isprime_exact(const Call *call, Value *out) {
    bool is_prime;
    TRY(primes_contain_big(call->context, ARGUMENT_MPZ(call, 0), &is_prime));
    *out = value_truth(is_prime);
    return STATUS_OK;
}

static Value isprime_on_words(Context *context, const int64_t *words, size_t count) {
    (void)count;
    return value_truth(words[0] > 0 && primes_contain(context, (uint64_t)words[0]));
}

/** isprime(n)
 * elsewhere: PrimeQ ispseudoprime primep
 * keywords: primality
 * topic: primes
 * summary: whether n is prime
 * see: nextprime primes factor
 *
 * False for every integer below 2, negative ones too. OEIS A010051.
 *
 * Below 2^64 the answer is proven: Miller-Rabin tests to a set of bases that is known to let no
 * composite through take a microsecond or two, and a loop over small n shares a sieve. Above 2^64
 * `false` is proven, but `true` means that n passed the Baillie-PSW test, as with `ispseudoprime`
 * in PARI/GP. No composite is known to pass it. A prime of 1000 digits takes about 0.05 s.
 *
 * > [isprime(n) for n in [-7, 1, 2, 561]]
 * [false, false, true, false]
 * > [p for p in primes(130) if isprime(2^p - 1)]
 * [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127]
 */
const Builtin builtin_isprime = {
    .signature = "z", .exact = isprime_exact, .on_words = isprime_on_words};

static Status nextprime_exact(const Call *call, Value *out) {
    LOCAL_MPZ(prime);
    TRY(primes_next(call->context, prime, ARGUMENT_MPZ(call, 0)));
    *out = value_take_mpz(prime);
    return STATUS_OK;
}

/** nextprime(n)
 * topic: primes
 * summary: the least prime above n
 * see: prevprime isprime primes
 *
 * Strictly above: `nextprime(7)` is 11, where PARI/GP gives 7. It is 2 for every n below 2.
 * OEIS A151800.
 *
 * Candidates are sieved, then tested as by `isprime`: proven below 2^64, Baillie-PSW above.
 *
 * > nextprime(7)
 * 11
 * > nextprime(1e100) - 1e100
 * 267
 */
const Builtin builtin_nextprime = {.signature = "z", .exact = nextprime_exact};

static Status prevprime_exact(const Call *call, Value *out) {
    if (value_compare_rationals(call->arguments[0], value_word(2)) <= 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "there is no prime below %s",
                         BRIEF(call->arguments[0]));
    LOCAL_MPZ(prime);
    TRY(primes_previous(call->context, prime, ARGUMENT_MPZ(call, 0)));
    *out = value_take_mpz(prime);
    return STATUS_OK;
}

/** prevprime(n)
 * elsewhere: precprime previous_prime
 * topic: primes
 * summary: the greatest prime below n
 * see: nextprime isprime primes
 *
 * Strictly below: `prevprime(7)` is 5, where `precprime` in PARI/GP gives 7. It is undefined for n
 * up to 2. OEIS A151799.
 *
 * Candidates are sieved, then tested as by `isprime`: proven below 2^64, Baillie-PSW above.
 *
 * > prevprime(2^64)
 * 18446744073709551557
 * > prevprime(2)
 * ! 3 no prime below 2
 */
const Builtin builtin_prevprime = {.signature = "z", .exact = prevprime_exact};

static Status primes_exact(const Call *call, Value *out) {
    LOCAL_VALUE(low);
    LOCAL_VALUE(high);
    low = value_word(2);
    if (call->count == 2)
        TRY(rounded_argument(call, 0, ROUND_CEILING, &low));
    TRY(rounded_argument(call, call->count - 1, ROUND_FLOOR, &high));
    *out = prime_range_new(low, high);
    return STATUS_OK;
}

/** primes(b)
 * primes(a, b)
 * elsewhere: primerange prime_range forprime sieve
 * keywords: sieve of Eratosthenes
 * topic: primes
 * summary: the primes up to b, or from a to b
 * see: primepi prime isprime
 *
 * Both ends are included, and may be any real numbers. In PARI/GP `primes(n)` is instead the first
 * n primes, which here are `primes(prime(n))`. OEIS A000040.
 *
 * The list is never built. A loop over it runs a segmented sieve of Eratosthenes in at most 33 MB,
 * so it may start anywhere below 2^64 and stop early; beyond 2^64 it goes on as `nextprime` does.
 * `len`, `count`, an index and `in` need no loop.
 *
 * > primes(30)
 * [2, 3, 5, 7, 11, 13, 17, 19, 23, 29]
 * > sum(primes(2e6))
 * 142913828922
 * > first(p for p in primes(1e18, 2e18) if isprime(p + 2))
 * 1000000000000000619
 */
const Builtin builtin_primes = {.signature = "X|X", .exact = primes_exact};

static Status primepi_exact(const Call *call, Value *out) {
    uint64_t x, count;
    TRY(word_bound(call, &x));
    TRY(primes_up_to(call->context, x, &count));
    *out = value_unsigned(count);
    return STATUS_OK;
}

/** primepi(x)
 * elsewhere: primecount
 * keywords: prime counting
 * topic: primes
 * summary: the number of primes up to x
 * see: prime primes
 *
 * x may be any real number below 2^64. OEIS A000720.
 *
 * A large x goes to the primecount library where that is installed, whose time grows as x^(2/3) and
 * which reaches 10^15 in seconds. Without it the time grows as x^(3/4), and seconds reach 10^14. A
 * loop shares a table up to 10^9, and beyond that sieves on from its previous answer.
 *
 * > primepi(1e10)
 * 455052511
 * > primepi(sqrt(1000))
 * 11
 */
const Builtin builtin_primepi = {.signature = "X", .exact = primepi_exact};

static Status prime_exact(const Call *call, Value *out) {
    const Value n = call->arguments[0];
    if (n.tag != VALUE_WORD || (uint64_t)n.word > PRIMES_IN_WORD)
        return CALL_FAIL(call, STATUS_REFUSED, "prime number %s is beyond 2^64", BRIEF(n));
    uint64_t prime;
    TRY(primes_nth(call->context, (uint64_t)n.word, &prime));
    *out = value_unsigned(prime);
    return STATUS_OK;
}

/** prime(n)
 * elsewhere: nth_prime ithprime
 * topic: primes
 * summary: the n-th prime
 * see: primepi primes nextprime
 *
 * Counted from 1, so that `prime(1)` is 2 and `primepi(prime(n))` is n. OEIS A000040.
 *
 * It takes `primepi` of a close estimate, and sieves from there. A loop shares its work.
 *
 * > prime(10001)
 * 104743
 * > prime(1e9)
 * 22801763489
 * > prime(0)
 * ! 3 positive
 */
const Builtin builtin_prime = {.signature = "p", .exact = prime_exact};

/* The logarithm of the product is close to x. */
static Status build_primorial(Context *context, uint64_t x, Value *out) {
    const double bound = sieve_count_bound((double)x);
    TRY(context_afford(context, (Cost){.bits = (double)x / M_LN2, .bytes = 8 * bound}));
    LOCAL_ARRAY(uint64_t, primes, (size_t)bound + 1);
    LOCAL_SIEVE(sieve, 2, x);
    size_t count = 0;
    while ((primes[count] = sieve_next(&sieve)))
        count++;
    LOCAL_MPZ(product);
    TRY(product_of_words(context, product, primes, count));
    *out = value_take_mpz(product);
    return STATUS_OK;
}

/* The last product, from which a loop goes on. */
typedef struct {
    DomainKey key;
    uint64_t x;
    Value product;
} Primorial;

static void clear_primorial(void *cache) {
    value_clear(&((Primorial *)cache)->product);
}

/* Of the primes after `known`, up to x. */
static Status stream_product(const Call *call, uint64_t known, uint64_t x, Value *out) {
    Context *context = call->context;
    TRY(context_afford(context, (Cost){.seconds = 2e-9 * (double)(x - known)}));
    LOCAL_VALUE(primes);
    LOCAL_VALUE(low);
    LOCAL_VALUE(high);
    low = value_unsigned(known + 1);
    high = value_unsigned(x);
    primes = prime_range_new(low, high);
    return total_of(context, call->domain, TOTAL_PRODUCT, primes, out);
}

static Status primorial_any(const Call *call, Value *out) {
    static const CacheType type = {sizeof(Primorial), clear_primorial};
    Context *context = call->context;
    Domain *domain = call->domain;
    uint64_t x;
    TRY(word_bound(call, &x));
    const double bits = (double)x / M_LN2;
    const bool is_built = bits <= domain->kept_bits;
    if (!is_built && domain->key.kind == DOMAIN_EAGER)
        return too_large_for_now(context);
    Primorial *last = context_cache(context, &type);
    if (last->product.tag != VALUE_NONE && domain_keys_equal(&last->key, &domain->key) &&
        last->x <= x && last->x >= x / 2) {
        LOCAL_VALUE(rest);
        TRY(context_afford(context, (Cost){.bits = is_built ? bits : 0}));
        TRY(stream_product(call, last->x, x, &rest));
        TRY(domain_operate(context, domain, MULTIPLY, last->product, rest, out));
    } else {
        TRY(is_built ? build_primorial(context, x, out) : stream_product(call, 0, x, out));
    }
    if (!is_built || bits < KEPT_PRIMORIAL_BITS) {
        clear_primorial(last);
        *last = (Primorial){domain->key, x, value_retain(*out)};
    }
    return STATUS_OK;
}

static Status primorial_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    LOCAL_VALUE(x);
    TRY(rounded_argument(call, 0, ROUND_FLOOR, &x));
    if (value_to_double(x) < (modulus->is_word ? 1e6 : 1e10))
        return STATUS_UNABLE;
    TRY(modulus_split(call->context, modulus));
    for (size_t i = 0; i < modulus->part_count; i++) {
        const Modulus *part = modulus->parts[i];
        if (part->exponent != 1 || mpz_cmp(part->prime, AS_MPZ(x)) > 0)
            return STATUS_UNABLE;
    }
    mpz_set_ui(residue, 0);
    return STATUS_OK;
}

/** primorial(x)
 * topic: primes
 * summary: the product of the primes up to x
 * see: primes factorial
 *
 * It is 1 for x below 2, and x may be any real number. OEIS A034386. Some systems multiply the
 * first n primes instead, which here is `primorial(prime(n))`, A002110.
 *
 * The exact value is a balanced product of about 0.43 x digits. Under `mod` and `approx` the primes
 * stream from a sieve, in time linear in x. A loop goes on from its previous answer.
 *
 * > primorial(12)
 * 2310
 * > primorial(1e6) mod 1e9+7
 * 135746809
 */
const Builtin builtin_primorial = {.signature = "X", .mod = primorial_mod, .any = primorial_any};
