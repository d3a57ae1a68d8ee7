/* Integers as decimal digits. */
#ifndef COMBI_EXACT_DECIMAL_H
#define COMBI_EXACT_DECIMAL_H

#include "base/context.h"

/* Appends the number, with a minus sign if it needs one. It fails only for a huge number, when
 * memory or time runs out, and then leaves the text as it was. */
Status decimal_append(Context *context, Text *text, mpz_srcptr number);

/* Appends base^exponent, which is built in decimal and so needs no conversion. */
Status power_decimal(Context *context, Text *text, mpz_srcptr base, uint64_t exponent);

#endif
