#include "series/graph.h"

#include <math.h>

/* A polynomial of so few terms multiplies and divides in linear time. */
enum { SHORT_TERMS = 16 };
/* What a level of a deep graph takes to hold and to expand. */
enum { BYTES_PER_LEVEL = 400 };

static void clear_node(Object *self, Reaper *reaper) {
    const SeriesNode *node = (const SeriesNode *)self;
    value_reap(node->lead, reaper);
    if (node->left)
        value_reap(node_series(node->left), reaper);
    if (node->right)
        value_reap(node_series(node->right), reaper);
    if (node->table)
        value_reap(value_object(VALUE_OBJECT, node->table), reaper);
    if (node->source)
        value_reap(value_object(VALUE_OBJECT, node->source), reaper);
}

const ObjectType series_node_type = {.noun = "a power series", .clear = clear_node};

static void adopt(SeriesNode *node, SeriesNode *operand) {
    value_retain(node_series(operand));
    node->reach = fmaxf(node->reach, operand->reach);
    if (operand->depth >= node->depth)
        node->depth = operand->depth + 1;
}

static uint64_t step_of(const SeriesNode *node) {
    const SeriesNode *a = node->left, *b = node->right;
    switch (node->kind) {
    case GRAPH_MONOMIAL:
    case GRAPH_TABLE:
        return node->step;
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
        return word_gcd(word_gcd(a->step, b->step), word_magnitude(a->low - b->low));
    case GRAPH_MULTIPLY:
    case GRAPH_DIVIDE:
        return word_gcd(a->step, b->step);
    case GRAPH_COMPOSE:
        return word_gcd(b->step, (uint64_t)b->low);
    case GRAPH_POWER:
        return a->step;
    case GRAPH_TRIMMED:
        return word_gcd(a->step, word_magnitude(node->low - a->low));
    case GRAPH_EXP:
    case GRAPH_LOG:
    case GRAPH_SIN:
    case GRAPH_COS:
    case GRAPH_ATAN:
        return word_gcd(a->step, (uint64_t)a->low);
    default:
        return 1;
    }
}

/* Makes a node of a draft, whose lead and operands are borrowed. */
static Value finish(SeriesNode draft) {
    SeriesNode *node = object_new(&series_node_type, sizeof *node);
    memcpy(&draft.object, &node->object, sizeof draft.object);
    memcpy(node, &draft, sizeof draft);
    value_retain(node->lead);
    node->reach = fmaxf(fabsf((float)node->low), node->table ? fabsf((float)node->high) : 0);
    if (node->left)
        adopt(node, node->left);
    if (node->right)
        adopt(node, node->right);
    if (node->table)
        value_retain(value_object(VALUE_OBJECT, node->table));
    if (node->source)
        value_retain(value_object(VALUE_OBJECT, node->source));
    node->step = step_of(node);
    assert((node->step == 0) == (node->kind == GRAPH_MONOMIAL));
    if (node->high > MAX_POWER)
        node->high = ENDLESS;
    if (node_is_polynomial(node)) {
        node->degree = fmax((double)node->high, 0) - fmin((double)node->low, 0);
        node->terms = fminf(node->terms, (float)node_steps(node, node_span(node)));
    } else {
        node->terms = INFINITY;
    }
    return node_series(node);
}

Value graph_monomial(Value coefficient, int64_t power) {
    if (number_is(coefficient, 0))
        power = 0;
    return finish((SeriesNode){
        .kind = GRAPH_MONOMIAL, .low = power, .high = power, .lead = coefficient, .terms = 1});
}

Value graph_remote(void) {
    return finish((SeriesNode){.kind = GRAPH_REMOTE,
                               .low = MAX_POWER,
                               .high = ENDLESS,
                               .lead = value_word(0),
                               .degree = INFINITY});
}

Value graph_trimmed(SeriesNode *a, int64_t low, Value lead) {
    if (low == a->high)
        return graph_monomial(lead, low);
    return finish((SeriesNode){.kind = GRAPH_TRIMMED,
                               .left = a,
                               .low = low,
                               .high = a->high,
                               .lead = lead,
                               .degree = a->degree,
                               .terms = a->terms});
}

