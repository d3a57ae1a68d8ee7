/* A bracket is narrowed by Abbott's quadratic refinement: the secant picks one of 2^k parts, and k
 * doubles while it picks right. Only proved signs move the ends. The steps do not depend on the
 * precision that is asked for, so every question about a root is about the same one. */
#include "symbolic/bracket.h"

#include "domain/compare.h"
#include "domain/deferred.h"
#include "domain/interval_domain.h"
#include "domain/rational.h"
#include "domain/rounding.h"
#include "series/series.h"
#include "symbolic/symbolic.h"

#include <math.h>
#include <stdlib.h>

/* A function is examined on a bracket of this many bits, for a rational root and for continuity. */
enum { EXAMINED_BITS = 128, UNDECIDED = 2 };

static Status compute_point(Context *context, Deferred *self, Domain *domain, Value *out) {
    const Value function = self->operands[0], symbol = self->operands[1], point = self->operands[2];
    LOCAL_VALUE(result);
    LOCAL_VALUE(scalar);
    LOCAL_VALUE(number);
    if (value_is_function(function))
        TRY(apply_lazily(context, function, point, &result));
    TRY(scalar_in(context, result.tag ? result : function, domain, &scalar));
    if (symbolic_mentions(scalar, symbol))
        TRY(number_in(context, point, domain, &number));
    return symbolic_substitute(context, domain, scalar, symbol, number, out);
}

static Value deferred_point(RootCurve curve, Value point) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_point, false};
    return deferred_new(&type, NULL, 0, (Value[]){curve.function, curve.symbol, point}, 3,
                        STATUS_OK);
}

typedef struct {
    Context *context;
    RootCurve curve;
    mpq_t ends[2];
    Interval heights[2]; /* of the function at the ends, for the secant */
    int first_sign;
    bool is_exact; /* both ends are the root */
} Bracket;

static void bracket_clear(Bracket *self) {
    for (size_t i = 0; i < 2; i++) {
        mpq_clear(self->ends[i]);
        interval_clear(&self->heights[i]);
    }
}

static double log2_of(mpq_srcptr x) {
    return mpq_sgn(x) == 0 ? -INFINITY : integer_bits(mpq_numref(x)) - integer_bits(mpq_denref(x));
}

static Value value_of(mpq_srcptr x) {
    LOCAL_MPQ(copy);
    mpq_set(copy, x);
    return value_take_mpq(copy);
}

/* `height` is wanted to so many bits. */
static Status find_sign(const Bracket *self, mpq_srcptr x, double bits, Interval *height,
                        int *sign) {
    Context *context = self->context;
    LOCAL_VALUE(point);
    LOCAL_VALUE(value);
    LOCAL_VALUE(number);
    point = value_of(x);
    value = deferred_point(self->curve, point);
    Domain domain =
        value_is_function(self->curve.function) ? domain_eager(context) : domain_exact();
    double precision = bits + 2 * rational_size(point) + 64;
    Status status = number_in(context, value, &domain, &number);
    *sign = UNDECIDED;
    if (status == STATUS_OK) {
        interval_set_precision(height, (mpfr_prec_t)precision);
        interval_set_value(height, number);
        *sign = value_sign(number);
    }
    if (!status_defers(status))
        return status;
    for (int attempt = 0; attempt < 3 && *sign == UNDECIDED; attempt++, precision *= 4) {
        interval_set_precision(height, (mpfr_prec_t)precision);
        status = enclose_value(context, value, height);
        TRY(status == STATUS_IMPRECISE ? STATUS_OK : status);
        if (status == STATUS_OK)
            *sign = interval_is_positive(height)   ? 1
                    : interval_is_negative(height) ? -1
                    : interval_is_zero(height)     ? 0
                                                   : UNDECIDED;
    }
    return STATUS_OK;
}

