/* The product of consecutive residues, which is what factorials and binomials come down to. */
#ifndef COMBI_MODULAR_RANGE_H
#define COMBI_MODULAR_RANGE_H

#include "modular/modulus.h"

/* first (first + 1) ... (first + count - 1) mod m, for any integer `first` and any count >= 0.
 * It never factors m, but makes use of knowing that m is prime. `out` may be an argument. */
Status range_product(Context *context, Modulus *modulus, mpz_srcptr first, mpz_srcptr count,
                     mpz_ptr out);
/* The same for a modulus that is a word. */
Status range_product_word(Context *context, Modulus *modulus, uint64_t first, uint64_t count,
                          uint64_t *out);
/* An estimate, for a range that meets no table. */
double range_product_seconds(const Context *context, const Modulus *modulus, double count);

#endif
