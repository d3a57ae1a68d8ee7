/* Quotients of small factorials from whichever table suits, once repeated questions pay for one. */
#ifndef COMBI_MODULAR_FACTORIAL_QUOTIENT_H
#define COMBI_MODULAR_FACTORIAL_QUOTIENT_H

#include "modular/modulus.h"

/* n! / (a! b!) modulo a power of p that is a word, for a, b <= n < p. False if there is no table
 * yet: `seconds_without` is what the caller will then spend, and counts towards building one. */
bool tabled_quotient(Context *context, Modulus *power, uint64_t n, uint64_t a, uint64_t b,
                     double seconds_without, uint64_t *out);

#endif
