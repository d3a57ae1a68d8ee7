#include "series/growth.h"

#include "series/graph.h"

#include <math.h>

static const TurnCurve UNBOUNDED = {{0}, 0};

TurnCurve curve_constant(int64_t number) {
    return (TurnCurve){{number}, 1};
}

double curve_least(TurnCurve a) {
    for (size_t i = 1; i < CURVE_TERMS; i++)
        if (a.terms[i] < 0)
            return -INFINITY;
    if (a.divisor == 0)
        return -INFINITY;
    const int64_t whole = a.terms[0] / a.divisor - (a.terms[0] % a.divisor < 0);
    return whole < -FAR_ORDER ? -INFINITY : (double)(whole < FAR_ORDER ? whole : FAR_ORDER);
}

static TurnCurve curve_reduced(TurnCurve a) {
    uint64_t common = (uint64_t)a.divisor;
    for (size_t i = 0; i < CURVE_TERMS; i++)
        common = word_gcd(common, word_magnitude(a.terms[i]));
    for (size_t i = 0; i < CURVE_TERMS; i++)
        a.terms[i] /= (int64_t)common;
    a.divisor /= (int64_t)common;
    return a;
}

static TurnCurve curve_multiply(TurnCurve a, TurnCurve b) {
    TurnCurve product = UNBOUNDED;
    bool is_lost = __builtin_mul_overflow(a.divisor, b.divisor, &product.divisor);
    for (size_t i = 0; i < CURVE_TERMS; i++)
        for (size_t j = 0; j < CURVE_TERMS; j++) {
            int64_t term;
            is_lost |= __builtin_mul_overflow(a.terms[i], b.terms[j], &term);
            is_lost |= i + j >= CURVE_TERMS ? term != 0
                                            : __builtin_add_overflow(product.terms[i + j], term,
                                                                     &product.terms[i + j]);
        }
    return is_lost || product.divisor == 0 ? UNBOUNDED : curve_reduced(product);
}

static TurnCurve curve_negate(TurnCurve a) {
    return curve_multiply(a, curve_constant(-1));
}

/* Their sum, or else the lesser of each two terms, which lies below both. */
static TurnCurve curve_join(TurnCurve a, TurnCurve b, bool adds) {
    TurnCurve joined = UNBOUNDED;
    bool is_lost = __builtin_mul_overflow(a.divisor, b.divisor, &joined.divisor);
    for (size_t i = 0; i < CURVE_TERMS; i++) {
        int64_t x, y;
        is_lost |= __builtin_mul_overflow(a.terms[i], b.divisor, &x);
        is_lost |= __builtin_mul_overflow(b.terms[i], a.divisor, &y);
        joined.terms[i] = x < y ? x : y;
        is_lost |= adds && __builtin_add_overflow(x, y, &joined.terms[i]);
    }
    return is_lost || joined.divisor == 0 ? UNBOUNDED : curve_reduced(joined);
}

/* A lower bound that outgrows the words falls back to its least value. */
static TurnCurve or_at_least(TurnCurve a, double least) {
    return a.divisor != 0 || !(least >= -(double)FAR_ORDER)
               ? a
               : curve_constant((int64_t)fmin(least, (double)FAR_ORDER));
}

static bool is_far(TurnCurve a) {
    return curve_least(a) >= (double)FAR_ORDER;
}

static TurnCurve curve_lesser(TurnCurve a, TurnCurve b) {
    if (is_far(a) || is_far(b))
        return is_far(a) && is_far(b) ? curve_constant(FAR_ORDER) : is_far(a) ? b : a;
    return or_at_least(curve_join(a, b, false), fmin(curve_least(a), curve_least(b)));
}

Envelope envelope_exactly(int64_t top, int64_t bottom) {
    return (Envelope){{{top}, bottom}, {{top}, bottom}};
}

Envelope envelope_of_line(int64_t first, int64_t step) {
    return (Envelope){{{first, step}, 1}, {{first, step}, 1}};
}

static bool is_exact(Envelope a) {
    return a.low.divisor != 0 && memcmp(&a.low, &a.high, sizeof a.low) == 0;
}

static bool is_fixed(Envelope a) {
    return is_exact(a) && memcmp(&a.low.terms[1], &UNBOUNDED.terms[1],
                                 (CURVE_TERMS - 1) * sizeof *a.low.terms) == 0;
}

bool envelope_is_integer(Envelope a, int64_t *integer) {
    *integer = a.low.terms[0];
    return is_fixed(a) && a.low.divisor == 1;
}

static Envelope envelope_negate(Envelope a) {
    return (Envelope){curve_negate(a.high), curve_negate(a.low)};
}

static bool is_natural(Envelope a) {
    return curve_least(a.low) >= 0;
}

