/* A long product of powers of binomials, as generates partitions. The logarithm of (1 + c x^k)^r has
 * only n/k terms below x^n, so n such factors cost n log n steps and one exponential, not n^2. */
#include "kernel/tuning.h"
#include "series/graph.h"

/* The base of a factor x^j (1 + c x^k)^r, which may be just x^j; NULL for any other node. */
static const SeriesNode *base_of(const SeriesNode *factor) {
    const SeriesNode *base = factor->kind == GRAPH_POWER ? factor->left : factor;
    const bool is_short = base->kind == GRAPH_MONOMIAL || node_is_binomial(base);
    return is_short && number_is(base->lead, 1) ? base : NULL;
}

SeriesNode *euler_rest(const SeriesNode *link) {
    if (link->kind != GRAPH_MULTIPLY && link->kind != GRAPH_DIVIDE)
        return NULL;
    if (base_of(link->right))
        return link->left;
    return link->kind == GRAPH_MULTIPLY && base_of(link->left) ? link->right : NULL;
}

static const SeriesNode *factor_of(const SeriesNode *link) {
    return base_of(link->right) ? link->right : link->left;
}

static bool has_only_integers(EulerChain chain) {
    const SeriesNode *link = chain.top;
    for (size_t i = 0; i < chain.links; i++, link = euler_rest(link)) {
        const SeriesNode *factor = factor_of(link), *base = base_of(factor);
        if ((factor != base && !value_is_integer(factor->right->lead)) ||
            (node_is_binomial(base) && !value_is_integer(binomial_last_coefficient(base))))
            return false;
    }
    return true;
}

bool euler_pays(Coefficients *numbers, EulerChain chain, size_t count) {
    const size_t passes = chain.links < count ? chain.links : count;
    if (!numbers->packs || passes < PASSES_PER_EXPONENTIAL)
        return false;
    return terms_divide_by_indices(numbers, count) ||
           ((!numbers->ring.word || passes >= PASSES_PER_WIDENING) && has_only_integers(chain));
}

/* x d/dx log (1 + c x^k)^r is the sum over j of -r k (-c)^j x^(jk). */
static Status add_slope(Coefficients *numbers, Poly *slope, const SeriesNode *factor, uint64_t step,
                        bool divides) {
    const SeriesNode *base = base_of(factor);
    const size_t k = (node_span(base) - 1) / step;
    if (k == 0 || k >= slope->count)
        return STATUS_OK;
    LOCAL_VALUE(ratio);
    LOCAL_VALUE(term);
    TRY(domain_operate(numbers->ring.context, numbers->domain, SUBTRACT, value_word(0),
                       binomial_last_coefficient(base), &ratio));
    TRY(domain_operate(numbers->ring.context, numbers->domain, MULTIPLY, value_word((int64_t)k),
                       factor == base ? value_word(1) : factor->right->lead, &term));
    for (size_t power = k; power < slope->count; power += k) {
        if (!number_is(ratio, 1))
            TRY(domain_accumulate(numbers->ring.context, numbers->domain, MULTIPLY, &term, ratio));
        TRY(terms_add_number(numbers, slope, power, divides ? ADD : SUBTRACT, term));
    }
    return STATUS_OK;
}

static Status slope_of_chain(Coefficients *numbers, const void *state, size_t count, Poly *out) {
    const EulerChain *chain = state;
    const SeriesNode *link = chain->top;
    TRY(terms_extend(numbers, out, count));
    for (size_t i = 0; i < chain->links; i++, link = euler_rest(link)) {
        if (i % 4096 == 4095)
            TRY(context_progress(numbers->ring.context, "factors", (double)i,
                                 (double)chain->links));
        TRY(add_slope(numbers, out, factor_of(link), chain->top->step, link->kind == GRAPH_DIVIDE));
    }
    return STATUS_OK;
}

Status euler_product(Coefficients *numbers, EulerChain chain, size_t count, Poly *out) {
    NOTE_METHOD(numbers->ring.context, "%zu binomial factors as the exponential of a sum",
                chain.links);
    TRY(terms_extend(numbers, out, count));
    return terms_from_slope(numbers, slope_of_chain, &chain, *out);
}
