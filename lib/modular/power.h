/* Powers modulo m, and their period. */
#ifndef COMBI_MODULAR_POWER_H
#define COMBI_MODULAR_POWER_H

#include "modular/modulus.h"

double modulus_power_seconds(const Modulus *modulus, double exponent_bits);
/* For an exponent >= 0. `out` may be the base. */
Status modulus_power(Context *context, const Modulus *modulus, mpz_ptr out, mpz_srcptr base,
                     mpz_srcptr exponent);
/* Euler's phi, for a modulus that has been factored. */
void modulus_totient(const Modulus *modulus, mpz_ptr totient);

/* With t the bit length of m, which no prime's exponent in m reaches, a^e has period phi(m) from
 * e = t on. Turns a residue of such an e modulo phi(m) into a small e with the same power. */
void lift_exponent(mpz_ptr exponent, mpz_srcptr m, mpz_srcptr totient);
/* base^base^...^base, for a base >= 2. */
Status modulus_tower(Context *context, Modulus *modulus, mpz_ptr out, mpz_srcptr base,
                     uint64_t height);

#endif