static Envelope envelope_multiply(Envelope a, Envelope b) {
    if (is_fixed(a) && !is_fixed(b))
        return envelope_multiply(b, a);
    if (is_fixed(b) && b.low.terms[0] == 0)
        return b;
    if (!is_natural(a) && is_natural(envelope_negate(a)))
        return envelope_negate(envelope_multiply(envelope_negate(a), b));
    if (!is_natural(b) && is_natural(envelope_negate(b)))
        return envelope_negate(envelope_multiply(a, envelope_negate(b)));
    const Envelope product = {curve_multiply(a.low, b.low), curve_multiply(a.high, b.high)};
    if (is_natural(a) && is_natural(b))
        return (Envelope){or_at_least(product.low, curve_least(a.low) * curve_least(b.low)),
                          product.high};
    return (is_exact(a) && is_exact(b)) || (is_exact(b) && is_natural(b))
               ? product
               : (Envelope){UNBOUNDED, UNBOUNDED};
}

Envelope envelope_operate(Operation operation, Envelope a, Envelope b) {
    if (operation == MULTIPLY)
        return envelope_multiply(a, b);
    if (operation == DIVIDE) {
        const int64_t top = b.low.terms[0];
        if (!is_fixed(b) || top == 0 || top == INT64_MIN)
            return (Envelope){UNBOUNDED, UNBOUNDED};
        return envelope_multiply(a, top > 0 ? envelope_exactly(b.low.divisor, top)
                                            : envelope_exactly(-b.low.divisor, -top));
    }
    b = operation == SUBTRACT ? envelope_negate(b) : b;
    return (Envelope){
        or_at_least(curve_join(a.low, b.low, true), curve_least(a.low) + curve_least(b.low)),
        curve_join(a.high, b.high, true)};
}

static Envelope envelope_either(Envelope a, Envelope b) {
    return (Envelope){curve_lesser(a.low, b.low),
                      curve_negate(curve_join(curve_negate(a.high), curve_negate(b.high), false))};
}

static Envelope envelope_power(Envelope base, Envelope exponent) {
    int64_t count;
    if (envelope_is_integer(exponent, &count) && count >= 0 && count <= 64) {
        Envelope power = envelope_exactly(1, 1);
        while (count-- > 0)
            power = envelope_multiply(power, base);
        return power;
    }
    const double a = curve_least(base.low), e = curve_least(exponent.low);
    double least = 1;
    for (int i = 0; i < 40 && i < e; i++)
        least *= a;
    return (Envelope){a >= 1 && e >= 0 ? or_at_least(UNBOUNDED, least) : UNBOUNDED, UNBOUNDED};
}

/* Fills in what the order says of the constant term, and the other way round. */
static Growth completed(Growth a) {
    if (a.has_constant && a.constant == 0 && curve_least(a.excess) > curve_least(a.order.low))
        a.order.low = a.excess;
    if (a.has_constant && a.constant != 0) {
        a.order = envelope_exactly(0, 1);
        a.is_nonzero = true;
    } else if (curve_least(a.order.low) >= 1) {
        a.has_constant = true;
        a.constant = 0;
        a.excess = a.order.low;
    }
    return a;
}

Growth growth_of_number(Envelope value) {
    Growth a = {.order = envelope_exactly(0, 1), .is_number = true, .value = value};
    a.is_nonzero = curve_least(value.low) > 0 || curve_least(curve_negate(value.high)) > 0;
    a.has_constant = envelope_is_integer(value, &a.constant);
    a.excess = curve_constant(FAR_ORDER);
    return completed(a);
}

static Growth growth_of_coefficient(Value number) {
    Envelope value = {UNBOUNDED, UNBOUNDED};
    if (value_is_rational(number) && value_bits(number) < 60)
        value = envelope_exactly(mpz_get_si(mpq_numref(AS_MPQ(number))),
                                 mpz_get_si(mpq_denref(AS_MPQ(number))));
    else if (value_is_rational(number) && value_to_double(number) > 2 * (double)FAR_ORDER)
        value.low = curve_constant(FAR_ORDER);
    Growth a = growth_of_number(value);
    a.is_nonzero = value_is_rational(number) && !number_is(number, 0);
    return a;
}

Status growth_of_value(Domain *domain, Value value, Growth *out) {
    LOCAL_VALUE(series);
    LOCAL_VALUE(trimmed);
    series = series_lift(value);
    TRY(graph_tidy((SeriesDomain *)domain, series_node(series), &trimmed));
    const SeriesNode *node = series_node(trimmed);
    *out = growth_of_coefficient(node->lead);
    if (node_is_constant(node))
        return STATUS_OK;
    out->is_number = false;
    out->has_constant &= node->low == 0;
    out->excess = curve_constant((int64_t)node->step);
    out->order.low = curve_constant(node->low);
    out->order.high = out->is_nonzero            ? out->order.low
                      : node_is_polynomial(node) ? curve_constant(node->high)
                                                 : UNBOUNDED;
    *out = completed(*out);
    return STATUS_OK;
}

