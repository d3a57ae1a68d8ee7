/* Reads coefficients off an expression. */
#include "kernel/tuning.h"
#include "series/d_finite.h"
#include "value/list.h"
#include "value/print.h"

static Status apply_expansion(Context *context, const Expansion *expansion, Value argument,
                              Value *out) {
    Object *const function = expansion->function.object;
    return function->type->apply(context, function, &argument, 1, out);
}

static Status build_graph(SeriesDomain *domain, const Expansion *expansion, Value *out) {
    LOCAL_VALUE(variable);
    LOCAL_VALUE(body);
    variable = series_variable(&domain->domain);
    TRY(apply_expansion(domain->context, expansion, variable, &body));
    const Status status = series_of(domain, body, out);
    if (status == STATUS_SYMBOLIC) {
        /* A value that had been put off before repeats only the status, not the reason. */
        const Span span = domain->context->failure.span;
        variable_is_no_number(domain->context);
        domain->context->failure.span = span;
    }
    return status;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#define LOCAL_GRAPH(series, graph, context, domain, expansion)                                     \
    SCOPED(series_domain_clear)                                                                    \
    SeriesDomain series =                                                                          \
        series_domain(context, domain, (expansion)->at_constant, (expansion)->symbol);             \
    LOCAL_VALUE(graph);                                                                            \
    TRY(build_graph(&series, expansion, &graph))
/* NOLINTEND(bugprone-macro-parentheses) */

/* `numbers` becomes the ring of the terms. A far turn of an endless total may bring the first symbol. */
static Status expand(SeriesDomain *domain, Coefficients *numbers, SeriesNode *a, size_t count,
                     Poly *out) {
    const bool had_symbols = domain->has_symbols;
    *numbers = series_numbers(domain, true);
    NOTE_METHOD(domain->context, "power series to %zu terms, %s", count,
                numbers->ring.word ? "by NTT products and Newton's iteration"
                : numbers->packs   ? "by Kronecker substitution and recurrences"
                                   : "term by term");
    const Status status = graph_expand_steps(numbers, a, count, out);
    return status == STATUS_STOPPED && domain->has_symbols != had_symbols
               ? expand(domain, numbers, a, count, out)
               : status;
}

/* Borrowed, from what `expand` gave. */
static Value term_at(const SeriesNode *a, Poly terms, int64_t power) {
    const uint64_t offset = (uint64_t)(power - a->low), step = word_max(a->step, 1);
    return power < a->low || offset % step != 0 ? value_word(0) : terms_item(terms, offset / step);
}

/* Leaves out the powers below 0. */
static Status list_terms(SeriesDomain *domain, SeriesNode *a, size_t count, Value *out) {
    TRY(list_afford(domain->context, (double)count));
    Coefficients numbers;
    LOCAL_TERMS(terms);
    if ((int64_t)count > a->low)
        TRY(expand(domain, &numbers, a, (size_t)((int64_t)count - a->low), &terms));
    *out = list_new(count);
    for (size_t i = 0; i < count; i++)
        list_push(*out, value_retain(term_at(a, terms, (int64_t)i)));
    return STATUS_OK;
}

/* The place is good until something else is evaluated. */
static Status find_shared(Context *context, const Domain *domain, const Expansion *expansion,
                          SharedTerms **out) {
    LOCAL_VALUE(key);
    TRY(apply_expansion(context, expansion, expansion->symbol, &key));
    *out = shared_terms(context, domain, key);
    return STATUS_OK;
}

static bool has_terms(const SharedTerms *shared, size_t count) {
    return shared->terms.tag == VALUE_LIST && value_list(shared->terms)->count >= count;
}

/* Gives a list of at least `count` terms, if the expansion is asked for often enough to keep one. */
static Status share_terms(SeriesDomain *domain, const Expansion *expansion, SeriesNode *a,
                          size_t count, bool is_cheap, Value *out) {
    Context *context = domain->context;
    SharedTerms *shared;
    TRY(find_shared(context, domain->coefficients, expansion, &shared));
    const size_t planned = shared_terms_plan(shared, count, is_cheap);
    if (planned == 0)
        return STATUS_UNABLE;
    const Status status = list_terms(domain, a, planned, out);
    if (status > STATUS_STOPPED || (status == STATUS_STOPPED && context_stopping(context)))
        return status;
    TRY(find_shared(context, domain->coefficients, expansion, &shared));
    /* Terms that nobody asked for must not be the cause of a failure. */
    if (status != STATUS_OK || value_bytes(*out) > context->limits.bytes / 32) {
        shared->ceiling = planned;
        context->failure.span = (Span){0};
        return status == STATUS_OK ? STATUS_OK : STATUS_UNABLE;
    }
    context->shortcuts_taken |= SHORTCUT_SHARED_SERIES;
    value_replace(&shared->terms, value_retain(*out));
    shared->has_pole = a->low < 0;
    return STATUS_OK;
}

static Status coefficient_of_graph(SeriesDomain *series, SeriesNode *a, mpz_srcptr n, Value *out) {
    Context *context = series->context;
    if (mpz_cmp_si(n, a->low + CLOSED_FORMS_FROM_TERMS) > 0 && mpz_cmp_si(n, MAX_POWER) <= 0) {
        const Status status = graph_closed_coefficient(series, a, mpz_get_si(n), out);
        if (status != STATUS_UNABLE)
            return status;
    }
    if (mpz_cmp_si(n, a->low + HALVING_FROM_TERMS) > 0) {
        const Status status = graph_far_coefficient(series, a, n, out);
        if (status != STATUS_UNABLE)
            return status;
    }
    const Status by_recurrence = graph_d_finite_coefficient(series, a, n, out);
    if (by_recurrence != STATUS_UNABLE)
        return by_recurrence;
    if (mpz_cmp_si(n, MAX_POWER) > 0)
        return FAIL(context, STATUS_REFUSED,
                    "only a rational function of modest degree reaches the power %s", BRIEF_MPZ(n));
    const size_t index = (size_t)(mpz_get_si(n) - a->low);
    Coefficients numbers;
    LOCAL_TERMS(terms);
    if (index > 0 && index % a->step == 0)
        TRY(expand(series, &numbers, a, index + 1, &terms));
    *out = value_retain(index > 0 ? term_at(a, terms, mpz_get_si(n)) : a->lead);
    return STATUS_OK;
}

Status series_coefficient(Context *context, Domain *domain, const Expansion *expansion,
                          mpz_srcptr n, Value *out) {
    const bool may_share = mpz_sgn(n) >= 0 && mpz_cmp_ui(n, UINT32_MAX) < 0 &&
                           !(context->shortcuts_off & SHORTCUT_SHARED_SERIES);
    const size_t index = may_share ? mpz_get_ui(n) : 0;
    SharedTerms *shared;
    TRY(find_shared(context, domain, expansion, &shared));
    if (may_share && has_terms(shared, index + 1)) {
        shared->requests++;
        *out = value_retain(list_at(value_list(shared->terms), index));
        return STATUS_OK;
    }
    LOCAL_GRAPH(series, graph, context, domain, expansion);
    SeriesNode *const a = series_node(graph);
    if (mpz_cmp_si(n, a->low) < 0 || (node_is_polynomial(a) && mpz_cmp_si(n, a->high) > 0)) {
        *out = value_word(0);
        return STATUS_OK;
    }
    LOCAL_VALUE(terms);
    const Status status = may_share && a->low > -(int64_t)(8 * index + 1024)
                              ? share_terms(&series, expansion, a, index + 1, true, &terms)
                              : STATUS_UNABLE;
    if (status == STATUS_OK)
        *out = value_retain(list_at(value_list(terms), index));
    return status == STATUS_UNABLE ? coefficient_of_graph(&series, a, n, out) : status;
}

static Status at_least_so_many(Context *context, Domain *domain, const Expansion *expansion,
                               size_t count, Value *out) {
    SharedTerms *shared;
    TRY(find_shared(context, domain, expansion, &shared));
    if (has_terms(shared, count) && !shared->has_pole) {
        *out = value_retain(shared->terms);
        return STATUS_OK;
    }
    LOCAL_GRAPH(series, graph, context, domain, expansion);
    LOCAL_VALUE(regular);
    TRY(graph_without_pole(&series, series_node(graph), "the expression", &regular));
    const Status status =
        context->shortcuts_off & SHORTCUT_SHARED_SERIES
            ? STATUS_UNABLE
            : share_terms(&series, expansion, series_node(regular), count, false, out);
    return status == STATUS_UNABLE ? list_terms(&series, series_node(regular), count, out) : status;
}

Status series_list(Context *context, Domain *domain, const Expansion *expansion, size_t count,
                   Value *out) {
    TRY(list_afford(context, (double)count));
    LOCAL_VALUE(terms);
    TRY(at_least_so_many(context, domain, expansion, count, &terms));
    if (value_list(terms)->count == count) {
        *out = value_take(&terms);
    } else {
        *out = list_new(count);
        for (size_t i = 0; i < count; i++)
            list_push(*out, value_retain(list_at(value_list(terms), i)));
    }
    return STATUS_OK;
}
