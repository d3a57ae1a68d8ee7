/* The operations of the series domain: what is defined, and which graph it makes. */
#include "domain/deferred.h"
#include "domain/integers.h"
#include "domain/rational.h"
#include "domain/residue.h"
#include "series/equation.h"
#include "symbolic/symbolic.h"
#include "value/list.h"
#include "value/print.h"

Domain *series_coefficient_domain(Domain *domain) {
    return ((SeriesDomain *)domain)->coefficients;
}

Value series_lift(Value number) {
    return number.tag == VALUE_INEXACT ? value_retain(number) : graph_monomial(number, 0);
}

Value series_lower(Value *series) {
    const SeriesNode *node = series_node(*series);
    return node_is_constant(node) && value_is_rational(node->lead) ? value_retain(node->lead)
                                                                   : value_take(series);
}

static Status lift_part(Context *context, void *domain, Value part, Value *out) {
    return series_from_coefficient(context, domain, part, out);
}

Status series_from_coefficient(Context *context, Domain *domain, Value coefficient, Value *out) {
    if (value_is_symbolic(coefficient) && value_holds_inexact(coefficient))
        return series_adopt((SeriesDomain *)domain, coefficient, out);
    if (value_has_parts(coefficient) && value_holds_inexact(coefficient))
        return value_map(context, coefficient, lift_part, domain, out);
    *out =
        value_is_inexact(coefficient) ? graph_monomial(coefficient, 0) : value_retain(coefficient);
    return STATUS_OK;
}

Status variable_is_no_number(Context *context) {
    return FAIL_WITH_HINT(
        context, STATUS_SYMBOLIC,
        "it can go into + - * / ^, and functions such as sqrt, exp, log and sin",
        "this needs a number, but depends on a symbol or the variable of a series");
}

/* A deferred value that is a number of just one domain, and a constant in series over that one. */
typedef struct {
    Object object;
    DomainKey key;
    const NumberKind *kind;
    Value number;
} Confined;

static void clear_confined(Object *self, Reaper *reaper) {
    value_reap(((Confined *)self)->number, reaper);
}

static Status evaluate_confined(Context *context, Object *self, Domain *domain, Value *out) {
    const Confined *confined = (const Confined *)self;
    const bool is_real = confined->kind->encloses;
    if (domain_keys_equal(&domain->key, &confined->key) ||
        (is_real && number_kind(domain)->encloses)) {
        *out = value_retain(confined->number);
        return STATUS_OK;
    }
    if (number_kind(domain)->is_nested) {
        LOCAL_VALUE(constant);
        TRY(evaluate_confined(context, self, series_coefficient_domain(domain), &constant));
        return series_from_coefficient(context, domain, constant, out);
    }
    if (is_real)
        return FAIL(context, STATUS_IRRATIONAL, "this is known only approximately");
    return variable_is_no_number(context);
}

/* Takes over the number. */
static Value confined_to(const Domain *domain, Value number) {
    static const ObjectType confined_type = {
        .noun = "the variable of a series", .clear = clear_confined, .evaluate = evaluate_confined};
    Confined *confined = object_new(&confined_type, sizeof *confined);
    confined->key = domain->key;
    confined->kind = number_kind(domain);
    confined->number = number;
    return value_object(VALUE_DEFERRED, confined);
}

Value series_variable(const Domain *domain) {
    return confined_to(domain, graph_monomial(value_word(1), 1));
}

bool value_holds_variable(Value value) {
    value = deferred_shortcut(value);
    if (value.tag == VALUE_OBJECT)
        return value_is_symbolic(value);
    if (value.tag == VALUE_INEXACT)
        return value.object->type == &series_node_type;
    if (value_deferred(value))
        return value_deferred(value)->reason == STATUS_SYMBOLIC;
    if (value.tag == VALUE_DEFERRED)
        return value.object->type->evaluate == evaluate_confined &&
               ((const Confined *)value.object)->kind->is_nested;
    const List *list = value.tag == VALUE_LIST ? value_list(value) : NULL;
    for (size_t i = 0; list && !list_is_words(list) && i < list->count; i++)
        if (value_holds_variable(list_at(list, i)))
            return true;
    return false;
}

