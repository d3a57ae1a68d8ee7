#include "series/dirichlet.h"

#include "domain/rational.h"
#include "series/transforms.h"
#include "symbolic/symbolic.h"
#include "value/print.h"

typedef struct {
    Object object;
    size_t count;
    enum {
        DIRICHLET_LINE, /* first s + second, for two rationals */
        DIRICHLET_TERM, /* first / second^s. The second may be a fraction, as in 2^s */
        DIRICHLET_LIST, /* `first` has the coefficients */
    } kind;
    Value first, second;
} Dirichlet;

static const ObjectType dirichlet_type;

/* Takes over both values. */
static Value make(size_t count, unsigned kind, Value first, Value second) {
    Dirichlet *self = object_new(&dirichlet_type, sizeof *self);
    self->count = count;
    self->kind = kind;
    self->first = first;
    self->second = second;
    return value_object(VALUE_OBJECT, self);
}

Value dirichlet_variable(size_t count) {
    return make(count, DIRICHLET_LINE, value_word(1), value_word(0));
}

static Status is_no_series(Context *context) {
    return FAIL_WITH_HINT(context, STATUS_UNDEFINED,
                          "s may stand in zeta(a*s + b) and in k^(b - a*s), for whole a > 0",
                          "this is not a Dirichlet series");
}

/* Borrowed. A number is a line or a term, as is wanted. */
static Dirichlet view(Value value, bool as_line) {
    const Dirichlet *self = value_as(value, &dirichlet_type);
    if (self)
        return (Dirichlet){.kind = self->kind, .first = self->first, .second = self->second};
    value = value_plain(value);
    return as_line ? (Dirichlet){.kind = DIRICHLET_LINE, .first = value_word(0), .second = value}
                   : (Dirichlet){.kind = DIRICHLET_TERM, .first = value, .second = value_word(1)};
}

static Status to_list(Context *context, Dirichlet a, size_t count, Value *out) {
    if (a.kind == DIRICHLET_LIST) {
        *out = value_retain(a.first);
        return STATUS_OK;
    }
    if (a.kind == DIRICHLET_LINE || !value_is_integer(a.second) || !value_is_scalar(a.first))
        return is_no_series(context);
    *out = list_new(count);
    for (size_t i = 1; i <= count; i++)
        list_push(*out, number_is(a.second, (int64_t)i) ? value_retain(a.first) : value_word(0));
    return STATUS_OK;
}

static Status operate_on_lines(Context *context, Operation operation, Dirichlet a, Dirichlet b,
                               size_t count, Value *out) {
    if (operation == MULTIPLY && b.kind == DIRICHLET_LINE && !number_is(b.first, 0) &&
        a.kind == DIRICHLET_LINE && number_is(a.first, 0))
        return operate_on_lines(context, operation, b, a, count, out);
    if (a.kind != b.kind || !value_is_rational(a.second) || !value_is_rational(b.second) ||
        (operation >= MULTIPLY && !number_is(b.first, 0)))
        return is_no_series(context);
    Domain exact = domain_exact();
    LOCAL_VALUE(slope);
    Value offset;
    TRY(domain_operate(context, &exact, operation, a.first,
                       operation >= MULTIPLY ? b.second : b.first, &slope));
    TRY(domain_operate(context, &exact, operation, a.second, b.second, &offset));
    *out = make(count, DIRICHLET_LINE, value_take(&slope), offset);
    return STATUS_OK;
}

static Status operate_on_lists(Context *context, Domain *domain, Operation operation, Value left,
                               Value right, Value *out) {
    if (operation == DIVIDE && number_is(list_at(value_list(right), 0), 0))
        return FAIL(context, STATUS_UNDEFINED,
                    "a Dirichlet series with no constant term cannot be a divisor");
    Coefficients numbers = coefficients_for_lists(context, domain, left, right);
    LOCAL_TERMS(a);
    LOCAL_TERMS(b);
    TRY(terms_from_list(&numbers, left, &a));
    TRY(terms_from_list(&numbers, right, &b));
    TRY(operation == MULTIPLY ? terms_convolve(&numbers, CONVOLVE_DIRICHLET, &a, b)
        : operation == DIVIDE ? terms_dirichlet_divide(&numbers, a, b)
                              : terms_add(&numbers, &a, 0, operation, b));
    *out = make(a.count, DIRICHLET_LIST, terms_to_list(a, a.count), value_word(0));
    return STATUS_OK;
}

static Status operate(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out) {
    const Dirichlet *own = value_as(left, &dirichlet_type),
                    *other = value_as(right, &dirichlet_type);
    const size_t count = (own ? own : other)->count;
    if (own && other && other->count != count)
        return is_no_series(context);
    const bool has_line =
        (own && own->kind == DIRICHLET_LINE) || (other && other->kind == DIRICHLET_LINE);
    const Dirichlet a = view(left, has_line);
    Dirichlet b = view(right, has_line);
    if (has_line)
        return operate_on_lines(context, operation, a, b, count, out);
    LOCAL_VALUE(first);
    LOCAL_VALUE(second);
    LOCAL_VALUE(inverse);
    if (operation >= MULTIPLY && b.kind == DIRICHLET_TERM) {
        const bool joins = a.kind == DIRICHLET_TERM;
        TRY(domain_operate(context, domain, operation, joins ? a.first : value_word(1), b.first,
                           &first));
        TRY(rational_operate(context, operation, joins ? a.second : value_word(1), b.second,
                             &second));
        inverse = make(count, DIRICHLET_TERM, value_take(&first), value_take(&second));
        if (joins) {
            *out = value_take(&inverse);
            return STATUS_OK;
        }
        b = view(inverse, false);
        operation = MULTIPLY;
    }
    TRY(to_list(context, a, count, &first));
    TRY(to_list(context, b, count, &second));
    return operate_on_lists(context, domain, operation, first, second, out);
}

