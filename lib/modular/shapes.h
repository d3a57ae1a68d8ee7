/* Gaussian binomials and products of prime powers modulo any m. */
#ifndef COMBI_MODULAR_SHAPES_H
#define COMBI_MODULAR_SHAPES_H

#include "exact/product.h"
#include "modular/modulus.h"

/* For 0 <= 2k <= n and a residue q. Unable if some q^i - 1 with i <= k is no unit, unless the modulus
 * is prime. */
Status q_binomial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k, mpz_srcptr q,
                      mpz_ptr residue);

/* The same for words with k <= n, if a shared table has it or pays; else STATUS_UNABLE. */
Status q_binomial_from_table(Context *context, Modulus *modulus, uint64_t n, uint64_t k, uint64_t q,
                             uint64_t *residue);

Status powers_mod(Context *context, Modulus *modulus, const WordPower *powers, size_t count,
                  mpz_ptr residue);

#endif
