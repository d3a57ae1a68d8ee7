/* More functions of the primes in n: how many there are, and what their exponents share. */
#include "builtin/factor_argument.h"
#include "primes/factor.h"
#include "summatory/mertens.h"

static Status count_prime(void *state, Value prime, Value exponent) {
    (void)prime, (void)exponent;
    ((Value *)state)->word++;
    return STATUS_OK;
}

static Status count_exponent(void *state, Value prime, Value exponent) {
    (void)prime;
    Value *count = state;
    *count = exponent_add_product(*count, exponent, value_word(1));
    return STATUS_OK;
}

static Status count_factors(const Call *call, PowerVisitor visit, Value *out) {
    LOCAL_VALUE(n);
    LOCAL_VALUE(count);
    count = value_word(0);
    TRY(factored_argument(call, &n));
    TRY(walk_natural(call, n, visit, &count));
    *out = value_take(&count);
    return STATUS_OK;
}

static Status omega_exact(const Call *call, Value *out) {
    return count_factors(call, count_prime, out);
}

/** omega(n)
 * elsewhere: PrimeNu primenu
 * keywords: distinct prime factors
 * topic: primes
 * summary: how many different primes divide n
 * see: bigomega radical factor
 *
 * For positive n; `omega(1)` is 0. OEIS A001221.
 *
 * It costs what `factor` does, and like it builds no product or factorial. Its sum to 10^12 takes
 * under a second, and so does that of `2^omega(k)`.
 *
 * > omega(360)
 * 3
 * > sum(omega(k) for k in 1..1e6)
 * 2853708
 */
const Builtin builtin_omega = {
    .signature = "e", .exact = omega_exact, .arithmetic = ARITHMETIC_COUNTS_PRIMES};

static Status bigomega_exact(const Call *call, Value *out) {
    return count_factors(call, count_exponent, out);
}

/** bigomega(n)
 * elsewhere: PrimeOmega primeomega
 * topic: primes
 * summary: how many primes divide n, counting repeats
 * see: omega liouville factor
 *
 * For positive n: the sum of the exponents in its factorisation. OEIS A001222.
 *
 * It costs what `omega` does, and its sums are as fast.
 *
 * > bigomega(360)
 * 6
 * > bigomega(1000!)
 * 2877
 */
const Builtin builtin_bigomega = {
    .signature = "e", .exact = bigomega_exact, .arithmetic = ARITHMETIC_COUNTS_POWERS};

static Status liouville_exact(const Call *call, Value *out) {
    LOCAL_VALUE(count);
    TRY(count_factors(call, count_exponent, &count));
    *out = value_word(mpz_tstbit(AS_MPZ(count), 0) ? -1 : 1);
    return STATUS_OK;
}

/** liouville(n)
 * elsewhere: LiouvilleLambda
 * topic: primes
 * summary: Liouville's function, (-1)^bigomega(n)
 * see: bigomega mu
 *
 * For positive n. OEIS A008836.
 *
 * It costs what `factor` does. Its sums reach as far as those of `mu`.
 *
 * > [liouville(n) for n in 1..10]
 * [1, -1, -1, 1, -1, 1, -1, -1, 1, 1]
 * > sum(liouville(k) for k in 1..906150257)
 * 1
 */
const Builtin builtin_liouville = {
    .signature = "e", .exact = liouville_exact, .arithmetic = ARITHMETIC_OF_EXPONENTS};

typedef struct {
    Context *context;
    mpz_ptr exponent; /* of the group of units, so far */
} UnitExponent;

