/* Leaves whose terms come by a rule: the rest of an endless total, and hypergeometric series. */
#include "series/graph.h"
#include "value/list.h"

typedef struct {
    SeriesSource source;
    SeriesDomain *domain; /* which outlasts every expansion of its graphs */
    EndlessTotal *total;
} EndlessRest;

static void clear_rest(Object *self, Reaper *reaper) {
    value_reap(value_object(VALUE_OBJECT, ((EndlessRest *)self)->total), reaper);
}

static Status expand_rest(Coefficients *numbers, const SeriesNode *node, size_t count, Poly *out) {
    const EndlessRest *rest = (const EndlessRest *)node->source;
    const int64_t end = node->low + (int64_t)count;
    LOCAL_VALUE(partial);
    LOCAL_TERMS(terms);
    TRY(rest->total->rest(numbers->ring.context, rest->total, &rest->domain->domain, end,
                          &partial));
    if (rest->domain->has_symbols && numbers->packs)
        return FAIL(numbers->ring.context, STATUS_STOPPED,
                    "the symbols of an endless total must show in its first terms");
    value_replace(&partial, series_lift(partial));
    SeriesNode *a = series_node(partial);
    if (a->low >= end)
        return STATUS_OK;
    TRY(graph_expand(numbers, a, (size_t)(end - a->low), &terms));
    /* What it has below x^low is proved to be zero. */
    return a->low < node->low
               ? terms_add(numbers, out, 0, ADD, poly_tail(terms, (size_t)(node->low - a->low)))
               : terms_add(numbers, out, (size_t)(a->low - node->low), ADD, terms);
}

Status series_endless_rest(Domain *domain, EndlessTotal *total, bool is_product, int64_t order,
                           Value *out) {
    static const ObjectType type = {.noun = "an endless total", .clear = clear_rest};
    EndlessRest *rest = object_new(&type, sizeof *rest);
    HOLD_OBJECT(held, rest);
    rest->source.expand = expand_rest;
    rest->domain = (SeriesDomain *)domain;
    rest->total = total;
    value_retain(value_object(VALUE_OBJECT, total));
    return graph_opaque(rest->domain,
                        (SeriesNode){.kind = GRAPH_ENDLESS,
                                     .source = &rest->source,
                                     .low = is_product ? 0 : order,
                                     .lead = value_word(is_product)},
                        out);
}

static void clear_hypergeometric(Object *self, Reaper *reaper) {
    value_reap(((Hypergeometric *)self)->upper, reaper);
    value_reap(((Hypergeometric *)self)->lower, reaper);
}

static Status times_shifted(Context *context, Domain *domain, Value list, int64_t k,
                            Value *product) {
    for (size_t i = 0; i < value_list(list)->count; i++) {
        LOCAL_VALUE(factor);
        TRY(domain_operate(context, domain, ADD, list_at(value_list(list), i), value_word(k),
                           &factor));
        TRY(domain_accumulate(context, domain, MULTIPLY, product, factor));
    }
    return STATUS_OK;
}

Status hypergeometric_step(Context *context, Domain *domain, Value upper, Value lower, int64_t k,
                           Value *term) {
    LOCAL_VALUE(ratio);
    LOCAL_VALUE(divisor);
    ratio = value_word(1);
    divisor = value_word(k + 1);
    TRY(times_shifted(context, domain, upper, k, &ratio));
    TRY(times_shifted(context, domain, lower, k, &divisor));
    TRY(domain_accumulate(context, domain, DIVIDE, &ratio, divisor));
    return domain_accumulate(context, domain, MULTIPLY, term, ratio);
}

static Status expand_hypergeometric(Coefficients *numbers, const SeriesNode *node, size_t count,
                                    Poly *out) {
    const Hypergeometric *series = (const Hypergeometric *)node->source;
    LOCAL_VALUE(term);
    term = value_word(1);
    TRY(terms_extend(numbers, out, count));
    for (size_t k = 0; k < count; k++) {
        if (k > 0)
            TRY(hypergeometric_step(numbers->ring.context, numbers->domain, series->upper,
                                    series->lower, (int64_t)k - 1, &term));
        if (k % 1024 == 1023 && value_is_rational(term))
            TRY(context_afford(
                numbers->ring.context,
                (Cost){.bytes = value_bits(term) / 8 * ((double)count - (double)k / 2)}));
        TRY(terms_add_number(numbers, out, k, ADD, term));
        TRY(coefficients_tick(numbers, 16));
    }
    return STATUS_OK;
}

Status series_hypergeometric(Domain *domain, Value upper, Value lower, Value argument, Value *out) {
    static const ObjectType type = {.noun = "a series", .clear = clear_hypergeometric};
    SeriesDomain *own = (SeriesDomain *)domain;
    Hypergeometric *source = object_new(&type, sizeof *source);
    HOLD_OBJECT(held, source);
    source->source.expand = expand_hypergeometric;
    source->upper = value_retain(upper);
    source->lower = value_retain(lower);
    LOCAL_VALUE(outer);
    LOCAL_VALUE(inner);
    LOCAL_VALUE(result);
    TRY(series_of(own, argument, &inner));
    TRY(graph_opaque(own,
                     (SeriesNode){.kind = GRAPH_HYPERGEOMETRIC,
                                  .source = &source->source,
                                  .lead = value_word(1)},
                     &outer));
    TRY(graph_compose(own, series_node(outer), series_node(inner), "hypergeom", &result));
    *out = series_lower(&result);
    return STATUS_OK;
}
