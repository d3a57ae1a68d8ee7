/* Factorials and double factorials. */
#include "builtin/falling.h"

#include "domain/factored.h"
#include "domain/integers.h"
#include "domain/interval_domain.h"

#include "approx/factorials.h"
#include "exact/count_sizes.h"
#include "exact/factorial.h"
#include "exact/neighbours.h"
#include "modular/factorial.h"

enum { MAX_WORD_FACTORIAL = 20, MAX_WORD_DOUBLE_FACTORIAL = 33 };

/* With the factors n, n - step, and so on. */
static Status stepped_exact(const Call *call, int64_t step, Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    if (n <= (step == 1 ? MAX_WORD_FACTORIAL : MAX_WORD_DOUBLE_FACTORIAL)) {
        *out = value_word(1);
        for (; n > 1; n -= step)
            out->word *= n;
        return STATUS_OK;
    }
    LOCAL_MPZ(result);
    TRY(step == 1 ? shared_quotient(call->context, result, (Quotient){.top = (uint64_t)n})
                  : big_double_factorial(call->context, result, (uint64_t)n));
    *out = value_take_mpz(result);
    return STATUS_OK;
}

static double factorial_bits_hook(const Call *call) {
    return arrangement_bits(0, call_double(call, 0));
}

static Status factorial_exact(const Call *call, Value *out) {
    return stepped_exact(call, 1, out);
}

static Status factorial_decimal_hook(const Call *call, Text *text) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    return factorial_decimal(call->context, text, (uint64_t)n);
}

static Status factorial_mod_hook(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (!call_has_deferred(call))
        return factorial_mod(call->context, modulus, ARGUMENT_MPZ(call, 0), residue);
    LOCAL_MPZ(n);
    TRY(build_capped(call->context, call->arguments[0], modulus->m, n));
    return factorial_mod(call->context, modulus, n, residue);
}

static Status factorial_padic_hook(const Call *call, Modulus *power, Padic *out) {
    LOCAL_MPZ(n);
    const Status status = build_integer(call->context, call->arguments[0], n);
    if (status != STATUS_TOO_LARGE)
        return status == STATUS_OK ? factorial_padic(call->context, power, n, out) : status;
    /* Any smaller n gives a lower bound on the valuation, which is all that a residue needs. */
    LOCAL_MPZ(cap);
    mpz_mul_2exp(cap, power->prime, 256);
    TRY(build_capped(call->context, call->arguments[0], cap, n));
    out->precision = 0;
    TRY(factorial_padic(call->context, power, n, out));
    out->precision = 0;
    return STATUS_OK;
}

static Status factorial_approx(const Call *call, Interval *out) {
    if (call->arguments[0].tag == VALUE_WORD)
        return interval_shared_quotient(call->context, out,
                                        (Quotient){.top = (uint64_t)call->arguments[0].word});
    if (!call_has_deferred(call))
        return interval_factorial_z(call->context, out, ARGUMENT_MPZ(call, 0));
    LOCAL_INTERVAL(n, interval_precision(out));
    TRY(enclose_value(call->context, call->arguments[0], n));
    return interval_factorial(call->context, out, n);
}

static Status factorial_factored(const Call *call, Value *out) {
    LOCAL_MPZ(n);
    TRY(build_integer(call->context, call->arguments[0], n));
    *out = factored_factorial(n);
    return STATUS_OK;
}

/** factorial(n)
 * aliases: fact
 * keywords: orderings, permutations, Wilson
 * topic: core
 * summary: the product 1 * 2 * ... * n, also written n!
 * see: doublefactorial falling binom gamma trailingzeros
 *
 * The number of ways to order n things; `0!` is 1. For a fraction, use `gamma(n + 1)`. OEIS A000142.
 *
 * In a loop, each exact or approximate value follows from the one before.
 *
 * Under `mod` it is 0 at once if the modulus divides it. Otherwise short products are multiplied
 * out in vector lanes, and long ones found by sample shifting in time about sqrt(n) log n, for any
 * modulus: `1e12!` takes under a second modulo a 64-bit number. Wilson's theorem shortens those
 * past half of a prime. Loops and rows share tables. When it is divided by a prime of the modulus,
 * its other factors are found p-adically, for n of any size.
 *
 * > 20!
 * 2432902008176640000
 * > 1e9! mod 1e9+7
 * 698611116
 * > 1e12! / 10^valuation(1e12!, 5) mod 1e5
 * 16576
 * > approx(1e9!, 6)
 * 9.90463e8565705522
 * > (-1)!
 * ! 3 negative
 */
const Builtin builtin_factorial = {.signature = "N",
                                   .bits = factorial_bits_hook,
                                   .exact = factorial_exact,
                                   .decimal = factorial_decimal_hook,
                                   .mod = factorial_mod_hook,
                                   .padic = factorial_padic_hook,
                                   .approx = factorial_approx,
                                   .factored = factorial_factored};

