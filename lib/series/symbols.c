/* Polynomials and rational functions within a series. The symbol that the variable stands for becomes
 * the variable, and the others go into the coefficients. */
#include "series/graph.h"

#include "symbolic/sparse.h"

/* For one that is free of the variable. */
static Status as_coefficient(SeriesDomain *domain, Value scalar, Value *out) {
    if (value_is_symbolic(scalar) && number_kind(domain->coefficients)->is_nested)
        return series_adopt((SeriesDomain *)domain->coefficients, scalar, out);
    domain->has_symbols |= value_is_symbolic(scalar);
    *out = value_retain(scalar);
    return STATUS_OK;
}

static Status add_term(SeriesDomain *domain, Value scalar, uint64_t power, Value *total) {
    LOCAL_VALUE(coefficient);
    LOCAL_VALUE(term);
    Value sum;
    TRY(as_coefficient(domain, scalar, &coefficient));
    term = power > MAX_POWER ? graph_remote() : graph_monomial(coefficient, (int64_t)power);
    TRY(graph_operate(domain, ADD, series_node(*total), series_node(term), &sum));
    value_replace(total, sum);
    return STATUS_OK;
}

Status series_adopt(SeriesDomain *domain, Value scalar, Value *out) {
    if (domain->symbol.tag == VALUE_NONE && value_is_symbolic(scalar)) {
        LOCAL_VALUE(symbols);
        symbols = symbolic_symbols(scalar);
        domain->symbol = value_retain(list_at(value_list(symbols), 0));
    }
    LOCAL_VALUE(top);
    LOCAL_VALUE(bottom);
    top = graph_monomial(value_word(0), 0);
    if (!symbol_name(domain->symbol) || !symbolic_mentions(scalar, domain->symbol)) {
        TRY(add_term(domain, scalar, 0, &top));
    } else if (value_is_rational_function(scalar)) {
        value_clear(&top);
        TRY(series_adopt(domain, symbolic_top(scalar), &top));
        TRY(series_adopt(domain, symbolic_bottom(scalar), &bottom));
        return series_operate(domain, DIVIDE, top, bottom, out);
    } else {
        SCOPED(sparse_clear) Sparse groups = sparse_grouped(scalar, domain->symbol);
        for (size_t i = groups.count; i-- > 0;)
            TRY(add_term(domain, groups.coefficients[i], groups.powers[i], &top));
    }
    *out = value_take(&top);
    return STATUS_OK;
}

Status series_argument(Domain *domain, Value value, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    LOCAL_VALUE(settled);
    TRY(value_in(own->context, value_plain(value), domain, &settled));
    if (!value_is_symbolic(settled)) {
        *out = value_take(&settled);
        return STATUS_OK;
    }
    return series_adopt(own, settled, out);
}

Status series_constant(Domain *domain, Value value, Value *out) {
    LOCAL_VALUE(series);
    TRY(series_of((SeriesDomain *)domain, value, &series));
    if (series_varies(series))
        return variable_is_no_number(((SeriesDomain *)domain)->context);
    *out = value_retain(series_node(series)->lead);
    return STATUS_OK;
}

Coefficients series_numbers(const SeriesDomain *domain, bool is_fast) {
    return (domain->has_symbols ? coefficients_symbolic
            : is_fast           ? coefficients_fast
                                : coefficients_plain)(domain->context, domain->coefficients);
}

/* With the variable as a first symbol, it is one product of polynomials. */
static Status to_polynomial(Poly a, Value names, Sparse *out) {
    LOCAL_ARRAY(uint64_t, powers, out->width);
    for (size_t i = a.count; i-- > 0;) {
        SPARSE_OVER(terms, terms_item(a, i), names);
        TRY(sparse_reserve(a.ring->context, out, out->count + terms.count));
        for (size_t j = 0; j < terms.count; j++) {
            memcpy(powers + 1, sparse_powers(&terms, j), terms.width * sizeof *powers);
            powers[0] = i;
            sparse_push(out, powers, value_retain(terms.coefficients[j]));
        }
    }
    return STATUS_OK;
}

