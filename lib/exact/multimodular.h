/* An integer from its residues modulo many words, on all threads. */
#ifndef COMBI_EXACT_MULTIMODULAR_H
#define COMBI_EXACT_MULTIMODULAR_H

#include "base/context.h"

enum { MODULI_PER_BATCH = 4, BITS_PER_MODULUS = 61 };

/* Gives the residues for `batches` times MODULI_PER_BATCH moduli. It runs as a task. */
typedef void (*ResidueKernel)(const void *state, const uint64_t *moduli, uint64_t *residues,
                              size_t batches);

typedef struct {
    double bits;            /* the result is from 0 to 2^bits */
    uint32_t largest_unit;  /* the moduli are odd, below 2^62, and have no factor up to this */
    double seconds_per_one; /* modulus */
    ResidueKernel kernel;
    const void *state;
} Multimodular;

double multimodular_seconds(const Context *context, double bits, double seconds_per_one);
/* The caller asks context_afford. */
Status multimodular_solve(Context *context, mpz_ptr out, const Multimodular *problem);

#endif
