/* The group of units modulo any m >= 1. Each function factors m, and all but the square root also
 * p - 1 for its primes; a loop over one modulus does so once. Where there is no answer they fail
 * with STATUS_UNDEFINED, and leave the message to the caller. `out` must not be an operand. */
#ifndef COMBI_MODULAR_UNITS_H
#define COMBI_MODULAR_UNITS_H

#include "primes/factor.h"

/* The least k >= 1 with a^k = 1. */
Status units_order(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr m);
/* The least generator. */
Status units_generator(Context *context, mpz_ptr out, mpz_srcptr m);
/* The least x >= 0 with g^x = a. Neither need be a unit. */
Status units_logarithm(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr g, mpz_srcptr m);
/* The least x >= 0 with x^2 = a, which need not be a unit. */
Status units_square_root(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr m);

/* What those share. Each result is borrowed until the next call with another m. */
Status units_modulus_factors(Context *context, mpz_srcptr m, const Factors **factors);
/* The order of a unit, and its factors, which start empty. */
Status units_factored_order(Context *context, mpz_ptr order, Factors *factors, mpz_srcptr a,
                            mpz_srcptr m);
/* units_logarithm without its table, and that table alone, which is unable until it pays. */
Status units_lone_logarithm(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr g,
                            mpz_srcptr m);
Status units_tabled_logarithm(Context *context, uint64_t *x, uint64_t a, uint64_t g, uint64_t p);
/* For a g of the order q^e, where q is prime. If h is no power of it, x may be anything. */
Status units_subgroup_logarithm(Context *context, mpz_ptr x, mpz_srcptr h, mpz_srcptr g,
                                mpz_srcptr q, uint64_t e, mpz_srcptr m);
/* mpz_powm after an estimate, for an exponent >= 0. */
Status units_power(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr exponent, mpz_srcptr m);

#endif
