/* The sequences of exact/holonomic.h, and Fibonacci's, modulo any m. */
#ifndef COMBI_MODULAR_HOLONOMIC_H
#define COMBI_MODULAR_HOLONOMIC_H

#include "exact/holonomic.h"
#include "modular/residue_table.h"

extern const ResidueSequence holonomic_residues[HOLONOMIC_COUNT];

/* For an index of either sign. */
Status fibonacci_mod(Context *context, Modulus *modulus, mpz_srcptr n, bool lucas, mpz_ptr residue);
/* A multiple of the period of both sequences. It factors the modulus. */
Status fibonacci_period(Context *context, Modulus *modulus, mpz_ptr period);

#endif
