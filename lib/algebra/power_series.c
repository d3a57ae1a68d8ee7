#include "algebra/power_series.h"

/* Shorter steps than this are not worth a look at the clock. */
enum { POLL_FROM_BYTES = 1 << 16 };

static Status poll_step(Poly out, size_t known) {
    return known * out.ring->size < POLL_FROM_BYTES
               ? STATUS_OK
               : context_progress(out.ring->context, "power series", (double)known,
                                  (double)out.count);
}

bool poly_is_sparse(Poly a, size_t count) {
    const Poly tail = poly_tail(poly_head(a, count), 1);
    return tail.count == 0 || tail.count <= a.ring->sparse_terms ||
           poly_nonzero_count(tail, a.ring->sparse_terms) <= a.ring->sparse_terms;
}

/* The length from which Newton's iteration starts: any series so short is sparse. */
static size_t newton_start(Poly out) {
    return word_min(out.count, (size_t)1 << (word_bit_length(out.ring->sparse_terms + 1) - 1));
}

/* Transforms like powers of two. Elsewhere the last step should be a whole doubling. */
static size_t newton_next(Poly out, size_t known) {
    if (out.ring->word)
        return word_min(2 * known, out.count);
    size_t next = out.count;
    while ((next + 1) / 2 > known)
        next = (next + 1) / 2;
    return next;
}

/* The non-zero terms of a series, but for the constant one. */
typedef struct {
    size_t *powers;
    Poly terms;
} SparseTail;

static void tail_clear(SparseTail *tail) {
    memory_free(tail->powers);
    poly_clear(&tail->terms);
}

static Status gather_tail(SparseTail *tail, Poly out, Poly a) {
    a = poly_head(a, out.count);
    size_t capacity = 0;
    for (size_t i = 1, j = 0; (i = poly_next_nonzero(a, i)) < a.count; i++, j++) {
        tail->powers = memory_reserve(tail->powers, &capacity, j + 1, sizeof *tail->powers);
        tail->powers[j] = i;
        poly_grow(out.ring, &tail->terms, j + 1);
        TRY(poly_copy(poly_slice(tail->terms, j, 1), poly_slice(a, i, 1)));
    }
    return STATUS_OK;
}

/* Multiplies each term by its power, as x d/dx does. */
static Status weigh_tail(Poly terms, const size_t *powers) {
    for (size_t j = 0; j < terms.count; j++)
        TRY(terms.ring->type->weigh(poly_slice(terms, j, 1), powers[j], false));
    return STATUS_OK;
}

/* Divides `out` in place. */
static Status divide_by_recurrence(Poly out, Poly b) {
    SCOPED(tail_clear) SparseTail tail = {0};
    TRY(gather_tail(&tail, out, b));
    TRY(poly_negate(tail.terms));
    return out.ring->type->follow_rule(
        out, &(TermRule){.lags = tail.powers, .fixed = tail.terms, .lead = poly_at(b, 0)});
}

/* y' = a' y. */
static Status exp_by_recurrence(Poly out, Poly a) {
    SCOPED(tail_clear) SparseTail slope = {0};
    LOCAL_POLY(one, out.ring, 1);
    TRY(gather_tail(&slope, out, a));
    TRY(weigh_tail(slope.terms, slope.powers));
    poly_set_word(one, 1);
    poly_set_word(out, 1);
    return out.ring->type->follow_rule(
        out, &(TermRule){slope.powers, slope.terms, {0}, one.terms, true});
}

/* a y' = r a' y gives Miller's rule: i a[0] y[i] is the sum of ((r + 1) j - i) a[j] y[i - j]. */
static Status power_by_recurrence(Poly out, Poly a, const void *exponent, const void *leading) {
    const Ring *ring = out.ring;
    SCOPED(tail_clear) SparseTail tail = {0};
    TRY(gather_tail(&tail, out, a));
    LOCAL_POLY(successor, ring, 1);
    LOCAL_POLY(slope, ring, tail.terms.count);
    poly_set_word(successor, 1);
    TRY(poly_add(successor, (Poly){ring, (void *)exponent, 1}));
    TRY(poly_copy(slope, tail.terms));
    TRY(weigh_tail(slope, tail.powers));
    TRY(poly_scale(slope, successor.terms));
    TRY(poly_negate(tail.terms));
    TRY(poly_copy(out, (Poly){ring, (void *)leading, 1}));
    return ring->type->follow_rule(
        out, &(TermRule){tail.powers, slope, tail.terms, poly_at(a, 0), true});
}

