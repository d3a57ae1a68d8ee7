#include "domain/rational.h"

#include "exact/divide.h"
#include "exact/multiply.h"
#include "kernel/word.h"
#include "value/print.h"

#include <math.h>

/* What other operations cost, in multiplications of the same size. */
static const double DIVISION_COST = 5, GCD_COST = 40;
static const double SLOW_BITS = 1 << 16;

typedef struct {
    double numerator, denominator; /* the denominator 1 has size 0 */
} Sizes;

static Sizes sizes_of(Value rational) {
    if (rational.tag == VALUE_WORD)
        return (Sizes){word_bit_length(word_magnitude(rational.word)), 0};
    mpq_srcptr number = AS_MPQ(rational);
    return (Sizes){(double)mpz_sizeinbase(mpq_numref(number), 2),
                   rational.tag == VALUE_FRACTION ? (double)mpz_sizeinbase(mpq_denref(number), 2)
                                                  : 0};
}

double rational_size(Value rational) {
    const Sizes sizes = sizes_of(rational);
    return real_max(sizes.numerator, sizes.denominator);
}

double rational_result_size(Operation operation, Value left, Value right) {
    const Sizes a = sizes_of(left), b = sizes_of(right);
    const double crossed = real_max(a.numerator + b.denominator, a.denominator + b.numerator);
    if (operation == DIVIDE)
        return crossed;
    return real_max(operation == MULTIPLY ? a.numerator + b.numerator : crossed + 1,
                    a.denominator + b.denominator);
}

double rational_power_size(Value base, Value exponent) {
    mpq_srcptr number = AS_MPQ(base);
    const bool is_proper = mpz_cmpabs(mpq_numref(number), mpq_denref(number)) < 0;
    long shift;
    const double fraction =
        mpz_get_d_2exp(&shift, is_proper ? mpq_denref(number) : mpq_numref(number));
    const double bits = (double)shift + log2(fabs(fraction));
    return bits == 0 ? 0 : bits * fabs(value_to_double(exponent));
}

Status division_by_zero(Context *context) {
    return FAIL(context, STATUS_UNDEFINED, "division by zero");
}

/* `bits` is from above, by a bit or two that must not cause a refusal. */
static Status afford(Context *context, double bits, double shorter_bits, double multiplications) {
    if (bits < SLOW_BITS)
        return context_afford(context,
                              (Cost){.bits = bits - 2, .seconds = 1e-11 * bits * multiplications});
    if (context_stopping(context))
        return context_progress(context, "arithmetic", 0, 0);
    /* A long operand is taken in pieces as long as the short one. */
    const double piece = fmin(bits, real_max(2 * shorter_bits, 128));
    const Cost cost = big_mul_cost(context, piece);
    return context_afford(context, (Cost){bits - 2, cost.bytes + bits / 4,
                                          cost.seconds * multiplications * bits / piece});
}

static Value word_fraction(int64_t numerator, int64_t denominator) {
    const uint64_t shared = word_gcd(word_magnitude(numerator), word_magnitude(denominator));
    LOCAL_MPQ(fraction);
    mpq_set_ui(fraction, word_magnitude(numerator) / shared, word_magnitude(denominator) / shared);
    if ((numerator < 0) != (denominator < 0))
        mpq_neg(fraction, fraction);
    return value_take_mpq(fraction);
}

/* Most quotients of huge integers are meant to be exact, and need no gcd. */
static void divide_integers(Context *context, mpq_ptr quotient, mpz_srcptr a, mpz_srcptr b) {
    LOCAL_MPZ(shared);
    big_divide(context, mpq_numref(quotient), shared, a, b);
    if (mpz_sgn(shared) == 0)
        return;
    mpz_gcd(shared, shared, b);
    if (mpz_sgn(b) < 0)
        mpz_neg(shared, shared);
    mpz_divexact(mpq_numref(quotient), a, shared);
    mpz_divexact(mpq_denref(quotient), b, shared);
}