Value graph_function(GraphKind kind, SeriesNode *a) {
    return finish((SeriesNode){.kind = kind,
                               .left = a,
                               .high = ENDLESS,
                               .lead = value_word(kind == GRAPH_EXP || kind == GRAPH_COS),
                               .degree = INFINITY});
}

Status powers_out_of_range(Context *context) {
    return FAIL(context, STATUS_REFUSED, "this needs terms of a series past the power 2^61");
}

static Status place(SeriesDomain *domain, SeriesNode draft, Value *out) {
    if (draft.low < -MAX_POWER)
        return powers_out_of_range(domain->context);
    if (draft.left && draft.left->depth % 65536 == 65535)
        TRY(context_afford(domain->context,
                           (Cost){.bytes = BYTES_PER_LEVEL * (double)draft.left->depth}));
    *out = draft.low > MAX_POWER     ? graph_remote()
           : draft.low == draft.high ? graph_monomial(draft.lead, draft.low)
                                     : finish(draft);
    return STATUS_OK;
}

Status graph_opaque(SeriesDomain *domain, SeriesNode draft, Value *out) {
    const bool is_slope = draft.kind == GRAPH_WEIGH;
    draft.high = is_slope ? draft.left->high : ENDLESS;
    draft.degree = is_slope ? 2 * draft.left->degree : INFINITY;
    draft.terms = is_slope ? draft.left->terms : INFINITY;
    return place(domain, draft, out);
}

static Status share(SeriesNode *node, Value *out) {
    *out = value_retain(node_series(node));
    return STATUS_OK;
}

static Status combine_leads(SeriesDomain *domain, Operation operation, Value a, Value b,
                            Value *out) {
    if (number_is(b, operation >= MULTIPLY)) {
        *out = value_retain(a);
        return STATUS_OK;
    }
    return domain_operate(domain->context, domain->coefficients, operation, a, b, out);
}

static void clear_table(Object *self, Reaper *reaper) {
    Monomials *monomials = &((MonomialTable *)self)->monomials;
    while (monomials->count > 0)
        value_reap(monomials->items[--monomials->count].coefficient, reaper);
    memory_free(monomials->items);
}

static Value table_new(void) {
    static const ObjectType table_type = {.noun = "a table", .clear = clear_table};
    return value_object(VALUE_OBJECT, object_new(&table_type, sizeof(MonomialTable)));
}

static bool is_appendable(const SeriesNode *node) {
    return node->kind == GRAPH_MONOMIAL ||
           (node->kind == GRAPH_TABLE && node->length == node->table->monomials.count);
}

/* A table with a's monomials, which the next can follow. When a long one has many like terms, as in
 * a tally, they are collected into a fresh one. */
static Status table_for(SeriesDomain *domain, SeriesNode *a, Value *out) {
    const bool is_due = a->length >= 1024 && (a->length & (a->length - 1)) == 0;
    if (is_due)
        TRY(context_afford(domain->context,
                           (Cost){.bytes = 4.0 * sizeof(Monomial) * (double)a->length}));
    if (a->table && !(is_due && a->length / 2 > node_span(a))) {
        *out = value_retain(value_object(VALUE_OBJECT, a->table));
        return STATUS_OK;
    }
    *out = table_new();
    Monomials *const fresh = &((MonomialTable *)out->object)->monomials;
    if (!a->table) {
        monomials_push(fresh, a->low, a->lead);
        return STATUS_OK;
    }
    return graph_monomials(domain->context, domain->coefficients, a, fresh);
}

