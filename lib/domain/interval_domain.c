#include "domain/interval_domain.h"

#include "domain/deferred.h"
#include "domain/integers.h"
#include "domain/rational.h"

#include <math.h>

/* A step that lacks more bits than this is not worth following. */
static const double MAX_SHORTFALL = MAX_ANGLE_BITS;

enum { BITS_BESIDE_BALLS = 64 };

mpfr_prec_t interval_domain_precision(const Domain *domain) {
    return ((const IntervalDomain *)domain)->precision;
}

void interval_domain_ask(Domain *domain, double bits) {
    IntervalDomain *self = (IntervalDomain *)domain;
    if (bits > self->shortfall && bits <= MAX_SHORTFALL)
        self->shortfall = bits;
}

/* The least magnitude counts: an interval that has merely grown wide says nothing of the value. */
void interval_domain_ask_units(Domain *domain, Value number) {
    if (number.tag == VALUE_INEXACT)
        interval_domain_ask(domain, interval_least_log2_estimate(value_interval(number)));
    else
        interval_domain_ask(domain, rational_size(number));
}

Value interval_value_new(Domain *domain) {
    return value_of_precision(interval_domain_precision(domain));
}

static Status imprecise(Context *context) {
    return FAIL(context, STATUS_IMPRECISE,
                "a divisor may still be 0, or an argument outside its function's domain");
}

Status interval_value_finish(Context *context, Value *filled, Value *out) {
    if (interval_is_unknown(value_interval(*filled))) {
        value_clear(filled);
        return imprecise(context);
    }
    *out = value_take(filled);
    return STATUS_OK;
}

void interval_set_value(Interval *out, Value number) {
    if (number.tag == VALUE_WORD)
        interval_set_si(out, number.word);
    else if (number.tag == VALUE_INEXACT)
        interval_set(out, value_interval(number));
    else
        interval_set_q(out, AS_MPQ(number));
}

/* The operand's own interval, or `spare` set to it. */
static const Interval *as_interval(Value number, Interval *spare) {
    if (number.tag == VALUE_INEXACT)
        return value_interval(number);
    interval_set_value(spare, number);
    return spare;
}

static void operate_on_intervals(Interval *out, Operation operation, Value left, Value right) {
    static void (*const operations[])(Interval *, const Interval *, const Interval *) = {
        interval_add, interval_sub, interval_mul, interval_div};
    if (value_is_rational(left) && value_is_rational(right)) {
        LOCAL_INTERVAL(other, interval_precision(out));
        operations[operation](out, as_interval(left, out), as_interval(right, other));
    } else {
        operations[operation](out, as_interval(left, out), as_interval(right, out));
    }
}

/* At high precision, a short fraction is far cheaper to apply than to convert. */
static bool is_short(Value number, mpfr_prec_t precision) {
    return precision > 1024 && value_is_rational(number) &&
           8 * rational_size(number) < (double)precision;
}

static void scale_by_rational(Interval *out, Value number, mpq_srcptr factor, bool divides) {
    interval_mul_z(out, as_interval(number, out),
                   divides ? mpq_denref(factor) : mpq_numref(factor));
    interval_div_z(out, out, divides ? mpq_numref(factor) : mpq_denref(factor));
}

static Ball operate_on_balls(Operation operation, Ball x, Ball y) {
    return operation <= SUBTRACT   ? ball_add(x, operation == ADD ? y : ball_neg(y))
             : operation == MULTIPLY ? ball_mul(x, y)
                                   : ball_div(x, y);
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    if (domain_is_hardware(self) &&
        keep_ball(operate_on_balls(operation, number_ball(left), number_ball(right)), out))
        return STATUS_OK;
    if (operation == DIVIDE && right.tag == VALUE_INEXACT &&
        interval_is_zero(value_interval(right)))
        return division_by_zero(context);
    Value result = interval_value_new(self);
    Interval *interval = value_interval(result);
    const mpfr_prec_t precision = interval_precision(interval);
    if (operation >= MULTIPLY && is_short(right, precision))
        scale_by_rational(interval, left, AS_MPQ(right), operation == DIVIDE);
    else if (operation == MULTIPLY && is_short(left, precision))
        scale_by_rational(interval, right, AS_MPQ(left), false);
    else
        operate_on_intervals(interval, operation, left, right);
    if (operation <= SUBTRACT && scaled_sign(&interval->low) != scaled_sign(&interval->high))
        interval_domain_ask_units(self, left); /* everything cancelled */
    return interval_value_finish(context, &result, out);
}

static Status raise_to_rational(Context *context, Interval *out, const Interval *base,
                                mpq_srcptr exponent) {
    if (interval_is_zero(base) && mpq_sgn(exponent) < 0)
        return division_by_zero(context);
    mpz_srcptr degree = mpq_denref(exponent);
    if (mpz_cmp_ui(degree, 1) == 0) {
        interval_pow_z(out, base, mpq_numref(exponent));
        return STATUS_OK;
    }
    if (mpz_even_p(degree) && interval_is_negative(base))
        return FAIL(context, STATUS_UNDEFINED, "a negative number has no real root of even degree");
    if (mpz_even_p(degree) && scaled_sign(&base->low) < 0)
        return imprecise(context);
    LOCAL_INTERVAL(root, interval_precision(base));
    interval_abs(root, base);
    interval_root(root, root, degree);
    if (scaled_sign(&base->high) <= 0)
        interval_neg(root, root);
    else if (scaled_sign(&base->low) < 0)
        scaled_neg(&root->low, &root->high, MPFR_RNDD);
    interval_pow_z(out, root, mpq_numref(exponent));
    return STATUS_OK;
}

