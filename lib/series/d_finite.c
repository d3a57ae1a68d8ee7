/* x^k times the ith derivative takes term n - lag to falling(n - lag, i) times itself, where the lag is
 * k - i and some constant. So the equation is a recurrence, which gives each term at which its leading
 * polynomial is not zero. The terms up to its last integer root come from the expansion. */
#include "series/d_finite.h"

#include "domain/holonomic.h"
#include "domain/residue.h"
#include "exact/count_sizes.h"
#include "value/bundle.h"

#include <math.h>

enum { MOST_ORDER = 48, FARTHEST_START = 1 << 20, SHORTEST_DISTANCE = 2000 };
/* Of an expansion, for each term. */
static const double SECONDS_PER_TERM = 3e-7;

typedef struct {
    IntPoly *weights; /* their sum with term n, n - 1, ... is zero */
    size_t depth, stride;
} TermRecurrence;

static TermRecurrence recurrence_of(Pool *pool, const IntPoly *p, size_t order) {
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i <= order; i++)
        for (size_t k = 0; k < p[i].count; k++)
            if (mpz_sgn(p[i].at + k) != 0) {
                const int64_t shift = (int64_t)k - (int64_t)i;
                least = shift < least ? shift : least;
                most = shift > most ? shift : most;
            }
    TermRecurrence rule = {POOL_ARRAY(pool, IntPoly, (size_t)(most - least) + 1),
                           (size_t)(most - least), 0};
    for (size_t i = 0; i <= order; i++) {
        for (size_t k = 0; k < p[i].count; k++) {
            const int64_t lag = (int64_t)k - (int64_t)i - least;
            IntPoly part = int_poly_of(p[i].at + k, 1);
            if (part.count == 0)
                continue;
            for (size_t down = 0; down < i; down++)
                part = int_poly_mul(pool, part, int_poly_line(pool, 1, -lag - (int64_t)down));
            rule.weights[lag] = int_poly_add(pool, rule.weights[lag], part);
            rule.stride = word_gcd(rule.stride, (uint64_t)lag);
        }
    }
    return rule;
}

/* The least power past `low` from which the recurrence gives every term. */
static bool find_start(Pool *pool, IntPoly lead, int64_t low, int64_t *start) {
    const IntPoly shifted = int_poly_shift(pool, lead, low);
    const SignChanges changes = int_poly_sign_changes(pool, shifted);
    *start = low + 1;
    mpz_ptr before = pool_integers(pool, 1);
    for (size_t i = 0; i < changes.count; i++) {
        mpz_sub_ui(before, changes.at + i, 1); /* roots may stand side by side */
        if (int_poly_sign(shifted, before) != 0)
            continue;
        if (mpz_cmp_ui(before, FARTHEST_START) > 0)
            return false;
        *start = low + 1 + mpz_get_si(before);
    }
    return true;
}

static Status follow(SeriesDomain *domain, SeriesNode *a, TermRecurrence rule, int64_t start,
                     mpz_srcptr count, double expanding, Value *out) {
    Context *context = domain->context;
    const size_t order = rule.depth / rule.stride;
    LOCAL_POOL(pool);
    PolyRatio *coefficients = POOL_ARRAY(pool, PolyRatio, order);
    for (size_t i = 0; i < order; i++)
        coefficients[i] = poly_ratio_compose(
            pool,
            (PolyRatio){int_poly_negate(pool, rule.weights[(i + 1) * rule.stride]),
                        rule.weights[0]},
            (int64_t)rule.stride, AS_MPZ(value_word(start)));
    const Holonomic steps = holonomic_of_recurrence(pool, order, coefficients);
    if (domain->coefficients->key.kind == DOMAIN_RESIDUE &&
        holonomic_seconds(context, domain->coefficients, &steps, rough_value(count)) > expanding)
        return STATUS_UNABLE;
    Coefficients numbers = coefficients_plain(context, domain->coefficients);
    LOCAL_TERMS(terms);
    LOCAL_VALUE(bundle);
    TRY(graph_expand(&numbers, a, (size_t)(start - a->low), &terms));
    bundle = bundle_new(order);
    Value *vector = value_bundle(bundle)->items;
    for (size_t i = 0; i < order; i++) {
        const int64_t place = start - (int64_t)((i + 1) * rule.stride) - a->low;
        vector[i] = place < 0 ? value_word(0) : value_retain(terms_item(terms, (size_t)place));
    }
    const Status status = holonomic_advance(context, domain->coefficients, &steps, count, vector);
    /* The expansion may need no such division. */
    TRY(status == STATUS_NOT_UNIT && expanding < 1 ? STATUS_UNABLE : status);
    NOTE_METHOD(context, "a recurrence of order %zu, from a differential equation", order);
    context->shortcuts_taken |= SHORTCUT_D_FINITE;
    *out = value_take(vector);
    return STATUS_OK;
}

Status graph_d_finite_coefficient(SeriesDomain *domain, SeriesNode *a, mpz_srcptr n, Value *out) {
    Context *context = domain->context;
    const DomainKind kind = domain->coefficients->key.kind;
    const bool is_forced = context->shortcuts_forced & SHORTCUT_D_FINITE;
    const double distance = rough_value(n) - (double)a->low;
    if (context->shortcuts_off & SHORTCUT_D_FINITE || mpz_sgn(n) <= 0 || kind == DOMAIN_SERIES ||
        kind == DOMAIN_BOUNDS || domain_admits_only_integers(domain->coefficients) ||
        (distance < SHORTEST_DISTANCE && !is_forced))
        return STATUS_UNABLE;
    const double expanding =
        is_forced ? 1 : distance * SECONDS_PER_TERM * (kind == DOMAIN_RESIDUE ? 1 : 20);
    LOCAL_POOL(pool);
    Tower tower = {pool, .budget = fmin(expanding, 4) / 4e-9};
    IntPoly p[HIGHEST_RELATION + 1];
    size_t order;
    int64_t start;
    if (!tower_differential_equation(&tower, graph_in_tower(&tower, a), p, &order))
        return STATUS_UNABLE;
    const TermRecurrence rule = recurrence_of(pool, p, order);
    if (!find_start(pool, rule.weights[0], a->low, &start) || mpz_cmp_si(n, start) < 0 ||
        rule.depth > MOST_ORDER * rule.stride)
        return STATUS_UNABLE;
    if (rule.depth == 0) {
        *out = value_word(0);
        return STATUS_OK;
    }
    LOCAL_MPZ(count);
    mpz_sub(count, n, AS_MPZ(value_word(start)));
    start += (int64_t)mpz_fdiv_q_ui(count, count, rule.stride);
    mpz_add_ui(count, count, 1);
    return follow(domain, a, rule, start, count, expanding, out);
}
