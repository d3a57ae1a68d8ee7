/* Each function in a graph becomes a generator with its derivative, and each root or solution of an
 * equation one with its relation. A number that is not rational is a generator whose derivative is 0. */
#include "series/d_finite.h"

#include "series/equation.h"
#include "value/list.h"

enum { MOST_NODES = 400, HIGHEST_PLAIN_POWER = 24, HIGHEST_ROOT = 6, HIGHEST_X_POWER = 200 };

/* What is open cannot be inverted, so it stays below the bar. */
typedef struct {
    TowerElement top, bottom;
} TowerFraction;

typedef struct {
    const void *subject; /* a node, or an unknown */
    const TowerTerm *variable;
    TowerFraction value;
} Translation;

/* What a generator stands for. */
typedef struct {
    GraphKind kind;
    TowerElement argument, exponent;
} GeneratorOrigin;

typedef struct {
    Tower *tower;
    size_t count, visits;
    Translation done[MOST_NODES];
    GeneratorOrigin origins[MOST_GENERATORS];
} TowerReader;

static TowerFraction translate(TowerReader *self, const SeriesNode *node, TowerElement x);

static TowerFraction whole(TowerReader *self, TowerElement a) {
    return (TowerFraction){a, tower_word(self->tower, 1)};
}

static TowerElement settled(TowerReader *self, TowerFraction a) {
    return tower_mul(self->tower, a.top, tower_invert(self->tower, a.bottom));
}

static TowerElement failing(TowerReader *self) {
    self->tower->has_failed = true;
    return (TowerElement){0};
}

static TowerElement quotient(Tower *tower, TowerElement a, TowerElement b) {
    return tower_mul(tower, a, tower_invert(tower, b));
}

static TowerElement number(TowerReader *self, Value value) {
    Tower *tower = self->tower;
    if (value_is_rational(value))
        return tower_ratio(tower, poly_ratio_constant(tower->pool, AS_MPQ(value)));
    const size_t g = tower_add_generator(tower);
    return value_is_inexact(value) ? tower_generator(tower, g) : failing(self);
}

static TowerElement monomial(TowerReader *self, Value coefficient, int64_t power, TowerElement x) {
    return word_magnitude(power) > HIGHEST_X_POWER
               ? failing(self)
               : tower_mul(self->tower, number(self, coefficient),
                           tower_power(self->tower, x, power));
}

/* Gives whether it is new. */
static bool find_generator(TowerReader *self, GeneratorOrigin origin, size_t *g) {
    Tower *tower = self->tower;
    for (*g = 0; *g < tower->count; ++*g)
        if (self->origins[*g].kind == origin.kind &&
            tower_sub(tower, self->origins[*g].argument, origin.argument).count == 0 &&
            tower_sub(tower, self->origins[*g].exponent, origin.exponent).count == 0)
            return false;
    self->origins[ *g = tower_add_generator(tower)] = origin;
    return !tower->has_failed;
}

/* exp(a - c), log(a/c), sin(a - c), cos(a - c) or atan a - atan c, where c is the constant term. */
static TowerElement function_of(TowerReader *self, GraphKind kind, TowerElement a) {
    Tower *tower = self->tower;
    size_t g;
    if (!find_generator(self, (GeneratorOrigin){kind, a, {0}}, &g))
        return tower_generator(tower, g);
    const TowerElement f = tower_generator(tower, g), slope = tower_derivative(tower, a);
    const TowerElement factor =
        kind == GRAPH_EXP   ? f
        : kind == GRAPH_LOG ? tower_invert(tower, a)
        : kind == GRAPH_SIN ? function_of(self, GRAPH_COS, a)
        : kind == GRAPH_COS
            ? tower_sub(tower, (TowerElement){0}, function_of(self, GRAPH_SIN, a))
            : tower_invert(tower, tower_add(tower, tower_word(tower, 1), tower_mul(tower, a, a)));
    tower->generators[g].derivative = tower_mul(tower, slope, factor);
    tower->generators[g].is_unit = kind == GRAPH_EXP;
    return f;
}