/* Turns `product` into a - product. */
static Status subtract_from(Poly product, Poly a) {
    TRY(poly_negate(product));
    return poly_add(product, a);
}

/* Takes q = a/b on from its known terms to all of them, at most twice as many, by adding
 * g (a - b q), where g is 1/b to as many terms as are known. For 1/b, g is those very terms. */
static Status extend_quotient(Poly q, Poly a, Poly b, Poly g) {
    const size_t known = g.count;
    assert(known < q.count && q.count <= 2 * known);
    const Poly fresh = poly_tail(q, known);
    /* What wraps round lands below x^known, where nothing is read. */
    LOCAL_MULTIPLIER(multiplier, poly_head(q, known), q.count);
    TRY(multiplier_apply(&multiplier, fresh, known, b));
    TRY(subtract_from(fresh, poly_tail(a, known)));
    if (g.terms != q.terms)
        multiplier_replace(&multiplier, g);
    return multiplier_apply(&multiplier, fresh, 0, fresh);
}

Status poly_extend_inverse(Poly out, size_t known, Poly a) {
    assert(known >= 1);
    for (; known < out.count; known = newton_next(out, known)) {
        TRY(poll_step(out, known));
        TRY(extend_quotient(poly_head(out, newton_next(out, known)), (Poly){0}, a,
                            poly_head(out, known)));
    }
    return STATUS_OK;
}

static Status invert(Poly out, Poly a) {
    const Poly start = poly_is_sparse(a, out.count) ? out : poly_head(out, newton_start(out));
    poly_set_word(start, 1);
    TRY(divide_by_recurrence(start, a));
    return poly_extend_inverse(out, start.count, a);
}

Status poly_inverse(Poly out, Poly a) {
    assert(out.count > 0 && a.count > 0);
    if (!poly_is_sparse(a, out.count))
        TRY(poly_afford(out.ring, (double)out.count, 2.5));
    return invert(out, a);
}

Status poly_divide(Poly out, Poly a, Poly b) {
    assert(out.count > 0 && b.count > 0);
    if (poly_is_sparse(b, out.count)) {
        TRY(poly_copy(out, a));
        return divide_by_recurrence(out, b);
    }
    TRY(poly_afford(out.ring, (double)out.count, 2.5));
    if (a.count == 1) {
        TRY(invert(out, b));
        return poly_scale(out, a.terms);
    }
    /* Karp and Markstein: half of the inverse is enough. */
    LOCAL_POLY(inverse, out.ring, (out.count + 1) / 2);
    TRY(invert(inverse, b));
    TRY(poly_mul(poly_head(out, inverse.count), a, inverse));
    return extend_quotient(out, a, b, inverse);
}

/* x a'. */
static Status slope_of(Poly out, Poly a) {
    poly_zero(poly_head(out, 1));
    TRY(poly_copy(poly_tail(out, 1), poly_tail(a, 1)));
    return poly_weigh(out, false);
}

/* The integral of a'/b from 0. */
static Status integrate_quotient(Poly out, Poly a, Poly b) {
    LOCAL_POLY(slope, out.ring, word_min(a.count, out.count));
    TRY(slope_of(slope, a));
    TRY(poly_divide(out, slope, b));
    return poly_weigh(out, true);
}

Status poly_log(Poly out, Poly a) {
    return integrate_quotient(out, a, a);
}

/* Brings the reciprocal of f, which has `inverted` terms, to the `added` that a step from `known`
 * terms needs, or to all `known` if another step follows. */
