/* Products of series: by transforms, as one long integer, or term by term. */
#include "domain/residue.h"
#include "exact/kronecker.h"
#include "exact/multiply.h"
#include "modular/poly.h"
#include "series/terms_internal.h"

/* Packing pays when each term of the result is a sum of more products than this. */
enum { PACK_FROM = 12 };

static Status multiply_directly(Coefficients *ring, Terms a, Terms sparse, Terms *out) {
    LOCAL_ARRAY(size_t, powers, a.count);
    size_t count = 0;
    for (size_t i = 0; i < a.count; i++)
        if (!number_is(a.values[i], 0))
            powers[count++] = i;
    for (size_t j = 0; j < sparse.count; j++) {
        if (number_is(sparse.values[j], 0))
            continue;
        for (size_t i = 0; i < count && powers[i] + j < out->count; i++)
            TRY(coefficients_add_product(ring, &out->values[powers[i] + j], ADD,
                                         a.values[powers[i]], sparse.values[j]));
    }
    return STATUS_OK;
}

/* The terms are these integers over one denominator. */
static Status to_integers(Coefficients *ring, Terms a, BigPoly *integers, mpz_ptr denominator) {
    mpz_set_ui(denominator, 1);
    if (!domain_is_exact(ring->domain)) {
        for (size_t i = 0; i < a.count; i++)
            TRY(residue_to_mpz(ring->context, ring->domain, a.values[i], integers->terms[i]));
        return STATUS_OK;
    }
    /* The last denominator tends to be a multiple of the others. */
    for (size_t i = a.count; i--;) {
        mpq_srcptr term = AS_MPQ(a.values[i]);
        if (mpz_divisible_p(denominator, mpq_denref(term)))
            continue;
        TRY(coefficients_tick(ring, 8 * mpz_size(denominator)));
        mpz_lcm(denominator, denominator, mpq_denref(term));
    }
    TRY(coefficients_afford_size(ring, (double)a.count, (double)mpz_sizeinbase(denominator, 2)));
    for (size_t i = 0; i < a.count; i++) {
        mpq_srcptr term = AS_MPQ(a.values[i]);
        TRY(coefficients_tick(ring, mpz_size(denominator)));
        mpz_divexact(integers->terms[i], denominator, mpq_denref(term));
        big_mul(ring->context, integers->terms[i], integers->terms[i], mpq_numref(term));
    }
    return STATUS_OK;
}

static Value from_integer(Coefficients *ring, mpz_ptr integer, mpz_srcptr denominator) {
    if (!domain_is_exact(ring->domain)) {
        mpz_mod(integer, integer, domain_modulus(ring->context, ring->domain)->m);
        return residue_take_mpz(ring->domain, integer);
    }
    if (mpz_cmp_ui(denominator, 1) == 0)
        return value_take_mpz(integer);
    LOCAL_MPQ(fraction);
    mpz_swap(mpq_numref(fraction), integer);
    mpq_set_den(fraction, denominator);
    mpq_canonicalize(fraction);
    return value_take_mpq(fraction);
}

static Status multiply_packed(Coefficients *ring, Terms a, Terms b, Terms *out) {
    const bool is_square = a.values == b.values && a.count == b.count;
    LOCAL_BIG_POLY(left, a.count);
    LOCAL_BIG_POLY(right, is_square ? 0 : b.count);
    LOCAL_BIG_POLY(product, out->count);
    LOCAL_MPZ(denominator);
    LOCAL_MPZ(other);
    TRY(to_integers(ring, a, &left, denominator));
    if (!is_square)
        TRY(to_integers(ring, b, &right, other));
    mpz_mul(denominator, denominator, is_square ? denominator : other);
    TRY(big_poly_mul(ring->context, &product, &left, is_square ? &left : &right));
    for (size_t i = 0; i < out->count; i++) {
        TRY(coefficients_tick(ring, 8 * mpz_size(denominator)));
        out->values[i] = from_integer(ring, product.terms[i], denominator);
    }
    return STATUS_OK;
}

Status terms_mul(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out) {
    a = terms_slice(a, 0, count);
    b = terms_slice(b, 0, count);
    if (a.count == 0 || b.count == 0)
        return STATUS_OK;
    count = word_min(count, a.count + b.count - 1);
    if (ring->word) {
        if (word_min(a.count, b.count) > 4096)
            TRY(poly_afford(ring->context, (double)count, 0.2, ring->word));
        TRY(terms_reserve_words(ring, count, out));
        poly_mul(ring->context, out->words, count, a.words, a.count, b.words, b.count, ring->word);
        return STATUS_OK;
    }
    const size_t in_a = terms_nonzero_count(a), in_b = terms_nonzero_count(b);
    const double products = (double)in_a * (double)in_b;
    if (products > 64)
        TRY(coefficients_afford_size(ring, (double)count < products ? (double)count : products,
                                     (terms_longest(a) + terms_longest(b)) / 2));
    TRY(terms_extend(ring, out, count));
    if (ring->packs && products > PACK_FROM * (double)count)
        return multiply_packed(ring, a, b, out);
    TRY(coefficients_afford(ring, products / 2));
    return in_b <= in_a ? multiply_directly(ring, a, b, out) : multiply_directly(ring, b, a, out);
}
