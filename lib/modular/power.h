/* Powers modulo m, and their period. */
#ifndef COMBI_MODULAR_POWER_H
#define COMBI_MODULAR_POWER_H

#include "modular/modulus.h"

/* For an exponent >= 0. `out` may be the base. */
Status modulus_power(Context *context, const Modulus *modulus, mpz_ptr out, mpz_srcptr base, mpz_srcptr exponent);
/* Euler's phi, for a modulus that has been factored. */
void modulus_totient(const Modulus *modulus, mpz_ptr totient);

#endif
