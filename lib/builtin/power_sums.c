/* Sums of powers and of reciprocals, and the Bernoulli numbers behind both. */
#include "modular/power_sums.h"

#include "approx/asymptotics.h"
#include "builtin/counting.h"
#include "builtin/symbolic_call.h"
#include "domain/interval_domain.h"
#include "domain/reduce.h"
#include "exact/bernoulli.h"
#include "exact/count_sizes.h"
#include "exact/harmonic.h"

#include <math.h>

static Status fraction_exactly(const Call *call, Status (*kernel)(Context *, mpq_ptr, uint64_t),
                               Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    LOCAL_MPQ(fraction);
    TRY(kernel(call->context, fraction, (uint64_t)n));
    *out = value_take_mpq(fraction);
    return STATUS_OK;
}

/* The rest are 0, but for the first two. */
static bool is_even_index(const Call *call) {
    return value_sign(call->arguments[0]) > 0 && mpz_even_p(ARGUMENT_MPZ(call, 0));
}

/* The denominator, which shows in both parts, divides 2 (2^n - 1) but is mostly far smaller. */
static double bernoulli_bits(const Call *call) {
    const double n = call_double(call, 0);
    return is_even_index(call) ? bernoulli_magnitude_bits(n) + 12 + 8 * sqrt(n) : 1;
}

static Status bernoulli_exact(const Call *call, Value *out) {
    if (!is_even_index(call) && call_double(call, 0) > 1)
        return give_word(out, 0);
    return fraction_exactly(call, big_bernoulli, out);
}

static Status bernoulli_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (!is_even_index(call))
        return STATUS_UNABLE;
    return tabled_residue(call->context, &bernoulli_residues, modulus, ARGUMENT_MPZ(call, 0),
                          residue);
}

static Status bernoulli_in_padics(const Call *call, Modulus *power, Padic *out) {
    return is_even_index(call) ? bernoulli_padic(call->context, power, ARGUMENT_MPZ(call, 0), out)
                               : STATUS_UNABLE;
}

static Status bernoulli_approx(const Call *call, Interval *out) {
    return is_even_index(call) ? interval_bernoulli(call->context, out, ARGUMENT_MPZ(call, 0))
                               : STATUS_UNABLE;
}

/** bernoulli(n)
 * elsewhere: bernfrac BernoulliB
 * topic: counting
 * summary: Bernoulli number n
 * see: powersum zeta harmonic
 *
 * The coefficient of x^n/n! in x/(e^x - 1). So `bernoulli(1)` is -1/2, as in PARI/GP and Mathematica;
 * SymPy and recent books by Knuth have +1/2. The other odd ones are 0. OEIS A027641 over A027642.
 *
 * The exact value comes from Euler's product for zeta(n), and n = 10^5 takes under a second. Under
 * `mod` it takes time linear in n, or in p for a smaller prime p of the modulus. If p - 1 divides n,
 * then p divides the denominator, and there is no residue. `approx` takes any n.
 *
 * > [bernoulli(n) for n in 0..6]
 * [1, -1/2, 1/6, 0, -1/30, 0, 1/42]
 * > bernoulli(32) mod 37
 * 0
 * > bernoulli(12) mod 7
 * ! 3
 */
const Builtin builtin_bernoulli = {.signature = "n",
                                   .bits = bernoulli_bits,
                                   .exact = bernoulli_exact,
                                   .mod = bernoulli_mod,
                                   .padic = bernoulli_in_padics,
                                   .approx = bernoulli_approx,
                                   .fractional = true};

/* The kernels are for this case, and the formula for the rest. */
static bool is_first_power(const Call *call) {
    return call->count == 1 || call_double(call, 1) == 1;
}

/* Both parts are near lcm(1..n)^m, and that lcm is near e^n. */
static double harmonic_bits(const Call *call) {
    const double n = call_double(call, 0);
    const double m = call->count > 1 ? call_double(call, 1) : 1;
    if (m <= 0 || n <= 1)
        return n <= 1 ? 1 : (1 - m) * value_bits(call->arguments[0]);
    return m * (2 * n / M_LN2 + sqrt(n));
}

static Status harmonic_exact(const Call *call, Value *out) {
    return is_first_power(call) ? fraction_exactly(call, big_harmonic, out) : STATUS_UNABLE;
}

static Status harmonic_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (call_has_deferred(call) || !is_first_power(call))
        return STATUS_UNABLE;
    return tabled_residue(call->context, &harmonic_residues, modulus, ARGUMENT_MPZ(call, 0),
                          residue);
}

static Status harmonic_in_padics(const Call *call, Modulus *power, Padic *out) {
    return call_has_deferred(call) || !is_first_power(call)
               ? STATUS_UNABLE
               : harmonic_padic(call->context, power, ARGUMENT_MPZ(call, 0), out);
}

static Status harmonic_approx(const Call *call, Interval *out) {
    if (!is_first_power(call))
        return STATUS_UNABLE;
    LOCAL_INTERVAL(n, interval_precision(out) + 32);
    TRY(enclose_value(call->context, call->arguments[0], n));
    return interval_harmonic(call->context, out, n);
}