/* Moves an end to x, if that lies inside and has a sign. */
static Status probe(Bracket *self, mpq_srcptr x, double bits) {
    if (mpq_cmp(x, self->ends[0]) <= 0 || mpq_cmp(x, self->ends[1]) >= 0)
        return STATUS_OK;
    LOCAL_INTERVAL(height, 64);
    int sign;
    TRY(find_sign(self, x, bits, height, &sign));
    for (size_t i = 0; i < 2; i++) {
        if (sign == 0 || sign == (i == 0 ? self->first_sign : -self->first_sign)) {
            mpq_set(self->ends[i], x);
            interval_swap(&self->heights[i], height);
        }
    }
    self->is_exact = sign == 0;
    return STATUS_OK;
}

static void shift_by(mpq_ptr x, long bits) {
    (bits >= 0 ? mpq_mul_2exp : mpq_div_2exp)(x, x, (mp_bitcnt_t)labs(bits));
}

/* Probes the multiple of 2^scale that is nearest to x, and its neighbours. */
static Status probe_around(Bracket *self, mpq_srcptr x, long scale, double bits) {
    LOCAL_MPQ(point);
    LOCAL_MPZ(multiple);
    mpq_set(point, x);
    shift_by(point, 1 - scale);
    mpz_fdiv_q(multiple, mpq_numref(point), mpq_denref(point));
    mpz_add_ui(multiple, multiple, 1);
    mpz_fdiv_q_2exp(multiple, multiple, 1);
    for (long turn = 0; turn < 3; turn++) {
        mpq_set_si(point, turn == 2 ? -1 : turn, 1);
        mpz_add(mpq_numref(point), mpq_numref(point), multiple);
        shift_by(point, scale);
        TRY(probe(self, point, bits));
    }
    return STATUS_OK;
}

/* The share of the width at which the secant crosses zero, to so many bits. */
static void secant_share(const Bracket *self, long bits, mpq_ptr share) {
    LOCAL_INTERVAL(ratio, bits + 16);
    interval_sub(ratio, &self->heights[0], &self->heights[1]);
    interval_div(ratio, &self->heights[0], ratio);
    mpq_set_ui(share, 1, 2);
    if (!interval_is_finite(ratio) || interval_log2_estimate(ratio) > 1)
        return;
    mpq_set_ui(share, 0, 1);
    if (interval_least_log2_estimate(ratio) > (double)-bits)
        mpfr_get_q(share, ratio->low.mantissa);
}

static bool is_narrow(const Bracket *self, mpq_srcptr width, double bits) {
    const bool holds_zero = mpq_sgn(self->ends[0]) * mpq_sgn(self->ends[1]) <= 0;
    return self->is_exact ||
           log2_of(width) + bits + 2 < (holds_zero ? -bits : log2_of(self->ends[0]));
}

static Status narrow(Bracket *self, double bits) {
    LOCAL_MPQ(width);
    LOCAL_MPQ(x);
    mpq_sub(width, self->ends[1], self->ends[0]);
    for (long k = 2; !is_narrow(self, width, bits);) {
        TRY(context_progress(self->context, "narrowing a root", 0, 0));
        const long size = (long)log2_of(width);
        secant_share(self, k + 4, x);
        mpq_mul(x, x, width);
        mpq_add(x, x, self->ends[0]);
        TRY(probe_around(self, x, size - k - 1, 2 * (double)k));
        mpq_sub(width, self->ends[1], self->ends[0]);
        if (log2_of(width) <= (double)(size - k + 1) && log2_of(width) < (double)size) {
            k *= 2;
            continue;
        }
        k = k > 2 ? k / 2 : 2;
        mpq_add(x, self->ends[0], self->ends[1]);
        shift_by(x, -1);
        TRY(probe_around(self, x, (long)log2_of(width) - 3, 2 * (double)k));
        mpq_sub(x, self->ends[1], self->ends[0]);
        if (mpq_equal(x, width))
            return FAIL(self->context, STATUS_REFUSED,
                        "cannot decide the sign of the function near %.15g",
                        mpq_get_d(self->ends[0]));
        mpq_swap(x, width);
    }
    return STATUS_OK;
}

