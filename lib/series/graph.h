/* A number of the series domain is not a list of terms but the graph of operations that made it.
 * Only the finished graph shows how many terms each part must give, and whether the whole is a
 * rational function. Errors do not wait, though: each node knows its first term, and a divisor is
 * searched for one that is not zero before it is used.
 *
 * A series here is a VALUE_INEXACT that holds a SeriesNode. It may have a pole. A graph is for one
 * thread only. */
#ifndef COMBI_SERIES_GRAPH_H
#define COMBI_SERIES_GRAPH_H

#include "series/series.h"
#include "series/terms.h"

/* Powers of x are counted up to here, so that two of them can be added. */
#define MAX_POWER (INT64_C(1) << 61)
#define ENDLESS INT64_MAX

typedef enum {
    GRAPH_MONOMIAL, /* lead * x^low. Zero has low = 0 */
    GRAPH_REMOTE,   /* something that starts past MAX_POWER */
    GRAPH_TABLE,    /* a sum of monomials */
    /* These four have a `source` for their terms. */
    GRAPH_UNKNOWN,        /* the solution of an equation: see series/equation.h */
    GRAPH_ENDLESS,        /* the rest of an endless sum or product */
    GRAPH_MAPPED,         /* another series, with each coefficient transformed */
    GRAPH_HYPERGEOMETRIC, /* see Hypergeometric */
    /* With a left and a right operand. */
    GRAPH_ADD,
    GRAPH_SUBTRACT,
    GRAPH_MULTIPLY,
    GRAPH_DIVIDE,
    GRAPH_COMPOSE, /* left(right), with right->low > 0; left->low is 0 unless right is a monomial */
    /* With a left one only. */
    GRAPH_POWER,   /* `right` is a constant that holds the exponent */
    GRAPH_TRIMMED, /* the operand itself, whose first terms were found to be zero */
    GRAPH_EXP,     /* these five are as in algebra/power_series.h */
    GRAPH_LOG,
    GRAPH_SIN,
    GRAPH_COS,
    GRAPH_ATAN,
    GRAPH_WEIGH,   /* each term times its power: x d/dx */
    GRAPH_UNWEIGH, /* each term over its power; there is no constant term */
    GRAPH_REVERT,  /* the inverse function of a series with low = 1 */
} GraphKind;

typedef struct {
    int64_t power;
    Value coefficient;
} Monomial;

/* Starts as {0}. */
typedef struct {
    Monomial *items;
    size_t count, capacity;
} Monomials;

/* Only ever appended to, so that each partial sum of a long sum can be a prefix of one table. */
typedef struct {
    Object object;
    Monomials monomials; /* in no order, and powers may recur */
} MonomialTable;

typedef struct SeriesNode SeriesNode;

/* The first member of what gives a leaf its terms. */
typedef struct SeriesSource SeriesSource;
struct SeriesSource {
    Object object;
    /* `count` terms from x^low on. It may expand other graphs, which may share nodes with this one. */
    Status (*expand)(Coefficients *numbers, const SeriesNode *node, size_t count, Poly *out);
};

/* Term k + 1 over term k is the product of the k + upper[i], over k + 1 and the k + lower[i]. */
typedef struct {
    SeriesSource source;
    Value upper, lower; /* lists of coefficients */
} Hypergeometric;

struct SeriesNode {
    Object object;
    SeriesNode *left, *right;
    MonomialTable *table; /* of a GRAPH_TABLE, which is its first `length` items */
    size_t length;
    SeriesSource *source;
    /* No terms lie outside these powers, by exact reasoning: a zero residue proves nothing. */
    int64_t low, high;
    uint64_t step; /* nor at any power but low + j step; it is 0 just for a monomial */
    Value lead;    /* the coefficient of x^low, which may be zero */
    double degree; /* bounds that of a numerator and a denominator; infinite if there are none */
    float terms;   /* bounds the number of non-zero terms */
    float reach;   /* the greatest |low| in the graph */
    uint32_t depth;
    uint32_t place; /* in the last GraphOrder that held it */
    GraphKind kind;
};

