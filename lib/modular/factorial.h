/* Factorials and falling factorials, modulo anything and as p-adic numbers. Results must not be
 * arguments too. Each function estimates its cost, and refuses what no method reaches. */
#ifndef COMBI_MODULAR_FACTORIAL_H
#define COMBI_MODULAR_FACTORIAL_H

#include "modular/padic.h"

/* For n >= 0. */
Status factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue);
/* x (x - 1) ... (x - k + 1), for any integer x and k >= 0. It depends only on x mod m. */
Status falling_mod(Context *context, Modulus *modulus, mpz_srcptr x, mpz_srcptr k, mpz_ptr residue);
/* For n >= -1. */
Status double_factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue);

/* These take the modulus p^e. They give all e digits, unless out->precision is 0 on entry: then
 * they give only the valuation, which is exact and costs next to nothing. */
Status factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);
Status falling_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out);
Status double_factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);

#endif