/* c^r (1 + t)^r by the binomial series, in which t^k starts at the index 2^k. */
static Status power_of_list(Context *context, Domain *domain, Value base, Value exponent,
                            Value *out) {
    const Dirichlet *self = value_as(base, &dirichlet_type);
    const Value c = list_at(value_list(self->first), 0);
    LOCAL_VALUE(r);
    LOCAL_VALUE(t);
    LOCAL_VALUE(weight);
    LOCAL_VALUE(power);
    LOCAL_VALUE(total);
    TRY(scalar_in(context, exponent, domain, &r));
    if (number_is(c, 0)) {
        if (r.tag != VALUE_WORD || r.word < 0)
            return is_no_series(context);
        total = value_word(1);
        for (int64_t k = 0; k < r.word && k < 64; k++)
            TRY(domain_accumulate(context, domain, MULTIPLY, &total, base));
        *out = value_take(&total);
        return STATUS_OK;
    }
    TRY(domain_operate(context, domain, DIVIDE, base, c, &t));
    TRY(domain_accumulate(context, domain, SUBTRACT, &t, value_word(1)));
    weight = power = total = value_word(1);
    for (int64_t k = 0; self->count >> (k + 1) > 0 && !number_is(r, k); k++) {
        LOCAL_VALUE(term);
        TRY(domain_operate(context, domain, SUBTRACT, r, value_word(k), &term));
        TRY(domain_accumulate(context, domain, MULTIPLY, &weight, term));
        TRY(domain_accumulate(context, domain, DIVIDE, &weight, value_word(k + 1)));
        TRY(domain_accumulate(context, domain, MULTIPLY, &power, t));
        value_clear(&term);
        TRY(domain_operate(context, domain, MULTIPLY, weight, power, &term));
        TRY(domain_accumulate(context, domain, ADD, &total, term));
    }
    value_replace(&weight, value_word(1));
    if (!number_is(c, 1))
        TRY(domain_power(context, domain, c, exponent, &weight));
    return domain_operate(context, domain, MULTIPLY, weight, total, out);
}

static Status power(Context *context, Domain *domain, Value base, Value exponent, Value *out) {
    const Dirichlet *self = value_as(base, &dirichlet_type);
    if (self->kind == DIRICHLET_LIST)
        return power_of_list(context, domain, base, exponent, out);
    if (self->kind == DIRICHLET_LINE || !value_is_integer(value_plain(exponent)))
        return is_no_series(context);
    LOCAL_VALUE(coefficient);
    Value index;
    TRY(domain_power(context, domain, self->first, exponent, &coefficient));
    TRY(rational_power(context, self->second, value_plain(exponent), &index));
    *out = make(self->count, DIRICHLET_TERM, value_take(&coefficient), index);
    return STATUS_OK;
}

static Status as_exponent(Context *context, Domain *domain, Value base, Value exponent,
                          Value *out) {
    const Dirichlet *line = value_as(exponent, &dirichlet_type);
    if (line->kind != DIRICHLET_LINE || !value_is_integer(line->first) ||
        !value_is_rational(base) || value_sign(base) <= 0)
        return is_no_series(context);
    LOCAL_VALUE(coefficient);
    LOCAL_VALUE(reciprocal);
    Value index;
    TRY(domain_power(context, domain, base, line->second, &coefficient));
    TRY(rational_power(context, base, line->first, &reciprocal));
    TRY(rational_operate(context, DIVIDE, value_word(1), reciprocal, &index));
    *out = make(line->count, DIRICHLET_TERM, value_take(&coefficient), index);
    return STATUS_OK;
}

/* zeta(a s + b) has k^-b at the index k^a. */
Status dirichlet_zeta(Context *context, Domain *domain, Value argument, Value *out) {
    const Dirichlet *line = value_as(argument, &dirichlet_type);
    if (!line)
        return STATUS_UNABLE;
    if (line->kind != DIRICHLET_LINE || line->first.tag != VALUE_WORD || line->first.word < 1)
        return is_no_series(context);
    LOCAL_VALUE(list);
    LOCAL_VALUE(exponent);
    TRY(rational_operate(context, SUBTRACT, value_word(0), line->second, &exponent));
    list = terms_to_list((Poly){0}, line->count);
    for (int64_t k = 1, index;
         word_power(k, line->first.word, &index) && index <= (int64_t)line->count; k++) {
        Value coefficient;
        if (k % 4096 == 0)
            TRY(context_progress(context, "terms", (double)index, (double)line->count));
        TRY(domain_power(context, domain, value_word(k), exponent, &coefficient));
        list_set(list, (size_t)index - 1, coefficient);
    }
    *out = make(line->count, DIRICHLET_LIST, value_take(&list), value_word(0));
    return STATUS_OK;
}

Status dirichlet_coefficients(Context *context, Domain *domain, Value series, size_t count,
                              Value *out) {
    LOCAL_VALUE(settled);
    TRY(value_in(context, series, domain, &settled));
    return to_list(context, view(settled, false), count, out);
}

static void clear(Object *self, Reaper *reaper) {
    value_reap(((Dirichlet *)self)->first, reaper);
    value_reap(((Dirichlet *)self)->second, reaper);
}

static Contents contents(const Object *self) {
    return value_contents(((const Dirichlet *)self)->first);
}

static const ObjectType dirichlet_type = {.noun = "a Dirichlet series",
                                          .clear = clear,
                                          .operate = operate,
                                          .power = power,
                                          .as_exponent = as_exponent,
                                          .contents = contents};
