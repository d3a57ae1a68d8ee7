/* Finding a residue part by part, and joining the parts by the Chinese remainder theorem. */
#ifndef COMBI_MODULAR_PARTS_H
#define COMBI_MODULAR_PARTS_H

#include "modular/modulus.h"

/* Gives a residue from 0 to part->m - 1. */
typedef Status (*PartKernel)(Context *context, Modulus *part, const void *state, mpz_ptr residue);

/* Runs the kernel on each prime power in the modulus. Refuses one that it cannot factor. */
Status crt_over_prime_powers(Context *context, Modulus *modulus, PartKernel kernel,
                             const void *state, mpz_ptr residue);
/* The same, but a last part that resisted factoring goes to the kernel too, with exponent 0. */
Status crt_over_parts(Context *context, Modulus *modulus, PartKernel kernel, const void *state,
                      mpz_ptr residue);
/* Parts the modulus without factoring it. `shared` gets the largest divisor whose primes all divide
 * `divisor`, and `coprime` gets the rest. Neither is called for a part of 1. */
Status crt_apart_from(Context *context, Modulus *modulus, mpz_srcptr divisor, PartKernel shared,
                      PartKernel coprime, const void *state, mpz_ptr residue);

#endif
