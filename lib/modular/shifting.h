/* Range products in O(sqrt(n) log n), by shifting the sample points of a polynomial. */
#ifndef COMBI_MODULAR_SHIFTING_H
#define COMBI_MODULAR_SHIFTING_H

#include "modular/modulus.h"

enum { MIN_BLOCK_LENGTH = 16 };

/* The block length that makes `count` terms cheapest within the limit on memory. */
uint64_t shifting_block_length(const Context *context, const Modulus *modulus, double count);
Cost shifting_cost(const Context *context, const Modulus *modulus, uint64_t block_length,
                   double count);
/* Every prime factor of the modulus must exceed this. */
uint64_t shifting_prime_bound(uint64_t block_length);

/* The product of block_count * block_length consecutive numbers from `first` >= 0. The length is a
 * power of two, at least MIN_BLOCK_LENGTH. For a word modulus, `blocks` may be given, to receive
 * the product of each block. This polls, but leaves context_afford to the caller. */
Status shifting_product(Context *context, const Modulus *modulus, mpz_srcptr first,
                        uint64_t block_length, uint64_t block_count, mpz_ptr out, uint64_t *blocks);

#endif