static Status include_unit_orders(void *state, Value prime, Value exponent) {
    const UnitExponent *group = state;
    const double bits = (value_to_double(exponent) - 1) * value_bits(prime);
    if (bits > 64)
        TRY(context_afford(group->context,
                           (Cost){.bits = bits + (double)mpz_sizeinbase(group->exponent, 2)}));
    const bool is_halved = mpz_cmp_ui(AS_MPZ(prime), 2) == 0 && exponent.word > 2;
    LOCAL_MPZ(order);
    mpz_pow_ui(order, AS_MPZ(prime), (uint64_t)exponent.word - 1 - is_halved);
    mpz_lcm(group->exponent, group->exponent, order);
    mpz_sub_ui(order, AS_MPZ(prime), 1);
    mpz_lcm(group->exponent, group->exponent, order);
    return mpz_size(group->exponent) > 1000 ? context_progress(group->context, "primes", 0, 0)
                                            : STATUS_OK;
}

static Status carmichael_exact(const Call *call, Value *out) {
    LOCAL_VALUE(n);
    LOCAL_MPZ(exponent);
    mpz_set_ui(exponent, 1);
    TRY(factored_argument(call, &n));
    TRY(walk_natural(call, n, include_unit_orders, &(UnitExponent){call->context, exponent}));
    *out = value_take_mpz(exponent);
    return STATUS_OK;
}

/** carmichael(n)
 * elsewhere: CarmichaelLambda reduced_totient
 * topic: primes
 * summary: the least k >= 1 with a^k = 1 modulo n for every a coprime to n
 * see: phi order primroot
 *
 * Carmichael's lambda, for positive n: the least common multiple of phi(p^e) over its prime powers,
 * but with half that for 2^e from 8 on. OEIS A002322.
 *
 * It costs what `factor` does.
 *
 * > carmichael(561)
 * 80
 * > carmichael(1e9)
 * 50000000
 */
const Builtin builtin_carmichael = {.signature = "e", .exact = carmichael_exact};

static Status ispower_exact(const Call *call, Value *out) {
    if (mpz_cmp_ui(ARGUMENT_MPZ(call, 0), 2) < 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "n must be at least 2, but is %s",
                         BRIEF(call->arguments[0]));
    LOCAL_MPZ(base);
    uint64_t exponent;
    mpz_set(base, ARGUMENT_MPZ(call, 0));
    TRY(big_least_root(call->context, base, &exponent));
    *out = list_pair(value_take_mpz(base), value_unsigned(exponent));
    return STATUS_OK;
}

/** ispower(n)
 * elsewhere: perfect_power
 * topic: digits
 * summary: [b, e] with b^e = n, for the greatest e
 * see: issquare iroot factor
 *
 * For n >= 2. If n is no perfect power the result is `[n, 1]`, so the test for one is
 * `ispower(n)[1] > 1`. OEIS A052410 and A052409.
 *
 * It takes roots, and never has to factor n.
 *
 * > ispower(1296)
 * [6, 4]
 * > ispower(1297)
 * [1297, 1]
 */
const Builtin builtin_ispower = {.signature = "z", .exact = ispower_exact};

static Status mertens_exact(const Call *call, Value *out) {
    const Value n = call->arguments[0];
    if (n.tag != VALUE_WORD || (uint64_t)n.word >= GREATEST_SUMMED)
        return CALL_FAIL(call, STATUS_REFUSED, "n must be below 2^52, but is %s", BRIEF(n));
    int64_t sum;
    TRY(mertens_sum(call->context, (uint64_t)n.word, &sum));
    *out = value_word(sum);
    return STATUS_OK;
}

/** mertens(n)
 * keywords: summatory Mobius
 * topic: primes
 * summary: the sum of mu(k) for k from 1 to n
 * see: mu sum primepi
 *
 * For n >= 0. OEIS A002321.
 *
 * A sieve gives the sums up to about n^(2/3), and Dirichlet inversion those at the larger values
 * n/i. 10^12 takes a fraction of a second, and 10^15 about a minute. Calls in a loop share the sieve.
 *
 * > [mertens(n) for n in 1..10]
 * [1, 0, -1, -1, -2, -1, -2, -2, -2, -1]
 * > mertens(1e9)
 * -222
 */
const Builtin builtin_mertens = {.signature = "n", .exact = mertens_exact};