Status rational_operate(Context *context, Operation operation, Value left, Value right,
                        Value *out) {
    if (operation == DIVIDE && value_sign(right) == 0)
        return division_by_zero(context);
    if (operation == DIVIDE && left.tag == VALUE_WORD && right.tag == VALUE_WORD) {
        *out = word_fraction(left.word, right.word);
        return STATUS_OK;
    }
    const bool are_integers = value_is_integer(left) && value_is_integer(right);
    const double shorter =
        are_integers && operation <= SUBTRACT ? 0 : fmin(rational_size(left), rational_size(right));
    TRY(afford(context, rational_result_size(operation, left, right), shorter,
               are_integers && operation != DIVIDE ? 1 : GCD_COST));
    if (are_integers && operation != DIVIDE) {
        LOCAL_MPZ(result);
        if (operation == MULTIPLY)
            big_mul(context, result, AS_MPZ(left), AS_MPZ(right));
        else
            (operation == ADD ? mpz_add : mpz_sub)(result, AS_MPZ(left), AS_MPZ(right));
        *out = value_take_mpz(result);
        return STATUS_OK;
    }
    static void (*const operations[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                          mpq_div};
    LOCAL_MPQ(result);
    if (are_integers)
        divide_integers(context, result, AS_MPZ(left), AS_MPZ(right));
    else
        operations[operation](result, AS_MPQ(left), AS_MPQ(right));
    *out = value_take_mpq(result);
    return STATUS_OK;
}

static bool take_root(mpz_ptr number, mpz_srcptr degree) {
    if (mpz_cmpabs_ui(number, 1) <= 0)
        return true;
    return mpz_cmp_ui(degree, mpz_sizeinbase(number, 2)) < 0 &&
           mpz_root(number, number, mpz_get_ui(degree));
}

static Status raise_to(Context *context, mpz_ptr number, mpz_srcptr exponent) {
    if (mpz_cmpabs_ui(number, 1) <= 0) {
        mpz_pow_ui(number, number, mpz_sgn(exponent) == 0 ? 0 : mpz_odd_p(exponent) ? 1 : 2);
        return STATUS_OK;
    }
    LOCAL_MPZ(power);
    TRY(big_pow(context, power, number, mpz_get_ui(exponent)));
    mpz_swap(number, power);
    return STATUS_OK;
}

Status rational_power(Context *context, Value base, Value exponent, Value *out) {
    if (base.tag == VALUE_WORD && exponent.tag == VALUE_WORD && exponent.word >= 0 &&
        20 * (double)exponent.word <= fmin(context->limits.digits, 1000)) { /* 2^63 has 19 digits */
        LOCAL_MPZ(power);
        mpz_pow_ui(power, AS_MPZ(base), (uint64_t)exponent.word);
        *out = value_take_mpz(power);
        return STATUS_OK;
    }
    mpq_srcptr fraction = AS_MPQ(exponent);
    if (value_sign(base) == 0 && mpq_sgn(fraction) < 0)
        return division_by_zero(context);
    LOCAL_MPQ(result);
    mpq_set(result, AS_MPQ(base));
    if (exponent.tag == VALUE_FRACTION) {
        mpz_srcptr degree = mpq_denref(fraction);
        if (mpq_sgn(result) < 0 && mpz_even_p(degree))
            return FAIL(context, STATUS_UNDEFINED,
                        "a negative number has no real root of even degree");
        TRY(afford(context, rational_size(base), rational_size(base), DIVISION_COST));
        if (!take_root(mpq_numref(result), degree) || !take_root(mpq_denref(result), degree))
            return FAIL(context, STATUS_IRRATIONAL, "this power of %s is irrational", BRIEF(base));
    }
    TRY(context_afford(context, (Cost){.bits = rational_power_size(base, exponent)}));
    TRY(raise_to(context, mpq_numref(result), mpq_numref(fraction)));
    TRY(raise_to(context, mpq_denref(result), mpq_numref(fraction)));
    if (mpq_sgn(fraction) < 0)
        mpq_inv(result, result);
    *out = value_take_mpq(result);
    return STATUS_OK;
}

static void divide(Context *context, bool wants_remainder, mpz_ptr out, mpz_srcptr a,
                   mpz_srcptr b) {
    big_divide(context, wants_remainder ? NULL : out, wants_remainder ? out : NULL, a, b);
}

/* a/b over c/d is ad over bc, and its remainder is in units of 1/(bd). */
static Status divide_with_remainder(Context *context, Value left, Value right, bool wants_remainder,
                                    Value *out) {
    if (value_sign(right) == 0)
        return division_by_zero(context);
    TRY(afford(context, rational_result_size(DIVIDE, left, right), rational_size(right),
               DIVISION_COST));
    mpq_srcptr x = AS_MPQ(left), y = AS_MPQ(right);
    if (value_is_integer(left) && value_is_integer(right)) {
        LOCAL_MPZ(result);
        divide(context, wants_remainder, result, mpq_numref(x), mpq_numref(y));
        *out = value_take_mpz(result);
        return STATUS_OK;
    }
    LOCAL_MPQ(result);
    LOCAL_MPZ(dividend);
    LOCAL_MPZ(divisor);
    mpz_mul(dividend, mpq_numref(x), mpq_denref(y));
    mpz_mul(divisor, mpq_denref(x), mpq_numref(y));
    divide(context, wants_remainder, mpq_numref(result), dividend, divisor);
    if (wants_remainder) {
        mpz_mul(mpq_denref(result), mpq_denref(x), mpq_denref(y));
        mpq_canonicalize(result);
    }
    *out = value_take_mpq(result);
    return STATUS_OK;
}

Status rational_floor_divide(Context *context, Value left, Value right, Value *out) {
    return divide_with_remainder(context, left, right, false, out);
}

Status rational_remainder(Context *context, Value left, Value right, Value *out) {
    return divide_with_remainder(context, left, right, true, out);
}
