/* Finds where a series starts. Only an exact zero is passed over, so the search keeps small numbers
 * exact; a first term that is not exact must prove itself by being a divisor. */
#include "series/equation.h"

#include <math.h>

/* How far to look in a series that nothing can prove to be zero, past the powers that it mentions. */
enum { BLIND_SEARCH = 256, LONGEST_SEARCH = 1 << 22 };

/* A coefficient that is itself a series may be zero without looking so. */
static Status vanishes(SeriesDomain *domain, Value coefficient, bool *is_zero) {
    *is_zero = number_is(coefficient, 0);
    if (!number_kind(domain->coefficients)->is_nested || coefficient.tag != VALUE_INEXACT)
        return STATUS_OK;
    LOCAL_VALUE(trimmed);
    TRY(graph_find_lead((SeriesDomain *)domain->coefficients, series_node(coefficient), &trimmed));
    *is_zero = node_is_zero(series_node(trimmed));
    return STATUS_OK;
}

/* A rational function that is not zero starts no later than the degree of its numerator. */
static double last_possible_start(const SeriesNode *a) {
    return node_is_polynomial(a) ? (double)a->high : a->degree;
}

static size_t search_length(const SeriesNode *a, int64_t limit) {
    const double blind = BLIND_SEARCH + 4 * (double)a->reach;
    const double proof = last_possible_start(a) - (double)a->low + 1;
    const double length = proof <= 16 * blind ? proof : blind;
    return (size_t)fmax(1, fmin(fmin(length, LONGEST_SEARCH), (double)(limit - a->low) + 1));
}

Status graph_trim(SeriesDomain *domain, SeriesNode *a, int64_t limit, Value *out) {
    bool is_zero = false;
    if (a->low < limit)
        TRY(vanishes(domain, a->lead, &is_zero));
    if (!is_zero || node_is_zero(a)) {
        *out = value_retain(node_series(a));
        return STATUS_OK;
    }
    Coefficients numbers = series_numbers(domain, false);
    const size_t length = search_length(a, limit);
    for (size_t zeros = 1; zeros < length;) {
        const size_t count = 2 * zeros + 1 < length ? 2 * zeros + 1 : length;
        LOCAL_TERMS(terms);
        TRY(graph_expand(&numbers, a, count, &terms));
        for (; zeros < count; zeros++) {
            const int64_t power = a->low + (int64_t)zeros;
            if (power > MAX_POWER)
                return powers_out_of_range(domain->context);
            if (power < limit)
                TRY(vanishes(domain, terms_item(terms, zeros), &is_zero));
            if (!is_zero || power == limit) {
                *out = graph_trimmed(a, power, terms_item(terms, zeros));
                return STATUS_OK;
            }
        }
    }
    const int64_t last = a->low + (int64_t)length - 1;
    const bool is_proved =
        node_is_polynomial(a) ? last >= a->high : a->degree < 0x1p50 && (double)last >= a->degree;
    *out = is_proved ? graph_monomial(value_word(0), 0) : graph_trimmed(a, last, value_word(0));
    return STATUS_OK;
}

Status graph_tidy(SeriesDomain *domain, SeriesNode *a, Value *out) {
    const Status status = graph_trim(domain, a, a->low < MAX_POWER - 8 ? a->low + 8 : a->low, out);
    if (!equations_were_ahead(domain, status))
        return status;
    *out = value_retain(node_series(a));
    return STATUS_OK;
}

/* Each domain has its own way to say that it cannot tell a divisor from zero, and its own remedy. */
static Status prove_lead(SeriesDomain *domain, const SeriesNode *a) {
    if (a->low == MAX_POWER)
        return powers_out_of_range(domain->context);
    if (number_is(a->lead, 0))
        return FAIL(domain->context, STATUS_REFUSED,
                    "a series is zero up to the power %ld, and nothing shows where it starts",
                    a->low);
    LOCAL_VALUE(reciprocal);
    return value_is_rational(a->lead) ? STATUS_OK
                                      : domain_operate(domain->context, domain->coefficients,
                                                       DIVIDE, value_word(1), a->lead, &reciprocal);
}

Status graph_find_lead(SeriesDomain *domain, SeriesNode *a, Value *out) {
    LOCAL_VALUE(trimmed);
    TRY(graph_trim(domain, a, MAX_POWER, &trimmed));
    if (!node_is_zero(series_node(trimmed)))
        TRY(prove_lead(domain, series_node(trimmed)));
    *out = value_take(&trimmed);
    return STATUS_OK;
}

Status graph_without_pole(SeriesDomain *domain, SeriesNode *a, const char *what, Value *out) {
    LOCAL_VALUE(trimmed);
    TRY(graph_trim(domain, a, 0, &trimmed));
    const int64_t low = series_node(trimmed)->low;
    if (low < 0) {
        TRY(prove_lead(domain, series_node(trimmed)));
        return FAIL_WITH_HINT(
            domain->context, STATUS_UNDEFINED, "multiply by a power of the variable first",
            "%s is not a power series: it has a pole of order %ld at 0", what, -low);
    }
    *out = value_take(&trimmed);
    return STATUS_OK;
}
