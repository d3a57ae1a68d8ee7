/* Continued fractions, and what they find. A real number is known by its floor at ever finer scales. */
#include "builtin/builtin.h"
#include "domain/deferred.h"
#include "exact/continued_fraction.h"

#include <math.h>

/* What the scale may reach beyond four times what a usual number needs. */
enum { SPARE_BITS = 1 << 17 };

/* Answers for all numbers from `low` to `high` alike, or else gives STATUS_IMPRECISE. */
typedef Status (*Settler)(const Call *call, mpq_srcptr low, mpq_srcptr high, Value *out);

static Status enclose_at_scale(const Call *call, uint64_t bits, mpq_ptr low, mpq_ptr high) {
    Domain exact = domain_exact();
    LOCAL_VALUE(scale);
    LOCAL_VALUE(scaled);
    LOCAL_VALUE(floor);
    TRY(context_afford(call->context, (Cost){.bits = (double)bits}));
    mpz_ui_pow_ui(mpq_denref(low), 2, bits);
    scale = value_from_mpz(mpq_denref(low));
    scaled = deferred_operation(MULTIPLY, call->arguments[0], scale);
    TRY(builtin_call(call->context, &exact, "floor", &scaled, 1, &floor));
    mpz_set(mpq_numref(low), AS_MPZ(value_plain(floor)));
    mpq_set(high, low);
    mpz_add_ui(mpq_numref(high), mpq_numref(high), 1);
    return STATUS_OK;
}

/* `bits` is what a real usually needs, or infinite if only a fraction will do. */
static Status settle(const Call *call, Settler settler, double bits, Value *out) {
    Domain exact = domain_exact();
    LOCAL_VALUE(x);
    const Status status = number_in(call->context, call->arguments[0], &exact, &x);
    if (status == STATUS_OK)
        return settler(call, AS_MPQ(x), AS_MPQ(x), out);
    if (status != STATUS_IRRATIONAL && status != STATUS_TOO_LARGE)
        return status;
    if (status == STATUS_IRRATIONAL && isinf(bits))
        return FAIL_WITH_HINT(
            call->context, STATUS_REFUSED, "say how many terms, as in `contfrac(pi, 10)`",
            "%s: x is not known to be a fraction, so its terms may not end", call->name);
    TRY(context_afford(call->context, (Cost){.bits = bits}));
    LOCAL_MPQ(low);
    LOCAL_MPQ(high);
    for (uint64_t scale = (uint64_t)bits; (double)scale < 4 * bits + SPARE_BITS; scale *= 2) {
        TRY(enclose_at_scale(call, scale, low, high));
        const Status settled = settler(call, low, high, out);
        if (settled != STATUS_IMPRECISE)
            return settled;
    }
    return CALL_FAIL(call, STATUS_REFUSED, "x cannot be told from a fraction that would decide it");
}

static Status give_terms(const Call *call, mpq_srcptr low, mpq_srcptr high, Value *out) {
    const Value n = call->arguments[call->count - 1];
    const size_t most = call->count > 1 && n.tag == VALUE_WORD ? (size_t)n.word : SIZE_MAX;
    LOCAL_INTEGERS(terms);
    TRY(shared_partial_quotients(call->context, &terms, low, high, most));
    if (terms.count < most && !mpq_equal(low, high))
        return STATUS_IMPRECISE;
    *out = list_new(terms.count);
    for (size_t i = 0; i < terms.count; i++)
        list_push(*out, value_take_mpz(terms.items[i]));
    return STATUS_OK;
}

/* By Lochs's theorem a term takes 3.42 bits. */
static Status contfrac_any(const Call *call, Value *out) {
    return settle(call, give_terms, call->count > 1 ? 3.6 * call_double(call, 1) + 64 : INFINITY,
                  out);
}

/** contfrac(x)
 * contfrac(x, n)
 * elsewhere: ContinuedFraction continued_fraction
 * topic: approximate
 * summary: the continued fraction of x, or its first n terms
 * see: convergents bestapprox pell
 *
 * The list [a0, a1, a2, ...] with x = a0 + 1/(a1 + 1/(a2 + ...)). a0 is `floor(x)`, and the rest are
 * positive. That of a fraction ends, and never in a 1 after a0. Any other real needs n.
 *
 * Each term is certain: the precision rises until all numbers that x may be have it. The time is
 * nearly linear, and a million terms of pi take seconds.
 *
 * > contfrac(415/93)
 * [4, 2, 6, 7]
 * > contfrac(pi, 5)
 * [3, 7, 15, 1, 292]
 * > contfrac(sqrt(7))
 * ! 4 may not end
 */
const Builtin builtin_contfrac = {.signature = "X|n", .any = contfrac_any};

