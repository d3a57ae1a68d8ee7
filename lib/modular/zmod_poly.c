#include "modular/zmod_poly.h"

#include "exact/multiply.h"
#include "exact/wide_poly.h"
#include "kernel/ntt.h"
#include "modular/poly.h"

#include <math.h>

enum { PLAIN_TERMS = 12 };

Cost zmod_poly_cost(const Context *context, const Modulus *modulus, double count, double products) {
    if (!(count < 0x1p40))
        return (Cost){.seconds = INFINITY};
    Cost cost = modulus->is_word
                    ? convolve_cost(context, 2 * count, modulus->word.m)
                    : big_mul_cost(context, 2 * count * (128 * (double)mpz_size(modulus->m) + 64));
    cost.seconds += count * zmod_seconds(modulus);
    return (Cost){0, cost.bytes + zmod_bytes(modulus, 10 * count), products * cost.seconds};
}

Status zmod_afford(Context *context, const Modulus *modulus, double count, double products) {
    return context_afford(context, zmod_poly_cost(context, modulus, count, products));
}

void zmod_poly_mul(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                   const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count) {
    if (z->width == 1) {
        poly_mul(context, out, count, a, a_count, b, b_count, &z->word);
        return;
    }
    const size_t slot = (2 * mpz_sizeinbase(z->modulus->m, 2) + word_bit_length(count)) / 64 + 1;
    LOCAL_MPZ(packed);
    kronecker_multiply(context, packed, (WidePoly){a, word_min(a_count, count), z->width},
                       (WidePoly){b, word_min(b_count, count), z->width}, slot);
    LOCAL_MPZ(residue);
    for (size_t i = 0; i < count; i++) {
        mpz_t view;
        mpz_tdiv_r(residue, kronecker_coefficient(view, packed, i, slot), z->modulus->m);
        limbs_from_mpz(ZMOD_AT(z, out, i), z->width, residue);
    }
}

Status zmod_poly_inverse(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                         const mp_limb_t *b, size_t b_count) {
    if (z->width == 1)
        return poly_inverse(context, out, count, b, b_count, &z->word);
    if (count == 1) {
        zmod_set_word(z, out, 1);
        return STATUS_OK;
    }
    const size_t known = (count + 1) / 2;
    TRY(zmod_poly_inverse(context, z, out, known, b, b_count));
    LOCAL_RESIDUES(z, excess, count);
    zmod_poly_mul(context, z, excess, count, b, b_count, out, known);
    zmod_poly_mul(context, z, ZMOD_AT(z, out, known), count - known, ZMOD_AT(z, excess, known),
                  count - known, out, known);
    for (size_t i = known; i < count; i++)
        zmod_negate(z, ZMOD_AT(z, out, i));
    return count < 1024 ? STATUS_OK : context_progress(context, "series", 0, 0);
}

Status zmod_poly_divide(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                        const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count) {
    if (z->width == 1)
        return poly_divide(context, out, count, a, a_count, b, b_count, &z->word);
    LOCAL_RESIDUES(z, inverse, count);
    TRY(zmod_poly_inverse(context, z, inverse, count, b, b_count));
    zmod_poly_mul(context, z, out, count, a, a_count, inverse, count);
    return STATUS_OK;
}

/* Bostan and Mori: times b(-x) the denominator is even, so half of the numerator can go. */
Status zmod_quotient_term(Context *context, const Zmod *z, mpz_ptr residue, mpz_srcptr n,
                          const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count) {
    if (z->width == 1) {
        uint64_t term;
        TRY(poly_quotient_term(context, &term, n, a, a_count, b, b_count, &z->word));
        mpz_set_ui(residue, term);
        return STATUS_OK;
    }
    LOCAL_RESIDUES(z, top, b_count);
    LOCAL_RESIDUES(z, bottom, b_count);
    LOCAL_RESIDUES(z, mirror, b_count);
    LOCAL_RESIDUES(z, product, 2 * b_count);
    memcpy(top, a, a_count * z->width * sizeof *a);
    memcpy(bottom, b, b_count * z->width * sizeof *b);
    const size_t bits = mpz_sizeinbase(n, 2);
    for (size_t bit = 0, count = b_count; bit < bits; bit++) {
        if (bits - bit < 60) /* no later term can matter */
            count = word_min(count, (size_t)1 << (bits - bit));
        memcpy(mirror, bottom, count * z->width * sizeof *b);
        for (size_t i = 1; i < count; i += 2)
            zmod_negate(z, ZMOD_AT(z, mirror, i));
        for (size_t side = 0; side < 2; side++) {
            mp_limb_t *half = side ? bottom : top;
            const size_t parity = !side && mpz_tstbit(n, bit);
            zmod_poly_mul(context, z, product, 2 * count, half, count, mirror, count);
            for (size_t i = 0; i < count; i++)
                zmod_copy(z, ZMOD_AT(z, half, i), ZMOD_AT(z, product, 2 * i + parity));
        }
        if (count >= 256 || bit % 256 == 255)
            TRY(context_progress(context, "halving", (double)bit, (double)bits));
    }
    zmod_get(z, residue, top);
    return STATUS_OK;
}

static Status multiply_in_turn(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                               uint64_t first, uint64_t end, bool reversed) {
    LOCAL_RESIDUES(z, lower, 1);
    memset(out, 0, count * z->width * sizeof *out);
    out[0] = 1;
    for (uint64_t i = first; i < end; i++) {
        for (size_t j = word_min(count, i - first + 2) - 1; j > 0; j--) {
            mp_limb_t *term = ZMOD_AT(z, out, j);
            zmod_scale(z, reversed ? lower : term, reversed ? term - z->width : term, i);
            zmod_add(z, term, term, reversed ? lower : term - z->width);
        }
        if (!reversed)
            zmod_scale(z, out, out, i);
        TRY(zmod_poll(context, z, i, 0));
    }
    return STATUS_OK;
}

Status zmod_rising_product(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                           uint64_t first, uint64_t end, bool reversed) {
    if (count <= PLAIN_TERMS || end - first <= 2 * PLAIN_TERMS)
        return multiply_in_turn(context, z, out, count, first, end, reversed);
    const uint64_t middle = first + (end - first) / 2;
    const size_t half = word_min(count, end - middle + 1);
    LOCAL_RESIDUES(z, left, half);
    LOCAL_RESIDUES(z, right, half);
    TRY(zmod_rising_product(context, z, left, half, first, middle, reversed));
    TRY(zmod_rising_product(context, z, right, half, middle, end, reversed));
    zmod_poly_mul(context, z, out, count, left, half, right, half);
    return end - first < 8192 ? STATUS_OK : context_progress(context, "products", 0, 0);
}

Cost zmod_rising_cost(const Context *context, const Modulus *modulus, double count,
                      double factors) {
    const double plain = factors * fmin(count, PLAIN_TERMS) * zmod_seconds(modulus);
    if (count <= PLAIN_TERMS)
        return (Cost){.seconds = plain};
    Cost cost = zmod_poly_cost(context, modulus, count, factors / count * log2(count) / 2);
    cost.seconds += plain;
    return cost;
}