/* Turns the draft of a sum into a table. */
static Status append(SeriesDomain *domain, SeriesNode draft, Operation operation, SeriesNode *a,
                     const SeriesNode *monomial, Value *out) {
    LOCAL_VALUE(table);
    LOCAL_VALUE(coefficient);
    if (operation == ADD)
        coefficient = value_retain(monomial->lead);
    else
        TRY(combine_leads(domain, SUBTRACT, value_word(0), monomial->lead, &coefficient));
    TRY(table_for(domain, a, &table));
    draft.step = step_of(&draft);
    draft.kind = GRAPH_TABLE;
    draft.left = draft.right = NULL;
    draft.table = (MonomialTable *)table.object;
    monomials_push(&draft.table->monomials, monomial->low, coefficient);
    draft.length = draft.table->monomials.count;
    draft.terms = (float)draft.length;
    return place(domain, draft, out);
}

static Status add(SeriesDomain *domain, Operation operation, SeriesNode *a, SeriesNode *b,
                  Value *out) {
    if (node_is_zero(b))
        return share(a, out);
    if (node_is_zero(a)) {
        LOCAL_VALUE(sign);
        sign = graph_monomial(value_word(operation == ADD ? 1 : -1), 0);
        return graph_operate(domain, MULTIPLY, b, series_node(sign), out);
    }
    const int64_t low = a->low < b->low ? a->low : b->low;
    LOCAL_VALUE(lead);
    TRY(combine_leads(domain, operation, a->low == low ? a->lead : value_word(0),
                      b->low == low ? b->lead : value_word(0), &lead));
    const SeriesNode draft = {.kind = operation == ADD ? GRAPH_ADD : GRAPH_SUBTRACT,
                              .left = a,
                              .right = b,
                              .low = low,
                              .high = a->high > b->high ? a->high : b->high,
                              .lead = lead,
                              .degree = a->degree + b->degree,
                              .terms = a->terms + b->terms};
    if (draft.low != draft.high && b->kind == GRAPH_MONOMIAL && is_appendable(a))
        return append(domain, draft, operation, a, b, out);
    if (draft.low != draft.high && operation == ADD && a->kind == GRAPH_MONOMIAL &&
        is_appendable(b))
        return append(domain, draft, ADD, b, a, out);
    return place(domain, draft, out);
}

static bool is_one(const SeriesNode *node) {
    return node->high == 0 && node->low == 0 && number_is(node->lead, 1);
}

static bool has_unit_lead(const SeriesNode *node) {
    return number_is(node->lead, 1) || number_is(node->lead, -1);
}

static bool is_short_fraction(const SeriesNode *node) {
    return node->kind == GRAPH_DIVIDE && node->left->terms <= SHORT_TERMS &&
           node->right->terms <= SHORT_TERMS;
}

/* Whether it fills the powers that `whole` has room for, or is so short that a product of a few will. */
static bool is_dense_in(const SeriesNode *node, const SeriesNode *whole) {
    if (!node_is_polynomial(node) || node->kind == GRAPH_MONOMIAL)
        return false;
    const size_t room = (node_span(node) - 1) / word_gcd(node->step, whole->step) + 1;
    return room <= 2 * SHORT_TERMS || 2 * node->terms >= (float)room;
}

static bool suits_tree(const SeriesNode *factor, const SeriesNode *whole) {
    return factor->kind == GRAPH_MONOMIAL || is_dense_in(factor, whole);
}

/* With transforms, one division by a product tree beats many divisions. */
static bool gathers_divisors(const SeriesDomain *domain, const SeriesNode *a) {
    return a->kind == GRAPH_DIVIDE && is_dense_in(a->right, a->right) &&
           numbers_are_residues(number_kind(domain->coefficients));
}

/* A long product is regrouped as a binary counter carries, and so becomes a balanced tree. */
static bool should_carry(const SeriesNode *a, const SeriesNode *b) {
    return a->kind == GRAPH_MULTIPLY && suits_tree(b, a->right) && suits_tree(a->right, b) &&
           node_span(a->right) <= node_span(b) && node_span(a->left) > node_span(a->right);
}

/* a `outer` (b * c). */
static Status regroup(SeriesDomain *domain, Operation outer, SeriesNode *a, SeriesNode *b,
                      SeriesNode *c, Value *out) {
    LOCAL_VALUE(product);
    TRY(graph_operate(domain, MULTIPLY, b, c, &product));
    return graph_operate(domain, outer, a, series_node(product), out);
}

