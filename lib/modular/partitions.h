/* Numbers of integer partitions modulo any m. */
#ifndef COMBI_MODULAR_PARTITIONS_H
#define COMBI_MODULAR_PARTITIONS_H

#include "modular/residue_table.h"

extern const ResidueSequence partition_residues, distinct_partition_residues;

/* Of n >= 0 into at most k parts. It picks one of the two below, or shares a table with other calls. */
Status bounded_partitions_mod(Context *context, Modulus *modulus, mpz_srcptr n, uint64_t k,
                              mpz_ptr residue);
/* The caller asks context_afford for these. */
Status partitions_by_halving(Context *context, const Zmod *z, mpz_srcptr n, uint64_t k,
                             mpz_ptr residue);
Status partitions_by_removal(Context *context, const Zmod *z, uint64_t n, uint64_t k,
                             mpz_ptr residue);

#endif
