/* Arrays of residues modulo any m > 1, so that one kernel serves words and larger moduli alike. A
 * residue is `width` limbs. For a word that is a plain array of uint64_t, and the
 * arithmetic is inline. A result may overwrite an operand. */
#ifndef COMBI_MODULAR_ZMOD_H
#define COMBI_MODULAR_ZMOD_H

#include "algebra/power_series.h"
#include "modular/parts.h"

typedef struct Zmod Zmod;
struct Zmod {
    Ring ring;
    Modulus *modulus; /* borrowed */
    WordModulus word; /* if the width is 1 */
    unsigned width;
    mp_limb_t *scratch;
    /* May be NULL. Returns STATUS_NOT_UNIT for the ring, having said why. */
    Status (*not_unit)(const Zmod *z, mpz_srcptr divisor);
};

Zmod zmod_new(Context *context, Modulus *modulus);
void zmod_clear(Zmod *z);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#define LOCAL_ZMOD(name, context, modulus)                                                         \
    SCOPED(zmod_clear) Zmod name##_itself = zmod_new(context, modulus);                            \
    const Zmod *const name = &name##_itself
/* They start as 0. */
#define LOCAL_RESIDUES(z, name, count) LOCAL_ARRAY(mp_limb_t, name, (size_t)(count) * (z)->width)
#define ZMOD_AT(z, array, index) ((array) + (size_t)(index) * (z)->width)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline Poly zmod_poly(const Zmod *z, const mp_limb_t *terms, size_t count) {
    return (Poly){&z->ring, (void *)terms, count};
}

/* For so many products of two series of `count` terms. */
Cost zmod_poly_cost(const Context *context, const Modulus *modulus, double count, double products);

void zmod_add_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void zmod_sub_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void zmod_mul_wide(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b,
                   size_t b_width);

static inline void zmod_add(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    if (z->width == 1)
        *out = word_add(*a, *b, &z->word);
    else
        zmod_add_wide(z, out, a, b);
}

static inline void zmod_sub(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    if (z->width == 1)
        *out = word_sub(*a, *b, &z->word);
    else
        zmod_sub_wide(z, out, a, b);
}

static inline void zmod_mul(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b) {
    if (z->width == 1)
        *out = word_mul(*a, *b, &z->word);
    else
        zmod_mul_wide(z, out, a, b, z->width);
}

/* Here b is any word. */
static inline void zmod_scale(const Zmod *z, mp_limb_t *out, const mp_limb_t *a, uint64_t b) {
    if (z->width == 1)
        *out = word_mul(b, *a, &z->word);
    else
        zmod_mul_wide(z, out, a, &(mp_limb_t){b}, 1);
}

static inline void zmod_copy(const Zmod *z, mp_limb_t *out, const mp_limb_t *a) {
    if (z->width == 1)
        *out = *a;
    else
        memmove(out, a, z->width * sizeof *out);
}

static inline void zmod_get(const Zmod *z, mpz_ptr out, const mp_limb_t *a) {
    mpz_t view;
    if (z->width == 1)
        mpz_set_ui(out, *a);
    else
        mpz_set(out, mpz_roinit_n(view, a, z->width));
}

void zmod_set_word(const Zmod *z, mp_limb_t *out, uint64_t x);
void zmod_set(const Zmod *z, mp_limb_t *out, mpz_srcptr x);
void zmod_negate(const Zmod *z, mp_limb_t *x);
/* For an exponent >= 0. */
void zmod_power(const Zmod *z, mp_limb_t *out, const mp_limb_t *base, mpz_srcptr exponent);
/* a / b. Fails with STATUS_UNABLE if b is no unit. */
Status zmod_quotient(const Zmod *z, mpz_ptr out, const mp_limb_t *a, const mp_limb_t *b);

/* The coefficient of x^n in a / b. */
Status zmod_quotient_term(mpz_ptr out, mpz_srcptr n, Poly a, Poly b);

/* The time of one product, and the memory of so many residues. */
double zmod_seconds(const Modulus *modulus);
static inline double zmod_bytes(const Modulus *modulus, double count) {
    return 8 * count * (double)mpz_size(modulus->m);
}

/* Call on each turn of a loop. It polls every so often. */
static inline Status zmod_poll(Context *context, const Zmod *z, uint64_t done, uint64_t total) {
    const uint64_t mask = z->width == 1 ? 0xffff : z->width < 16 ? 0xfff : 0xf;
    return (done & mask) == mask ? context_progress(context, "terms", (double)done, (double)total)
                                 : STATUS_OK;
}

/* Kernels that divide by the numbers up to a bound treat a prime that small apart. This runs the
 * kernel on the power of each such prime in the modulus, and on what is left, whole or in parts. */
Status crt_over_small_primes(Context *context, Modulus *modulus, double bound, PartKernel kernel,
                             const void *state, mpz_ptr residue);

/* What finding those primes takes, to weigh against a route that does without them. */
double small_primes_seconds(const Modulus *modulus, double bound);

/* The prime of such a part if it is at most the bound, else 0. */
static inline uint64_t small_prime(const Modulus *part, double bound) {
    return part->exponent && (double)part->word_prime <= bound ? part->word_prime : 0;
}

/* Whether the modulus is a word with no prime factor up to the bound. */
bool is_rough_word(Context *context, Modulus *modulus, double bound);

#endif