bool series_varies(Value value) {
    return value.tag == VALUE_INEXACT && !node_is_constant(series_node(value));
}

Status series_of(SeriesDomain *domain, Value value, Value *out) {
    LOCAL_VALUE(number);
    LOCAL_VALUE(settled);
    TRY(series_argument(&domain->domain, value, &settled));
    TRY(number_in(domain->context, settled, &domain->domain, &number));
    *out = series_lift(number);
    return STATUS_OK;
}

Status series_operate(SeriesDomain *domain, Operation operation, Value left, Value right,
                      Value *out) {
    if (operation != DIVIDE)
        return graph_operate(domain, operation, series_node(left), series_node(right), out);
    LOCAL_VALUE(divisor);
    TRY(graph_find_lead(domain, series_node(right), &divisor));
    if (node_is_zero(series_node(divisor)))
        return division_by_zero(domain->context);
    return graph_operate(domain, DIVIDE, series_node(left), series_node(divisor), out);
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    (void)context;
    LOCAL_VALUE(a);
    LOCAL_VALUE(b);
    LOCAL_VALUE(result);
    a = series_lift(left);
    b = series_lift(right);
    TRY(series_operate((SeriesDomain *)self, operation, a, b, &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

/* A residue says nothing of a root or a logarithm. P-adic retries keep ever more exact, and when
 * they run out the whole value is computed exactly. */
static Status needs_exact_constant(SeriesDomain *domain) {
    if (numbers_are_residues(number_kind(domain->coefficients)))
        return residue_not_unit(domain->context, domain->coefficients, NULL);
    return FAIL(domain->context, STATUS_IMPRECISE,
                "the constant term of a series is needed exactly, but is too large");
}

/* Multiplies `series` by the function's value at c, or adds that. */
static Status join_constant(SeriesDomain *domain, Operation operation, Value series,
                            const char *name, Value c, Value *out) {
    const NumberKind *kind = number_kind(domain->coefficients);
    if (value_is_inexact(c) && !kind->encloses && !kind->is_nested)
        return needs_exact_constant(domain);
    LOCAL_VALUE(argument);
    LOCAL_VALUE(result);
    LOCAL_VALUE(number);
    argument = value_retain(c);
    if (value_is_inexact(c))
        argument = confined_to(domain->coefficients, argument);
    TRY(domain->at_constant(domain->context, domain->coefficients, name, &argument, 1, &result));
    TRY(scalar_in(domain->context, result, domain->coefficients, &number));
    value_replace(&result, graph_monomial(number, 0));
    return graph_operate(domain, operation, series_node(series), series_node(result), out);
}

static Value constant_term(const SeriesNode *a) {
    return a->low == 0 ? a->lead : value_word(0);
}

/* f(a) from the node for its part past the constant term c, and the built-in's value at c. */
static Status function_part(SeriesDomain *domain, GraphKind kind, SeriesNode *a,
                            Operation operation, const char *name, Value *out) {
    LOCAL_VALUE(part);
    part = node_is_constant(a)
               ? graph_monomial(value_word(kind == GRAPH_EXP || kind == GRAPH_COS), 0)
               : graph_function(kind, a);
    return join_constant(domain, operation, part, name, constant_term(a), out);
}

/* sin(c + t) = cos t sin c + sin t cos c, and cos(c + t) = cos t cos c - sin t sin c. */
static Status circular(SeriesDomain *domain, bool is_sine, SeriesNode *a, Value *out) {
    LOCAL_VALUE(first);
    LOCAL_VALUE(second);
    TRY(function_part(domain, GRAPH_COS, a, MULTIPLY, is_sine ? "sin" : "cos", &first));
    TRY(function_part(domain, GRAPH_SIN, a, MULTIPLY, is_sine ? "cos" : "sin", &second));
    return graph_operate(domain, is_sine ? ADD : SUBTRACT, series_node(first), series_node(second),
                         out);
}

static Status logarithm(SeriesDomain *domain, SeriesNode *a, Value *out) {
    LOCAL_VALUE(trimmed);
    TRY(graph_trim(domain, a, 1, &trimmed));
    if (series_node(trimmed)->low > 0)
        return FAIL(domain->context, STATUS_UNDEFINED,
                    "the logarithm of a series with no constant term is not a power series");
    LOCAL_VALUE(checked);
    TRY(graph_find_lead(domain, series_node(trimmed), &checked));
    return function_part(domain, GRAPH_LOG, series_node(checked), ADD, "log", out);
}

static Status apply(SeriesDomain *domain, SeriesFunction function, Value argument, Value *out) {
    LOCAL_VALUE(regular);
    LOCAL_VALUE(sine);
    LOCAL_VALUE(cosine);
    TRY(graph_without_pole(domain, series_node(argument), "the argument", &regular));
    SeriesNode *const a = series_node(regular);
    switch (function) {
    case SERIES_EXP:
        return function_part(domain, GRAPH_EXP, a, MULTIPLY, "exp", out);
    case SERIES_LOG:
        return logarithm(domain, a, out);
    case SERIES_ATAN:
        return function_part(domain, GRAPH_ATAN, a, ADD, "atan", out);
    case SERIES_TAN:
        TRY(circular(domain, true, a, &sine));
        TRY(circular(domain, false, a, &cosine));
        return series_operate(domain, DIVIDE, sine, cosine, out);
    default:
        return circular(domain, function == SERIES_SIN, a, out);
    }
}

Status series_apply(Context *context, Domain *domain, SeriesFunction function, Value argument,
                    Value *out) {
    LOCAL_VALUE(series);
    LOCAL_VALUE(result);
    (void)context;
    TRY(series_of((SeriesDomain *)domain, argument, &series));
    TRY(apply((SeriesDomain *)domain, function, series, &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

/* Fails with STATUS_SYMBOLIC if the exponent holds the variable. */
static Status power_of_constant(SeriesDomain *domain, Value base, Value exponent, Value *out) {
    const Status status = domain_power(domain->context, domain->coefficients, base, exponent, out);
    return status == STATUS_UNABLE ? needs_exact_constant(domain) : status;
}

/* exp(exponent * log base). */
static Status power_by_series(SeriesDomain *domain, Value base, Value exponent, Value *out) {
    LOCAL_VALUE(log);
    LOCAL_VALUE(product);
    TRY(apply(domain, SERIES_LOG, base, &log));
    TRY(series_operate(domain, MULTIPLY, exponent, log, &product));
    return apply(domain, SERIES_EXP, product, out);
}

/* For an exponent that is a fraction, or is inexact while a has a constant term. `written` is the
 * exponent as it came. */
static Status general_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value written,
                            Value *out) {
    LOCAL_VALUE(low);
    LOCAL_VALUE(lead);
    low = value_word(0);
    if (a->low != 0)
        TRY(rational_operate(domain->context, MULTIPLY, exponent, value_word(a->low), &low));
    if (!value_is_integer(low))
        return FAIL(domain->context, STATUS_UNDEFINED,
                    "this is not a power series: it starts with the variable to the power %s",
                    BRIEF(low));
    if (number_is(a->lead, 1))
        lead = value_word(1);
    else
        TRY(power_of_constant(domain, a->lead, written, &lead));
    return graph_power(domain, a, exponent, lead, low, out);
}

static Status power_by_rational(SeriesDomain *domain, SeriesNode *a, Value exponent, Value *out) {
    LOCAL_VALUE(trimmed);
    /* A high power of a series with leading zeros would otherwise spend its terms on zeros. */
    const bool is_natural = value_is_integer(exponent) && value_sign(exponent) >= 0;
    if (is_natural && value_to_double(exponent) <= 2)
        return graph_integer_power(domain, a, exponent, out);
    TRY((is_natural ? graph_tidy : graph_find_lead)(domain, a, &trimmed));
    a = series_node(trimmed);
    if (node_is_zero(a) && value_sign(exponent) < 0)
        return division_by_zero(domain->context);
    return value_is_integer(exponent) ? graph_integer_power(domain, a, exponent, out)
                                      : general_power(domain, a, exponent, exponent, out);
}

/* The exponent places the first term, so it must be built unless that is out of reach. */
static Status shifting_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value *out) {
    Bounds bounds;
    Status status = bounds_of(domain->context, exponent, &bounds);
    if (status == STATUS_OK && a->low > 0 && bounds.denominator == 1 &&
        bounds.low > (double)MAX_POWER) {
        *out = graph_remote();
        return STATUS_OK;
    }
    Domain exact = domain_exact();
    LOCAL_VALUE(built);
    if (status == STATUS_OK)
        status = number_in(domain->context, exponent, &exact, &built);
    if (status == STATUS_IRRATIONAL || status == STATUS_SYMBOLIC)
        return FAIL(domain->context, STATUS_UNDEFINED,
                    "the exponent of a series with no constant term must be a rational number");
    TRY(status);
    return power_by_rational(domain, a, built, out);
}

/* Each term of (1 + t)^e is a polynomial in e, so e can be a number of the coefficient domain. */
static Status power_by_deferred(SeriesDomain *domain, Value base, Value exponent, Value *out) {
    LOCAL_VALUE(trimmed);
    LOCAL_VALUE(e);
    TRY(graph_find_lead(domain, series_node(base), &trimmed));
    SeriesNode *const a = series_node(trimmed);
    if (a->low != 0 || node_is_zero(a))
        return shifting_power(domain, a, exponent, out);
    TRY(series_of(domain, exponent, &e));
    if (node_is_constant(series_node(e)) && value_is_rational(series_node(e)->lead))
        value_replace(&e, value_retain(series_node(e)->lead));
    if (value_is_rational(e))
        return power_by_rational(domain, a, e, out);
    if (node_is_constant(series_node(e)))
        return general_power(domain, a, series_node(e)->lead, exponent, out);
    return power_by_series(domain, trimmed, e, out);
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    SeriesDomain *const domain = (SeriesDomain *)self;
    LOCAL_VALUE(a);
    LOCAL_VALUE(result);
    a = series_lift(base);
    if (node_is_constant(series_node(a))) {
        const Status status = power_of_constant(domain, series_node(a)->lead, exponent, &result);
        if (status != STATUS_SYMBOLIC)
            return status == STATUS_OK ? series_from_coefficient(context, self, result, out)
                                       : status;
    }
    TRY(!value_is_rational(exponent)
            ? power_by_deferred(domain, a, exponent, &result)
            : power_by_rational(domain, series_node(a), exponent, &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

Status series_operate_symbolic(Domain *domain, Operation operation, Value left, Value right,
                               Value *out) {
    LOCAL_VALUE(a);
    LOCAL_VALUE(b);
    TRY(series_of((SeriesDomain *)domain, left, &a));
    TRY(series_of((SeriesDomain *)domain, right, &b));
    return operate(((SeriesDomain *)domain)->context, domain, operation, a, b, out);
}

Status series_power_symbolic(Context *context, Domain *domain, Value base, Value exponent,
                             Value *out) {
    if (domain->key.kind != DOMAIN_SERIES)
        return variable_is_no_number(context);
    Domain eager = domain_eager(context);
    LOCAL_VALUE(a);
    LOCAL_VALUE(e);
    TRY(series_of((SeriesDomain *)domain, base, &a));
    TRY(value_in_or_waiting(context, value_plain(exponent), &eager, &e));
    return power(context, domain, a, value_plain(e), out);
}

SeriesDomain series_domain(Context *context, Domain *coefficients, ConstantFunction at_constant,
                           Value symbol) {
    static const DomainType type = {operate, power};
    const DomainKey key = {DOMAIN_SERIES, context_serial(context), 0};
    return (SeriesDomain){{&type, key, coefficients->kept_bits},
                          context,
                          coefficients,
                          at_constant,
                          NULL,
                          value_retain(symbol),
                          false};
}

void series_domain_clear(SeriesDomain *domain) {
    equations_free(domain->equations);
    value_release(domain->symbol);
}
