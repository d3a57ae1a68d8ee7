/* A long product of powers of binomials, as generates partitions. The logarithm of (1 + c x^k)^r has
 * only n/k terms below x^n, so n such factors cost n log n steps and one exponential, not n^2. */
#include "domain/residue.h"
#include "domain/series_graph.h"

/* An exponential costs about as much as this many passes over the series. */
enum { PASSES_PER_EXPONENTIAL = 200 };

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

bool euler_pays(Coefficients *ring, size_t links, size_t count) {
    if (!ring->packs || links < PASSES_PER_EXPONENTIAL || count < PASSES_PER_EXPONENTIAL)
        return false;
    if (domain_is_exact(ring->domain))
        return true;
    /* The exponential divides by every number below `count`. */
    Modulus *modulus = domain_modulus(ring->context, ring->domain);
    return mpz_cmp_ui(modulus->m, count) >= 0 && modulus_is_prime(modulus);
}

/* x d/dx log (1 + c x^k)^r is the sum over j of -r k (-c)^j x^(jk). */
static Status add_slope(Coefficients *ring, Terms *slope, const SeriesNode *factor, bool divides) {
    const SeriesNode *base = base_of(factor);
    const size_t k = node_span(base) - 1;
    if (k == 0 || k >= slope->count)
        return STATUS_OK;
    LOCAL_VALUE(ratio);
    LOCAL_VALUE(term);
    TRY(domain_operate(ring->context, ring->domain, SUBTRACT, value_word(0),
                       binomial_last_coefficient(base), &ratio));
    TRY(domain_operate(ring->context, ring->domain, MULTIPLY, value_word((int64_t)k),
                       factor == base ? value_word(1) : factor->right->lead, &term));
    for (size_t power = k; power < slope->count; power += k) {
        if (!number_is(ratio, 1))
            TRY(domain_accumulate(ring->context, ring->domain, MULTIPLY, &term, ratio));
        TRY(terms_add_number(ring, slope, power, divides ? ADD : SUBTRACT, term));
    }
    return STATUS_OK;
}

Status euler_product(Coefficients *ring, const SeriesNode *link, size_t links, size_t count,
                     Terms *out) {
    NOTE_METHOD(ring->context, "%zu binomial factors as the exponential of a sum", links);
    LOCAL_TERMS(logarithm);
    TRY(terms_extend(ring, &logarithm, count));
    for (size_t i = 0; i < links; i++, link = euler_rest(link)) {
        if (i % 4096 == 4095)
            TRY(context_progress(ring->context, "factors", (double)i, (double)links));
        TRY(add_slope(ring, &logarithm, base_of(link->right) ? link->right : link->left,
                      link->kind == GRAPH_DIVIDE));
    }
    TRY(terms_apply_powers(ring, &logarithm, DIVIDE));
    return terms_exp(ring, logarithm, count, out);
}
