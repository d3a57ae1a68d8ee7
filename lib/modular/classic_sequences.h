/* The sequences of exact/classic_sequences.h, modulo any m. */
#ifndef COMBI_MODULAR_CLASSIC_SEQUENCES_H
#define COMBI_MODULAR_CLASSIC_SEQUENCES_H

#include "exact/classic_sequences.h"
#include "modular/residue_table.h"

extern const ResidueSequence classic_residues[CLASSIC_COUNT];

#endif
