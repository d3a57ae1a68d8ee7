/* Sharing work between the terms of a sequence modulo m, as term_table.h does for exact ones. The
 * table lives with the modulus, and is built anew, twice as long, once lone terms have paid for it. */
#ifndef COMBI_MODULAR_RESIDUE_TABLE_H
#define COMBI_MODULAR_RESIDUE_TABLE_H

#include "base/rent.h"
#include "modular/zmod.h"

typedef struct {
    mp_limb_t *terms;
    size_t count;
    size_t out_of_reach; /* a count for which `fill` was unable, or 0 */
    Rent rent;
} ResidueTable;

void residue_table_clear(void *table);
#define RESIDUE_TABLE_CACHE                                                                        \
    { sizeof(ResidueTable), residue_table_clear }

typedef struct {
    CacheType cache; /* RESIDUE_TABLE_CACHE */
    Status (*lone)(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue);
    double (*lone_seconds)(Context *context, Modulus *modulus, double n);
    /* The terms start as 0, and there are at least two. It may be unable. */
    Status (*fill)(Context *context, const Zmod *z, mp_limb_t *terms, size_t count);
    Cost (*fill_cost)(Context *context, Modulus *modulus, double count);
    /* May be NULL. Like `fill`, but the first `known` terms are there already. */
    Status (*extend)(Context *context, const Zmod *z, mp_limb_t *terms, size_t known, size_t count);
} ResidueSequence;

/* For n >= 0. */
Status tabled_residue(Context *context, const ResidueSequence *sequence, Modulus *modulus,
                      mpz_srcptr n, mpz_ptr residue);

/* For a sequence that takes a few products for each term up to n. */
double linear_term_seconds(Context *context, Modulus *modulus, double n);
Cost linear_table_cost(Context *context, Modulus *modulus, double count);

/* Frees the `held` residues that are attached to the modulus, and takes over `count` others. */
void replace_attached(Context *context, Modulus *modulus, mp_limb_t **residues, size_t *held,
                      mp_limb_t *replacement, size_t count);

#endif
