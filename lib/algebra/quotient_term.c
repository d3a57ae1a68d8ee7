/* One far coefficient of a quotient, by the method of Bostan and Mori. The denominator of
 * a(x) b(-x) / (b(x) b(-x)) is even, so only the terms of the numerator with the parity of n count,
 * and n is halved. */
#include "algebra/power_series.h"
#include "kernel/tuning.h"

#include <math.h>

typedef struct {
    Poly top, bottom;
} PolyFraction;

/* The terms of a(x) b(-x) of one parity. */
static inline void halve_words(Poly out, Poly a, Poly b, bool odd) {
    const WordModulus mod = *out.ring->word;
    const uint64_t *left = a.terms, *right = b.terms;
    for (size_t i = 0; i < out.count; i++) {
        const size_t power = 2 * i + odd;
        uint64_t sums[2] = {0, 0};
        for (size_t j = power < a.count ? 0 : power - a.count + 1; j < b.count && j <= power; j++)
            sums[j % 2] = word_add(sums[j % 2], word_mul(left[power - j], right[j], &mod), &mod);
        ((uint64_t *)out.terms)[i] = word_sub(sums[0], sums[1], &mod);
    }
}

/* With b = e(x^2) + x o(x^2) and a = f(x^2) + x p(x^2), the new denominator is e e - x o o, and the
 * new numerator f e - x p o or p e - f o. */
static Status halve(PolyFraction out, PolyFraction in, bool odd, Poly room) {
    const Poly top = poly_head(room, in.top.count),
               bottom = poly_slice(room, top.count, in.bottom.count);
    const Poly f = poly_head(top, (top.count + 1) / 2), p = poly_tail(top, f.count);
    const Poly e = poly_head(bottom, (bottom.count + 1) / 2), o = poly_tail(bottom, e.count);
    TRY(poly_restride(f, 1, in.top, 2));
    TRY(poly_restride(p, 1, poly_tail(in.top, 1), 2));
    TRY(poly_restride(e, 1, in.bottom, 2));
    TRY(poly_restride(o, 1, poly_tail(in.bottom, 1), 2));
    const ProductTerm terms[] = {{odd ? p : f, e, 0, false},
                                 {odd ? o : p, odd ? f : o, !odd, true},
                                 {e, e, 0, false},
                                 {o, o, 1, true}};
    return poly_sums_of_products((Poly[]){out.top, out.bottom}, 2, terms, 2);
}

/* Terms past x^(n >> shift) no longer matter. */
static size_t useful_terms(size_t count, mpz_srcptr n, size_t shift) {
    if (mpz_size(n) > 1)
        return count;
    const uint64_t last = shift < 64 ? mpz_get_ui(n) >> shift : 0;
    return last < count ? last + 1 : count;
}

/* Copies a/b so that the denominator starts with exactly 1. */
static Status normalise(PolyFraction out, Poly a, Poly b, Poly unit) {
    TRY(unit.ring->type->invert(unit.ring, unit.terms, poly_at(b, 0)));
    TRY(poly_copy(out.top, a));
    TRY(poly_copy(out.bottom, b));
    TRY(poly_scale(out.top, unit.terms));
    poly_set_word(poly_head(out.bottom, 1), 1);
    return poly_scale(poly_tail(out.bottom, 1), unit.terms);
}

Status poly_quotient_term(Poly term, mpz_srcptr n, Poly a, Poly b) {
    assert(term.count == 1 && b.count > 0 && mpz_sgn(n) >= 0);
    const Ring *ring = term.ring;
    const size_t room = useful_terms(word_max(a.count, b.count), n, 0), bits = mpz_sizeinbase(n, 2);
    const size_t short_below = ring->word ? crossovers(ring->context)->halving_transforms : 0;
    TRY(poly_afford(ring, (double)room, 1.2 * (double)bits));
    LOCAL_POLY(block, ring, 6 * room);
    PolyFraction now = {poly_slice(block, 0, word_min(a.count, room)),
                        poly_slice(block, room, word_min(b.count, room))};
    PolyFraction next = {poly_slice(block, 2 * room, room), poly_slice(block, 3 * room, room)};
    TRY(normalise(now, a, b, term));
    for (size_t bit = 0; bit < bits && now.top.count > 0; bit++) {
        if (room * ring->size >= 1 << 15 || bit % 256 == 255)
            TRY(context_progress(ring->context, "linear recurrence", (double)bit, (double)bits));
        const bool odd = mpz_tstbit(n, bit);
        next.top.count = useful_terms((now.top.count + now.bottom.count - odd) / 2, n, bit + 1);
        next.bottom.count = useful_terms(now.bottom.count, n, bit + 1);
        if (now.bottom.count < short_below) {
            halve_words(next.top, now.top, now.bottom, odd);
            halve_words(next.bottom, now.bottom, now.bottom, false);
        } else if (poly_next_nonzero(now.top, 0) == now.top.count) {
            next.top.count = 0;
        } else {
            if (ring->type->afford_far_term)
                TRY(ring->type->afford_far_term(
                    now.bottom, bits < 1000 ? ldexp(mpz_get_d(n), -(int)bit) : INFINITY));
            TRY(halve(next, now, odd, poly_tail(block, 4 * room)));
        }
        const PolyFraction old = now;
        now = next;
        next = old;
    }
    return poly_copy(term, now.top);
}

/* The terms of 1/b up to x^last, with zeros before its start. 1/b(x) is b(-x) over an even series, in
 * whose inverse about as many terms are wanted, half as far out. */
static Status inverse_terms(Poly out, uint64_t last, Poly b) {
    const Ring *ring = out.ring;
    if (last < 2 * out.count + 2) {
        LOCAL_POLY(all, ring, last + 1);
        const size_t count = word_min(out.count, all.count);
        TRY(poly_inverse(all, b));
        poly_zero(out);
        return poly_copy(poly_tail(out, out.count - count), poly_tail(all, all.count - count));
    }
    LOCAL_POLY(even, ring, (b.count + 1) / 2);
    LOCAL_POLY(odd, ring, b.count / 2);
    LOCAL_POLY(halved, ring, b.count);
    LOCAL_POLY(inner, ring, (out.count + b.count) / 2 + 1);
    TRY(poly_restride(even, 1, b, 2));
    TRY(poly_restride(odd, 1, poly_tail(b, 1), 2));
    TRY(poly_sums_of_products(&halved, 1,
                              (ProductTerm[]){{even, even, 0, false}, {odd, odd, 1, true}}, 2));
    TRY(inverse_terms(inner, last / 2, halved));
    TRY(context_progress(ring->context, "linear recurrence", 0, 0));
    LOCAL_POLY(spread, ring, 2 * inner.count - 1);
    TRY(poly_restride(spread, 2, inner, 1));
    TRY(poly_copy(halved, b));
    TRY(poly_negate(odd));
    TRY(poly_restride(poly_tail(halved, 1), 2, odd, 1));
    return poly_mul_from(out, spread.count + last % 2 - out.count, spread, halved);
}

Status poly_quotient_terms(Poly out, uint64_t first, Poly a, Poly b) {
    assert(out.count > 0 && a.count > 0 && b.count > 1);
    TRY(poly_afford(out.ring, (double)(out.count + a.count + b.count), word_bit_length(first)));
    LOCAL_POLY(inverse, out.ring, out.count + a.count - 1);
    TRY(inverse_terms(inverse, first + out.count - 1, b));
    return poly_mul_from(out, a.count - 1, inverse, a);
}
