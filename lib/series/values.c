/* A series as a value is a deferred value that waits for a symbol, as exp(x) does. It is expanded only
 * to be printed or compared. */
#include "domain/deferred.h"
#include "domain/rounding.h"
#include "series/graph.h"
#include "symbolic/symbolic.h"
#include "value/order.h"
#include "value/print.h"

#include <math.h>

enum { SHOWN_ORDER = 10, MOST_SHOWN_POLE = 1000, LONGEST_PROOF = 4096 };

/* A deferred list of the first coefficients. Evaluating it fills in the rest. */
typedef struct {
    Object object;
    Value series;
    ConstantFunction at_constant;
    Value symbol;
    int64_t low;
} FirstTerms;

static Status evaluate_first_terms(Context *context, Object *object, Domain *coefficients,
                                   Value *out) {
    FirstTerms *self = (FirstTerms *)object;
    SCOPED(series_domain_clear)
    SeriesDomain domain =
        series_domain(context, coefficients, self->at_constant, (Value){.tag = VALUE_NONE});
    LOCAL_VALUE(series);
    TRY(series_of(&domain, self->series, &series));
    SeriesNode *a = series_node(series);
    if (domain.has_symbols || domain.symbol.tag == VALUE_NONE)
        return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "series(E, x, n) names the variable",
                              "only a series in one symbol is a value");
    if (a->low < -MOST_SHOWN_POLE)
        return FAIL(context, STATUS_REFUSED, "this series has too many terms to show");
    value_replace(&self->symbol, value_retain(domain.symbol));
    self->low = a->low < SHOWN_ORDER ? a->low : SHOWN_ORDER;
    Coefficients numbers = series_numbers(&domain, false);
    LOCAL_TERMS(terms);
    TRY(graph_expand(&numbers, a, (size_t)(SHOWN_ORDER - self->low), &terms));
    *out = list_new(terms.count);
    for (size_t i = 0; i < terms.count; i++)
        list_push(*out, value_retain(terms_item(terms, i)));
    return STATUS_OK;
}

static Status print_term(Context *context, Text *text, Value coefficient, const char *name,
                         int64_t power) {
    LOCAL_TEXT(digits);
    TRY(value_print(context, coefficient, PRINT_PLAIN, &digits));
    const char *number = text_string(&digits);
    const bool is_negative = number[0] == '-';
    number += is_negative;
    text_append(text, text->length == 0 ? (is_negative ? "-" : "") : is_negative ? " - " : " + ");
    if (power == 0 || strcmp(number, "1") != 0)
        text_printf(text, "%s%s", number, power == 0 ? "" : "*");
    if (power != 0)
        text_append(text, name);
    if (power != 0 && power != 1)
        text_printf(text, "^%lld", (long long)power);
    return STATUS_OK;
}

static Status show(Context *context, FirstTerms *first, Value *out) {
    const Value waiting = value_object(VALUE_DEFERRED, first);
    Domain exact = domain_exact();
    LOCAL_VALUE(terms);
    LOCAL_TEXT(text);
    const Status status = value_in(context, waiting, &exact, &terms);
    TRY(status == STATUS_IRRATIONAL ? approximate_value(context, waiting, DEFAULT_DIGITS, &terms)
                                    : status);
    const char *name = symbol_name(first->symbol);
    for (size_t i = 0; i < value_list(terms)->count; i++) {
        const Value term = list_at(value_list(terms), i);
        if (!number_is(value_plain(term), 0))
            TRY(print_term(context, &text, term, name, first->low + (int64_t)i));
    }
    text_printf(&text, "%sO(%s^%d)", text.length > 0 ? " + " : "", name, SHOWN_ORDER);
    *out = value_picture(&text);
    return STATUS_OK;
}

static Status show_part(Context *context, void *at_constant, Value part, Value *out) {
    return series_for_printing(context, part, *(const ConstantFunction *)at_constant, out);
}

Status series_for_printing(Context *context, Value value, ConstantFunction at_constant,
                           Value *out) {
    static const ObjectType type = {.noun = "a list", .evaluate = evaluate_first_terms};
    if (value.tag == VALUE_LIST && value_holds_deferred(value) && value_holds_variable(value))
        return value_map(context, value, show_part, &at_constant, out);
    if (value.tag != VALUE_DEFERRED || !value_holds_variable(value)) {
        *out = value_retain(value);
        return STATUS_OK;
    }
    FirstTerms first = {OBJECT_ON_STACK(&type), value, at_constant, {.tag = VALUE_NONE}, 0};
    const Status status = show(context, &first, out);
    value_release(first.symbol);
    return status;
}

/* What bounds the order of a series that is not zero. Each is infinite where it does not apply. */
typedef struct {
    /* It is algebraic, with so many poles for each of its conjugates, on average. */
    double height;
    /* It is a quotient of solutions of linear differential equations with constant coefficients, of
     * these orders. Such a solution starts below its order. */
    double top, bottom;
} ZeroBound;

