/* Residues as a ring. The loops that matter have a branch of their own for words. */
#include "exact/multiply.h"
#include "exact/wide_poly.h"
#include "kernel/tuning.h"
#include "modular/zmod.h"

#include <math.h>

static const Zmod *zmod_of(Poly a) {
    return (const Zmod *)a.ring;
}

static size_t next_nonzero(Poly a, size_t start) {
    const size_t width = zmod_of(a)->width;
    const mp_limb_t *limbs = a.terms;
    size_t i = start * width;
    while (i < a.count * width && limbs[i] == 0)
        i++;
    return width == 1 ? i : i / width;
}

static void set_word(const Ring *ring, void *out, uint64_t word) {
    zmod_set_word((const Zmod *)ring, out, word);
}

static Status invert(const Ring *ring, void *out, const void *a) {
    const Zmod *z = (const Zmod *)ring;
    const uint64_t *word = a;
    uint64_t reciprocal = 1;
    if (ring->word && (*word == 1 || word_invert(*word, z->word.m, &reciprocal))) {
        *(uint64_t *)out = reciprocal;
        return STATUS_OK;
    }
    LOCAL_MPZ(divisor);
    LOCAL_MPZ(inverse);
    zmod_get(z, divisor, a);
    if (!modulus_invert(z->modulus, inverse, divisor))
        return z->not_unit ? z->not_unit(z, divisor)
                           : FAIL(ring->context, STATUS_NOT_UNIT, "a divisor has no inverse");
    zmod_set(z, out, inverse);
    return STATUS_OK;
}

/* sum[i] += factor * a[i] in rising order, so a recurrence may let the two overlap. */
static void add_multiple(uint64_t *sum, const uint64_t *a, size_t count, uint64_t factor,
                         const WordModulus *modulus) {
    const WordModulus mod = *modulus; /* a copy cannot alias `sum` */
    if (factor == 1)
        for (size_t i = 0; i < count; i++)
            sum[i] = word_add(sum[i], a[i], &mod);
    else if (factor == mod.m - 1)
        for (size_t i = 0; i < count; i++)
            sum[i] = word_sub(sum[i], a[i], &mod);
    else
        for (size_t i = 0; i < count; i++)
            sum[i] = word_add(sum[i], word_mul(a[i], factor, &mod), &mod);
}

static Status add(Poly sum, Poly a, bool subtracts) {
    const Zmod *z = zmod_of(sum);
    if (z->width == 1)
        add_multiple(sum.terms, a.terms, a.count, subtracts ? z->word.m - 1 : 1, &z->word);
    else
        for (size_t i = 0; i < a.count; i++)
            (subtracts ? zmod_sub : zmod_add)(z, poly_at(sum, i), poly_at(sum, i), poly_at(a, i));
    return STATUS_OK;
}

static Status negate(Poly a) {
    const Zmod *z = zmod_of(a);
    const WordModulus mod = z->word;
    mp_limb_t *terms = a.terms;
    if (z->width == 1)
        for (size_t i = 0; i < a.count; i++)
            terms[i] = word_neg(terms[i], &mod);
    else
        for (size_t i = 0; i < a.count; i++)
            zmod_negate(z, ZMOD_AT(z, terms, i));
    return STATUS_OK;
}

static Status scale(Poly a, const void *factor) {
    const Zmod *z = zmod_of(a);
    const WordModulus mod = z->word;
    mp_limb_t *terms = a.terms;
    const uint64_t word = *(const mp_limb_t *)factor;
    if (z->width > 1)
        for (size_t i = 0; i < a.count; i++)
            zmod_mul(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), factor);
    else if (word != 1)
        for (size_t i = 0; i < a.count; i++)
            terms[i] = word_mul(terms[i], word, &mod);
    return STATUS_OK;
}

/* One inversion serves all: a term is multiplied by the indices before its own, and then divided by
 * those up to its own. */