/* u^exponent, for a u that starts with 1. A root gets its relation, so that sums of it have inverses. */
static TowerElement power_of_unit(TowerReader *self, TowerElement u, Value exponent) {
    Tower *tower = self->tower;
    mpq_srcptr fraction = AS_MPQ(exponent);
    const bool is_root = mpz_cmpabs_ui(mpq_numref(fraction), HIGHEST_PLAIN_POWER) <= 0 &&
                         mpz_cmp_ui(mpq_denref(fraction), HIGHEST_ROOT) <= 0;
    const int index = is_root ? (int)mpz_get_ui(mpq_denref(fraction)) : 0;
    const TowerElement times =
        is_root ? tower_invert(tower, tower_word(tower, index)) : number(self, exponent);
    size_t g;
    if (find_generator(self, (GeneratorOrigin){GRAPH_POWER, u, times}, &g))
        tower->generators[g] =
            (TowerGenerator){tower_mul(tower, tower_mul(tower, times, tower_generator(tower, g)),
                                       quotient(tower, tower_derivative(tower, u), u)),
                             index, u, .is_unit = !is_root};
    return tower_power(tower, tower_generator(tower, g),
                       is_root ? mpz_get_si(mpq_numref(fraction)) : 1);
}

static TowerFraction power(TowerReader *self, const SeriesNode *node, TowerFraction a,
                           TowerElement x) {
    Tower *tower = self->tower;
    const Value exponent = node->right->lead;
    if (exponent.tag == VALUE_WORD && word_magnitude(exponent.word) <= HIGHEST_PLAIN_POWER) {
        const int64_t size = (int64_t)word_magnitude(exponent.word);
        const TowerElement top = tower_power(tower, a.top, size),
                           bottom = tower_power(tower, a.bottom, size);
        return exponent.word < 0 ? (TowerFraction){bottom, top} : (TowerFraction){top, bottom};
    }
    if (!value_is_rational(exponent) || !value_is_rational(node->left->lead))
        return whole(self, failing(self));
    const TowerElement u =
        quotient(tower, settled(self, a), monomial(self, node->left->lead, node->left->low, x));
    return whole(self, tower_mul(tower, power_of_unit(self, u, exponent),
                                 monomial(self, node->lead, node->low, x)));
}

/* With D for x d/dx: D (D + b1 - 1) ... F = x (D + a1) ... F. The generators are F, DF, D^2 F, ... */
static TowerElement hypergeometric(TowerReader *self, const Hypergeometric *source,
                                   TowerElement x) {
    Tower *tower = self->tower;
    Pool *pool = tower->pool;
    PolyRatio sides[2] = {poly_ratio_whole(int_poly_one()),
                          poly_ratio_whole(int_poly_line(pool, 1, 0))};
    for (int side = 0; side < 2; side++) {
        const List *parameters = value_list(side ? source->lower : source->upper);
        for (size_t i = 0; i < parameters->count; i++) {
            const Value c = list_at(parameters, i);
            if (!value_is_rational(c) || i >= HIGHEST_RELATION)
                return failing(self);
            sides[side] =
                poly_ratio_mul(pool, sides[side],
                               poly_ratio_add(pool, poly_ratio_whole(int_poly_line(pool, 1, -side)),
                                              poly_ratio_constant(pool, AS_MPQ(c))));
        }
    }
    const size_t order = word_max(sides[0].top.count, sides[1].top.count) - 1, first = tower->count;
    const TowerElement chain = quotient(tower, tower_derivative(tower, x), x);
    TowerElement rest = {0};
    for (size_t i = 0; i <= order && !tower->has_failed; i++) {
        TowerElement parts[2];
        for (int side = 0; side < 2; side++)
            parts[side] = tower_ratio(
                tower, poly_ratio(pool, int_poly_of(int_poly_coefficient(sides[side].top, i), 1),
                                  sides[side].bottom));
        const TowerElement weight = tower_sub(tower, parts[1], tower_mul(tower, x, parts[0]));
        const TowerElement next = i < order ? tower_generator(tower, tower_add_generator(tower))
                                            : quotient(tower, rest, weight);
        rest = tower_sub(tower, rest, tower_mul(tower, weight, next));
        if (i > 0 && !tower->has_failed)
            tower->generators[first + i - 1].derivative = tower_mul(tower, chain, next);
    }
    return tower->has_failed ? rest : tower_generator(tower, first);
}

static void note(TowerReader *self, const void *subject, TowerElement x, TowerFraction value) {
    self->tower->has_failed |= self->count == MOST_NODES;
    if (!self->tower->has_failed)
        self->done[self->count++] = (Translation){subject, x.terms, value};
}

