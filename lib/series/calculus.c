/* Composition, reversion, derivatives and integrals. A user's function may be handed any series for
 * its variable, so each takes the series that stands for it, and goes by the chain rule. */
#include "algebra/compose.h"
#include "series/graph.h"

static Status compose_at_monomial(SeriesDomain *domain, SeriesNode *outer, SeriesNode *inner,
                                  Value *out) {
    LOCAL_VALUE(lead);
    LOCAL_VALUE(power);
    TRY(graph_integer_power(domain, inner, value_word(outer->low), &power));
    if (series_node(power)->kind == GRAPH_REMOTE) {
        *out = value_take(&power);
        return STATUS_OK;
    }
    TRY(domain_operate(domain->context, domain->coefficients, MULTIPLY, outer->lead,
                       series_node(power)->lead, &lead));
    return graph_opaque(domain,
                        (SeriesNode){.kind = GRAPH_COMPOSE,
                                     .left = outer,
                                     .right = inner,
                                     .low = series_node(power)->low,
                                     .lead = lead},
                        out);
}

/* For an outer series x^low f, this is inner^low f(inner). */
static Status compose_in_general(SeriesDomain *domain, SeriesNode *outer, SeriesNode *inner,
                                 Value *out) {
    LOCAL_VALUE(shift);
    LOCAL_VALUE(f);
    LOCAL_VALUE(composed);
    LOCAL_VALUE(power);
    shift = graph_monomial(value_word(1), -outer->low);
    TRY(graph_operate(domain, MULTIPLY, outer, series_node(shift), &f));
    TRY(graph_opaque(
        domain,
        (SeriesNode){
            .kind = GRAPH_COMPOSE, .left = series_node(f), .right = inner, .lead = outer->lead},
        &composed));
    TRY(graph_integer_power(domain, inner, value_word(outer->low), &power));
    return graph_operate(domain, MULTIPLY, series_node(composed), series_node(power), out);
}

Status graph_compose(SeriesDomain *domain, SeriesNode *outer, SeriesNode *inner, const char *what,
                     Value *out) {
    if (node_is_variable(inner) || node_is_constant(outer)) {
        *out = value_retain(node_series(outer));
        return STATUS_OK;
    }
    LOCAL_VALUE(trimmed);
    TRY(outer->low < 0 ? graph_find_lead(domain, inner, &trimmed)
                       : graph_trim(domain, inner, 1, &trimmed));
    inner = series_node(trimmed);
    if (node_is_zero(inner) && outer->low >= 0) {
        *out = graph_monomial(outer->low == 0 ? outer->lead : value_word(0), 0);
        return STATUS_OK;
    }
    if (inner->low < 1)
        return FAIL(domain->context, STATUS_REFUSED,
                    "%.60s is known only as a power series, so its argument must be 0 where the "
                    "variable is",
                    what);
    return (inner->kind == GRAPH_MONOMIAL ? compose_at_monomial : compose_in_general)(domain, outer,
                                                                                      inner, out);
}

static Status weigh(SeriesDomain *domain, GraphKind kind, SeriesNode *a, Value *out) {
    LOCAL_VALUE(lead);
    lead = value_word(0);
    if (a->low != 0)
        TRY(domain_operate(domain->context, domain->coefficients,
                           kind == GRAPH_WEIGH ? MULTIPLY : DIVIDE, a->lead, value_word(a->low),
                           &lead));
    if (a->kind == GRAPH_MONOMIAL) {
        *out = graph_monomial(lead, a->low);
        return STATUS_OK;
    }
    LOCAL_VALUE(weighed);
    TRY(graph_opaque(domain, (SeriesNode){.kind = kind, .left = a, .low = a->low, .lead = lead},
                     &weighed));
    return graph_trim(domain, series_node(weighed), 1, out);
}

Status graph_slope(SeriesDomain *domain, SeriesNode *a, Value *out) {
    return weigh(domain, GRAPH_WEIGH, a, out);
}