static Status weigh(Poly a, size_t first, bool divides) {
    const Zmod *z = zmod_of(a);
    mp_limb_t *terms = a.terms;
    if (!divides) {
        for (size_t i = 0; i < a.count; i++)
            zmod_scale(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), first + i);
        return STATUS_OK;
    }
    LOCAL_RESIDUES(z, product, 1);
    *product = 1;
    for (size_t i = 0; i < a.count; i++) {
        zmod_mul(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), product);
        zmod_scale(z, product, product, first + i);
    }
    TRY(invert(a.ring, product, product));
    for (size_t i = a.count; i--;) {
        zmod_mul(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), product);
        zmod_scale(z, product, product, first + i);
    }
    return STATUS_OK;
}

/* One pass over a for each term of b. */
static void convolve_by_passes(Poly out, size_t first, Poly a, Poly b) {
    const uint64_t *factors = b.terms;
    const bool starts_with_one = factors[0] == 1;
    poly_copy(out, starts_with_one ? poly_tail(a, first) : (Poly){0});
    for (size_t j = starts_with_one; (j = poly_next_nonzero(b, j)) < b.count; j++) {
        const Poly sum = poly_tail(out, j > first ? j - first : 0);
        const Poly part = poly_slice(a, j < first ? first - j : 0, sum.count);
        add_multiple(sum.terms, part.terms, part.count, factors[j], out.ring->word);
    }
}

/* Kronecker's substitution. */
static void convolve_wide(Poly out, size_t first, Poly a, Poly b) {
    const Zmod *z = zmod_of(out);
    const size_t bits = mpz_sizeinbase(z->modulus->m, 2);
    const size_t slot = (2 * bits + word_bit_length(word_min(a.count, b.count))) / 64 + 1;
    LOCAL_MPZ(packed);
    kronecker_multiply(out.ring->context, packed, (WidePoly){a.terms, a.count, z->width},
                       (WidePoly){b.terms, b.count, z->width}, slot);
    LOCAL_MPZ(residue);
    for (size_t i = 0; i < out.count; i++) {
        mpz_t view;
        mpz_tdiv_r(residue, kronecker_coefficient(view, packed, first + i, slot), z->modulus->m);
        limbs_from_mpz(poly_at(out, i), z->width, residue);
    }
}

static Status convolve(Poly out, size_t first, Poly a, Poly b) {
    const Ring *ring = out.ring;
    const size_t dense = crossovers(ring->context)->dense_factor_terms;
    if (!ring->word)
        convolve_wide(out, first, a, b);
    else if (b.count < dense || poly_nonzero_count(b, dense - 1) < dense)
        convolve_by_passes(out, first, a, b);
    else if (a.count < dense || poly_nonzero_count(a, dense - 1) < dense)
        convolve_by_passes(out, first, b, a);
    else
        convolve_mod_range(ring->context, out.terms, first, out.count, a.terms, a.count, b.terms,
                           b.count, ring->word);
    return STATUS_OK;
}

/* The sum of factors[j] y[-lags[j]] for j < count. The nearest term goes last: it is the one that
 * the step before has only just made. */
static inline uint64_t lagged_sum(const uint64_t *y, const size_t *lags, const uint64_t *factors,
                                  size_t count, const WordModulus *mod) {
    uint64_t sum = 0;
    for (size_t j = count; j--;)
        sum = word_add(sum, word_mul(*(y - lags[j]), factors[j], mod), mod);
    return sum;
}

/* y[i] = 1/i from i = 1 on. False if one is no unit. m = q i + r gives 1/i = -q/r, and the least
 * prime factor of m is the first i with r = 0. */
static bool fill_reciprocals(uint64_t *y, size_t count, const WordModulus *mod) {
    if (count > 1)
        y[1] = 1;
    for (size_t i = 2; i < count; i++) {
        if (mod->m % i == 0)
            return false;
        y[i] = word_mul(mod->m - mod->m / i, y[mod->m % i], mod);
    }
    return true;
}

