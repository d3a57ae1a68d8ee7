/* Sums of powers, and the Bernoulli and harmonic numbers, modulo any m and as p-adic numbers. */
#ifndef COMBI_MODULAR_POWER_SUMS_H
#define COMBI_MODULAR_POWER_SUMS_H

#include "modular/padic.h"
#include "modular/residue_table.h"

/* 1^k + ... + n^k, for n, k >= 1. */
Status power_sum_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k,
                     mpz_ptr residue);

/* A lone term fails with STATUS_NOT_UNIT where it needs the p-adic function below. Bernoulli's takes
 * an even n >= 2. */
extern const ResidueSequence bernoulli_residues, harmonic_residues;

/* Each is unable where the residue is enough. */
Status bernoulli_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);
Status harmonic_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);

#endif
