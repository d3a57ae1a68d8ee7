/* Binomial coefficients, modulo anything and as p-adic numbers. binom(x, k) is falling(x, k) / k!,
 * and 0 for k < 0. Results must not be arguments too. */
#ifndef COMBI_MODULAR_BINOMIAL_H
#define COMBI_MODULAR_BINOMIAL_H

#include "modular/factorial.h"

/* For any integers. */
Status binomial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                    mpz_ptr residue);
/* The same with no allocation on its usual paths, for a modulus that is a word. */
Status binomial_mod_word(Context *context, Modulus *modulus, uint64_t n, uint64_t k,
                         uint64_t *residue);
/* For k >= 0, and an x that is huge or a fraction whose denominator is prime to the modulus. */
Status binomial_mod_of(Context *context, Modulus *modulus, Reducible x, mpz_srcptr k,
                       mpz_ptr residue);

/* See modular/factorial.h for what out->precision asks for. */
Status binomial_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out);
/* For k >= 0. */
Status binomial_padic_of(Context *context, Modulus *power, Reducible x, mpz_srcptr k, Padic *out);

#endif