typedef struct {
    Domain domain;
    Context *context;
    Domain *coefficients;
    ConstantFunction at_constant;
    struct SeriesSystem *equations; /* NULL until one is met */
    Value
        symbol; /* that the variable stands for. If VALUE_NONE, it will be the first that is met */
    bool has_symbols; /* in coefficients */
} SeriesDomain;

extern const ObjectType series_node_type;

static inline SeriesNode *series_node(Value series) {
    return (SeriesNode *)series.object;
}

/* Borrowed. */
static inline Value node_series(SeriesNode *node) {
    return value_object(VALUE_INEXACT, node);
}

static inline bool node_is_zero(const SeriesNode *node) {
    return node->kind == GRAPH_MONOMIAL && number_is(node->lead, 0);
}

static inline bool node_is_polynomial(const SeriesNode *node) {
    return node->high != ENDLESS;
}

/* How many powers lie from low to high; more than any array holds if there is no end. */
static inline size_t node_span(const SeriesNode *node) {
    return node_is_polynomial(node) ? (size_t)(node->high - node->low) + 1 : SIZE_MAX;
}

/* How many of the first `count` powers may have a term. */
static inline size_t node_steps(const SeriesNode *node, size_t count) {
    return count == 0 ? 0 : node->step == 0 ? 1 : (count - 1) / node->step + 1;
}

static inline bool node_is_variable(const SeriesNode *node) {
    return node->kind == GRAPH_MONOMIAL && node->low == 1 && number_is(node->lead, 1);
}

static inline bool node_is_constant(const SeriesNode *node) {
    return node->kind == GRAPH_MONOMIAL && node->low == 0;
}

static inline bool node_is_binomial(const SeriesNode *node) {
    return node->kind == GRAPH_TABLE && node->length == 2;
}

/* Borrowed. */
static inline Value binomial_last_coefficient(const SeriesNode *binomial) {
    const Monomial *items = binomial->table->monomials.items;
    return items[items[0].power < items[1].power].coefficient;
}

static inline size_t node_operand_count(const SeriesNode *node) {
    return node->kind < GRAPH_ADD ? 0 : node->kind < GRAPH_POWER ? 2 : 1;
}

/* domain.c. */

SeriesDomain series_domain(Context *context, Domain *coefficients, ConstantFunction at_constant,
                           Value symbol);
void series_domain_clear(SeriesDomain *domain);
/* A plain rational or a number of the domain, as a series. */
Value series_lift(Value number);
/* The other way. It takes over the series. */
Value series_lower(Value *series);
/* Any value, evaluated as a series. */
Status series_of(SeriesDomain *domain, Value value, Value *out);
/* The same as graph_operate, but it finds the lead of a divisor. */
Status series_operate(SeriesDomain *domain, Operation operation, Value left, Value right,
                      Value *out);

/* symbols.c */

/* A polynomial, a rational function or a number of the coefficient domain, as a series. */
Status series_adopt(SeriesDomain *domain, Value scalar, Value *out);
/* The ring of its coefficients: coefficients_fast or coefficients_plain, unless they have symbols. */
Coefficients series_numbers(const SeriesDomain *domain, bool is_fast);

/* graph.c: building. Coefficients and operands are borrowed. */

Value graph_monomial(Value coefficient, int64_t power);
Value graph_remote(void);
Value graph_trimmed(SeriesNode *a, int64_t low, Value lead);
/* For an operand with no pole. */
Value graph_function(GraphKind kind, SeriesNode *a);
/* A node of no known degree, but for a GRAPH_WEIGH. */
Status graph_opaque(SeriesDomain *domain, SeriesNode draft, Value *out);
/* For DIVIDE, the lead of b must be known not to be zero. */
Status graph_operate(SeriesDomain *domain, Operation operation, SeriesNode *a, SeriesNode *b,
                     Value *out);
/* For an integer exponent. If it is negative, the lead of a must be known not to be zero. */
Status graph_integer_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value *out);
/* For any exponent from the coefficient domain, given the result's first term. */
Status graph_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value lead, Value low,
                   Value *out);
Status powers_out_of_range(Context *context);

/* expand.c: computing terms. */

