/* Polynomials with wide coefficients, none negative, multiplied as one pair of integers. */
#ifndef COMBI_EXACT_WIDE_POLY_H
#define COMBI_EXACT_WIDE_POLY_H

#include "base/context.h"

/* `count` coefficients of `width` limbs each, lowest power first. Borrowed. */
typedef struct {
    const mp_limb_t *limbs;
    size_t count, width;
} WidePoly;

/* Sets `product` to the value of a * b at 2^(64 slot). The slot must hold any coefficient of the
 * product, and so of a and b. It neither estimates nor polls. */
void kronecker_multiply(Context *context, mpz_ptr product, WidePoly a, WidePoly b, size_t slot);

/* A read-only view of one coefficient of such a value. */
static inline mpz_srcptr kronecker_coefficient(mpz_ptr view, mpz_srcptr packed, size_t index,
                                               size_t slot) {
    const size_t size = mpz_size(packed), first = index * slot < size ? index * slot : size;
    return mpz_roinit_n(view, mpz_limbs_read(packed) + first,
                        (mp_size_t)(size - first < slot ? size - first : slot));
}

/* Writes a number of at most `width` limbs, padded with zeros. */
static inline void limbs_from_mpz(mp_limb_t *limbs, size_t width, mpz_srcptr x) {
    const size_t size = mpz_size(x);
    memcpy(limbs, mpz_limbs_read(x), size * sizeof *limbs);
    memset(limbs + size, 0, (width - size) * sizeof *limbs);
}

#endif
