/* Products of consecutive linear factors, whose coefficients are Stirling numbers. */
#ifndef COMBI_MODULAR_RISING_H
#define COMBI_MODULAR_RISING_H

#include "modular/zmod.h"

/* The first `count` terms of the product over first <= i < end of x + i, or of 1 + i x, by a tree.
 * The caller asks for its cost. */
Status zmod_rising_product(Context *context, const Zmod *z, mp_limb_t *out, size_t count,
                           uint64_t first, uint64_t end, bool reversed);
Cost zmod_rising_cost(const Context *context, const Modulus *modulus, double count, double factors);

/* All n + 1 terms of x(x + 1)...(x + n - 1), in the time of a few products, modulo a word with no
 * prime factor up to n/2. The caller asks for its cost. */
Status rising_by_doubling(Context *context, uint64_t *out, size_t n, const WordModulus *mod);

#endif
