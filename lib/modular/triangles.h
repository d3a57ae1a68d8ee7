/* Stirling and Eulerian numbers modulo any m, for the entries that exact/triangles.h takes. */
#ifndef COMBI_MODULAR_TRIANGLES_H
#define COMBI_MODULAR_TRIANGLES_H

#include "exact/triangles.h"
#include "modular/modulus.h"

/* Calls in a loop share a row. */
Status triangle_mod(Context *context, Modulus *modulus, Triangle triangle, mpz_srcptr n,
                    mpz_srcptr k, mpz_ptr residue);
Status triangle_lone_mod(Context *context, Modulus *modulus, Triangle triangle, mpz_srcptr n,
                         mpz_srcptr k, mpz_ptr residue);

#endif
