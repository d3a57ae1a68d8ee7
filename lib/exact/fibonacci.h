/* Exact Fibonacci and Lucas numbers, for an index of either sign. Each estimates its cost and
 * polls. The _decimal forms append digits that they build in a power-of-ten base. */
#ifndef COMBI_EXACT_FIBONACCI_H
#define COMBI_EXACT_FIBONACCI_H

#include "base/context.h"

Status big_fibonacci(Context *context, mpz_ptr out, int64_t n);
Status fibonacci_decimal(Context *context, Text *text, int64_t n);

Status big_lucas(Context *context, mpz_ptr out, int64_t n);
Status lucas_decimal(Context *context, Text *text, int64_t n);

#endif
