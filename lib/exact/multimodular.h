/* An integer from its residues modulo many words, on all threads. */
#ifndef COMBI_EXACT_MULTIMODULAR_H
#define COMBI_EXACT_MULTIMODULAR_H

#include "base/context.h"

/* The number below the product of `count` >= 1 coprime moduli that has these residues. */
Status chinese_remainder(Context *context, mpz_ptr out, mpz_ptr product, const uint64_t *moduli,
                         const uint64_t *residues, size_t count);

typedef struct {
    /* Gives the residues for a whole number of batches of moduli. It runs as a task. */
    void (*run)(const void *state, const uint64_t *moduli, uint64_t *residues, size_t count);
    size_t batch;
    unsigned modulus_bits;
    double seconds_per_product; /* for one modulus */
} ResidueKernel;

typedef struct {
    double bits;           /* the result is from 0 to 2^bits */
    uint32_t largest_unit; /* the moduli are odd, and have no factor up to this */
    double products;       /* for each modulus */
    const ResidueKernel *kernel;
    const void *state;
    uint64_t transform_length; /* if not 0, the moduli are primes with roots of unity for this */
} Multimodular;

double multimodular_seconds(const Context *context, const Multimodular *problem);
/* The caller asks context_afford. */
Status multimodular_solve(Context *context, mpz_ptr out, const Multimodular *problem);

#endif
