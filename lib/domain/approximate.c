/* approx and fixed. */
#include "domain/rounding.h"

#include "domain/deferred.h"
#include "domain/rational.h"
#include "domain/refine.h"
#include "domain/round_decimal.h"
#include "value/list.h"

#include <math.h>

/* A longer rational is rounded through its enclosure, which looks only at its leading bits. */
static const double DIRECT_BITS = 1 << 14;

static double bits_of_digits(double digits) {
    return digits * M_LN10 / M_LN2;
}

/* digits * 10^exponent, left to wait if that is much longer than its text. */
static Status number_of(Context *context, const Significand *rounded, Value *out) {
    LOCAL_VALUE(digits);
    LOCAL_VALUE(exponent);
    LOCAL_VALUE(power);
    digits = value_from_mpz(rounded->digits);
    exponent = value_from_mpz(rounded->exponent);
    if (bits_of_digits(fabs(value_to_double(exponent))) > DIRECT_BITS) {
        power = deferred_power(value_word(10), exponent);
        *out = deferred_operation(MULTIPLY, digits, power);
        return STATUS_OK;
    }
    TRY(rational_power(context, value_word(10), exponent, &power));
    return rational_operate(context, MULTIPLY, digits, power, out);
}

static Status formatted(Context *context, const Significand *rounded, Format format, Value *out) {
    LOCAL_TEXT(text);
    Value number;
    TRY(number_of(context, rounded, &number));
    significand_append(&text, rounded, format);
    *out = value_formatted_text(number, &text);
    return STATUS_OK;
}

static Status format_rational(Context *context, Value rational, Format format, Value *out) {
    const double bits = bits_of_digits((double)format.count);
    TRY(context_afford(
        context, (Cost){.bits = bits - 1,
                        .bytes = 2 * (bits + rational_size(rational)),
                        .seconds = 30 * multiplication_seconds(bits + rational_size(rational))}));
    LOCAL_SIGNIFICAND(rounded);
    significand_of_q(&rounded, AS_MPQ(rational), format);
    return formatted(context, &rounded, format, out);
}

typedef struct {
    Question question;
    Value value;
    Format format;
    Value *out;
} Approximation;

static Status format_value(Context *context, Value value, Format format, Value *out);

static const char *hint_for(const Interval *undecided) {
    if (interval_is_positive(undecided) || interval_is_negative(undecided))
        return "it may be exactly half way: ask for one more digit";
    return interval_log2_estimate(undecided) < -100
               ? "it may be exactly 0, which fixed(E, 20) can print"
               : NULL;
}

static Status format_enclosure(Context *context, Approximation *self, const Interval *enclosure,
                               Value *out) {
    LOCAL_SIGNIFICAND(rounded);
    if (interval_exponent_bits(enclosure) > 4096)
        TRY(context_afford(
            context, (Cost){.seconds = 400 * multiplication_seconds(
                                                 (double)interval_exponent_bits(enclosure))}));
    if (significand_of_interval(&rounded, enclosure, self->format))
        return formatted(context, &rounded, self->format, out);
    const double size = interval_least_log2_estimate(enclosure);
    if (self->format.is_fixed && size > 0) { /* the digits before the point count too */
        TRY(context_afford(context, (Cost){.bits = size}));
        self->question.prefers_exact = size > DIRECT_BITS;
        self->question.bits =
            fmax(self->question.bits, bits_of_digits((double)self->format.count) + size);
    }
    self->question.hint = hint_for(enclosure);
    return question_undecided(&self->question, enclosure);
}

static Status format_evaluated(Context *context, Approximation *self, Domain *domain, Value value,
                               Value *out);

typedef struct {
    Approximation *self;
    Domain *domain;
} Parts;

/* A part that is no number of the domain starts a question of its own. */
static Status format_part(Context *context, void *state, Value part, Value *out) {
    const Parts *parts = state;
    return parts->domain && value_holds_inexact(part)
               ? format_evaluated(context, parts->self, parts->domain, part, out)
               : format_value(context, part, parts->self->format, out);
}

static bool is_direct(Value rational, Format format) {
    return format.is_fixed ||
           rational_size(rational) < DIRECT_BITS + bits_of_digits((double)format.count);
}