/* Evaluates both. */
static Status with_variable(SeriesDomain *domain, Value series, Value variable, Value *a,
                            Value *g) {
    TRY(series_of(domain, series, a));
    TRY(series_of(domain, variable, g));
    return node_is_constant(series_node(*g))
               ? FAIL(domain->context, STATUS_REFUSED,
                      "within a series, this works only on the innermost variable")
               : STATUS_OK;
}

/* a `operation` x g'. */
static Status by_slope(SeriesDomain *domain, Operation operation, Value a, Value g, Value *out) {
    LOCAL_VALUE(slope);
    TRY(weigh(domain, GRAPH_WEIGH, series_node(g), &slope));
    return series_operate(domain, operation, a, slope, out);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#define LOCAL_FUNCTION_OF(domain, a, g, series, variable)                                          \
    LOCAL_VALUE(a);                                                                                \
    LOCAL_VALUE(g);                                                                                \
    TRY(with_variable(domain, series, variable, &a, &g))
/* NOLINTEND(bugprone-macro-parentheses) */

Status series_derivative(Domain *domain, Value series, Value variable, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    LOCAL_FUNCTION_OF(own, a, g, series, variable);
    LOCAL_VALUE(slope);
    LOCAL_VALUE(result);
    TRY(weigh(own, GRAPH_WEIGH, series_node(a), &slope));
    TRY(by_slope(own, DIVIDE, slope, g, &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

static Status require_no_constant_term(SeriesDomain *domain, SeriesNode *a) {
    if (a->low > 0 || a->high < 0)
        return STATUS_OK;
    Coefficients numbers = series_numbers(domain, false);
    LOCAL_TERMS(terms);
    TRY(graph_expand(&numbers, a, (size_t)(1 - a->low), &terms));
    const Value constant = terms_item(terms, (size_t)-a->low);
    if (number_is(constant, 0))
        return STATUS_OK;
    /* An inexact one is zero or not as the domain decides for a divisor. */
    LOCAL_VALUE(reciprocal);
    TRY(domain_operate(domain->context, domain->coefficients, DIVIDE, value_word(1), constant,
                       &reciprocal));
    return FAIL(domain->context, STATUS_UNDEFINED,
                "the integral has a logarithm, so it is not a series");
}

Status series_integral(Domain *domain, Value series, Value variable, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    LOCAL_FUNCTION_OF(own, a, g, series, variable);
    LOCAL_VALUE(trimmed);
    LOCAL_VALUE(slope);
    LOCAL_VALUE(result);
    TRY(graph_trim(own, series_node(g), 1, &trimmed));
    if (series_node(trimmed)->low < 1)
        return FAIL(own->context, STATUS_REFUSED,
                    "an integral of a series must start where its variable is 0");
    TRY(by_slope(own, MULTIPLY, a, trimmed, &slope));
    if (series_node(slope)->low < 0 && !node_is_variable(series_node(g)))
        return FAIL(own->context, STATUS_REFUSED,
                    "a series with a pole is integrated only by the variable itself");
    TRY(require_no_constant_term(own, series_node(slope)));
    TRY(weigh(own, GRAPH_UNWEIGH, series_node(slope), &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

static Status revert(SeriesDomain *domain, Value series, Value *out) {
    LOCAL_VALUE(trimmed);
    LOCAL_VALUE(lead);
    TRY(graph_find_lead(domain, series_node(series), &trimmed));
    SeriesNode *a = series_node(trimmed);
    if (a->low != 1)
        return FAIL(domain->context, STATUS_UNDEFINED,
                    "only a series that starts with a multiple of its variable has an inverse");
    TRY(domain_operate(domain->context, domain->coefficients, DIVIDE, value_word(1), a->lead,
                       &lead));
    if (a->kind != GRAPH_MONOMIAL)
        return graph_opaque(
            domain, (SeriesNode){.kind = GRAPH_REVERT, .left = a, .low = 1, .lead = lead}, out);
    *out = graph_monomial(lead, 1);
    return STATUS_OK;
}

/* With a = f(g), this is f(value). */
static Status substitute(SeriesDomain *domain, Value a, Value g, Value value, Value *out) {
    LOCAL_VALUE(inverse);
    LOCAL_VALUE(f);
    LOCAL_VALUE(result);
    TRY(revert(domain, g, &inverse));
    TRY(graph_compose(domain, series_node(a), series_node(inverse), "this", &f));
    TRY(graph_compose(domain, series_node(f), series_node(value), "this", &result));
    *out = series_lower(&result);
    return STATUS_OK;
}

Status series_substitute(Domain *domain, Value series, Value variable, Value value, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    LOCAL_FUNCTION_OF(own, a, g, series, variable);
    LOCAL_VALUE(inner);
    TRY(series_of(own, value, &inner));
    return substitute(own, a, g, inner, out);
}

/* As a function of a = f(g), g is the inverse of f. */
Status series_revert(Domain *domain, Value series, Value variable, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    LOCAL_FUNCTION_OF(own, a, g, series, variable);
    if (!node_is_variable(series_node(g)))
        return substitute(own, g, a, g, out);
    return revert(own, a, out);
}

static Status composed_terms(Coefficients *numbers, const SeriesNode *node, Poly f, Poly g,
                             size_t count, Poly *out) {
    const SeriesNode *inner = node->right;
    if (inner->kind != GRAPH_MONOMIAL && g.count > 0) {
        NOTE_METHOD(numbers->ring.context, "composition by Kinoshita and Li's method");
        LOCAL_TERMS(shifted);
        TRY(terms_add(numbers, &shifted, (size_t)inner->low / node->step - 1, ADD, g));
        TRY(terms_extend(numbers, out, count));
        return poly_compose(*out, f, shifted);
    }
    TRY(terms_add(numbers, out, 0, ADD, poly_head(f, inner->kind == GRAPH_MONOMIAL ? count : 1)));
    if (inner->kind != GRAPH_MONOMIAL || number_is(inner->lead, 1))
        return STATUS_OK;
    LOCAL_VALUE(power);
    LOCAL_TERMS(scalars);
    TRY(domain_power(numbers->ring.context, numbers->domain, inner->lead,
                     value_word(node->left->low), &power));
    TRY(terms_add_number(numbers, &scalars, 0, ADD, power));
    TRY(terms_add_number(numbers, &scalars, 1, ADD, inner->lead));
    TRY(poly_dilate(*out, poly_at(scalars, 1)));
    return poly_scale(*out, scalars.terms);
}

static Status weighed_terms(Coefficients *numbers, const SeriesNode *node, Poly a, Poly *out) {
    const bool divides = node->kind == GRAPH_UNWEIGH;
    TRY(terms_add(numbers, out, 0, ADD, a));
    size_t i = 0;
    for (int64_t power = node->low; i < out->count && power <= 0; i++, power++) {
        const Poly term = poly_slice(*out, i, 1);
        if (power == 0)
            poly_zero(term);
        else
            TRY(a.ring->type->weigh(term, (size_t)-power, divides));
        TRY(poly_negate(term));
    }
    return i < out->count
               ? a.ring->type->weigh(poly_tail(*out, i), (size_t)(node->low + (int64_t)i), divides)
               : STATUS_OK;
}

Status calculus_terms(Coefficients *numbers, const SeriesNode *node, Poly a, Poly b, size_t count,
                      Poly *out) {
    if (node->kind == GRAPH_COMPOSE)
        return composed_terms(numbers, node, a, b, count, out);
    if (node->kind != GRAPH_REVERT)
        return weighed_terms(numbers, node, a, out);
    const bool may_divide = numbers->packs && terms_divide_by_indices(numbers, count + 1);
    NOTE_METHOD(numbers->ring.context, "reversion by %s",
                may_divide ? "power projection" : "Newton's iteration");
    TRY(terms_extend(numbers, out, count));
    return poly_revert(*out, a, may_divide);
}
