/* Integer roots and logarithms, and operations on bits. */
#include "builtin/builtin.h"
#include "domain/interval_domain.h"
#include "exact/digits.h"
#include "exact/divide.h"
#include "exact/multiply.h"
#include "kernel/word.h"

static Status take_root(Context *context, Value n, uint64_t degree, Value *out) {
    if (n.tag == VALUE_WORD && degree == 2) {
        *out = value_word((int64_t)word_isqrt((uint64_t)n.word));
        return STATUS_OK;
    }
    const double bits = value_bits(n);
    if (bits > 1e5) {
        const Cost product = big_mul_cost(context, bits);
        TRY(context_afford(context,
                           (Cost){.bytes = product.bytes, .seconds = 5 * product.seconds}));
    }
    LOCAL_MPZ(root);
    if (degree == 2)
        big_sqrt(context, root, AS_MPZ(n));
    else
        mpz_root(root, AS_MPZ(n), degree);
    *out = value_take_mpz(root);
    return STATUS_OK;
}

static Status isqrt_exact(const Call *call, Value *out) {
    return take_root(call->context, call->arguments[0], 2, out);
}

static Value isqrt_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    (void)count;
    return words[0] < 0 ? (Value){.tag = VALUE_NONE} : word_or_none(word_isqrt((uint64_t)words[0]));
}

/** isqrt(n)
 * elsewhere: sqrtint integer_sqrt
 * topic: digits
 * summary: the square root of n, rounded down
 * see: iroot issquare sqrt
 *
 * The greatest integer whose square is at most n, for n >= 0. PARI/GP calls it `sqrtint`.
 * OEIS A000196.
 *
 * Newton's method takes the time of a few products of this size.
 *
 * > isqrt(1e18 - 1)
 * 999999999
 * > isqrt(2e40)
 * 141421356237309504880
 */
const Builtin builtin_isqrt = {.signature = "n", .exact = isqrt_exact, .on_words = isqrt_on_words};

static Status iroot_exact(const Call *call, Value *out) {
    const Value n = call->arguments[0], k = call->arguments[1];
    if (k.tag == VALUE_WORD && (size_t)k.word < mpz_sizeinbase(AS_MPZ(n), 2))
        return take_root(call->context, n, (uint64_t)k.word, out);
    *out = value_word(value_sign(n));
    return STATUS_OK;
}

/** iroot(n, k)
 * elsewhere: sqrtnint integer_nthroot nth_root
 * topic: digits
 * summary: the k-th root of n, rounded down
 * see: isqrt ilog root
 *
 * The greatest integer whose k-th power is at most n, for n >= 0 and k >= 1. PARI/GP calls it
 * `sqrtnint`. For k = 3 it is OEIS A048766.
 *
 * Newton's method takes the time of a few products of this size.
 *
 * > [iroot(999, 3), iroot(1000, 3)]
 * [9, 10]
 */
const Builtin builtin_iroot = {.signature = "np", .exact = iroot_exact};

static Status ilog_check(const Call *call) {
    const Value base = call->arguments[1];
    if (base.tag == VALUE_WORD && base.word < 2)
        return CALL_FAIL(call, STATUS_UNDEFINED, "b must be at least 2, but is %s", BRIEF(base));
    return STATUS_OK;
}

/* An n that is too large to build is enclosed. If that leaves the answer open, n is built. */
static Status ilog_any(const Call *call, Value *out) {
    const Value n = call->arguments[0], base = call->arguments[1];
    if (n.tag == VALUE_WORD && base.tag == VALUE_WORD) {
        int64_t logarithm = 0;
        for (int64_t rest = n.word; rest >= base.word; rest /= base.word)
            logarithm++;
        *out = value_word(logarithm);
        return STATUS_OK;
    }
    for (mpfr_prec_t precision = 128; n.tag == VALUE_DEFERRED && precision <= 8192;
         precision *= 4) {
        LOCAL_INTERVAL(quotient, precision);
        LOCAL_INTERVAL(divisor, precision);
        LOCAL_MPZ(logarithm);
        const Status status = enclose_value(call->context, n, quotient);
        if (status == STATUS_IMPRECISE)
            continue;
        TRY(status);
        interval_set_value(divisor, base);
        interval_log2(divisor, divisor);
        interval_log2(quotient, quotient);
        interval_div(quotient, quotient, divisor);
        interval_floor(quotient, quotient);
        if (interval_get_unique_z(logarithm, quotient)) {
            *out = value_take_mpz(logarithm);
            return STATUS_OK;
        }
    }
    LOCAL_VALUE(built);
    uint64_t logarithm;
    Domain exact = domain_exact();
    TRY(number_in(call->context, n, &exact, &built));
    TRY(integer_logarithm(call->context, AS_MPZ(built), AS_MPZ(base), &logarithm));
    *out = value_unsigned(logarithm);
    return STATUS_OK;
}

