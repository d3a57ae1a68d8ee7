/* Bell and Fubini numbers, and surjections, modulo any m. */
#ifndef COMBI_MODULAR_SET_PARTITIONS_H
#define COMBI_MODULAR_SET_PARTITIONS_H

#include "modular/residue_table.h"

extern const ResidueSequence bell_residues, fubini_residues;

/* For n >= k >= 1. */
Status surjections_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                       mpz_ptr residue);

#endif
