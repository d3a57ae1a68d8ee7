/* Quotients, exponentials and powers term by term. Each takes a step for every non-zero term of the
 * argument and every term of the result, in any domain. */
#include "series/terms_internal.h"

enum { SPARSE_TERMS = 48 };
/* Newton's iteration takes at least this many times the memory of its argument. */
enum { NEWTON_COPIES = 10 };

bool terms_suit_recurrence(const Coefficients *ring, Terms a, size_t count) {
    return !ring->packs || terms_nonzero_count(terms_slice(a, 0, count)) <= SPARSE_TERMS;
}

/* The non-zero terms of a series, but for the constant one. */
typedef struct {
    size_t *powers; /* rising */
    Terms terms;
} Tail;

static void tail_clear(Tail *tail) {
    memory_free(tail->powers);
    terms_clear(&tail->terms);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_TAIL(name) SCOPED(tail_clear) Tail name = {0}

/* Also asks for the time that the recurrence will take. */
static Status gather_tail(Coefficients *ring, Terms a, size_t count, Tail *tail) {
    a = terms_slice(a, 0, count);
    tail->powers = memory_array(terms_nonzero_count(a), sizeof *tail->powers);
    double steps = 0;
    for (size_t i = 1; i < a.count; i++) {
        if (number_is(a.values[i], 0))
            continue;
        tail->powers[tail->terms.count] = i;
        TRY(terms_add_number(ring, &tail->terms, tail->terms.count, ADD, a.values[i]));
        steps += (double)(count - i);
    }
    return coefficients_afford(ring, steps);
}

/* Multiplies each term by its power, as x d/dx does. */
static Status weigh(Coefficients *ring, Terms *terms, const size_t *powers) {
    for (size_t j = 0; j < terms->count; j++)
        TRY(domain_accumulate(ring->context, ring->domain, MULTIPLY, &terms->values[j],
                              value_word((int64_t)powers[j])));
    return STATUS_OK;
}

/* Exact terms seldom shrink, and once they grow in proportion to the power they go on so. The latest
 * ones thus show early that the rest will not fit. */
static Status watch_growth(Coefficients *ring, Terms out, size_t done) {
    if (done < 64 || done & (done - 1))
        return STATUS_OK;
    const double count = (double)out.count;
    const double bits = terms_longest(terms_slice(out, done - 16, 16));
    const double earlier = terms_longest(terms_slice(out, done / 2 - 16, 16));
    const double copies = ring->feeds_newton ? NEWTON_COPIES : 1;
    if (earlier > 1000 && bits > 1.97 * earlier && bits < 2.3 * earlier)
        return coefficients_afford_size(ring, copies * count / 2, bits * count / (double)done);
    return coefficients_afford_size(ring, count - (double)done / 2, bits);
}

/* Adds or subtracts the coefficient of x^i in tail * out, to or from out's own. */
static Status add_convolution(Coefficients *ring, Terms *out, size_t i, Operation operation,
                              const Tail *tail) {
    TRY(watch_growth(ring, *out, i));
    for (size_t j = 0; j < tail->terms.count && tail->powers[j] <= i; j++)
        TRY(coefficients_add_product(ring, &out->values[i], operation,
                                     out->values[i - tail->powers[j]], tail->terms.values[j]));
    return STATUS_OK;
}

static Status divide_term(Coefficients *ring, Value *term, Value divisor) {
    if (number_is(*term, 0) || number_is(divisor, 1))
        return STATUS_OK;
    return domain_accumulate(ring->context, ring->domain, DIVIDE, term, divisor);
}

Status recurrence_divide(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out) {
    LOCAL_TAIL(tail);
    TRY(gather_tail(ring, b, count, &tail));
    TRY(terms_extend(ring, out, count));
    TRY(terms_copy(ring, terms_slice(a, 0, count), out));
    for (size_t i = 0; i < count; i++) {
        TRY(add_convolution(ring, out, i, SUBTRACT, &tail));
        TRY(divide_term(ring, &out->values[i], terms_item(b, 0)));
    }
    return STATUS_OK;
}

/* y' = a' y. */
Status recurrence_exp(Coefficients *ring, Terms a, size_t count, Terms *out) {
    LOCAL_TAIL(slope);
    TRY(gather_tail(ring, a, count, &slope));
    TRY(weigh(ring, &slope.terms, slope.powers));
    TRY(terms_extend(ring, out, count));
    out->values[0] = value_word(1);
    for (size_t i = 1; i < count; i++) {
        TRY(add_convolution(ring, out, i, ADD, &slope));
        TRY(divide_term(ring, &out->values[i], value_word((int64_t)i)));
    }
    return STATUS_OK;
}

/* a y' = r a' y gives Miller's rule: i a[0] y[i] is the sum of ((r + 1) j - i) a[j] y[i - j]. */
Status recurrence_power(Coefficients *ring, Terms a, Value exponent, Value leading, size_t count,
                        Terms *out) {
    LOCAL_TAIL(tail);
    LOCAL_TERMS(slope);
    LOCAL_VALUE(successor);
    TRY(gather_tail(ring, a, count, &tail));
    TRY(domain_operate(ring->context, ring->domain, ADD, exponent, value_word(1), &successor));
    TRY(terms_copy(ring, tail.terms, &slope));
    TRY(weigh(ring, &slope, tail.powers));
    TRY(terms_scale(ring, &slope, successor));
    TRY(terms_extend(ring, out, count));
    out->values[0] = value_retain(leading);
    for (size_t i = 1; i < count; i++) {
        const Value index = value_word((int64_t)i);
        TRY(watch_growth(ring, *out, i));
        for (size_t j = 0; j < slope.count && tail.powers[j] <= i; j++) {
            LOCAL_VALUE(weight);
            weight = value_retain(slope.values[j]);
            TRY(coefficients_add_product(ring, &weight, SUBTRACT, tail.terms.values[j], index));
            TRY(coefficients_add_product(ring, &out->values[i], ADD,
                                         out->values[i - tail.powers[j]], weight));
        }
        TRY(divide_term(ring, &out->values[i], index));
        TRY(divide_term(ring, &out->values[i], terms_item(a, 0)));
    }
    return STATUS_OK;
}
