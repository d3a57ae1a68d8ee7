/* Sequences that obey a recurrence of order two. */
#include "approx/asymptotics.h"
#include "approx/peak_sum.h"
#include "builtin/counting.h"
#include "domain/interval_domain.h"
#include "domain/reduce.h"
#include "exact/count_sizes.h"
#include "exact/fibonacci.h"
#include "modular/classic_sequences.h"
#include "modular/fibonacci.h"
#include "modular/term_sums.h"

#include <math.h>

static bool fits_term_sum(const Call *call) {
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i].tag != VALUE_WORD || call->arguments[i].word >= CLASSIC_LIMIT)
            return false;
    return true;
}

static Status sequence_exact(const Call *call, ClassicSequence sequence, Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    LOCAL_MPZ(term);
    TRY(classic_term(call->context, term, sequence, n));
    *out = value_take_mpz(term);
    return STATUS_OK;
}

static Status sequence_mod(const Call *call, ClassicSequence sequence, Modulus *modulus,
                           mpz_ptr residue) {
    return tabled_residue(call->context, &classic_residues[sequence], modulus,
                          ARGUMENT_MPZ(call, 0), residue);
}

static Status sum_approx(const Call *call, const TermSum *sum, double bits, Interval *out) {
    return interval_term_sum(call->context, out, sum, term_sum_seconds(call->context, sum, bits));
}

static Status sequence_approx(const Call *call, ClassicSequence sequence, Interval *out) {
    if (sequence == DERANGEMENTS)
        return interval_derangements(call->context, out, ARGUMENT_MPZ(call, 0));
    if (!fits_term_sum(call))
        return STATUS_UNABLE;
    const TermSum sum = classic_sum(sequence, call->arguments[0].word);
    return sum_approx(call, &sum, classic_bits(sequence, call_double(call, 0)), out);
}

#define SEQUENCE_HOOKS(name, sequence)                                                             \
    static double name##_bits(const Call *call) {                                                  \
        return classic_bits(sequence, call_double(call, 0));                                       \
    }                                                                                              \
    static Status name##_exact(const Call *call, Value *out) {                                     \
        return sequence_exact(call, sequence, out);                                                \
    }                                                                                              \
    static Status name##_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {                \
        return sequence_mod(call, sequence, modulus, residue);                                     \
    }                                                                                              \
    static Status name##_approx(const Call *call, Interval *out) {                                 \
        return sequence_approx(call, sequence, out);                                               \
    }

SEQUENCE_HOOKS(derangements, DERANGEMENTS)
SEQUENCE_HOOKS(involutions, INVOLUTIONS)
SEQUENCE_HOOKS(motzkin, MOTZKIN)
SEQUENCE_HOOKS(schroeder, SCHROEDER)

/** derangements(n)
 * aliases: subfactorial
 * elsewhere: derangement
 * keywords: hat check, secret Santa, no fixed points, rencontres
 * topic: counting
 * summary: the number of permutations of n things that fix none
 * see: factorial involutions
 *
 * Also written !n. For n >= 1 it is the integer nearest to n!/e, and `derangements(0)` is 1.
 * OEIS A000166.
 *
 * The exact value comes from binary splitting. Under `mod` the time grows like sqrt(n); a
 * prime power p^e in the modulus takes at most p e steps, whatever n is. `approx` takes any n.
 *
 * > [derangements(n) for n in 0..7]
 * [1, 0, 1, 2, 9, 44, 265, 1854]
 * > derangements(1e6) mod 1e9+7
 * 102701088
 */
const Builtin builtin_derangements = {.signature = "n",
                                      .bits = derangements_bits,
                                      .exact = derangements_exact,
                                      .mod = derangements_mod,
                                      .approx = derangements_approx};

/** involutions(n)
 * keywords: telephone numbers
 * topic: counting
 * summary: the number of permutations of n things that are their own inverse
 * see: derangements tableaux
 *
 * The telephone numbers: the ways to pair off some of n people, and the standard Young tableaux with
 * n cells. OEIS A000085.
 *
 * The exact value comes from binary splitting. Under `mod` the time grows like sqrt(n); small
 * primes in the modulus allow any n. `approx` samples the terms of a sum, for n to 10^18.
 *
 * > [involutions(n) for n in 0..7]
 * [1, 1, 2, 4, 10, 26, 76, 232]
 */
const Builtin builtin_involutions = {.signature = "n",
                                     .bits = involutions_bits,
                                     .exact = involutions_exact,
                                     .mod = involutions_mod,
                                     .approx = involutions_approx};

/** motzkin(n)
 * topic: counting
 * summary: the number of ways to join some of n points on a circle by chords that do not meet
 * see: catalan schroeder delannoy
 *
 * Equally, the paths of n steps up, level or down that end at the height where they start and never
 * go below it. OEIS A001006.
 *
 * It is the sum of binom(n, 2k) catalan(k): exactly by binary splitting, under `mod` in time like
 * sqrt(n), or n for a prime of the modulus below n, and under `approx` by sampling its terms, for n to 10^18.
 *
 * > [motzkin(n) for n in 0..7]
 * [1, 1, 2, 4, 9, 21, 51, 127]
 */