/* The monomials of degree e in r solutions span the power. */
static double order_of_power(double r, double e) {
    double ways = 1;
    for (int i = 1; i <= e && ways < 1e9 && r > 1; i++)
        ways *= (r + i - 1) / i;
    return ways < 1e9 ? ceil(ways) : INFINITY;
}

static ZeroBound bound_of(const SeriesNode *node, const ZeroBound *earlier, double *conjugates) {
    if (node_is_polynomial(node))
        return (ZeroBound){node->degree, node->degree + 1, 1 - fmin((double)node->low, 0)};
    if (node_operand_count(node) == 0)
        return (ZeroBound){INFINITY, INFINITY, INFINITY};
    const ZeroBound a = earlier[node->left->place];
    const ZeroBound b = node_operand_count(node) == 2 ? earlier[node->right->place] : a;
    switch (node->kind) {
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
        return (ZeroBound){a.height + b.height, a.top * b.bottom + b.top * a.bottom,
                           a.bottom * b.bottom};
    case GRAPH_MULTIPLY:
        return (ZeroBound){a.height + b.height, a.top * b.top, a.bottom * b.bottom};
    case GRAPH_DIVIDE:
        return (ZeroBound){a.height + b.height, a.top * b.bottom, a.bottom * b.top};
    case GRAPH_TRIMMED:
        return a;
    case GRAPH_WEIGH:
        return (ZeroBound){2 * node->left->degree, 2 * a.top * a.bottom, a.bottom * a.bottom};
    case GRAPH_EXP:
    case GRAPH_SIN:
    case GRAPH_COS:
        return (ZeroBound){INFINITY,
                           node->left->high > 1      ? INFINITY
                           : node->kind == GRAPH_EXP ? 1
                                                     : 2,
                           1};
    default:
        break;
    }
    if (node->kind != GRAPH_POWER || !value_is_rational(node->right->lead))
        return (ZeroBound){INFINITY, INFINITY, INFINITY};
    const double e = value_to_double(node->right->lead);
    if (!value_is_integer(node->right->lead)) {
        *conjugates *= mpz_get_d(mpq_denref(AS_MPQ(node->right->lead)));
        return (ZeroBound){fabs(e) * a.height, INFINITY, INFINITY};
    }
    return (ZeroBound){fabs(e) * a.height, order_of_power(e > 0 ? a.top : a.bottom, fabs(e)),
                       order_of_power(e > 0 ? a.bottom : a.top, fabs(e))};
}

static double last_possible_start(SeriesNode *root) {
    SCOPED(graph_order_clear) GraphOrder order = graph_order(root, false);
    LOCAL_ARRAY(ZeroBound, bounds, order.count);
    double conjugates = 1;
    for (size_t i = 0; i < order.count; i++)
        bounds[i] = bound_of(order.nodes[i], bounds, &conjugates);
    return fmin(ceil(bounds[root->place].height * conjugates), bounds[root->place].top);
}

static bool is_identical(Value a, Value b) {
    return value_is_data(a) && value_is_data(b) ? value_order(a, b) == 0
                                                : a.tag == b.tag && a.word == b.word;
}

Status series_equal(Context *context, Value left, Value right, ConstantFunction at_constant,
                    bool *is_equal) {
    Domain exact = domain_exact();
    SCOPED(series_domain_clear)
    SeriesDomain domain = series_domain(context, &exact, at_constant, (Value){.tag = VALUE_NONE});
    LOCAL_VALUE(waiting);
    LOCAL_VALUE(difference);
    LOCAL_VALUE(trimmed);
    waiting = deferred_operation(SUBTRACT, left, right);
    const Status status = series_of(&domain, waiting, &difference);
    if (status == STATUS_IRRATIONAL)
        return FAIL(context, STATUS_REFUSED, "series with irrational terms cannot be compared");
    TRY(status);
    *is_equal = true;
    if (deferred_same(left, right, is_identical))
        return STATUS_OK;
    TRY(graph_trim(&domain, series_node(difference), MAX_POWER, &trimmed));
    const double last = last_possible_start(series_node(difference));
    while (!node_is_zero(series_node(trimmed)) && number_is(series_node(trimmed)->lead, 0) &&
           last < LONGEST_PROOF && (double)series_node(trimmed)->low < last) {
        Value further;
        TRY(graph_trim(&domain, series_node(trimmed), (int64_t)last, &further));
        value_replace(&trimmed, further);
    }
    const SeriesNode *rest = series_node(trimmed);
    *is_equal = number_is(rest->lead, 0);
    if (!*is_equal || node_is_zero(rest) || (double)rest->low >= last)
        return STATUS_OK;
    return FAIL_WITH_HINT(context, STATUS_REFUSED,
                          "compare series(E, x, n) for as many terms as will do",
                          "the series agree up to the power %lld, but nothing proves them equal",
                          (long long)rest->low);
}
