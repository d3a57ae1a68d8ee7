/* A far coefficient of a rational function. Its graph is rewritten as one polynomial over another. */
#include "kernel/tuning.h"
#include "series/graph.h"

/* A numerator of huge degree is taken a term at a time, if it has no more than this. */
enum { MOST_MONOMIALS = 1 << 16 };

typedef struct {
    Value top, bottom;
} GraphFraction;

static void fraction_clear(GraphFraction *fraction) {
    value_clear(&fraction->top);
    value_clear(&fraction->bottom);
}

static Status times(SeriesDomain *domain, Value a, Value b, Value *out) {
    return graph_operate(domain, MULTIPLY, series_node(a), series_node(b), out);
}

static Status fraction_sum(SeriesDomain *domain, Operation operation, GraphFraction a,
                           GraphFraction b, GraphFraction *out) {
    if (a.bottom.object == b.bottom.object) {
        out->bottom = value_retain(a.bottom);
        return graph_operate(domain, operation, series_node(a.top), series_node(b.top), &out->top);
    }
    SCOPED(fraction_clear) GraphFraction cross = {0};
    TRY(times(domain, a.top, b.bottom, &cross.top));
    TRY(times(domain, b.top, a.bottom, &cross.bottom));
    TRY(times(domain, a.bottom, b.bottom, &out->bottom));
    return graph_operate(domain, operation, series_node(cross.top), series_node(cross.bottom),
                         &out->top);
}

static GraphFraction inverted(GraphFraction a) {
    return (GraphFraction){a.bottom, a.top};
}

static Status fraction_power(SeriesDomain *domain, GraphFraction a, Value exponent,
                             GraphFraction *out) {
    LOCAL_MPZ(number);
    LOCAL_VALUE(magnitude);
    mpz_abs(number, AS_MPZ(exponent));
    magnitude = value_take_mpz(number);
    if (value_sign(exponent) < 0)
        a = inverted(a);
    TRY(graph_integer_power(domain, series_node(a.top), magnitude, &out->top));
    return graph_integer_power(domain, series_node(a.bottom), magnitude, &out->bottom);
}

static Status fraction_slope(SeriesDomain *domain, GraphFraction a, GraphFraction *out) {
    SCOPED(fraction_clear) GraphFraction slopes = {0}, cross = {0};
    TRY(graph_slope(domain, series_node(a.top), &slopes.top));
    TRY(graph_slope(domain, series_node(a.bottom), &slopes.bottom));
    TRY(times(domain, slopes.top, a.bottom, &cross.top));
    TRY(times(domain, slopes.bottom, a.top, &cross.bottom));
    TRY(times(domain, a.bottom, a.bottom, &out->bottom));
    return graph_operate(domain, SUBTRACT, series_node(cross.top), series_node(cross.bottom),
                         &out->top);
}

static Status fraction_of_node(SeriesDomain *domain, SeriesNode *node, const GraphFraction *earlier,
                               Value one, GraphFraction *out) {
    if (node_is_polynomial(node)) {
        *out = (GraphFraction){value_retain(node_series(node)), value_retain(one)};
        return STATUS_OK;
    }
    const GraphFraction a = earlier[node->left->place];
    if (node->kind == GRAPH_TRIMMED) {
        *out = (GraphFraction){value_retain(a.top), value_retain(a.bottom)};
        return STATUS_OK;
    }
    if (node->kind == GRAPH_WEIGH)
        return fraction_slope(domain, a, out);
    if (node->kind == GRAPH_POWER)
        return fraction_power(domain, a, node->right->lead, out);
    GraphFraction b = earlier[node->right->place];
    if (node->kind == GRAPH_ADD || node->kind == GRAPH_SUBTRACT)
        return fraction_sum(domain, node->kind == GRAPH_ADD ? ADD : SUBTRACT, a, b, out);
    if (node->kind == GRAPH_DIVIDE)
        b = inverted(b);
    TRY(times(domain, a.top, b.top, &out->top));
    return times(domain, a.bottom, b.bottom, &out->bottom);
}