const Builtin builtin_motzkin = {.signature = "n",
                                 .bits = motzkin_bits,
                                 .exact = motzkin_exact,
                                 .mod = motzkin_mod,
                                 .approx = motzkin_approx};

/** schroeder(n)
 * topic: counting
 * summary: the number of king's paths across an n by n grid that never pass the diagonal
 * see: delannoy catalan motzkin
 *
 * The large Schroeder numbers: paths from (0, 0) to (n, n) by steps east, north and north-east that
 * never rise above the diagonal. OEIS A006318. For n >= 1 the little ones, A001003, are half of these.
 *
 * It is the sum of binom(n + k, 2k) catalan(k), and is found as `motzkin` is.
 *
 * > [schroeder(n) for n in 0..6]
 * [1, 2, 6, 22, 90, 394, 1806]
 */
const Builtin builtin_schroeder = {.signature = "n",
                                   .bits = schroeder_bits,
                                   .exact = schroeder_exact,
                                   .mod = schroeder_mod,
                                   .approx = schroeder_approx};

static bool is_central(const Call *call) {
    return call->count == 1 || value_compare_rationals(call->arguments[0], call->arguments[1]) == 0;
}

static double delannoy_call_bits(const Call *call) {
    const double m = call_double(call, 0), n = call_double(call, call->count - 1);
    if (isinf(m) != isinf(n))
        return fmin(m, n) * (value_bits(call->arguments[isinf(n) != 0]) + 1);
    return delannoy_bits(m, n);
}

static TermSum delannoy_terms(const Call *call) {
    return delannoy_sum(call->arguments[0].word, call->arguments[call->count - 1].word);
}

static Status delannoy_exact(const Call *call, Value *out) {
    if (is_central(call))
        return sequence_exact(call, CENTRAL_DELANNOY, out);
    if (!fits_term_sum(call))
        return STATUS_UNABLE;
    const TermSum sum = delannoy_terms(call);
    LOCAL_MPZ(count);
    TRY(term_sum(call->context, count, &sum, delannoy_call_bits(call)));
    *out = value_take_mpz(count);
    return STATUS_OK;
}

static Status delannoy_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (is_central(call))
        return sequence_mod(call, CENTRAL_DELANNOY, modulus, residue);
    if (!fits_term_sum(call))
        return STATUS_UNABLE;
    const TermSum sum = delannoy_terms(call);
    return term_sum_mod(call->context, modulus, &sum, residue);
}

static Status delannoy_approx(const Call *call, Interval *out) {
    if (!fits_term_sum(call))
        return STATUS_UNABLE;
    const TermSum sum = delannoy_terms(call);
    return sum_approx(call, &sum, delannoy_call_bits(call), out);
}

/* For a side past a word, by Horner's rule in the caller's domain. */
static Status delannoy_any(const Call *call, Value *out) {
    if (fits_term_sum(call) || is_central(call))
        return STATUS_UNABLE;
    const size_t shorter = value_compare_rationals(call->arguments[0], call->arguments[1]) > 0;
    const double last = call_double(call, shorter);
    TRY(context_afford(call->context, (Cost){.seconds = last < 0x1p53 ? 1e-6 * last : INFINITY}));
    LOCAL_VALUE(sum);
    LOCAL_MPQ(ratio);
    sum = value_word(1);
    for (uint64_t j = (uint64_t)last; j-- > 0;) {
        mpz_sub_ui(mpq_numref(ratio), ARGUMENT_MPZ(call, !shorter), j);
        mpz_mul_ui(mpq_numref(ratio), mpq_numref(ratio), 2 * ((uint64_t)last - j));
        mpz_ui_pow_ui(mpq_denref(ratio), j + 1, 2);
        mpq_canonicalize(ratio);
        LOCAL_VALUE(factor);
        factor = value_take_mpq(ratio);
        TRY(domain_accumulate(call->context, call->domain, MULTIPLY, &sum, factor));
        TRY(domain_accumulate(call->context, call->domain, ADD, &sum, value_word(1)));
        if (j % 256 == 255)
            TRY(context_progress(call->context, "terms", last - (double)j, last));
    }
    *out = value_take(&sum);
    return STATUS_OK;
}

/** delannoy(m, n)
 * delannoy(n)
 * topic: counting
 * summary: the number of king's paths across an m by n grid
 * see: schroeder binom
 *
 * The paths from (0, 0) to (m, n) by steps east, north and north-east; also the lattice points within
 * n taxicab steps of the origin in m dimensions. OEIS A008288. `delannoy(n)` is the central number
 * `delannoy(n, n)`, A001850.
 *
 * It is the sum of 2^k binom(m, k) binom(n, k), which has min(m, n) + 1 terms and is found as
 * `motzkin` is.
 *
 * > delannoy(3, 5)
 * 231
 * > [delannoy(n) for n in 0..5]
 * [1, 3, 13, 63, 321, 1683]
 */