static Status follow_inverse(Poly inverse, size_t *inverted, Poly f, size_t known, size_t added) {
    const size_t wanted = known + added < f.count ? known : added, old = *inverted;
    *inverted = word_max(old, wanted);
    const Poly part = poly_head(inverse, wanted), head = poly_head(f, known);
    return old ? poly_extend_inverse(part, old, head) : invert(part, head);
}

/* With f right below x^known, f x a' - x f' starts there. That over f is x (a - log f)', and
 * f (a - log f) is the correction. */
Status poly_exp(Poly out, Poly a) {
    assert(out.count > 0);
    if (poly_is_sparse(a, out.count))
        return exp_by_recurrence(out, a);
    const Ring *ring = out.ring;
    TRY(poly_afford(ring, (double)out.count, 4));
    LOCAL_POLY(slope, ring, word_min(a.count, out.count));
    LOCAL_POLY(inverse, ring, (out.count + 1) / 2);
    TRY(slope_of(slope, a));
    size_t known = newton_start(out), inverted = 0;
    TRY(exp_by_recurrence(poly_head(out, known), a));
    for (; known < out.count; known = newton_next(out, known)) {
        const Poly fresh = poly_slice(out, known, newton_next(out, known) - known);
        TRY(poll_step(out, known));
        TRY(follow_inverse(inverse, &inverted, out, known, fresh.count));
        LOCAL_POLY(error, ring, fresh.count);
        LOCAL_MULTIPLIER(series, poly_head(out, known), known + fresh.count);
        TRY(multiplier_apply(&series, error, known, slope));
        TRY(poly_mul(fresh, error, poly_head(inverse, inverted)));
        TRY(ring->type->weigh(fresh, known, true));
        TRY(multiplier_apply(&series, fresh, 0, fresh));
    }
    return STATUS_OK;
}

static Status set_half(Poly out) {
    LOCAL_POLY(two, out.ring, 1);
    poly_set_word(two, 2);
    return out.ring->type->invert(out.ring, out.terms, two.terms);
}

/* The correction to a root f is (a - f^2)/(2f). */
Status poly_sqrt(Poly out, Poly a) {
    poly_set_word(out, 1);
    if (out.count == 1)
        return STATUS_OK;
    const Ring *ring = out.ring;
    LOCAL_POLY(half, ring, 1);
    TRY(set_half(half));
    TRY(poly_afford(ring, (double)out.count, 2.5));
    LOCAL_POLY(inverse, ring, (out.count + 1) / 2);
    for (size_t known = 1, inverted = 0; known < out.count; known = newton_next(out, known)) {
        const Poly root = poly_head(out, known);
        const Poly fresh = poly_slice(out, known, newton_next(out, known) - known);
        TRY(poll_step(out, known));
        TRY(follow_inverse(inverse, &inverted, out, known, fresh.count));
        LOCAL_POLY(error, ring, fresh.count);
        TRY(poly_mul_from(error, known, root, root));
        TRY(subtract_from(error, poly_tail(a, known)));
        TRY(poly_mul(fresh, error, poly_head(inverse, inverted)));
        TRY(poly_scale(fresh, half.terms));
    }
    return STATUS_OK;
}

Status poly_power(Poly out, Poly a, const void *exponent, const void *leading) {
    assert(out.count > 0 && a.count > 0);
    if (poly_is_sparse(a, out.count))
        return power_by_recurrence(out, a, exponent, leading);
    LOCAL_POLY(logarithm, out.ring, out.count);
    TRY(poly_log(logarithm, a));
    TRY(poly_scale(logarithm, exponent));
    TRY(poly_exp(out, logarithm));
    return poly_scale(out, leading);
}