static Status format_evaluated(Context *context, Approximation *self, Domain *domain, Value value,
                               Value *out) {
    if (value.tag == VALUE_INEXACT)
        return format_enclosure(context, self, value_interval(value), out);
    if (value_has_parts(value))
        return value_map(context, value, format_part, &(Parts){self, domain}, out);
    if (!value_is_rational(value))
        return format_value(context, value, self->format, out);
    if (domain_is_exact(domain) || is_direct(value, self->format))
        return format_rational(context, value, self->format, out);
    LOCAL_INTERVAL(enclosure, interval_domain_precision(domain));
    interval_set_value(enclosure, value);
    return format_enclosure(context, self, enclosure, out);
}

static Status attempt(Context *context, Question *question, Domain *domain) {
    Approximation *self = (Approximation *)question;
    LOCAL_VALUE(evaluated);
    TRY(value_in(context, self->value, domain, &evaluated));
    return format_evaluated(context, self, domain, evaluated, self->out);
}

static Status break_huge_tie(Context *context, Question *question) {
    const Approximation *self = (Approximation *)question;
    if (self->format.is_fixed)
        return STATUS_UNABLE;
    LOCAL_SIGNIFICAND(whole);
    LOCAL_SIGNIFICAND(rounded);
    LOCAL_MPQ(digits);
    const Status status = as_round_decimal(context, self->value, question->reached, &whole);
    TRY(status == STATUS_UNDEFINED ? STATUS_UNABLE : status); /* the value may be a list */
    mpq_set_z(digits, whole.digits);
    significand_of_q(&rounded, digits, self->format);
    mpz_add(rounded.exponent, rounded.exponent, whole.exponent);
    return formatted(context, &rounded, self->format, self->out);
}

static Status format_value(Context *context, Value value, Format format, Value *out) {
    Approximation self = {{.attempt = attempt,
                           .shortcut = break_huge_tie,
                           .bits = bits_of_digits((double)format.count),
                           .aim = "the rounding",
                           .subject = "the value"},
                          value.tag == VALUE_TRUTH ? value : value_plain(value),
                          format,
                          out};
    if (value_is_rational(self.value) && is_direct(self.value, format))
        return format_rational(context, self.value, format, out);
    if (value_is_rational(self.value) || self.value.tag == VALUE_DEFERRED)
        return refine(context, &self.question);
    if (value_has_parts(value))
        return value_map(context, value, format_part, &(Parts){&self, NULL}, out);
    *out = value_retain(value);
    return STATUS_OK;
}

static Status format_within_limits(Context *context, Value value, Format format, Value *out) {
    if (context_afford(context, (Cost){.bits = bits_of_digits((double)format.count) - 1}) !=
        STATUS_OK)
        return FAIL_WITH_HINT(context, STATUS_REFUSED, "ask for fewer, or raise --max-digits",
                              "%zu digits are more than the limit allows", format.count);
    return format_value(context, value, format, out);
}

Status approximate_value(Context *context, Value value, size_t digits, Value *out) {
    return format_within_limits(context, value, (Format){digits, false}, out);
}

Status fixed_value(Context *context, Value value, size_t places, Value *out) {
    return format_within_limits(context, value, (Format){places, true}, out);
}

static Status settle(Context *context, void *unused, Value value, Value *out) {
    if (value.tag == VALUE_DEFERRED) {
        Domain exact = domain_exact();
        LOCAL_VALUE(built);
        const Status status = value_in(context, value, &exact, &built);
        TRY(domain_defers(&exact, status) ? STATUS_OK : status);
        if (status != STATUS_OK) {
            built = value_retain(deferred_shortcut(value));
            context->failure.span = (Span){0};
        }
        if (value_deferred(built) && value_deferred(built)->may_be_mixed) {
            Value revealed;
            TRY(deferred_reveal(context, built, &revealed));
            value_replace(&built, revealed);
        }
        return built.tag == VALUE_DEFERRED ? approximate_value(context, built, DEFAULT_DIGITS, out)
                                           : settle(context, unused, built, out);
    }
    if (value_has_parts(value) && value_holds_deferred(value))
        return value_map(context, value, settle, unused, out);
    if (value.tag == VALUE_OBJECT && value_is_sequence(value) && !value.object->type->print)
        TRY(sequence_afford_list(context, value, NULL));
    *out = value_retain(value);
    return STATUS_OK;
}

Status value_for_printing(Context *context, Value value, Value *out) {
    return settle(context, NULL, value, out);
}
