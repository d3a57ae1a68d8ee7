/* Reads coefficients off an expression. */
#include "kernel/tuning.h"
#include "series/graph.h"
#include "value/list.h"
#include "value/print.h"

static Status build_graph(SeriesDomain *domain, const Expansion *expansion, Value *out) {
    Object *const function = expansion->function.object;
    LOCAL_VALUE(variable);
    LOCAL_VALUE(body);
    LOCAL_VALUE(series);
    variable = series_variable(domain);
    TRY(function->type->apply(domain->context, function, &variable, 1, &body));
    const Status status = number_in(domain->context, body, &domain->domain, &series);
    if (status == STATUS_SYMBOLIC) {
        /* A value that had been put off before repeats only the status, not the reason. */
        const Span span = domain->context->failure.span;
        variable_is_no_number(domain->context);
        domain->context->failure.span = span;
    }
    TRY(status);
    value_replace(&series, series_lift(series));
    return graph_without_pole(domain, series_node(series), "the expression", out);
}

static Status expand(Coefficients *numbers, SeriesNode *a, size_t count, Poly *out) {
    NOTE_METHOD(numbers->ring.context, "power series to %zu terms, %s", count,
                numbers->ring.word ? "by NTT products and Newton's iteration"
                : numbers->packs   ? "by Kronecker substitution and recurrences"
                                   : "term by term");
    return graph_expand(numbers, a, count, out);
}

Status series_coefficient(Context *context, Domain *domain, const Expansion *expansion,
                          mpz_srcptr n, Value *out) {
    SeriesDomain series = series_domain(context, domain, expansion->at_constant);
    LOCAL_VALUE(graph);
    TRY(build_graph(&series, expansion, &graph));
    SeriesNode *const a = series_node(graph);
    if (mpz_cmp_si(n, a->low) < 0 || (node_is_polynomial(a) && mpz_cmp_si(n, a->high) > 0)) {
        *out = value_word(0);
        return STATUS_OK;
    }
    if (mpz_cmp_si(n, a->low + CLOSED_FORMS_FROM_TERMS) > 0 && mpz_cmp_si(n, MAX_POWER) <= 0) {
        const Status status = graph_closed_coefficient(&series, a, mpz_get_si(n), out);
        if (status != STATUS_UNABLE)
            return status;
    }
    if (mpz_cmp_si(n, a->low + HALVING_FROM_TERMS) > 0) {
        const Status status = graph_far_coefficient(&series, a, n, out);
        if (status != STATUS_UNABLE)
            return status;
    }
    if (mpz_cmp_si(n, MAX_POWER) > 0)
        return FAIL(context, STATUS_REFUSED,
                    "only a rational function of modest degree reaches the power %s", BRIEF_MPZ(n));
    const size_t index = (size_t)(mpz_get_si(n) - a->low);
    Coefficients numbers = coefficients_fast(context, domain);
    LOCAL_TERMS(terms);
    if (index > 0)
        TRY(expand(&numbers, a, index + 1, &terms));
    *out = value_retain(index > 0 ? terms_item(terms, index) : a->lead);
    return STATUS_OK;
}

Status series_list(Context *context, Domain *domain, const Expansion *expansion, size_t count,
                   Value *out) {
    TRY(list_afford(context, (double)count));
    SeriesDomain series = series_domain(context, domain, expansion->at_constant);
    LOCAL_VALUE(graph);
    TRY(build_graph(&series, expansion, &graph));
    const size_t low = (size_t)series_node(graph)->low;
    Coefficients numbers = coefficients_fast(context, domain);
    LOCAL_TERMS(terms);
    if (count > low)
        TRY(expand(&numbers, series_node(graph), count - low, &terms));
    *out = list_new(count);
    for (size_t i = 0; i < count; i++)
        list_push(*out, i < low ? value_word(0) : value_retain(terms_item(terms, i - low)));
    return STATUS_OK;
}