static Status to_fraction(SeriesDomain *domain, SeriesNode *root, GraphFraction *out) {
    SCOPED(graph_order_clear) GraphOrder order = graph_order(root, false);
    LOCAL_ARRAY(GraphFraction, fractions, order.count);
    LOCAL_VALUE(one);
    one = graph_monomial(value_word(1), 0);
    Status status = STATUS_OK;
    for (size_t i = 0; i < order.count && status == STATUS_OK; i++)
        status = fraction_of_node(domain, order.nodes[i], fractions, one,
                                  i + 1 < order.count ? &fractions[i] : out);
    for (size_t i = 0; i < order.count; i++)
        fraction_clear(&fractions[i]);
    return status;
}

/* The coefficient of x^n in x^shift * top/bottom. */
static Status shifted_term(Coefficients *numbers, Poly top, Poly bottom, int64_t shift,
                           mpz_srcptr n, Value *out) {
    LOCAL_MPZ(index);
    mpz_sub(index, n, AS_MPZ(value_word(shift)));
    if (mpz_sgn(index) >= 0)
        return terms_quotient_term(numbers, top, bottom, index, out);
    *out = value_word(0);
    return STATUS_OK;
}

static Status sum_over_monomials(Coefficients *numbers, SeriesNode *top, Poly bottom,
                                 int64_t bottom_low, mpz_srcptr n, Value *out) {
    SCOPED(monomials_clear) Monomials monomials = {0};
    TRY(graph_monomials(numbers->ring.context, numbers->domain, top, &monomials));
    LOCAL_VALUE(total);
    total = value_word(0);
    for (size_t i = 0; i < monomials.count; i++) {
        LOCAL_TERMS(constant);
        LOCAL_VALUE(term);
        if (i % 64 == 63)
            TRY(context_progress(numbers->ring.context, "terms", (double)i,
                                 (double)monomials.count));
        TRY(terms_add_number(numbers, &constant, 0, ADD, monomials.items[i].coefficient));
        TRY(shifted_term(numbers, constant, bottom, monomials.items[i].power - bottom_low, n,
                         &term));
        TRY(domain_accumulate(numbers->ring.context, numbers->domain, ADD, &total, term));
    }
    *out = value_take(&total);
    return STATUS_OK;
}

Status graph_far_coefficient(SeriesDomain *domain, SeriesNode *a, mpz_srcptr n, Value *out) {
    const double distance = (mpz_size(n) > 1 ? 0x1p64 : mpz_get_d(n)) - (double)a->low;
    const double modest = distance / HALVING_FROM_DEGREES;
    /* Rewriting is tried in any case where expanding would be slow. */
    if (!(a->degree < 1e300) || (a->degree > modest && distance < 1e5))
        return STATUS_UNABLE;
    SCOPED(fraction_clear) GraphFraction fraction = {0};
    TRY(to_fraction(domain, a, &fraction));
    SeriesNode *const top = series_node(fraction.top);
    const double top_span = (double)node_span(top);
    const double bottom_span = (double)node_span(series_node(fraction.bottom));
    const bool is_scattered = top_span > modest || top_span > top->terms * bottom_span * 64;
    if (bottom_span > modest ||
        (is_scattered && (top->terms > MOST_MONOMIALS || top->terms * bottom_span > modest)))
        return STATUS_UNABLE;

    LOCAL_VALUE(trimmed);
    TRY(graph_find_lead(domain, series_node(fraction.bottom), &trimmed));
    SeriesNode *const bottom = series_node(trimmed);
    Coefficients numbers = series_numbers(domain, true);
    LOCAL_TERMS(numerator);
    LOCAL_TERMS(denominator);
    TRY(graph_expand(&numbers, bottom, node_span(bottom), &denominator));
    if (is_scattered)
        return sum_over_monomials(&numbers, top, denominator, bottom->low, n, out);
    TRY(graph_expand(&numbers, top, node_span(top), &numerator));
    return shifted_term(&numbers, numerator, denominator, top->low - bottom->low, n, out);
}