/* The expansion of a short fraction is long, so a * (p/q) is taken as (a * p)/q. */
static Status multiply_by_fraction(SeriesDomain *domain, SeriesNode *a, const SeriesNode *fraction,
                                   Value *out) {
    LOCAL_VALUE(product);
    TRY(graph_operate(domain, MULTIPLY, a, fraction->left, &product));
    return graph_operate(domain, DIVIDE, series_node(product), fraction->right, out);
}

static Status multiply(SeriesDomain *domain, SeriesNode *a, SeriesNode *b, Value *out) {
    if (node_is_zero(a) || is_one(b))
        return share(a, out);
    if (node_is_zero(b) || is_one(a))
        return share(b, out);
    if (is_short_fraction(b))
        return multiply_by_fraction(domain, a, b, out);
    if (is_short_fraction(a))
        return multiply_by_fraction(domain, b, a, out);
    if (gathers_divisors(domain, a) && suits_tree(b, a->right) && is_dense_in(a->right, b)) {
        LOCAL_VALUE(top);
        TRY(multiply(domain, a->left, b, &top));
        return graph_operate(domain, DIVIDE, series_node(top), a->right, out);
    }
    if (should_carry(a, b))
        return regroup(domain, MULTIPLY, a->left, a->right, b, out);
    const bool is_polynomial = node_is_polynomial(a) && node_is_polynomial(b);
    LOCAL_VALUE(lead);
    TRY(combine_leads(domain, MULTIPLY, a->lead, b->lead, &lead));
    return place(domain,
                 (SeriesNode){.kind = GRAPH_MULTIPLY,
                              .left = a,
                              .right = b,
                              .low = a->low + b->low,
                              .high = is_polynomial ? a->high + b->high : ENDLESS,
                              .lead = lead,
                              .degree = a->degree + b->degree,
                              .terms = a->terms * b->terms},
                 out);
}

/* For exponents, which are always exact. */
static Status integer_operate(SeriesDomain *domain, Operation operation, Value a, Value b,
                              Value *out) {
    Domain exact = domain_exact();
    return domain_operate(domain->context, &exact, operation, a, b, out);
}

/* a * b^exponent. */
static Status times_power(SeriesDomain *domain, SeriesNode *a, SeriesNode *b, Value exponent,
                          Value *out) {
    LOCAL_VALUE(power);
    TRY(graph_integer_power(domain, b, exponent, &power));
    return multiply(domain, a, series_node(power), out);
}

static Status divide(SeriesDomain *domain, SeriesNode *a, SeriesNode *b, Value *out) {
    if (node_is_zero(a) || is_one(b))
        return share(a, out);
    if (b->kind == GRAPH_MONOMIAL && a->kind != GRAPH_MONOMIAL)
        return times_power(domain, a, b, value_word(-1), out);
    if (b->kind == GRAPH_POWER && b->terms > SHORT_TERMS && a->terms <= SHORT_TERMS &&
        value_is_integer(b->right->lead)) {
        LOCAL_VALUE(opposite);
        TRY(integer_operate(domain, SUBTRACT, value_word(0), b->right->lead, &opposite));
        return times_power(domain, a, b->left, opposite, out);
    }
    if (gathers_divisors(domain, a) && is_dense_in(b, a->right) && is_dense_in(a->right, b))
        return regroup(domain, DIVIDE, a->left, a->right, b, out);
    LOCAL_VALUE(lead);
    TRY(combine_leads(domain, DIVIDE, a->lead, b->lead, &lead));
    return place(domain,
                 (SeriesNode){.kind = GRAPH_DIVIDE,
                              .left = a,
                              .right = b,
                              .low = a->low - b->low,
                              .high = b->kind == GRAPH_MONOMIAL ? a->low - b->low : ENDLESS,
                              .lead = lead,
                              .degree = a->degree + b->degree},
                 out);
}

