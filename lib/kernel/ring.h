/* Montgomery arithmetic modulo an odd number of any size, for factoring and logarithms. A residue
 * is an array of `size` limbs, and a result may overwrite an operand. */
#ifndef COMBI_KERNEL_RING_H
#define COMBI_KERNEL_RING_H

#include "base/scoped.h"
#include "kernel/word.h"

typedef struct {
    mpz_srcptr modulus; /* borrowed */
    const mp_limb_t *limbs;
    size_t size;
    mp_limb_t minus_inverse; /* of the modulus, modulo 2^64 */
    mp_limb_t *memory;       /* the residues, then room for a product */
    mp_limb_t *product;
} Ring;

/* With room for `residues` numbers, which start as zero. */
Ring ring_new(mpz_srcptr odd_modulus, size_t residues);
void ring_clear(Ring *ring);
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCAL_RING(name, modulus, residues)                                                        \
    SCOPED(ring_clear) Ring name = ring_new(modulus, residues)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline mp_limb_t *ring_residue(const Ring *ring, size_t index) {
    return ring->memory + index * ring->size;
}

static inline void ring_copy(const Ring *ring, mp_limb_t *out, const mp_limb_t *a) {
    memmove(out, a, ring->size * sizeof *out);
}

void ring_enter(const Ring *ring, mp_limb_t *out, mpz_srcptr number);
void ring_add(const Ring *ring, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void ring_sub(const Ring *ring, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void ring_mul(const Ring *ring, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
/* Sets `divisor` to the gcd with the modulus, and says whether that is above 1. */
bool ring_shares_factor(const Ring *ring, const mp_limb_t *a, mpz_ptr divisor);
/* An estimate for one multiplication. */
double ring_seconds(size_t size);

#endif
