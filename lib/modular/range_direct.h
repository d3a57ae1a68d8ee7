/* Range products in time linear in the length. These neither estimate nor poll, and may be called
 * from a task. */
#ifndef COMBI_MODULAR_RANGE_DIRECT_H
#define COMBI_MODULAR_RANGE_DIRECT_H

#include "modular/modulus.h"

/* first (first + 1) ... (first + count - 1) mod m, for first < m. */
uint64_t direct_range_product_word(const Context *context, const WordModulus *mod, uint64_t first,
                                   uint64_t count);
/* The same for any modulus and any first >= 0, which must not be `out`. */
void direct_range_product(const Context *context, const Modulus *modulus, mpz_ptr out,
                          mpz_srcptr first, uint64_t count);
/* An estimate for each term, if it has about so many bits. */
double direct_range_seconds(const Context *context, const Modulus *modulus, double term_bits);

#endif