static bool starts_before(Growth a, Growth b) {
    return a.is_nonzero && curve_least(envelope_operate(SUBTRACT, b.order, a.order).low) >= 1;
}

static Growth growth_add(Growth a, Growth b, bool subtracts) {
    Growth sum = {.order = {curve_lesser(a.order.low, b.order.low), UNBOUNDED}};
    if (starts_before(a, b) || starts_before(b, a))
        sum = (Growth){.order = starts_before(a, b) ? a.order : b.order, .is_nonzero = true};
    sum.has_constant = a.has_constant && b.has_constant &&
                       !(subtracts ? __builtin_sub_overflow(a.constant, b.constant, &sum.constant)
                                   : __builtin_add_overflow(a.constant, b.constant, &sum.constant));
    sum.excess = curve_lesser(a.excess, b.excess);
    return completed(sum);
}

static bool is_near_one(Growth a) {
    return a.has_constant && a.constant == 1;
}

Growth growth_operate(Operation operation, Growth a, Growth b) {
    const bool is_nonzero = operation >= MULTIPLY && a.is_nonzero && b.is_nonzero;
    if (a.is_number && b.is_number) {
        Growth number = growth_of_number(envelope_operate(operation, a.value, b.value));
        number.is_nonzero |= is_nonzero;
        return number;
    }
    if (operation <= SUBTRACT)
        return growth_add(a, b, operation == SUBTRACT);
    Growth result = {.order =
                         envelope_operate(operation == DIVIDE ? SUBTRACT : ADD, a.order, b.order),
                     .is_nonzero = is_nonzero,
                     .excess = curve_lesser(a.excess, b.excess)};
    result.has_constant =
        a.has_constant && b.has_constant && a.constant != 0 &&
        (operation == MULTIPLY ? b.constant != 0 : word_magnitude(b.constant) == 1) &&
        !__builtin_mul_overflow(a.constant, b.constant, &result.constant);
    return completed(result);
}

/* exp(exponent log base), where the logarithm is a power series. */
static Growth power_by_series(Growth base, Growth exponent) {
    int64_t order;
    if (!is_natural(exponent.order) || !envelope_is_integer(base.order, &order) || order != 0)
        return (Growth){.is_number = false};
    TurnCurve excess = exponent.order.low;
    if (is_near_one(base))
        excess = or_at_least(curve_join(excess, base.excess, true), curve_least(base.excess));
    return completed((Growth){.order = base.order,
                              .is_nonzero = true,
                              .has_constant = curve_least(excess) >= 1,
                              .constant = 1,
                              .excess = excess});
}

Growth growth_power(Growth base, Growth exponent) {
    int64_t integer;
    if (!exponent.is_number)
        return power_by_series(base, exponent);
    if (envelope_is_integer(exponent.value, &integer) && integer == 0)
        return growth_of_number(envelope_exactly(1, 1));
    Growth power = {.order = envelope_multiply(base.order, exponent.value),
                    .has_constant = is_near_one(base),
                    .constant = 1,
                    .excess = base.excess};
    if (base.is_number)
        power = growth_of_number(is_near_one(base) ? base.value
                                                   : envelope_power(base.value, exponent.value));
    power.is_nonzero |= base.is_nonzero;
    return completed(power);
}

Growth growth_compose(Growth outer, Growth inner) {
    if (!(curve_least(inner.order.low) >= 1))
        return (Growth){.is_number = false};
    outer.order = envelope_multiply(outer.order, inner.order);
    outer.is_nonzero &= inner.is_nonzero;
    outer.excess = envelope_multiply((Envelope){outer.excess, UNBOUNDED}, inner.order).low;
    return completed(outer);
}

Growth growth_either(Growth a, Growth b) {
    return (Growth){envelope_either(a.order, b.order),
                    a.is_nonzero && b.is_nonzero,
                    a.is_number && b.is_number,
                    envelope_either(a.value, b.value),
                    a.has_constant && b.has_constant && a.constant == b.constant,
                    a.constant,
                    curve_lesser(a.excess, b.excess)};
}

Growth growth_repeat(Operation operation, Growth a, Envelope count) {
    if (!is_natural(count))
        count =
            (Envelope){curve_constant(0), curve_least(count.high) >= 0 ? count.high : UNBOUNDED};
    if (operation == MULTIPLY)
        return growth_power(a, growth_of_number(count));
    return a.is_number ? growth_of_number(envelope_multiply(a.value, count))
                       : completed((Growth){.order = {a.order.low, UNBOUNDED}});
}

double growth_distance(Operation operation, Growth a) {
    return operation == ADD ? curve_least(a.order.low)
           : is_near_one(a) ? curve_least(a.excess)
                            : -INFINITY;
}
