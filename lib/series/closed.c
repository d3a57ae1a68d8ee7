/* A far coefficient of a short sum of short polynomials times (a + b x^k)^r or exp(b x^k). Each such
 * part gives a binomial coefficient or a factorial, for which the built-ins have methods of their own. */
#include "series/graph.h"

enum { MOST_PARTS = 256 };

static bool is_short(const SeriesNode *node) {
    return node->terms <= MOST_PARTS && node->depth <= MOST_PARTS;
}

/* For a product: the factor that is taken a term at a time. */
static SeriesNode *shorter_factor(const SeriesNode *product) {
    return product->left->terms < product->right->terms ? product->left : product->right;
}

static SeriesNode *longer_factor(const SeriesNode *product) {
    return product->left->terms < product->right->terms ? product->right : product->left;
}

/* Whether the series has this form, and `copies` of it fit in what is left of the budget. */
static bool fits(const SeriesNode *node, double copies, double *budget) {
    *budget -= copies;
    if (*budget < 0)
        return false;
    switch (node->kind) {
    case GRAPH_MONOMIAL:
    case GRAPH_TABLE:
        return is_short(node);
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
        return fits(node->left, copies, budget) && fits(node->right, copies, budget);
    case GRAPH_MULTIPLY:
        return is_short(shorter_factor(node)) &&
               fits(longer_factor(node), copies * shorter_factor(node)->terms, budget);
    case GRAPH_TRIMMED:
        return fits(node->left, copies, budget);
    case GRAPH_POWER:
        return node_is_binomial(node->left) && value_is_rational(node->left->lead) &&
               !number_is(node->left->lead, 0) && value_is_rational(node->right->lead);
    case GRAPH_EXP:
        return node->left->kind == GRAPH_MONOMIAL;
    default:
        return false;
    }
}

/* *total = *total `operation` the built-in's value. */
static Status join_call(SeriesDomain *domain, Value *total, Operation operation, const char *name,
                        const Value *arguments, size_t count) {
    LOCAL_VALUE(result);
    TRY(domain->at_constant(domain->context, domain->coefficients, name, arguments, count,
                            &result));
    return domain_accumulate(domain->context, domain->coefficients, operation, total, result);
}

/* Term j of (a + b t)^r is a^r (b/a)^j binom(r, j). */
static Status binomial_term(SeriesDomain *domain, const SeriesNode *node, int64_t j, Value *term) {
    const Value b = binomial_last_coefficient(node->left);
    LOCAL_VALUE(ratio);
    TRY(domain_operate(domain->context, domain->coefficients, DIVIDE, b, node->left->lead, &ratio));
    TRY(domain_power(domain->context, domain->coefficients, ratio, value_word(j), term));
    TRY(domain_accumulate(domain->context, domain->coefficients, MULTIPLY, term, node->lead));
    return join_call(domain, term, MULTIPLY, "binom", (Value[]){node->right->lead, value_word(j)},
                     2);
}

static Status exponential_term(SeriesDomain *domain, const SeriesNode *node, int64_t j,
                               Value *term) {
    TRY(domain_power(domain->context, domain->coefficients, node->left->lead, value_word(j), term));
    return join_call(domain, term, DIVIDE, "factorial", (Value[]){value_word(j)}, 1);
}

/* Adds `factor` times the coefficient of x^n. */
static Status add_coefficient(SeriesDomain *domain, SeriesNode *node, int64_t n, Value factor,
                              Value *total);

/* The same for polynomial * other; with no `other`, for the polynomial alone. */
static Status add_convolution(SeriesDomain *domain, SeriesNode *polynomial, SeriesNode *other,
                              int64_t n, Value factor, Value *total) {
    SCOPED(monomials_clear) Monomials monomials = {0};
    TRY(graph_monomials(domain->context, domain->coefficients, polynomial, &monomials));
    for (size_t i = 0; i < monomials.count; i++) {
        const Monomial item = monomials.items[i];
        LOCAL_VALUE(product);
        TRY(domain_operate(domain->context, domain->coefficients, MULTIPLY, factor,
                           item.coefficient, &product));
        if (other && n - item.power > MAX_POWER)
            return STATUS_UNABLE;
        if (other)
            TRY(add_coefficient(domain, other, n - item.power, product, total));
        else if (item.power == n)
            TRY(domain_accumulate(domain->context, domain->coefficients, ADD, total, product));
    }
    return STATUS_OK;
}

static Status add_coefficient(SeriesDomain *domain, SeriesNode *node, int64_t n, Value factor,
                              Value *total) {
    if (n < node->low || n > node->high)
        return STATUS_OK;
    LOCAL_VALUE(term);
    switch (node->kind) {
    case GRAPH_MONOMIAL:
    case GRAPH_TABLE:
        return add_convolution(domain, node, NULL, n, factor, total);
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
        TRY(domain_operate(domain->context, domain->coefficients, MULTIPLY, factor,
                           value_word(node->kind == GRAPH_ADD ? 1 : -1), &term));
        TRY(add_coefficient(domain, node->left, n, factor, total));
        return add_coefficient(domain, node->right, n, term, total);
    case GRAPH_MULTIPLY:
        return add_convolution(domain, shorter_factor(node), longer_factor(node), n, factor, total);
    case GRAPH_TRIMMED:
        return add_coefficient(domain, node->left, n, factor, total);
    default:
        break;
    }
    const bool is_power = node->kind == GRAPH_POWER;
    const int64_t step = node->left->high - (is_power ? node->left->low : 0);
    if ((n - node->low) % step != 0)
        return STATUS_OK;
    TRY((is_power ? binomial_term : exponential_term)(domain, node, (n - node->low) / step, &term));
    TRY(domain_accumulate(domain->context, domain->coefficients, MULTIPLY, &term, factor));
    return domain_accumulate(domain->context, domain->coefficients, ADD, total, term);
}

Status graph_closed_coefficient(SeriesDomain *domain, SeriesNode *a, int64_t n, Value *out) {
    double budget = 4 * MOST_PARTS;
    if (!fits(a, 1, &budget))
        return STATUS_UNABLE;
    NOTE_METHOD(domain->context, "terms of the binomial and exponential series");
    LOCAL_VALUE(total);
    total = value_word(0);
    TRY(add_coefficient(domain, a, n, value_word(1), &total));
    *out = value_take(&total);
    return STATUS_OK;
}
