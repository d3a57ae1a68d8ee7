/* The digits of a number in any base. */
#ifndef COMBI_EXACT_DIGITS_H
#define COMBI_EXACT_DIGITS_H

#include "base/context.h"

typedef Status (*DigitVisitor)(void *state, mpz_srcptr digit);

/* Visits the digits of |n|, most significant first; 0 has one. The base is at least 2. */
Status digits_walk(Context *context, mpz_srcptr n, mpz_srcptr base, DigitVisitor visit,
                   void *state);
/* Appends the digits of |n| as 0-9 and a-z, for a base from 2 to 36. */
Status digits_append(Context *context, Text *text, mpz_srcptr n, int base);
/* The greatest k with base^k <= n, for n >= 1 and a base of at least 2. */
Status integer_logarithm(Context *context, mpz_srcptr n, mpz_srcptr base, uint64_t *logarithm);

#endif
