/* Arrays of residues in Montgomery form, for an odd modulus of any size, and the extrapolation of a
 * polynomial from its values at consecutive points. A residue is `size` limbs. */
#ifndef COMBI_MODULAR_SAMPLES_H
#define COMBI_MODULAR_SAMPLES_H

#include "kernel/ntt.h"
#include "kernel/wide_montgomery.h"
#include "modular/modulus.h"

/* It has scratch space, so each thread needs its own. */
typedef struct {
    const Modulus *modulus;
    size_t size;
    Montgomery word;     /* if size is 1 */
    WideMontgomery ring; /* otherwise */
} Arithmetic;

Arithmetic arithmetic_new(const Modulus *odd_modulus);
void arithmetic_clear(Arithmetic *arithmetic);

void samples_enter(const Arithmetic *arithmetic, mp_limb_t *out, mpz_srcptr x);
void samples_leave(const Arithmetic *arithmetic, mpz_ptr out, const mp_limb_t *x);
/* out[i] = a[i * a_step] * b[i * b_step]. `out` may be a or b if no step is 0 or negative. */
void samples_multiply(const Arithmetic *arithmetic, mp_limb_t *out, const mp_limb_t *a,
                      ptrdiff_t a_step, const mp_limb_t *b, ptrdiff_t b_step, size_t count);
/* Multiplies `product` by each of the residues. */
void samples_fold(const Arithmetic *arithmetic, mp_limb_t *product, const mp_limb_t *a,
                  size_t count);

/* From the values of a polynomial of degree d at 0..d, one pass gives those at d+1..REACH*d. */
enum { EXTRAPOLATION_REACH = 4 };

typedef struct {
    Context *context;
    size_t degree;
    mp_limb_t *factorials, *inverse_factorials; /* from 0, as far as the largest degree needs */
    mp_limb_t *reciprocals;                     /* from 1/1 */
    mp_limb_t *weights, *scales;                /* of the inputs and the outputs */
    NttPlan plan;
    Spectrum *spectrum; /* of the reciprocals, for a word modulus */
    mpz_t packed;       /* the reciprocals, for a longer one */
} Extrapolator;

/* Every prime factor of the modulus must exceed EXTRAPOLATION_REACH * max_degree. */
void extrapolator_init(Context *context, Extrapolator *extrapolator, const Arithmetic *arithmetic,
                       size_t max_degree);
void extrapolator_clear(Extrapolator *extrapolator);
/* For a power of two from 4 to max_degree. */
void extrapolator_set_degree(Extrapolator *extrapolator, const Arithmetic *arithmetic,
                             size_t degree);
/* Reads values[0..d] and writes the `count` after them; the array must reach REACH*d.
 * May be called from a task. */
void extrapolate(const Extrapolator *extrapolator, const Arithmetic *arithmetic, mp_limb_t *values,
                 size_t count);
/* For one pass with the degree already set; the memory is what the extrapolator holds too. */
Cost extrapolation_cost(const Context *context, const Modulus *modulus, double degree);

#endif