/* Always fills the bracket, for bracket_clear. */
static Status bracket_start(Bracket *self, Context *context, RootCurve curve, const Value ends[2],
                            int signs[2]) {
    *self = (Bracket){.context = context, .curve = curve};
    for (size_t i = 0; i < 2; i++) {
        mpq_init(self->ends[i]);
        mpq_set(self->ends[i], AS_MPQ(ends[i]));
        interval_init(&self->heights[i], 64);
    }
    for (size_t i = 0; i < 2; i++)
        TRY(find_sign(self, self->ends[i], 0, &self->heights[i], &signs[i]));
    self->first_sign = signs[0];
    return STATUS_OK;
}

static Status enclose_ends(Context *context, Domain *domain, mpq_srcptr low, mpq_srcptr high,
                           Value *out) {
    if (domain->key.kind != DOMAIN_INTERVAL)
        return FAIL(context, STATUS_IRRATIONAL, "this root is a real number");
    LOCAL_VALUE(result);
    LOCAL_INTERVAL(other, interval_domain_precision(domain));
    result = interval_value_new(domain);
    interval_set_q(value_interval(result), low);
    interval_set_q(other, high);
    interval_hull(value_interval(result), value_interval(result), other);
    return interval_value_finish(context, &result, out);
}

static Status in_series(Context *context, Deferred *self, Domain *domain, Value *out) {
    LOCAL_VALUE(constant);
    TRY(((const DeferredType *)self->object.type)
            ->compute(context, self, series_coefficient_domain(domain), &constant));
    return series_from_coefficient(context, domain, constant, out);
}

static Status compute_root(Context *context, Deferred *self, Domain *domain, Value *out) {
    if (domain->key.kind == DOMAIN_SERIES)
        return in_series(context, self, domain, out);
    if (domain->key.kind != DOMAIN_INTERVAL)
        return FAIL(context, STATUS_IRRATIONAL, "this root is a real number");
    int signs[2] = {0};
    SCOPED(bracket_clear) Bracket bracket;
    TRY(bracket_start(&bracket, context, (RootCurve){self->operands[0], self->operands[1]},
                      self->operands + 2, signs));
    if (signs[0] * signs[1] != -1)
        return FAIL(context, STATUS_REFUSED,
                    "cannot decide the sign of the function near its root");
    NOTE_METHOD(context, "quadratic refinement of a change of sign");
    TRY(narrow(&bracket, (double)interval_domain_precision(domain)));
    return enclose_ends(context, domain, bracket.ends[0], bracket.ends[1], out);
}

Value deferred_root(RootCurve curve, Value low, Value high) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_root, false};
    return deferred_new(&type, NULL, 0, (Value[]){curve.function, curve.symbol, low, high}, 4,
                        STATUS_IRRATIONAL);
}

/* Stands for every real number between its operands. */
static Status compute_span(Context *context, Deferred *self, Domain *domain, Value *out) {
    return domain->key.kind == DOMAIN_SERIES
               ? in_series(context, self, domain, out)
               : enclose_ends(context, domain, AS_MPQ(self->operands[0]), AS_MPQ(self->operands[1]),
                              out);
}

/* Intervals decide no condition and no rounding across a jump, and enclose no pole. */
static Status require_continuity(const Bracket *self, const Value ends[2]) {
    static const DeferredType span_type = {DEFERRED_OBJECT, compute_span, false};
    LOCAL_VALUE(span);
    LOCAL_VALUE(image);
    LOCAL_INTERVAL(enclosure, 4 * EXAMINED_BITS);
    span = deferred_new(&span_type, NULL, 0, ends, 2, STATUS_IRRATIONAL);
    image = deferred_point(self->curve, span);
    const Status status = enclose_value(self->context, image, enclosure);
    if (status == STATUS_OK && interval_is_finite(enclosure))
        return STATUS_OK;
    if (context_stopping(self->context) || status == STATUS_POSTPONED)
        return status;
    self->context->failure.span = (Span){0};
    return FAIL(self->context, STATUS_REFUSED,
                "the sign changes near %.15g, but that may be a pole or a jump, and no root",
                mpq_get_d(self->ends[0]));
}