const Builtin builtin_delannoy = {.signature = "n|n",
                                  .bits = delannoy_call_bits,
                                  .exact = delannoy_exact,
                                  .mod = delannoy_mod,
                                  .approx = delannoy_approx,
                                  .any = delannoy_any};

static double fibonacci_bits(const Call *call) {
    return fabs(call_double(call, 0)) * 0.6942419136306174 + 0.5;
}

static Status pair_exact(const Call *call, bool lucas, Value *out) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    LOCAL_MPZ(term);
    TRY((lucas ? big_lucas : big_fibonacci)(call->context, term, n));
    *out = value_take_mpz(term);
    return STATUS_OK;
}

static Status pair_decimal(const Call *call, bool lucas, Text *text) {
    int64_t n;
    TRY(call_word(call, 0, &n));
    return (lucas ? lucas_decimal : fibonacci_decimal)(call->context, text, n);
}

static Status pair_mod(const Call *call, bool lucas, Modulus *modulus, mpz_ptr residue) {
    if (!call_has_deferred(call))
        return fibonacci_mod(call->context, modulus, ARGUMENT_MPZ(call, 0), lucas, residue);
    LOCAL_VALUE(period);
    LOCAL_VALUE(n);
    const Status status = fibonacci_period(call->context, modulus, residue);
    if (status != STATUS_OK && status != STATUS_REFUSED)
        return status;
    if (status == STATUS_OK) {
        period = value_from_mpz(residue);
        TRY(reduce_value(call->context, call->arguments[0], period, &n));
    } else {
        TRY(value_exact(call->context, call->arguments[0], &n));
    }
    return fibonacci_mod(call->context, modulus, AS_MPZ(value_plain(n)), lucas, residue);
}

static Status pair_approx(const Call *call, bool lucas, Interval *out) {
    LOCAL_INTERVAL(n, 64);
    TRY(enclose_value(call->context, call->arguments[0], n));
    const double length = interval_log2_estimate(n);
    interval_set_precision(n,
                           interval_precision(out) + 32 +
                               (length > 0 && length < MAX_SCALE_BITS ? (mpfr_prec_t)length : 0));
    TRY(enclose_value(call->context, call->arguments[0], n));
    const bool is_negative = interval_is_negative(n);
    interval_abs(n, n);
    TRY(interval_fibonacci(call->context, out, n, lucas));
    LOCAL_VALUE(parity);
    if (is_negative)
        TRY(reduce_value(call->context, call->arguments[0], value_word(2), &parity));
    if (is_negative && (parity.word == 1) == lucas)
        interval_neg(out, out);
    return STATUS_OK;
}

#define PAIR_HOOKS(name, lucas)                                                                    \
    static Status name##_exact(const Call *call, Value *out) {                                     \
        return pair_exact(call, lucas, out);                                                       \
    }                                                                                              \
    static Status name##_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {                \
        return pair_mod(call, lucas, modulus, residue);                                            \
    }                                                                                              \
    static Status name##_approx(const Call *call, Interval *out) {                                 \
        return pair_approx(call, lucas, out);                                                      \
    }                                                                                              \
    static Status name##_digits(const Call *call, Text *text) {                                    \
        return pair_decimal(call, lucas, text);                                                    \
    }

PAIR_HOOKS(fib, false)
PAIR_HOOKS(lucas, true)

/** fib(n)
 * aliases: fibonacci
 * keywords: Binet, tilings, climbing stairs
 * topic: counting
 * summary: Fibonacci number n
 * see: lucas linrec
 *
 * fib(0) = 0, fib(1) = 1, and each is the sum of the two before. The same rule runs backward, so
 * fib(-n) = (-1)^(n + 1) fib(n). OEIS A000045.
 *
 * It takes log n doubling steps, exactly and under `mod`. There n may itself be too large to build,
 * if the modulus can be factored. `approx` uses Binet's formula.
 *
 * > [fib(n) for n in -3..8]
 * [2, -1, 1, 0, 1, 1, 2, 3, 5, 8, 13, 21]
 * > fib(1e18) mod 1e9+7
 * 209783453
 * > fib(10^10^100) mod 1000
 * 875
 * > approx(fib(1e18), 15)
 * 2.62897881867922e208987640249978733
 */
const Builtin builtin_fib = {.signature = "Z",
                             .bits = fibonacci_bits,
                             .exact = fib_exact,
                             .mod = fib_mod,
                             .approx = fib_approx,
                             .decimal = fib_digits};

/** lucas(n)
 * elsewhere: LucasL lucas_number
 * topic: counting
 * summary: Lucas number n
 * see: fib linrec
 *
 * lucas(0) = 2, lucas(1) = 1, and each is the sum of the two before; lucas(-n) = (-1)^n lucas(n).
 * OEIS A000032.
 *
 * It is found as `fib` is, and reaches as far.
 *
 * > [lucas(n) for n in 0..8]
 * [2, 1, 3, 4, 7, 11, 18, 29, 47]
 */
const Builtin builtin_lucas = {.signature = "Z",
                               .bits = fibonacci_bits,
                               .exact = lucas_exact,
                               .mod = lucas_mod,
                               .approx = lucas_approx,
                               .decimal = lucas_digits};