static Status doublefactorial_check(const Call *call) {
    const Value n = call->arguments[0];
    bool is_allowed = n.tag == VALUE_WORD && n.word >= -1;
    if (n.tag != VALUE_WORD) {
        Bounds bounds;
        TRY(bounds_of(call->context, n, &bounds));
        TRY(integer_at_least(call->context, n, &bounds, -1, &is_allowed));
    }
    if (is_allowed)
        return STATUS_OK;
    return CALL_FAIL(call, STATUS_UNDEFINED, "n must be at least -1, but is %s",
                     n.tag == VALUE_DEFERRED ? "less" : BRIEF(n));
}

/* n!! (n - 1)!! is n!, and n!! (n + 1)!! is (n + 1)!. */
static double doublefactorial_bits(const Call *call) {
    return arrangement_bits(0, call_double(call, 0) + 1) / 2;
}

static Status doublefactorial_exact(const Call *call, Value *out) {
    return stepped_exact(call, 2, out);
}

static Status doublefactorial_decimal(const Call *call, Text *text) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    return double_factorial_decimal(call->context, text, n < 0 ? 0 : (uint64_t)n);
}

/* From 4m on, the result is 0 but for its residue modulo a power of two, which has the period 4m. */
static Status doublefactorial_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (!call_has_deferred(call))
        return double_factorial_mod(call->context, modulus, ARGUMENT_MPZ(call, 0), residue);
    LOCAL_MPZ(period);
    LOCAL_MPZ(n);
    mpz_mul_2exp(period, modulus->m, 2);
    TRY(build_capped(call->context, call->arguments[0], period, n));
    if (mpz_cmp(n, period) == 0) {
        TRY(integer_residue(call->context, call->arguments[0], period, n));
        mpz_add(n, n, period);
    }
    return double_factorial_mod(call->context, modulus, n, residue);
}

static Status doublefactorial_padic(const Call *call, Modulus *power, Padic *out) {
    LOCAL_MPZ(n);
    TRY(build_integer(call->context, call->arguments[0], n));
    return double_factorial_padic(call->context, power, n, out);
}

/* n!! is 2^(n/2) (n/2)!, times sqrt(2/pi) for an odd n. */
static Status doublefactorial_approx(const Call *call, Interval *out) {
    const Value n = call->arguments[0];
    if (doublefactorial_bits(call) < 64 * (double)interval_precision(out))
        return STATUS_UNABLE; /* the exact value is quicker than the gamma function */
    const mpfr_prec_t extra = n.tag == VALUE_DEFERRED ? 0 : 32 + (mpfr_prec_t)value_bits(n);
    LOCAL_INTERVAL(half, interval_precision(out) + extra);
    LOCAL_INTERVAL(factor, interval_precision(out));
    LOCAL_MPZ(parity);
    TRY(integer_residue(call->context, n, WORD_AS_MPZ(2), parity));
    TRY(enclose_value(call->context, n, half));
    interval_shift(half, half, -1);
    TRY(interval_factorial(call->context, out, half));
    interval_exp2(factor, half);
    interval_mul(out, out, factor);
    if (mpz_odd_p(parity)) {
        interval_pi(factor);
        interval_shift(factor, factor, -1);
        interval_sqrt(factor, factor);
        interval_div(out, out, factor);
    }
    return STATUS_OK;
}

static Status doublefactorial_factored(const Call *call, Value *out) {
    LOCAL_MPZ(n);
    TRY(build_integer(call->context, call->arguments[0], n));
    *out = factored_double_factorial(n);
    return STATUS_OK;
}

/** doublefactorial(n)
 * elsewhere: factorial2
 * keywords: perfect matchings, pairings
 * topic: core
 * summary: the product n (n - 2) (n - 4) ..., also written n!!
 * see: factorial rising involutions
 *
 * The product of the positive integers up to n that have its parity; `0!!` and `(-1)!!` are 1.
 * `(2n - 1)!!` is the number of ways to pair off 2n things. For the factorial of a factorial, write
 * `(n!)!`. It has the methods and reach of `factorial`. OEIS A006882.
 *
 * > [7!!, 8!!, (-1)!!]
 * [105, 384, 1]
 * > (1e18 + 1)!! mod 1024
 * 1
 * > (-3)!!
 * ! 3 at least -1
 */
const Builtin builtin_doublefactorial = {.signature = "Z",
                                         .check = doublefactorial_check,
                                         .bits = doublefactorial_bits,
                                         .exact = doublefactorial_exact,
                                         .decimal = doublefactorial_decimal,
                                         .mod = doublefactorial_mod,
                                         .padic = doublefactorial_padic,
                                         .approx = doublefactorial_approx,
                                         .factored = doublefactorial_factored};