/* The fraction with the least denominator between two others, by their continued fractions. */
static void simplest_between(mpq_ptr out, mpq_srcptr low, mpq_srcptr high) {
    LOCAL_MPQ(a);
    LOCAL_MPQ(b);
    mpq_set_ui(out, 0, 1);
    mpz_cdiv_q(mpq_numref(out), mpq_numref(low), mpq_denref(low));
    if (mpq_cmp(out, high) <= 0)
        return;
    mpz_sub_ui(mpq_numref(out), mpq_numref(out), 1);
    mpq_sub(a, high, out);
    mpq_sub(b, low, out);
    mpq_inv(a, a);
    mpq_inv(b, b);
    LOCAL_MPQ(rest);
    simplest_between(rest, a, b);
    mpq_inv(rest, rest);
    mpq_add(out, out, rest);
}

/* A real end gives way to a rational just inside it. */
static Status rational_end(Context *context, Value end, bool is_high, Value *out) {
    Domain exact = domain_exact();
    const Status status = number_in(context, end, &exact, out);
    if (status != STATUS_IRRATIONAL)
        return status;
    LOCAL_VALUE(unit);
    LOCAL_VALUE(scaled);
    LOCAL_VALUE(whole);
    TRY(rational_power(context, value_word(2), value_word(EXAMINED_BITS), &unit));
    scaled = deferred_operation(MULTIPLY, end, unit);
    TRY(floor_value(context, scaled, &whole));
    TRY(domain_accumulate(context, &exact, ADD, &whole, value_word(!is_high)));
    return domain_operate(context, &exact, DIVIDE, whole, unit, out);
}

Status curve_find_root(Context *context, RootCurve curve, Value first, Value second, Value *out) {
    MPFR_SCOPE(context);
    LOCAL_VALUE(low);
    LOCAL_VALUE(high);
    int order = 0, signs[2] = {0};
    TRY(compare_values(context, first, second, false, &order));
    TRY(rational_end(context, order < 0 ? first : second, false, &low));
    TRY(rational_end(context, order < 0 ? second : first, true, &high));
    if (value_compare_rationals(low, high) > 0)
        return FAIL(context, STATUS_REFUSED, "the ends are too close together");
    SCOPED(bracket_clear) Bracket bracket;
    TRY(bracket_start(&bracket, context, curve, (Value[]){low, high}, signs));
    if (signs[0] == 0 || signs[1] == 0) {
        *out = value_take(signs[0] == 0 ? &low : &high);
        return STATUS_OK;
    }
    if (signs[0] == UNDECIDED || signs[1] == UNDECIDED)
        return FAIL(context, STATUS_REFUSED, "cannot decide the sign at an end: it may be a root");
    if (signs[0] == signs[1])
        return FAIL(context, STATUS_UNDEFINED, "the sign must change, but is %s at both ends",
                    signs[0] > 0 ? "positive" : "negative");
    TRY(narrow(&bracket, EXAMINED_BITS));
    LOCAL_MPQ(simplest);
    simplest_between(simplest, bracket.ends[0], bracket.ends[1]);
    if (integer_bits(mpq_denref(simplest)) < EXAMINED_BITS / 2.0 - 8)
        TRY(probe(&bracket, simplest, 0));
    value_replace(&low, value_of(bracket.ends[0]));
    value_replace(&high, value_of(bracket.ends[1]));
    if (!bracket.is_exact)
        TRY(require_continuity(&bracket, (Value[]){low, high}));
    *out = bracket.is_exact ? value_take(&low) : deferred_root(curve, low, high);
    return STATUS_OK;
}
