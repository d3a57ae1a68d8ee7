/* Stirling and Eulerian numbers modulo any m, for the entries that exact/triangles.h takes. */
#ifndef COMBI_MODULAR_TRIANGLES_H
#define COMBI_MODULAR_TRIANGLES_H

#include "exact/triangles.h"
#include "modular/modulus.h"

/* Calls in a loop share a row, a column or the first rows. */
Status triangle_mod(Context *context, Modulus *modulus, Triangle triangle, mpz_srcptr n,
                    mpz_srcptr k, mpz_ptr residue);
Status triangle_lone_mod(Context *context, Modulus *modulus, Triangle triangle, mpz_srcptr n,
                         mpz_srcptr k, mpz_ptr residue);

/* triangle_tables.c, for the two kinds of Stirling number, with k <= n, modulo a word. The second builds
 * a table that has the entry if that pays, and else gives STATUS_UNABLE. */
bool stirling_from_tables(Modulus *modulus, Triangle triangle, uint64_t n, uint64_t k,
                          uint64_t *residue);
Status stirling_tables_grow(Context *context, Modulus *modulus, Triangle triangle, uint64_t n,
                            uint64_t k, double seconds_without);

#endif