/* An exponent of this many bits magnifies the error of the base as much. */
static Status raise_value(Context *context, Domain *self, Interval *out, Value base,
                          mpq_srcptr exponent) {
    const mpfr_prec_t length = (mpfr_prec_t)mpz_sizeinbase(mpq_numref(exponent), 2);
    const bool overflows = length > MAX_SCALE_BITS && mpz_size(mpq_denref(exponent)) == 1;
    const bool is_long = length > 64 || mpz_cmp_ui(mpq_denref(exponent), 32) > 0;
    const mpfr_prec_t precision = interval_precision(out) + (overflows ? 0 : length);
    if (precision > 4096)
        TRY(context_afford(context, (Cost){.seconds = (is_long ? 400 : 2 * (double)length) *
                                                      multiplication_seconds((double)precision)}));
    LOCAL_INTERVAL(enclosure, precision);
    if (base.tag == VALUE_INEXACT)
        interval_domain_ask(self, (double)length);
    interval_set_value(enclosure, base);
    return raise_to_rational(context, out, enclosure, exponent);
}

/* A base that may be negative needs an exponent that is known to be rational, and its parity. */
static Status raise_signed(Context *context, Domain *self, Interval *out, Value base,
                           Value exponent, const Interval *enclosed) {
    LOCAL_INTERVAL(magnitude, interval_precision(out));
    interval_set_value(magnitude, base);
    const bool is_negative = interval_is_negative(magnitude);
    Bounds bounds;
    bool is_integer = false;
    const Status status = decide_integer(context, exponent, &bounds, &is_integer);
    if (status == STATUS_IRRATIONAL) {
        LOCAL_INTERVAL(whole, interval_precision(enclosed));
        interval_floor(whole, enclosed);
        if (!is_negative || !interval_is_point(whole) || !interval_is_below(whole, enclosed))
            return imprecise(context);
        return FAIL(context, STATUS_UNDEFINED,
                    "a negative number has no real power with an irrational exponent");
    }
    TRY(status);
    if (!is_integer) {
        Domain exact = domain_exact();
        LOCAL_VALUE(fraction);
        TRY(number_in(context, exponent, &exact, &fraction));
        return raise_value(context, self, out, base, AS_MPQ(fraction));
    }
    LOCAL_MPZ(parity);
    TRY(integer_residue(context, exponent, AS_MPZ(value_word(2)), parity));
    interval_abs(magnitude, magnitude);
    interval_pow(out, magnitude, enclosed);
    if (mpz_odd_p(parity) && is_negative)
        interval_neg(out, out);
    else if (mpz_odd_p(parity))
        scaled_neg(&out->low, &out->high, MPFR_RNDD);
    return STATUS_OK;
}

static Status raise_to_deferred(Context *context, Domain *self, Interval *out, Value base,
                                Value exponent) {
    LOCAL_VALUE(number);
    TRY(number_in(context, exponent, self, &number));
    if (value_is_rational(number))
        return raise_value(context, self, out, base, AS_MPQ(number));
    const Interval *enclosed = value_interval(number);
    LOCAL_INTERVAL(enclosure, interval_precision(out));
    interval_set_value(enclosure, base);
    if (interval_is_zero(enclosure) && interval_is_negative(enclosed))
        return division_by_zero(context);
    if (interval_least_log2_estimate(enclosed) < MAX_SCALE_BITS)
        interval_domain_ask_units(self, number);
    if (scaled_sign(&enclosure->low) < 0)
        return raise_signed(context, self, out, base, exponent, enclosed);
    interval_pow(out, enclosure, enclosed);
    return STATUS_OK;
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    if (domain_is_hardware(self)) {
        LOCAL_VALUE(number);
        TRY(number_in(context, exponent, self, &number));
        if (keep_ball(ball_pow(number_ball(base), number_ball(number)), out))
            return STATUS_OK;
    }
    LOCAL_VALUE(result);
    result = interval_value_new(self);
    if (exponent.tag == VALUE_DEFERRED)
        TRY(raise_to_deferred(context, self, value_interval(result), base, exponent));
    else
        TRY(raise_value(context, self, value_interval(result), base, AS_MPQ(exponent)));
    return interval_value_finish(context, &result, out);
}

static const DomainType interval_type = {.operate = operate, .power = power};

IntervalDomain interval_domain(const Context *context, mpfr_prec_t precision) {
    /* An exact number no longer than the precision costs no more than an interval. */
    const double least = context->thresholds.kept_bits;
    const double kept_bits = least >= 63 ? fmax(least, (double)precision) : least;
    const DomainKey key = {DOMAIN_INTERVAL, (uint64_t)precision, 0};
    return (IntervalDomain){{&interval_type, key, kept_bits}, precision, 0};
}

IntervalDomain hardware_domain(const Context *context) {
    IntervalDomain domain = interval_domain(context, BITS_BESIDE_BALLS);
    domain.domain.key.second = true;
    return domain;
}

Ball value_ball(Context *context, Value value) {
    value = value_plain(value);
    if (value.tag != VALUE_DEFERRED)
        return number_ball(value);
    IntervalDomain domain = hardware_domain(context);
    LOCAL_VALUE(number);
    const Value known = deferred_recall(value, domain.domain.key);
    if (known.tag != VALUE_NONE)
        return number_ball(known);
    MPFR_SCOPE(context);
    return number_in(context, value, &domain.domain, &number) == STATUS_OK ? number_ball(number)
                                                                           : ball_unknown();
}

Status enclose_value(Context *context, Value value, Interval *out) {
    IntervalDomain domain = interval_domain(context, interval_precision(out));
    LOCAL_VALUE(number);
    TRY(number_in(context, value, &domain.domain, &number));
    interval_set_value(out, number);
    return STATUS_OK;
}
