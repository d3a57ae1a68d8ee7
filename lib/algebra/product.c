#include "algebra/product.h"

Status poly_mul_from(Poly out, size_t first, Poly a, Poly b) {
    a = poly_head(a, first + out.count);
    b = poly_head(b, first + out.count);
    const size_t full = a.count && b.count ? a.count + b.count - 1 : 0;
    const Poly inside = poly_head(out, full > first ? full - first : 0);
    poly_zero(poly_tail(out, inside.count));
    if (inside.count == 0)
        return STATUS_OK;
    assert(a.ring == out.ring && b.ring == out.ring);
    assert(out.terms != a.terms && out.terms != b.terms);
    return out.ring->type->convolve(inside, first, a, b);
}

void multiplier_init(Multiplier *multiplier, Poly factor, size_t length) {
    const Ring *ring = factor.ring;
    assert(factor.count > 0 && factor.count <= length);
    multiplier->spectrum = NULL;
    if (ring->word) {
        multiplier->plan = ntt_plan_cyclic(ring->context, length, factor.count, ring->word);
        /* With much padding, separate products are cheaper. */
        if (multiplier->plan.length <= length + length / 2)
            multiplier->spectrum = ntt_spectrum(&multiplier->plan);
    }
    multiplier_replace(multiplier, factor);
}

void multiplier_replace(Multiplier *multiplier, Poly factor) {
    multiplier->factor = factor;
    if (multiplier->spectrum)
        ntt_forward(&multiplier->plan, multiplier->spectrum, factor.terms, factor.count);
}

void multiplier_clear(Multiplier *multiplier) {
    memory_free(multiplier->spectrum);
}

Status multiplier_apply(const Multiplier *multiplier, Poly out, size_t first, Poly a) {
    a = poly_head(a, first + out.count);
    if (multiplier->spectrum) {
        assert(first + out.count <= multiplier->plan.length);
        ntt_convolve(&multiplier->plan, out.terms, first, out.count, a.terms, a.count,
                     multiplier->spectrum);
        return STATUS_OK;
    }
    if (out.terms != a.terms)
        return poly_mul_from(out, first, a, multiplier->factor);
    LOCAL_POLY(product, out.ring, out.count);
    TRY(poly_mul_from(product, first, a, multiplier->factor));
    return poly_copy(out, product);
}

/* The transform of x^shift a, or of its negative. */
typedef struct {
    Poly a;
    size_t shift;
    bool is_negated;
    Spectrum *spectrum;
} TransformedOperand;

/* The list ends at the first with no spectrum. */
static const Spectrum *transformed(const NttPlan *plan, TransformedOperand *known, Poly a,
                                   size_t shift, bool is_negated) {
    for (; known->spectrum; known++)
        if (known->a.terms == a.terms && known->a.count == a.count && known->shift == shift &&
            known->is_negated == is_negated)
            return known->spectrum;
    *known = (TransformedOperand){a, shift, is_negated, ntt_spectrum(plan)};
    const uint64_t *words = a.terms;
    if (shift == 0 && !is_negated) {
        ntt_forward(plan, known->spectrum, words, a.count);
        return known->spectrum;
    }
    LOCAL_ARRAY(uint64_t, twisted, shift + a.count);
    for (size_t i = 0; i < a.count; i++)
        twisted[shift + i] = is_negated ? word_neg(words[i], &plan->mod) : words[i];
    ntt_forward(plan, known->spectrum, twisted, shift + a.count);
    return known->spectrum;
}

static void sum_by_transforms(const Poly *sums, size_t count, const ProductTerm *terms,
                              size_t per_sum) {
    size_t length = 1, overlap = 1;
    for (const ProductTerm *term = terms; term < terms + count * per_sum; term++) {
        length = word_max(length, term->shift + word_max(term->a.count, 1) +
                                      word_max(term->b.count, 1) - 1);
        overlap = word_max(overlap, word_min(term->a.count, term->b.count));
    }
    const Ring *ring = sums[0].ring;
    const NttPlan plan = ntt_plan(ring->context, length, per_sum * overlap, ring->word);
    LOCAL_ARRAY(TransformedOperand, known, 2 * count * per_sum + 1);
    LOCAL_SPECTRUM(sum, &plan);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < per_sum; j++) {
            const ProductTerm *term = &terms[i * per_sum + j];
            const Spectrum *a = transformed(&plan, known, term->a, 0, false);
            const Spectrum *b =
                transformed(&plan, known, term->b, term->shift, term->is_subtracted);
            (j ? ntt_multiply_add : ntt_multiply)(&plan, sum, a, b);
        }
        ntt_inverse(&plan, sums[i].terms, 0, word_min(sums[i].count, length), sum);
        poly_zero(poly_tail(sums[i], length));
    }
    for (size_t i = 0; known[i].spectrum; i++)
        memory_free(known[i].spectrum);
}

Status poly_sums_of_products(const Poly *sums, size_t count, const ProductTerm *terms,
                             size_t per_sum) {
    assert(count > 0 && per_sum > 0);
    if (sums[0].ring->word) {
        sum_by_transforms(sums, count, terms, per_sum);
        return STATUS_OK;
    }
    for (size_t i = 0; i < count; i++) {
        LOCAL_POLY(room, sums[i].ring, sums[i].count);
        poly_zero(sums[i]);
        for (const ProductTerm *term = &terms[i * per_sum]; term < &terms[(i + 1) * per_sum];
             term++) {
            const Poly target = poly_tail(sums[i], term->shift),
                       product = poly_head(room, target.count);
            TRY(poly_mul(product, term->a, term->b));
            TRY((term->is_subtracted ? poly_subtract : poly_add)(target, product));
        }
    }
    return STATUS_OK;
}