Status graph_operate(SeriesDomain *domain, Operation operation, SeriesNode *a, SeriesNode *b,
                     Value *out) {
    if (operation == MULTIPLY)
        return multiply(domain, a, b, out);
    return operation == DIVIDE ? divide(domain, a, b, out) : add(domain, operation, a, b, out);
}

/* Past MAX_POWER on either side, the exact figure does not matter. */
static int64_t clamped(Value power) {
    if (power.tag == VALUE_WORD && word_magnitude(power.word) <= MAX_POWER)
        return power.word;
    return value_sign(power) * (MAX_POWER + 1);
}

/* There are binom(e + t - 1, e) ways to pick e of t terms, with repeats. */
static float terms_of_power(const SeriesNode *a, double exponent) {
    double ways = 1;
    const double few = fmin(exponent, a->terms - 1.0), many = fmax(exponent, a->terms - 1.0);
    for (int i = 1; i <= few && ways < 1e30; i++)
        ways *= (many + i) / i;
    return ways < 1e30 ? (float)ways : INFINITY;
}

Status graph_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value lead, Value low,
                   Value *out) {
    const bool is_integer = value_is_integer(exponent);
    const bool is_natural = is_integer && value_sign(exponent) > 0;
    const double size = is_integer ? fabs(value_to_double(exponent)) : INFINITY;
    if (a->kind == GRAPH_MONOMIAL)
        return place(domain, (SeriesNode){.low = clamped(low), .high = clamped(low), .lead = lead},
                     out);
    LOCAL_VALUE(constant);
    constant = graph_monomial(exponent, 0);
    SeriesNode draft = {.kind = GRAPH_POWER,
                        .left = a,
                        .right = series_node(constant),
                        .low = clamped(low),
                        .high = ENDLESS,
                        .lead = lead,
                        .degree = size * fmax(a->degree, 1)};
    if (is_natural && node_is_polynomial(a)) {
        LOCAL_VALUE(high);
        TRY(integer_operate(domain, MULTIPLY, exponent, value_word(a->high), &high));
        draft.high = clamped(high);
        draft.terms = terms_of_power(a, size);
    }
    return place(domain, draft, out);
}

Status graph_integer_power(SeriesDomain *domain, SeriesNode *a, Value exponent, Value *out) {
    if (number_is(exponent, 1))
        return share(a, out);
    if (number_is(exponent, 0)) {
        *out = graph_monomial(value_word(1), 0);
        return STATUS_OK;
    }
    LOCAL_VALUE(one);
    LOCAL_VALUE(opposite);
    LOCAL_VALUE(part);
    TRY(integer_operate(domain, SUBTRACT, value_word(0), exponent, &opposite));
    if (is_short_fraction(a) && a->left->kind == GRAPH_MONOMIAL && a->right->low == 0 &&
        has_unit_lead(a->right)) {
        TRY(graph_integer_power(domain, a->left, exponent, &part));
        return times_power(domain, series_node(part), a->right, opposite, out);
    }
    if (value_sign(exponent) < 0 && a->kind != GRAPH_MONOMIAL && node_is_polynomial(a) &&
        terms_of_power(a, value_to_double(opposite)) <= SHORT_TERMS) {
        TRY(graph_integer_power(domain, a, opposite, &part));
        one = graph_monomial(value_word(1), 0);
        if (series_node(part)->terms <= SHORT_TERMS)
            return divide(domain, series_node(one), series_node(part), out);
    }
    LOCAL_VALUE(low);
    LOCAL_VALUE(lead);
    TRY(integer_operate(domain, MULTIPLY, exponent, value_word(a->low), &low));
    if (clamped(low) > MAX_POWER)
        lead = value_word(0); /* it will not be looked at, and may be too large to build */
    else if (number_is(a->lead, 1))
        lead = value_word(1);
    else
        TRY(domain_power(domain->context, domain->coefficients, a->lead, exponent, &lead));
    return graph_power(domain, a, exponent, lead, low, out);
}