static Status convergents_exact(const Call *call, Value *out) {
    const List *terms = value_list(call->arguments[0]);
    double bits = 0, bytes = 0;
    for (size_t i = 0; i < terms->count; i++) {
        const Value term = value_plain(list_at(terms, i));
        if (!value_is_integer(term) || (i > 0 && value_sign(term) <= 0))
            return CALL_FAIL(call, STATUS_UNDEFINED, "term %zu must be %s integer, but is %s", i,
                             i ? "a positive" : "an", BRIEF(term));
        bits += value_bits(term) + 1;
        bytes += 100 + bits / 4;
    }
    TRY(context_afford(call->context, (Cost){.bits = bits, .bytes = bytes}));
    LOCAL_MPQ(last);
    LOCAL_MPQ(before);
    LOCAL_MPQ(copy);
    mpz_swap(mpq_numref(last), mpq_denref(last));
    *out = list_new(terms->count);
    for (size_t i = 0; i < terms->count; i++) {
        mpz_srcptr term = AS_MPZ(value_plain(list_at(terms, i)));
        mpz_addmul(mpq_numref(before), mpq_numref(last), term);
        mpz_addmul(mpq_denref(before), mpq_denref(last), term);
        mpq_swap(last, before);
        mpq_set(copy, last);
        list_push(*out, value_take_mpq(copy));
    }
    return STATUS_OK;
}

/** convergents(L)
 * elsewhere: contfracpnqn
 * topic: approximate
 * summary: the value of each start of a continued fraction
 * see: contfrac bestapprox
 *
 * L holds integers, which are positive after the first. The last item is the value of the whole.
 *
 * > convergents([3, 7, 15])
 * [3, 22/7, 333/106]
 * > convergents(contfrac(sqrt(2), 5))
 * [1, 3/2, 7/5, 17/12, 41/29]
 */
const Builtin builtin_convergents = {
    .signature = "l", .exact = convergents_exact, .fractional = true};

/* The nearest fraction never falls as x rises. */
static Status give_nearest(const Call *call, mpq_srcptr low, mpq_srcptr high, Value *out) {
    LOCAL_MPQ(end);
    LOCAL_MPQ(first);
    LOCAL_MPQ(second);
    for (size_t i = 0; i < 2; i++) {
        mpq_set(end, i ? high : low);
        mpq_canonicalize(end);
        TRY(nearest_fraction(call->context, i ? second : first, end, ARGUMENT_MPZ(call, 1)));
    }
    if (!mpq_equal(first, second))
        return STATUS_IMPRECISE;
    *out = value_take_mpq(first);
    return STATUS_OK;
}

static Status bestapprox_any(const Call *call, Value *out) {
    return settle(call, give_nearest, 2 * value_bits(call->arguments[1]) + 64, out);
}

/** bestapprox(x, q)
 * elsewhere: bestappr Rationalize limit_denominator
 * keywords: rational approximation
 * topic: approximate
 * summary: the fraction nearest to x whose denominator is at most q
 * see: contfrac convergents round
 *
 * x is any real, and q is positive. Of two that are as near, it is the one with the smaller
 * denominator, and then the lower. It need not be a convergent, as `bestappr` in PARI/GP always is.
 *
 * > bestapprox(pi, 1000)
 * 355/113
 * > bestapprox(pi, 100)
 * 311/99
 */
const Builtin builtin_bestapprox = {.signature = "Xp", .any = bestapprox_any, .fractional = true};

static Status pell_exact(const Call *call, Value *out) {
    if (mpz_perfect_square_p(ARGUMENT_MPZ(call, 0)))
        return CALL_FAIL(call, STATUS_UNDEFINED, "%s is a square, so only y = 0 will do",
                         BRIEF(call->arguments[0]));
    LOCAL_MPZ(x);
    LOCAL_MPZ(y);
    TRY(solve_pell(call->context, x, y, ARGUMENT_MPZ(call, 0)));
    *out = list_pair(value_take_mpz(x), value_take_mpz(y));
    return STATUS_OK;
}

/** pell(d)
 * elsewhere: diop_DN
 * keywords: Pell equation, Diophantine
 * topic: primes
 * summary: the least [x, y] with x^2 - d y^2 = 1 and y > 0
 * see: contfrac twosquares
 *
 * For a positive d that is no square. Every other solution is a power of x + y sqrt(d). OEIS A002350
 * and A002349.
 *
 * It multiplies out one period of the continued fraction of sqrt(d). That may have some sqrt(d) terms,
 * and x as many digits: d near 10^12 takes under a second.
 *
 * > pell(61)
 * [1766319049, 226153980]
 * > pell(49)
 * ! 3 is a square
 */
const Builtin builtin_pell = {.signature = "p", .exact = pell_exact};