Status poly_power_by_squaring(Poly out, Poly a, mpz_srcptr exponent) {
    assert(out.count > 0 && mpz_sgn(exponent) > 0);
    a = poly_head(a, out.count);
    const size_t zeros = poly_next_nonzero(a, 0), bits = mpz_sizeinbase(exponent, 2);
    poly_zero(out);
    if (zeros == a.count || (zeros > 0 && mpz_cmp_ui(exponent, (out.count - 1) / zeros) > 0))
        return STATUS_OK;
    out = poly_tail(out, zeros * mpz_get_ui(exponent));
    a = poly_slice(a, zeros, out.count);
    /* Other rings ask at each product, when they know how many terms are zero. */
    if (out.ring->word && out.count > 1)
        TRY(poly_afford(out.ring, (double)out.count, (double)bits));
    LOCAL_POLY(room, out.ring, out.count);
    TRY(poly_copy(out, a));
    Poly power = poly_head(out, a.count);
    for (size_t bit = bits - 1; bit--;) {
        if (power.count * out.ring->size >= POLL_FROM_BYTES || bit % 256 == 255)
            TRY(context_progress(out.ring->context, "power series", (double)(bits - bit),
                                 (double)bits));
        const Poly square = poly_head(room, 2 * power.count - 1);
        TRY(poly_mul(square, power, power));
        const bool is_odd = mpz_tstbit(exponent, bit);
        power = poly_head(out, square.count + (is_odd ? a.count - 1 : 0));
        TRY(is_odd ? poly_mul(power, square, a) : poly_copy(power, square));
    }
    return STATUS_OK;
}

static Status one_plus_square(Poly out, Poly a) {
    LOCAL_POLY(one, out.ring, 1);
    poly_set_word(one, 1);
    TRY(poly_mul(out, a, a));
    return poly_add(out, one);
}

Status poly_atan(Poly out, Poly a) {
    LOCAL_POLY(denominator, out.ring, word_min(out.count, 2 * a.count + 1));
    TRY(one_plus_square(denominator, a));
    return integrate_quotient(out, a, denominator);
}

/* tan(a - c), in an array of zeros. The correction to y is (1 + y^2)(a - atan y). */
static Status tangent(Poly out, Poly a) {
    if (out.count == 1)
        return STATUS_OK;
    const Poly y = poly_head(out, (out.count + 1) / 2);
    TRY(tangent(y, a));
    LOCAL_POLY(slope, out.ring, out.count);
    LOCAL_POLY(angle, out.ring, out.count);
    TRY(one_plus_square(slope, y));
    TRY(integrate_quotient(angle, y, slope));
    TRY(subtract_from(poly_tail(angle, y.count), poly_tail(a, y.count)));
    return poly_mul(poly_tail(out, y.count), slope, poly_tail(angle, y.count));
}

/* For a = c + b x^k: every other term of the exponential, with alternating signs. */
static Status circular_of_monomial(Poly out, Poly a, bool is_sine) {
    const size_t k = poly_next_nonzero(a, 1);
    TRY(poly_exp(out, a));
    for (size_t j = 0; j * k < out.count; j++) {
        if (j % 2 != is_sine)
            poly_zero(poly_slice(out, j * k, 1));
        else if (j % 4 >= 2)
            TRY(poly_negate(poly_slice(out, j * k, 1)));
    }
    return STATUS_OK;
}

/* With t = tan(a/2), the sine is 2t/(1 + t^2) and the cosine (1 - t^2)/(1 + t^2). */
static Status circular(Poly out, Poly a, bool is_sine) {
    const Ring *ring = out.ring;
    a = poly_head(a, out.count);
    if (poly_nonzero_count(poly_tail(a, 1), 1) == 1)
        return circular_of_monomial(out, a, is_sine);
    LOCAL_POLY(half, ring, 1);
    LOCAL_POLY(half_angle, ring, a.count);
    LOCAL_POLY(t, ring, out.count);
    LOCAL_POLY(denominator, ring, out.count);
    TRY(set_half(half));
    TRY(poly_copy(poly_tail(half_angle, 1), poly_tail(a, 1)));
    TRY(poly_scale(half_angle, half.terms));
    TRY(tangent(t, half_angle));
    TRY(one_plus_square(denominator, t));
    if (is_sine) {
        poly_set_word(half, 2);
        TRY(poly_scale(t, half.terms));
    } else {
        poly_set_word(t, 2);
        TRY(poly_subtract(t, denominator));
    }
    return poly_divide(out, t, denominator);
}

Status poly_sin(Poly out, Poly a) {
    return circular(out, a, true);
}

Status poly_cos(Poly out, Poly a) {
    return circular(out, a, false);
}
