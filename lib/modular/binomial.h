/* Binomial coefficients, modulo anything and as p-adic numbers. binom(x, k) is falling(x, k) / k!,
 * and 0 for k < 0. Results must not be arguments too. */
#ifndef COMBI_MODULAR_BINOMIAL_H
#define COMBI_MODULAR_BINOMIAL_H

#include "modular/padic.h"

/* For any integers. */
Status binomial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                    mpz_ptr residue);
/* The same with no allocation on its usual paths, for a modulus that is a word. */
Status binomial_mod_word(Context *context, Modulus *modulus, uint64_t n, uint64_t k,
                         uint64_t *residue);
/* Gives all e digits, or only the exact valuation if out->precision is 0 on entry. */
Status binomial_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out);

#endif
