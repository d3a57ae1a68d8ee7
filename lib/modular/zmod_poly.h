/* What poly.h does for a word, for any modulus, under the same rules. The caller asks zmod_afford. */
#ifndef COMBI_MODULAR_ZMOD_POLY_H
#define COMBI_MODULAR_ZMOD_POLY_H

#include "modular/zmod.h"

/* For so many products of two series of `count` terms. */
Cost zmod_poly_cost(const Context *context, const Modulus *modulus, double count, double products);
Status zmod_afford(Context *context, const Modulus *modulus, double count, double products);

void zmod_poly_mul(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                   const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count);
/* These three need b[0] = 1. */
Status zmod_poly_inverse(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                         const mp_limb_t *b, size_t b_count);
Status zmod_poly_divide(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                        const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count);
/* The coefficient of x^n in a / b, for a_count <= b_count. */
Status zmod_quotient_term(Context *context, const Zmod *z, mpz_ptr residue, mpz_srcptr n,
                          const mp_limb_t *a, size_t a_count, const mp_limb_t *b, size_t b_count);

/* The first `count` terms of the product over first <= i < end of x + i, or of 1 + i x. */
Status zmod_rising_product(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                           uint64_t first, uint64_t end, bool reversed);
Cost zmod_rising_cost(const Context *context, const Modulus *modulus, double count, double factors);

#endif