/** harmonic(n)
 * harmonic(n, m)
 * elsewhere: HarmonicNumber
 * keywords: coupon collector
 * topic: counting
 * summary: the sum 1 + 1/2 + ... + 1/n, or that of their m-th powers
 * see: powersum bernoulli zeta
 *
 * For n >= 0; `harmonic(0)` is 0. It grows like log(n). OEIS A001008 over A002805.
 *
 * The exact fraction has about 0.87 n digits, and comes from binary splitting over the primes. Under
 * `mod` its time is like sqrt(n). A prime up to n nearly always divides the denominator, and then there is
 * no residue. `approx` takes any n.
 *
 * With m, which is any integer, it costs what `sum(1/k^m for k in 1..n)` does.
 *
 * > harmonic(5)
 * 137/60
 * > harmonic(4, 2)
 * 205/144
 * > approx(harmonic(1e18), 25)
 * 42.02374733879435517343036
 */
const Builtin builtin_harmonic = {
    .signature = "N|z",
    .formula = "harmonic(n, m) = if m <= 0 then powersum(n, -m) else sum(1/k^m for k in 1..n)",
    .bits = harmonic_bits,
    .exact = harmonic_exact,
    .mod = harmonic_mod,
    .padic = harmonic_in_padics,
    .approx = harmonic_approx,
    .fractional = true};

/* Then the sum is n. */
static bool powersum_is_plain(const Call *call) {
    return value_sign(call->arguments[1]) == 0 || call_double(call, 0) <= 1;
}

static double powersum_bits(const Call *call) {
    const double k = call_double(call, 1), length = value_bits(call->arguments[0]);
    if (powersum_is_plain(call) || isinf(k))
        return powersum_is_plain(call) ? length : k;
    return k * length + fmax(length - log2(k + 1), 0) + 1;
}

static Status powersum_exact(const Call *call, Value *out) {
    if (powersum_is_plain(call)) {
        *out = value_retain(call->arguments[0]);
        return STATUS_OK;
    }
    int64_t k;
    TRY(call_word(call, 1, &k));
    LOCAL_MPZ(sum);
    TRY(big_power_sum(call->context, sum, ARGUMENT_MPZ(call, 0), (uint64_t)k));
    *out = value_take_mpz(sum);
    return STATUS_OK;
}

/* Any m consecutive terms have the same sum modulo m, so n matters only modulo m^2. */
static Status powersum_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    LOCAL_VALUE(period);
    LOCAL_VALUE(n);
    if (call_has_deferred(call)) {
        mpz_mul(residue, modulus->m, modulus->m);
        period = value_from_mpz(residue);
        TRY(reduce_value(call->context, call->arguments[0], period, &n));
    } else {
        n = value_retain(call->arguments[0]);
    }
    if (value_sign(call->arguments[1]) > 0)
        return power_sum_mod(call->context, modulus, AS_MPZ(n), ARGUMENT_MPZ(call, 1), residue);
    mpz_mod(residue, AS_MPZ(n), modulus->m);
    return STATUS_OK;
}

/* Past any size that can be built, the first term of Faulhaber's formula has all the digits: the sum
 * lies between the integrals of x^k up to n and up to n + 1. */
static Status powersum_approx(const Call *call, Interval *out) {
    mpz_srcptr k = ARGUMENT_MPZ(call, 1);
    if (!call_has_deferred(call))
        return powersum_is_plain(call)
                   ? STATUS_UNABLE
                   : interval_power_sum(call->context, out, ARGUMENT_MPZ(call, 0), k);
    const mpfr_prec_t precision = interval_precision(out) + (mpfr_prec_t)mpz_sizeinbase(k, 2) + 32;
    LOCAL_INTERVAL(n, precision);
    LOCAL_INTERVAL(next, precision);
    TRY(enclose_value(call->context, call->arguments[0], n));
    if (interval_log2_estimate(n) < (double)precision)
        return STATUS_UNABLE;
    LOCAL_MPZ(degree);
    mpz_add_ui(degree, k, 1);
    interval_add_si(next, n, 1);
    interval_hull(n, n, next);
    interval_pow_z(n, n, degree);
    interval_div_z(out, n, degree);
    return STATUS_OK;
}

/** powersum(n, k)
 * keywords: Faulhaber
 * topic: counting
 * summary: the sum 1^k + 2^k + ... + n^k
 * see: bernoulli harmonic sum
 *
 * For n, k >= 0. The sum starts at 1, so `powersum(n, 0)` is n. OEIS A103438.
 *
 * It is a polynomial in n, so the number of steps depends on k alone, or on n if that is smaller.
 * Under `mod` they take linear time for any modulus, and k = 10^7 is quick. `approx` takes any n and k.
 *
 * > powersum(100, 2)
 * 338350
 * > powersum(1e18, 100) mod 1e9+7
 * 338346080
 */
const Builtin builtin_powersum = {.signature = "Nn",
                                  .symbolic = symbolic_by_formula,
                                  .recipe = "powersum(n, k) = n*poly([(-1)^j*binom(k + 1, "
                                            "j)*bernoulli(j) for j in k..0 by -1], n)/(k + 1)",
                                  .bits = powersum_bits,
                                  .exact = powersum_exact,
                                  .mod = powersum_mod,
                                  .approx = powersum_approx};