/** ilog(n, b)
 * elsewhere: logint integer_log exact_log bit_length BitLength
 * topic: digits
 * summary: the logarithm of n to base b, rounded down
 * see: ndigits log iroot
 *
 * The greatest k with b^k <= n, for n >= 1 and b >= 2: one less than the number of digits of n in
 * base b. It is exact at the powers of b too. PARI/GP calls it `logint`. For b = 2 it is
 * OEIS A000523.
 *
 * A huge n is not built unless it is extremely close to a power of b.
 *
 * > [ilog(1e18 - 1, 10), ilog(1e18, 10)]
 * [17, 18]
 * > ilog(1e12!, 2)
 * 38420442097780
 */
const Builtin builtin_ilog = {.signature = "Pp", .check = ilog_check, .any = ilog_any};

static Status popcount_exact(const Call *call, Value *out) {
    *out = value_unsigned(mpz_popcount(ARGUMENT_MPZ(call, 0)));
    return STATUS_OK;
}

static Value popcount_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    (void)count;
    return words[0] < 0 ? (Value){.tag = VALUE_NONE}
                        : value_word(__builtin_popcountll((uint64_t)words[0]));
}

/** popcount(n)
 * elsewhere: hammingweight bit_count
 * keywords: Hamming weight, bits
 * topic: digits
 * summary: the number of ones in the binary digits of n
 * see: bin digitsum bitand
 *
 * For n >= 0, in time linear in its length. PARI/GP calls it `hammingweight`. OEIS A000120.
 *
 * > [popcount(n) for n in 0..7]
 * [0, 1, 1, 2, 1, 2, 2, 3]
 */
const Builtin builtin_popcount = {
    .signature = "n", .exact = popcount_exact, .on_words = popcount_on_words};

static Value combine_bits(const Call *call, bool is_and) {
    int64_t word = is_and ? -1 : 0;
    size_t i = 0;
    for (; i < call->count && call->arguments[i].tag == VALUE_WORD; i++)
        word = is_and ? word & call->arguments[i].word : word | call->arguments[i].word;
    if (i == call->count)
        return value_word(word);
    LOCAL_MPZ(result);
    for (mpz_set_si(result, word); i < call->count; i++)
        (is_and ? mpz_and : mpz_ior)(result, result, ARGUMENT_MPZ(call, i));
    return value_take_mpz(result);
}

static Status bitand_exact(const Call *call, Value *out) {
    *out = combine_bits(call, true);
    return STATUS_OK;
}

/** bitand(a, b, ...)
 * topic: digits
 * summary: the bits that are set in all the arguments
 * see: bitor xor popcount bin
 *
 * Takes any number of integers, or one list. A negative one is in two's complement, with endless
 * ones to the left, so that with no arguments the result is -1. The time is linear in their length.
 * OEIS A004198.
 *
 * > bitand(12, 10)
 * 8
 * > bitand(40, -40)
 * 8
 */
const Builtin builtin_bitand = {.signature = "z*", .exact = bitand_exact};

static Status bitor_exact(const Call *call, Value *out) {
    *out = combine_bits(call, false);
    return STATUS_OK;
}

/** bitor(a, b, ...)
 * topic: digits
 * summary: the bits that are set in any of the arguments
 * see: bitand xor popcount bin
 *
 * Takes any number of integers, or one list. A negative one is in two's complement, with endless
 * ones to the left. The time is linear in their length. OEIS A003986.
 *
 * > bitor(12, 10)
 * 14
 * > bitor(2^k for k in 0..7)
 * 255
 */
const Builtin builtin_bitor = {.signature = "z*", .exact = bitor_exact};
