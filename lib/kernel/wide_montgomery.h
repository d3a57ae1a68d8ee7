/* Montgomery arithmetic modulo an odd number of any size, for factoring and logarithms. A residue
 * is an array of `size` limbs, and a result may overwrite an operand. */
#ifndef COMBI_KERNEL_WIDE_MONTGOMERY_H
#define COMBI_KERNEL_WIDE_MONTGOMERY_H

#include "base/scoped.h"
#include "kernel/word.h"

typedef struct {
    mpz_srcptr modulus; /* borrowed */
    const mp_limb_t *limbs;
    size_t size;
    mp_limb_t minus_inverse; /* of the modulus, modulo 2^64 */
    mp_limb_t *memory;       /* the residues, then room for a product */
    mp_limb_t *product;
} WideMontgomery;

/* With room for `residues` numbers, which start as zero. */
WideMontgomery wide_new(mpz_srcptr odd_modulus, size_t residues);
void wide_clear(WideMontgomery *form);
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCAL_WIDE_MONTGOMERY(name, modulus, residues)                                             \
    SCOPED(wide_clear) WideMontgomery name = wide_new(modulus, residues)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline mp_limb_t *wide_residue(const WideMontgomery *form, size_t index) {
    return form->memory + index * form->size;
}

static inline void wide_copy(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a) {
    memmove(out, a, form->size * sizeof *out);
}

void wide_enter(const WideMontgomery *form, mp_limb_t *out, mpz_srcptr number);
void wide_add(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void wide_sub(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void wide_mul(const WideMontgomery *form, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
/* Sets `divisor` to the gcd with the modulus, and says whether that is above 1. */
bool wide_shares_factor(const WideMontgomery *form, const mp_limb_t *a, mpz_ptr divisor);
/* An estimate for one multiplication. */
double wide_seconds(size_t size);

#endif