static bool gather_names(Poly a, Value *names) {
    for (size_t i = 0; i < a.count; i++) {
        const Value term = terms_item(a, i);
        if (term.tag == VALUE_OBJECT && !value_is_polynomial(term))
            return false;
        value_replace(names, names_with(*names, term));
    }
    return true;
}

Status terms_mul_symbolic(Coefficients *numbers, Poly out, size_t first, Poly a, Poly b) {
    Context *context = numbers->ring.context;
    LOCAL_VALUE(names);
    if (!gather_names(a, &names) || !gather_names(b, &names))
        return STATUS_UNABLE;
    const size_t width = value_list(names)->count;
    LOCAL_SPARSE(left, width + 1);
    LOCAL_SPARSE(right, width + 1);
    LOCAL_SPARSE(product, width + 1);
    TRY(to_polynomial(a, names, &left));
    TRY(to_polynomial(b, names, &right));
    TRY(sparse_multiply(context, numbers->domain, &left, &right, &product));
    for (size_t i = 0; i < product.count;) {
        const uint64_t power = sparse_powers(&product, i)[0];
        const bool is_wanted = power >= first && power - first < out.count;
        LOCAL_SPARSE(terms, width);
        for (; i < product.count && sparse_powers(&product, i)[0] == power; i++)
            if (is_wanted)
                sparse_push(&terms, sparse_powers(&product, i) + 1,
                            value_retain(product.coefficients[i]));
        if (is_wanted)
            value_replace(poly_at(out, power - first), sparse_finish(&terms, names));
    }
    return STATUS_OK;
}

/* A series whose coefficients are those of another, transformed. */
typedef struct {
    SeriesSource source;
    Value operand, state;
    CoefficientMap map;
    Domain *domain;
} MappedSeries;

static void clear_mapped(Object *self, Reaper *reaper) {
    value_reap(((MappedSeries *)self)->operand, reaper);
    value_reap(((MappedSeries *)self)->state, reaper);
}

static Status expand_mapped(Coefficients *numbers, const SeriesNode *node, size_t count,
                            Poly *out) {
    const MappedSeries *self = (const MappedSeries *)node->source;
    LOCAL_TERMS(terms);
    TRY(graph_expand(numbers, series_node(self->operand), count, &terms));
    for (size_t i = 0; i < terms.count; i++) {
        LOCAL_VALUE(term);
        TRY(self->map(numbers->ring.context, self->domain, self->state, terms_item(terms, i),
                      &term));
        TRY(terms_add_number(numbers, out, i, ADD, term));
    }
    return STATUS_OK;
}

Status series_map(Domain *domain, Value series, CoefficientMap map, Value state, Value *out) {
    static const ObjectType type = {.noun = "a series", .clear = clear_mapped};
    SeriesDomain *own = (SeriesDomain *)domain;
    MappedSeries *mapped = object_new(&type, sizeof *mapped);
    HOLD_OBJECT(held, mapped);
    mapped->source.expand = expand_mapped;
    mapped->map = map;
    mapped->domain = own->coefficients;
    mapped->state = value_retain(state);
    TRY(series_of(own, series, &mapped->operand));
    const SeriesNode *a = series_node(mapped->operand);
    LOCAL_VALUE(lead);
    own->has_symbols |= !number_kind(own->coefficients)->is_nested;
    TRY(map(own->context, own->coefficients, state, a->lead, &lead));
    if (a->kind != GRAPH_MONOMIAL)
        return graph_opaque(
            own,
            (SeriesNode){
                .kind = GRAPH_MAPPED, .source = &mapped->source, .low = a->low, .lead = lead},
            out);
    value_replace(&lead, graph_monomial(lead, a->low));
    *out = series_lower(&lead);
    return STATUS_OK;
}