/* For a lead of 1. A differential rule finds 1/i in the place of y[i]. */
static void follow_in_words(uint64_t *y, size_t count, const TermRule *rule, WordModulus mod) {
    const size_t *lags = rule->lags, terms = rule->fixed.count;
    const uint64_t *fixed = rule->fixed.terms, *varying = rule->varying.terms;
    if (!rule->is_differential && terms <= 1) {
        if (terms == 1 && lags[0] < count)
            add_multiple(y + lags[0], y, count - lags[0], fixed[0], &mod);
        return;
    }
    for (size_t i = 1, used = 0; i < count; i++) {
        used += used < terms && lags[used] == i;
        const uint64_t sum = lagged_sum(y + i, lags, fixed, used, &mod);
        y[i] = rule->is_differential ? word_mul(sum, y[i], &mod) : word_add(sum, y[i], &mod);
        if (varying)
            y[i] = word_add(y[i], lagged_sum(y + i, lags, varying, used, &mod), &mod);
    }
}

static Status follow_rule(Poly y, const TermRule *rule) {
    const Ring *ring = y.ring;
    const Zmod *z = zmod_of(y);
    assert(ring->word || rule->fixed.count == 0); /* wider residues are never sparse */
    const double products = (double)y.count * (double)(rule->fixed.count + 1);
    TRY(context_afford(ring->context, (Cost){.seconds = products * zmod_seconds(z->modulus)}));
    LOCAL_POLY(scaled, ring, 1 + rule->fixed.count + rule->varying.count);
    TermRule monic = *rule;
    monic.fixed = poly_slice(scaled, 1, rule->fixed.count);
    monic.varying = poly_tail(scaled, 1 + rule->fixed.count);
    TRY(invert(ring, scaled.terms, rule->lead));
    TRY(poly_copy(monic.fixed, rule->fixed));
    TRY(poly_copy(monic.varying, rule->varying));
    TRY(poly_scale(poly_tail(scaled, 1), scaled.terms));
    if (!rule->is_differential)
        TRY(poly_scale(y, scaled.terms));
    else if (!ring->word || !fill_reciprocals(y.terms, y.count, ring->word))
        return poly_weigh(y, true); /* which names an index that is no unit */
    if (ring->word)
        follow_in_words(y.terms, y.count, &monic, z->word);
    return STATUS_OK;
}

Cost zmod_poly_cost(const Context *context, const Modulus *modulus, double count, double products) {
    if (!(count < 0x1p40))
        return (Cost){.seconds = INFINITY};
    Cost cost = modulus->is_word
                    ? convolve_cost(context, 2 * count, modulus->word.m)
                    : big_mul_cost(context, 2 * count * (128 * (double)mpz_size(modulus->m) + 64));
    cost.seconds += count * zmod_seconds(modulus);
    return (Cost){0, cost.bytes + zmod_bytes(modulus, 10 * count), products * cost.seconds};
}

static Status afford(const Ring *ring, double count, double products) {
    const Modulus *modulus = ((const Zmod *)ring)->modulus;
    return context_afford(ring->context, zmod_poly_cost(ring->context, modulus, count, products));
}

static const RingType residue_ring_type = {.next_nonzero = next_nonzero,
                                           .set_word = set_word,
                                           .invert = invert,
                                           .add = add,
                                           .negate = negate,
                                           .scale = scale,
                                           .weigh = weigh,
                                           .convolve = convolve,
                                           .follow_rule = follow_rule,
                                           .afford = afford};

Zmod zmod_new(Context *context, Modulus *modulus) {
    const size_t width = mpz_size(modulus->m);
    Zmod z = {.ring = {&residue_ring_type, context, width * sizeof(mp_limb_t), 0, NULL},
              .modulus = modulus,
              .width = (unsigned)width};
    if (width > 1) {
        z.scratch = memory_array(3 * width + 1, sizeof(mp_limb_t));
    } else {
        z.word = modulus->word;
        z.ring.word = &modulus->word;
        z.ring.sparse_terms = crossovers(context)->newton_terms - 1;
    }
    return z;
}
