/* One far coefficient of a quotient in any domain, by the method of modular/poly_term.c. */
#include "domain/residue.h"
#include "modular/poly.h"
#include "series/terms_internal.h"

#include <math.h>

/* a(x) = even(x^2) + x odd(x^2). */
typedef struct {
    Terms even, odd;
} Halves;

static void halves_clear(Halves *halves) {
    terms_clear(&halves->even);
    terms_clear(&halves->odd);
}

static Status split(Coefficients *ring, Terms a, Halves *halves) {
    for (size_t i = 0; i < a.count; i++)
        TRY(terms_add_number(ring, i % 2 ? &halves->odd : &halves->even, i / 2, ADD, a.values[i]));
    return STATUS_OK;
}

/* The terms of a(x) b(-x) of one parity. */
static Status halve(Coefficients *ring, const Halves *a, const Halves *b, bool odd, size_t count,
                    Terms *out) {
    LOCAL_TERMS(subtrahend);
    terms_clear(out);
    TRY(terms_mul(ring, odd ? a->odd : a->even, b->even, count, out));
    TRY(terms_mul(ring, odd ? a->even : a->odd, b->odd, count - !odd, &subtrahend));
    return terms_add(ring, out, !odd, SUBTRACT, subtrahend);
}

/* Each step squares the roots of b. While they all lie on the unit circle, its coefficients have no
 * more bits than it has terms. An excess in b[k] is shared among k roots, and doubles with each step
 * to come, which shows long before the end that the answer is too large. */
static Status foresee_size(Coefficients *ring, Terms b, mpz_srcptr n) {
    double excess = 0;
    for (size_t k = 1; k < b.count; k++)
        excess = fmax(excess, (terms_longest(terms_slice(b, k, 1)) - (double)b.count) / (double)k);
    if (excess < 512)
        return STATUS_OK;
    const double steps = mpz_sizeinbase(n, 2) < 1000 ? mpz_get_d(n) : INFINITY;
    return coefficients_afford_size(ring, 8, excess * steps);
}

static Status quotient_term_of_values(Coefficients *ring, Terms *a, Terms *b, mpz_ptr n,
                                      Value *out) {
    LOCAL_VALUE(unit);
    if (!number_is(terms_item(*b, 0), 1)) {
        TRY(domain_operate(ring->context, ring->domain, DIVIDE, value_word(1), terms_item(*b, 0),
                           &unit));
        TRY(terms_scale(ring, a, unit));
        TRY(terms_scale(ring, b, unit));
        value_replace(&b->values[0], value_word(1));
    }
    const double length = (double)b->count;
    TRY(coefficients_afford(ring, (double)mpz_sizeinbase(n, 2) * length *
                                      (ring->packs ? fmin(length, 32) : length)));
    while (mpz_sgn(n) > 0 && terms_nonzero_count(*a) > 0) {
        TRY(foresee_size(ring, *b, n));
        TRY(coefficients_tick(ring, mpz_size(n)));
        SCOPED(halves_clear) Halves top = {0}, bottom = {0};
        TRY(split(ring, *a, &top));
        TRY(split(ring, *b, &bottom));
        const bool odd = mpz_odd_p(n);
        mpz_fdiv_q_2exp(n, n, 1);
        const size_t count = mpz_sizeinbase(n, 2) < 60 ? mpz_get_ui(n) + 1 : SIZE_MAX / 2;
        TRY(halve(ring, &top, &bottom, odd, count, a));
        TRY(halve(ring, &bottom, &bottom, false, count, b));
    }
    *out = value_retain(terms_item(*a, 0));
    return STATUS_OK;
}

Status terms_quotient_term(Coefficients *ring, Terms a, Terms b, mpz_srcptr n, Value *out) {
    NOTE_METHOD(ring->context, "Bostan-Mori halving, with a denominator of degree %zu",
                b.count - 1);
    if (ring->word) {
        uint64_t term = 0;
        TRY(blame_divisor(ring,
                          poly_quotient_term(ring->context, &term, n, a.words, a.count, b.words,
                                             b.count, ring->word),
                          b.words[0]));
        *out = residue_from_word(term);
        return STATUS_OK;
    }
    LOCAL_TERMS(top);
    LOCAL_TERMS(bottom);
    LOCAL_MPZ(index);
    mpz_set(index, n);
    TRY(terms_copy(ring, a, &top));
    TRY(terms_copy(ring, b, &bottom));
    return quotient_term_of_values(ring, &top, &bottom, index, out);
}
