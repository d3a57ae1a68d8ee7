#include "domain/bounds.h"

#include "domain/integers.h"
#include "kernel/word.h"

#include <float.h>
#include <math.h>

typedef struct {
    Object object;
    Bounds bounds;
} Bounded;

static const ObjectType bounded_type = {.noun = "a number"};
static const Bounds NOTHING_KNOWN = {-INFINITY, INFINITY, 0};

/* Moves an end outward by far more than any rounding here has moved it. A low end that overflowed
 * is still at least half of DBL_MAX, and NaN, from 0 times infinity, bounds nothing. */
static double lowered(double end) {
    if (isnan(end))
        return -INFINITY;
    return end > DBL_MAX / 2 ? DBL_MAX / 2 : end - fabs(end) * 0x1p-40 - DBL_MIN;
}

static Bounds widened(double low, double high, uint64_t denominator) {
    return (Bounds){lowered(low), -lowered(-high), denominator};
}

Value bounded_value(Bounds bounds) {
    Bounded *bounded = object_new(&bounded_type, sizeof *bounded);
    bounded->bounds = bounds;
    return value_object(VALUE_INEXACT, bounded);
}

static uint64_t magnitude_or_zero(mpz_srcptr number) {
    return mpz_size(number) == 1 ? mpz_getlimbn(number, 0) : 0;
}

static uint64_t product_or_zero(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? 0 : product;
}

Bounds bounds_of_number(Value number) {
    if (number.tag == VALUE_INEXACT)
        return ((const Bounded *)number.object)->bounds;
    const double estimate = value_to_double(number);
    return widened(estimate, estimate, magnitude_or_zero(mpq_denref(AS_MPQ(number))));
}

static double end_to_double(const Scaled *end, mpfr_rnd_t rounding) {
    if (scaled_is_plain(end))
        return mpfr_get_d(end->mantissa, rounding);
    return mpz_sgn(end->scale) < 0 ? 0 : copysign(INFINITY, scaled_sign(end));
}

Value bounded_integer(const Interval *enclosure) {
    if (!enclosure)
        return bounded_value((Bounds){-INFINITY, INFINITY, 1});
    return bounded_value(widened(end_to_double(&enclosure->low, MPFR_RNDD),
                                 end_to_double(&enclosure->high, MPFR_RNDU), 1));
}

static Bounds product_of(Bounds a, Bounds b) {
    const double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    const uint64_t denominator = product_or_zero(a.denominator, b.denominator);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < 4; i++) {
        if (isnan(corners[i]))
            return (Bounds){-INFINITY, INFINITY, denominator};
        low = fmin(low, corners[i]);
        high = fmax(high, corners[i]);
    }
    return widened(low, high, denominator);
}

/* Only an exact number is known not to be zero, and has a numerator that is known. */
static Status reciprocal_of(Context *context, Value number, Bounds *bounds) {
    if (number.tag == VALUE_INEXACT)
        return FAIL(context, STATUS_REFUSED, "nothing bounds the denominator of this quotient");
    LOCAL_MPQ(reciprocal);
    LOCAL_VALUE(value);
    mpq_inv(reciprocal, AS_MPQ(number));
    value = value_take_mpq(reciprocal);
    *bounds = bounds_of_number(value);
    return STATUS_OK;
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    (void)self;
    const Bounds a = bounds_of_number(left);
    Bounds b = bounds_of_number(right);
    if (operation == DIVIDE)
        TRY(reciprocal_of(context, right, &b));
    if (operation == SUBTRACT)
        b = (Bounds){-b.high, -b.low, b.denominator};
    if (operation >= MULTIPLY) {
        *out = bounded_value(product_of(a, b));
        return STATUS_OK;
    }
    const uint64_t shared = word_gcd(a.denominator, b.denominator);
    const uint64_t denominator =
        shared ? product_or_zero(a.denominator / shared, b.denominator) : 0;
    *out = bounded_value(widened(a.low + b.low, a.high + b.high, denominator));
    return STATUS_OK;
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    (void)self;
    Bounds a = bounds_of_number(base), e;
    bool is_integer, is_natural;
    TRY(decide_integer(context, exponent, &e, &is_integer));
    if (!is_integer)
        return STATUS_UNABLE;
    TRY(integer_at_least(context, exponent, &e, 0, &is_natural));
    if (!is_natural) {
        TRY(reciprocal_of(context, base, &a));
        e = (Bounds){-e.high, -e.low, 1};
    }
    Bounds result =
        a.low >= 1 ? widened(pow(a.low, fmax(e.low, 0)), pow(a.high, e.high), 0) : NOTHING_KNOWN;
    /* A denominator above 1 leaves the word before its 64th power. */
    result.denominator = a.denominator == 1 || e.high < 64;
    for (int i = 1; i <= e.high && i <= 64 && a.denominator != 1; i++)
        result.denominator = product_or_zero(result.denominator, a.denominator);
    *out = bounded_value(result);
    return STATUS_OK;
}

static const DomainType bounds_type = {operate, power};

Status bounds_of(Context *context, Value value, Bounds *bounds) {
    Domain domain = {&bounds_type, {DOMAIN_BOUNDS, 0, 0}, 16 * context->thresholds.kept_bits};
    LOCAL_VALUE(number);
    const Status status = number_in(context, value, &domain, &number);
    *bounds = status == STATUS_OK ? bounds_of_number(number) : NOTHING_KNOWN;
    return status_gives_way(status) ? STATUS_OK : status;
}
