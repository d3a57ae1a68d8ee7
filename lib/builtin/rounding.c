/* Rounding: to digits, to places and to integers. */
#include "builtin/builtin.h"

#include "approx/ball.h"
#include "domain/rounding.h"

static Status call_digits(const Call *call, size_t *count) {
    int64_t word = DEFAULT_DIGITS;
    if (call->count > 1 && call_word(call, 1, &word) != STATUS_OK)
        return CALL_FAIL(call, STATUS_REFUSED, "%s digits are more than the limit allows",
                         BRIEF(call->arguments[1]));
    *count = (size_t)word;
    return STATUS_OK;
}

static Status approx_exact(const Call *call, Value *out) {
    size_t digits = 0;
    TRY(call_digits(call, &digits));
    return approximate_value(call->context, call->arguments[0], digits, out);
}

/** approx(E)
 * approx(E, d)
 * elsewhere: N evalf float numerical_approx RealField
 * keywords: decimal, floating point, significant digits
 * topic: approximate
 * summary: E rounded to d significant digits, 20 by default, without building it
 * see: fixed ndigits round
 *
 * Every digit is right: the result is the exact value of E rounded to nearest, with ties away from
 * zero. There is no working precision to choose, and no limit on magnitude short of an exponent
 * with a million digits. It reaches through sums, products, variables and your own functions, and
 * maps over lists. The option `-d` applies it to every result.
 *
 * All d digits are shown, so a rounded value never passes for an exact one; only 0 prints as `0`.
 * With decimal exponent x, the form is positional for -5 <= x < d, and otherwise like `9.3326e157`.
 * Either reads back as input. The result stands for the rounded number, and arithmetic on it gives
 * a plain fraction again.
 *
 * E is evaluated in intervals that are sure to contain it, and the precision is raised until all of
 * the interval rounds alike, so cancellation costs time and never digits. A tie or an exact 0 never
 * settles that way, and is decided by the exact value. If that is irrational or too large, as for
 * `e - e`, the answer is a refusal with status 4 that gives the interval reached.
 *
 * For d up to 13, hardware doubles are tried first, with the same guarantee: a long loop is then many
 * times faster. Comparisons and `floor` do likewise.
 *
 * The time of factorials, binomials and powers hardly grows with their arguments. d may be a million
 * or more; the gamma function of a large argument then takes minutes.
 *
 * > approx(2/3, 5)
 * 0.66667
 * > approx(1e18!, 11)
 * 5.5970735673e17565705518096748181
 * > approx(exp(pi*sqrt(163)) - 640320^3 - 744, 10)
 * -7.499274028e-13
 * > approx([1/8, 2^100], 2)
 * [0.13, 1.3e30]
 * > approx(e - e)
 * ! 4 lies between
 */
const Builtin builtin_approx = {.signature = "e|p", .exact = approx_exact, .fractional = true};

static Status fixed_exact(const Call *call, Value *out) {
    size_t places = 0;
    TRY(call_digits(call, &places));
    return fixed_value(call->context, call->arguments[0], places, out);
}

/** fixed(E, p)
 * elsewhere: NumberForm
 * keywords: decimal places
 * topic: approximate
 * summary: E rounded to exactly p places after the point
 * see: approx round
 *
 * Like `approx`, this is the exact value rounded to nearest with ties away from zero, and it maps
 * over lists. All digits before the point are written. What rounds to zero has no minus sign.
 *
 * > fixed(7*(1 - C(60,20)/C(70,20)), 9)
 * 6.818741802
 * > fixed(1/2, 3)
 * 0.500
 * > fixed(e - e, 6)
 * 0.000000
 */
const Builtin builtin_fixed = {.signature = "en", .exact = fixed_exact, .fractional = true};

static Status ndigits_any(const Call *call, Value *out) {
    return count_digits(call->context, call->arguments[0], out);
}

/** ndigits(n)
 * elsewhere: IntegerLength
 * keywords: length of a number
 * topic: approximate
 * summary: the number of decimal digits of an integer, without building it
 * see: approx digits trailingzeros
 *
 * The sign is not counted, and 0 has one digit. The count is exact, at powers of ten too. It comes
 * from an enclosure of the logarithm; only a number that is very near a power of ten is built.
 *
 * > ndigits(1e18!)
 * 17565705518096748182
 * > [ndigits(10^1e5), ndigits(10^1e5 - 1), ndigits(-12), ndigits(0)]
 * [100001, 100000, 2, 1]
 * > ndigits(1/2)
 * ! 3 integer
 */
const Builtin builtin_ndigits = {.signature = "Z", .any = ndigits_any};

static Status floor_any(const Call *call, Value *out) {
    return round_in(call->context, call->arguments[0], ROUND_FLOOR, call->domain, out);
}

/** floor(x)
 * topic: core
 * summary: the greatest integer that is not above x
 * see: ceil round fixed
 *
 * x may be irrational or too large to build. Under `mod`, a huge fraction is not built if its
 * denominator is small. A real number that is an integer in disguise, such as `exp(log(2))`, is
 * refused with status 4, since no precision shows on which side of it x lies.
 *
 * > [floor(7/2), floor(-1/2), floor(1e20*pi)]
 * [3, -1, 314159265358979323846]
 * > floor(10^1e18/7) mod 1e6
 * 571428
 * > floor(exp(log(2)))
 * ! 4 cannot decide
 */
const Builtin builtin_floor = {
    .signature = "X", .any = floor_any, .ball = ball_floor, .rounds = true};

static Status ceil_any(const Call *call, Value *out) {
    return round_in(call->context, call->arguments[0], ROUND_CEILING, call->domain, out);
}

/** ceil(x)
 * elsewhere: ceiling
 * topic: core
 * summary: the least integer that is not below x
 * see: floor round
 *
 * As for `floor`, x may be irrational or too large to build.
 *
 * > [ceil(7/2), ceil(-1/2), ceil(log2(1000))]
 * [4, 0, 10]
 */
const Builtin builtin_ceil = {.signature = "X", .any = ceil_any, .ball = ball_ceil, .rounds = true};

static Status round_any(const Call *call, Value *out) {
    return round_in(call->context, call->arguments[0], ROUND_NEAREST, call->domain, out);
}

/** round(x)
 * topic: core
 * summary: the integer nearest to x
 * see: floor ceil fixed
 *
 * Ties go away from zero, where Python's go to the even integer. As for `floor`, x may be
 * irrational or too large to build. To keep places after the point, use `fixed`.
 *
 * > [round(5/2), round(-5/2), round(7/3)]
 * [3, -3, 2]
 * > round(20!/e)
 * 895014631192902121
 */
const Builtin builtin_round = {
    .signature = "X", .any = round_any, .ball = ball_round, .rounds = true};

/** frac(x)
 * elsewhere: FractionalPart
 * topic: core
 * summary: the fractional part, x - floor(x)
 * see: floor round
 *
 * It is at least 0 and below 1, for a negative x too. As for `floor`, x may be irrational.
 *
 * > [frac(7/2), frac(-1/3), frac(5)]
 * [1/2, 2/3, 0]
 * > approx(frac(10^30*pi), 6)
 * 0.502884
 */
const Builtin builtin_frac = {.signature = "X",
                              .formula = "frac(x) = x - floor(x)",
                              .fractional = true,
                              .ball = ball_frac,
                              .real = true};