/* T = right(T), or for an inverse function left(T) = x. */
static TowerElement solution(TowerReader *self, const SeriesNode *node, TowerElement x) {
    Tower *tower = self->tower;
    const Unknown *unknown = node_unknown(node);
    const size_t g = tower_add_generator(tower);
    const TowerElement t = tower_generator(tower, g);
    if (tower->has_failed || (unknown && !unknown->is_settled))
        return failing(self);
    tower->generators[g].is_open = true;
    if (unknown)
        note(self, unknown, x, whole(self, t));
    const TowerFraction side = unknown ? translate(self, series_node(unknown->right_side), x)
                                       : translate(self, node->left, t);
    tower_relate(tower, g,
                 tower_sub(tower, tower_mul(tower, unknown ? t : x, side.bottom), side.top));
    return t;
}

static TowerFraction arithmetic(TowerReader *self, GraphKind kind, TowerFraction a,
                                TowerFraction b) {
    Tower *tower = self->tower;
    if (kind == GRAPH_DIVIDE)
        b = (TowerFraction){b.bottom, b.top};
    const TowerElement top =
        kind >= GRAPH_MULTIPLY
            ? tower_mul(tower, a.top, b.top)
            : (kind == GRAPH_ADD ? tower_add : tower_sub)(tower, tower_mul(tower, a.top, b.bottom),
                                                          tower_mul(tower, b.top, a.bottom));
    return (TowerFraction){top, tower_mul(tower, a.bottom, b.bottom)};
}

static TowerElement leaf(TowerReader *self, const SeriesNode *node, TowerElement x) {
    TowerElement sum = {0};
    switch (node->kind) {
    case GRAPH_MONOMIAL:
        return monomial(self, node->lead, node->low, x);
    case GRAPH_TABLE:
        for (size_t i = 0; i < node->length && !self->tower->has_failed; i++) {
            const Monomial item = node->table->monomials.items[i];
            sum = tower_add(self->tower, sum, monomial(self, item.coefficient, item.power, x));
        }
        return sum;
    case GRAPH_UNKNOWN:
    case GRAPH_REVERT:
        return solution(self, node, x);
    case GRAPH_HYPERGEOMETRIC:
        return hypergeometric(self, (const Hypergeometric *)node->source, x);
    default:
        return failing(self);
    }
}

static TowerFraction translate_node(TowerReader *self, const SeriesNode *node, TowerElement x) {
    Tower *tower = self->tower;
    if (node->kind < GRAPH_ADD || node->kind == GRAPH_REVERT)
        return whole(self, leaf(self, node, x));
    if (node->kind == GRAPH_COMPOSE)
        return translate(self, node->left, settled(self, translate(self, node->right, x)));
    const TowerFraction a = translate(self, node->left, x);
    switch (node->kind) {
    case GRAPH_ADD:
    case GRAPH_SUBTRACT:
    case GRAPH_MULTIPLY:
    case GRAPH_DIVIDE:
        return arithmetic(self, node->kind, a, translate(self, node->right, x));
    case GRAPH_TRIMMED:
        return a;
    case GRAPH_POWER:
        return power(self, node, a, x);
    case GRAPH_WEIGH:
        return whole(self,
                     quotient(tower, tower_mul(tower, x, tower_derivative(tower, settled(self, a))),
                              tower_derivative(tower, x)));
    case GRAPH_UNWEIGH: {
        const TowerElement slope =
            tower_mul(tower, settled(self, a), quotient(tower, tower_derivative(tower, x), x));
        const size_t g = tower_add_generator(tower);
        tower->generators[g].derivative = slope;
        return whole(self, tower_generator(tower, g));
    }
    case GRAPH_EXP:
    case GRAPH_LOG:
    case GRAPH_SIN:
    case GRAPH_COS:
    case GRAPH_ATAN:
        return whole(self, function_of(self, node->kind, settled(self, a)));
    default:
        return whole(self, failing(self));
    }
}

static TowerFraction translate(TowerReader *self, const SeriesNode *node, TowerElement x) {
    const void *subject = node->kind == GRAPH_UNKNOWN ? (const void *)node->source : node;
    for (size_t i = 0; i < self->count; i++)
        if (self->done[i].subject == subject && self->done[i].variable == x.terms)
            return self->done[i].value;
    if (self->tower->has_failed || ++self->visits > MOST_NODES)
        return whole(self, failing(self));
    const TowerFraction value = translate_node(self, node, x);
    note(self, subject, x, value);
    return value;
}

TowerElement graph_in_tower(Tower *tower, SeriesNode *root) {
    TowerReader *self = POOL_ARRAY(tower->pool, TowerReader, 1);
    self->tower = tower;
    const TowerElement x = tower_ratio(tower, poly_ratio_whole(int_poly_line(tower->pool, 1, 0)));
    return settled(self, translate(self, root, x));
}