/* The nodes of a graph, each once and after its operands. They know their places until it is cleared,
 * except while a later order lasts. */
typedef struct {
    SeriesNode **nodes;
    uint32_t *outer_places;
    size_t count;
} GraphOrder;

GraphOrder graph_order(SeriesNode *root, bool enters_polynomials);
void graph_order_clear(GraphOrder *order);

/* `count` terms from x^low on. */
Status graph_expand(Coefficients *numbers, SeriesNode *root, size_t count, Poly *out);
/* The same, without the powers that its step passes over. */
Status graph_expand_steps(Coefficients *numbers, SeriesNode *root, size_t count, Poly *out);

/* calculus.c: composition, reversion, derivatives and integrals. */

/* `what` names the outer series if the inner one has a constant term. */
Status graph_compose(SeriesDomain *domain, SeriesNode *outer, SeriesNode *inner, const char *what,
                     Value *out);
/* x a'. */
Status graph_slope(SeriesDomain *domain, SeriesNode *a, Value *out);
/* The terms of such a node from those of its operands, all by their steps. */
Status calculus_terms(Coefficients *numbers, const SeriesNode *node, Poly a, Poly b, size_t count,
                      Poly *out);

/* shared.c: the terms of an expansion that is asked for again and again. */

typedef struct {
    Value key; /* the expansion, applied to its symbol */
    DomainKey domain;
    Value terms; /* a list, from x^0 on; or VALUE_NONE */
    bool has_pole;
    size_t requests;
    size_t ceiling; /* if not 0, so many terms failed or were too large to keep */
    uint64_t last_use;
} SharedTerms;

SharedTerms *shared_terms(Context *context, const Domain *domain, Value key);
/* Counts a request, and gives how many terms are now worth keeping: 0, or at least `count`. A request
 * `is_cheap` if it may cost less than that many terms. */
size_t shared_terms_plan(SharedTerms *shared, size_t count, bool is_cheap);

/* euler.c. A link is a product or quotient with a factor x^j (1 + c x^k)^r. */

/* So many links, each the rest of the one before. */
typedef struct {
    const SeriesNode *top;
    size_t links;
} EulerChain;

/* The other operand of a link; NULL if the node is no link. */
SeriesNode *euler_rest(const SeriesNode *link);
bool euler_pays(Coefficients *numbers, EulerChain chain, size_t count);
/* The product of the factors of a chain that pays, from x^low on, by the top's step. */
Status euler_product(Coefficients *numbers, EulerChain chain, size_t count, Poly *out);

/* leading.c: finding the first term. */

/* The same series with a lead that is not an exact zero, or with low >= limit, or as plain zero. Its
 * lead is still zero only if the search gave up. */
Status graph_trim(SeriesDomain *domain, SeriesNode *a, int64_t limit, Value *out);
/* The same series with a lead that is known not to be zero, or as plain zero. */
Status graph_find_lead(SeriesDomain *domain, SeriesNode *a, Value *out);
/* graph_trim over a few terms, for one that would only gain by it. */
Status graph_tidy(SeriesDomain *domain, SeriesNode *a, Value *out);
/* The same series with low >= 0. `what` names it if it has a pole. */
Status graph_without_pole(SeriesDomain *domain, SeriesNode *a, const char *what, Value *out);

/* monomials.c: a polynomial as its non-zero terms, however far apart they lie. */

void monomials_push(Monomials *monomials, int64_t power, Value coefficient);
/* `out` is the caller's to clear even after a failure. */
Status graph_monomials(Context *context, Domain *coefficients, SeriesNode *polynomial,
                       Monomials *out);
void monomials_clear(Monomials *monomials);

/* closed.c: the coefficient of x^n by the binomial or the exponential series. STATUS_UNABLE
 * unless the series is a short sum of those. */
Status graph_closed_coefficient(SeriesDomain *domain, SeriesNode *a, int64_t n, Value *out);

/* far.c: the coefficient of x^n, for n >= low, in a rational function. STATUS_UNABLE if it is
 * better to expand the series that far. */
Status graph_far_coefficient(SeriesDomain *domain, SeriesNode *a, mpz_srcptr n, Value *out);

#endif
