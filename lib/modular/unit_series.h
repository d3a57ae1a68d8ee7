/* Products u(0) u(1) ... u(q-1) modulo p^e for any q, in time polynomial in e.
 *
 * Let B be p, or 4 if p is 2. The units that are 1 mod B are the powers of 1 + B. If u(j) is such a
 * unit, and a product of factors c + jB, its logarithm to that base is a polynomial in j modulo
 * p^e / B, of degree about e. So is the sum of the logarithms, which a few samples of u then fix. */
#ifndef COMBI_MODULAR_UNIT_SERIES_H
#define COMBI_MODULAR_UNIT_SERIES_H

#include "modular/modulus.h"

/* Start from {0}. The modulus must exceed B. */
typedef struct {
    size_t count;
    mpz_t *coefficients; /* of q, q(q-1), q(q-1)(q-2)... in the sum of q logarithms */
    Modulus *logarithms; /* p^e / B */
} UnitSeries;

void unit_series_clear(UnitSeries *series);
/* Sets `block` to B. */
void unit_series_block(const Modulus *power, mpz_ptr block);
/* How many samples are enough. */
size_t unit_series_length(const Modulus *power);
/* For unit_series_fit, apart from finding the samples; and for unit_series_sum. */
Cost unit_series_fit_cost(const Modulus *power, size_t count);
double unit_series_sum_seconds(const Modulus *power, size_t count);

/* Gives u(j), from 0 to p^e - 1. It is called for rising j, from 0. */
typedef Status (*UnitSampler)(Context *context, Modulus *power, void *state, size_t j,
                              mpz_ptr unit);
/* With `mirrored`, the sampler gives u(count/2 + j) for the upper half of an even count, and the
 * lower half is its mirror image. */
Status unit_series_fit(Context *context, Modulus *power, UnitSeries *series, size_t count,
                       bool mirrored, UnitSampler sample, void *state);
/* The logarithm of u(0) ... u(q-1). `sum` must not be q. */
void unit_series_sum(const UnitSeries *series, mpz_ptr sum, mpz_srcptr q);
/* The unit with this logarithm, which may be any integer. */
void unit_series_exp(const UnitSeries *series, const Modulus *power, mpz_ptr unit,
                     mpz_srcptr logarithm);

#endif
