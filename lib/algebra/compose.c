/* Both jobs work on Q(x, y) = 1 - y x g(x), since 1/Q lists the powers of x g. With Q = E + x O for E
 * and O in z = x^2, the product Q(x) Q(-x) is E^2 - z O^2: each such step halves the length in x and
 * doubles the degree in y, so the size stays near n. */
#include "algebra/compose.h"

/* A polynomial in y whose coefficients are series in x of `width` terms, `stride` places apart. */
typedef struct {
    Poly terms;
    size_t rows, width, stride;
} SeriesRows;

static void rows_clear(SeriesRows *rows) {
    poly_clear(&rows->terms);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_ROWS(name) SCOPED(rows_clear) SeriesRows name = {.rows = 0}

/* With room between the rows for a product. */
static SeriesRows rows_new(const Ring *ring, size_t rows, size_t width) {
    return (SeriesRows){poly_new(ring, (2 * rows - 1) * width), rows, width, 2 * width};
}

static Poly row_of(SeriesRows a, size_t index) {
    return poly_slice(a.terms, index * a.stride, a.width);
}

static Status split(SeriesRows a, SeriesRows *even, SeriesRows *odd) {
    *even = rows_new(a.terms.ring, a.rows, (a.width + 1) / 2);
    *odd = rows_new(a.terms.ring, a.rows, (a.width + 1) / 2);
    for (size_t i = 0; i < a.rows; i++) {
        TRY(poly_restride(row_of(*even, i), 1, row_of(a, i), 2));
        TRY(poly_restride(row_of(*odd, i), 1, poly_tail(row_of(a, i), 1), 2));
    }
    return context_progress(a.terms.ring->context, "composition", 0, 0);
}

static Status first_denominator(Poly g, size_t count, const Ring *ring, SeriesRows *q) {
    TRY(poly_afford(ring, 2 * (double)count, 2 * word_bit_length(count)));
    *q = rows_new(ring, 2, count);
    poly_set_word(row_of(*q, 0), 1);
    return poly_subtract(poly_tail(row_of(*q, 1), 1), g);
}

/* The terms of E^2 - z O^2. */
static void graeffe_terms(ProductTerm terms[2], SeriesRows even, SeriesRows odd) {
    terms[0] = (ProductTerm){even.terms, even.terms, 0, false};
    terms[1] = (ProductTerm){odd.terms, odd.terms, 1, true};
}

/* For Q of degree k in y: the coefficients of y^(1-k) to y^0 in f(1/y)/Q. */
static Status compose_rows(SeriesRows q, Poly f, SeriesRows *out) {
    const Ring *ring = q.terms.ring;
    const size_t k = q.rows - 1;
    *out = rows_new(ring, k, q.width);
    if (q.width == 1) { /* Q is 1 */
        for (size_t i = 0; i < k && i < f.count; i++)
            TRY(poly_copy(row_of(*out, k - 1 - i), poly_slice(f, i, 1)));
        return STATUS_OK;
    }
    LOCAL_ROWS(even);
    LOCAL_ROWS(odd);
    LOCAL_ROWS(halved);
    LOCAL_ROWS(inner);
    TRY(split(q, &even, &odd));
    halved = rows_new(ring, 2 * k + 1, even.width);
    ProductTerm terms[2];
    graeffe_terms(terms, even, odd);
    TRY(poly_sums_of_products(&halved.terms, 1, terms, 2));
    TRY(compose_rows(halved, f, &inner));
    TRY(poly_negate(odd.terms));
    LOCAL_ROWS(part);
    part = rows_new(ring, k, even.width);
    for (size_t parity = 0; parity < 2; parity++) {
        TRY(poly_mul_from(part.terms, k * part.stride, inner.terms, (parity ? odd : even).terms));
        for (size_t i = 0; i < k; i++)
            TRY(poly_restride(poly_tail(row_of(*out, i), parity), 2,
                              poly_head(row_of(part, i), (q.width + 1 - parity) / 2), 1));
    }
    return context_progress(ring->context, "composition", 0, 0);
}

Status poly_compose(Poly out, Poly f, Poly g) {
    LOCAL_ROWS(q);
    LOCAL_ROWS(result);
    TRY(first_denominator(g, out.count, out.ring, &q));
    TRY(compose_rows(q, f, &result));
    return poly_copy(out, row_of(result, 0));
}

/* Halves the power of x that is wanted in P/Q, which is the last. */
static Status halve_quotient(SeriesRows *p, SeriesRows *q) {
    LOCAL_ROWS(p_even);
    LOCAL_ROWS(p_odd);
    LOCAL_ROWS(even);
    LOCAL_ROWS(odd);
    TRY(split(*p, &p_even, &p_odd));
    TRY(split(*q, &even, &odd));
    const bool is_odd = q->width % 2 == 0;
    ProductTerm terms[4] = {{(is_odd ? p_odd : p_even).terms, even.terms, 0, false},
                            {(is_odd ? p_even : p_odd).terms, odd.terms, !is_odd, true}};
    graeffe_terms(terms + 2, even, odd);
    rows_clear(p);
    rows_clear(q);
    *p = rows_new(even.terms.ring, p_even.rows + even.rows - 1, even.width);
    *q = rows_new(even.terms.ring, 2 * even.rows - 1, even.width);
    return poly_sums_of_products((Poly[]){p->terms, q->terms}, 2, terms, 2);
}

/* For g that starts with 1, and n terms. Lagrange's formula gives term n - j of 1/r^n as n/j times the
 * coefficient of x^n in (x g)^j. */
static Status revert_by_projection(Poly out, Poly g) {
    const Ring *ring = out.ring;
    const size_t n = out.count;
    LOCAL_ROWS(p);
    LOCAL_ROWS(q);
    TRY(first_denominator(g, n + 1, ring, &q));
    p = rows_new(ring, 1, n + 1);
    poly_set_word(p.terms, 1);
    while (q.width > 1)
        TRY(halve_quotient(&p, &q));
    LOCAL_POLY(powers, ring, n + 1);
    LOCAL_POLY(reversed, ring, n);
    LOCAL_POLY(scalars, ring, 2);
    TRY(poly_restride(powers, 1, poly_head(p.terms, n * p.stride + 1), p.stride));
    TRY(poly_weigh(powers, true));
    for (size_t j = 1; j <= n; j++)
        TRY(poly_copy(poly_slice(reversed, n - j, 1), poly_slice(powers, j, 1)));
    poly_set_word(scalars, n);
    TRY(poly_scale(reversed, scalars.terms));
    TRY(ring->type->invert(ring, scalars.terms, scalars.terms));
    TRY(poly_negate(scalars));
    poly_set_word(poly_tail(scalars, 1), 1);
    return poly_power(out, reversed, scalars.terms, poly_at(scalars, 1));
}

/* The derivative of x a. */
static Status derivative_of_shifted(Poly out, Poly a) {
    TRY(poly_copy(out, a));
    return out.ring->type->weigh(out, 1, false);
}

/* With x h the value of x g at x r, Newton's correction to r is (h - 1) (x r)'/(x h)'. */
static Status revert_by_newton(Poly out, Poly g) {
    if (out.count == 1) {
        poly_set_word(out, 1);
        return STATUS_OK;
    }
    const Poly r = poly_head(out, (out.count + 1) / 2), fresh = poly_tail(out, r.count);
    TRY(revert_by_newton(r, g));
    LOCAL_POLY(inner, out.ring, out.count);
    LOCAL_POLY(h, out.ring, out.count);
    LOCAL_POLY(slope, out.ring, fresh.count);
    TRY(poly_compose(inner, poly_head(g, out.count), r));
    TRY(poly_mul(h, inner, r));
    /* (x h)' is 1 as far as it matters. */
    TRY(derivative_of_shifted(slope, r));
    TRY(poly_mul(fresh, poly_tail(h, r.count), slope));
    return poly_negate(fresh);
}

Status poly_dilate(Poly a, const void *c) {
    if (a.count < 2)
        return STATUS_OK;
    LOCAL_POLY(power, a.ring, 1);
    poly_set_word(power, 1);
    for (size_t i = 1; i < a.count; i++) {
        TRY(poly_scale(power, c));
        TRY(poly_scale(poly_slice(a, i, 1), power.terms));
    }
    return STATUS_OK;
}

Status poly_revert(Poly out, Poly g, bool may_divide) {
    assert(g.count > 0);
    LOCAL_POLY(unit, out.ring, 1);
    LOCAL_POLY(monic, out.ring, word_min(g.count, out.count));
    TRY(out.ring->type->invert(out.ring, unit.terms, g.terms));
    TRY(poly_copy(monic, g));
    TRY(poly_scale(monic, unit.terms));
    TRY(may_divide ? revert_by_projection(out, monic) : revert_by_newton(out, monic));
    TRY(poly_dilate(out, unit.terms));
    return poly_scale(out, unit.terms);
}
