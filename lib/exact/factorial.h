/* Exact factorials and their quotients. Each estimates its cost and polls, and is cheap for small
 * arguments. The _decimal forms append the digits of a result that they build in a power-of-ten
 * base, which is several times faster than converting it. */
#ifndef COMBI_EXACT_FACTORIAL_H
#define COMBI_EXACT_FACTORIAL_H

#include "base/context.h"

Status big_factorial(Context *context, mpz_ptr out, uint64_t n);
Status factorial_decimal(Context *context, Text *text, uint64_t n);

Status big_double_factorial(Context *context, mpz_ptr out, uint64_t n);
Status double_factorial_decimal(Context *context, Text *text, uint64_t n);

/* n (n - 1) ... (n - k + 1), for any integer n. */
Status big_falling(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k);
Status falling_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k);

/* The falling factorial over k!, for any integer n. */
Status big_binomial(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k);
Status binomial_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k);

typedef struct {
    uint64_t n;
    int64_t exponent;
} FactorialPower;

/* The product of n!^exponent, which must be an integer, from its prime factors. It sieves up to the
 * largest n, so it suits multinomials with no dominant part, Catalan numbers and the like. */
Status big_factorial_ratio(Context *context, mpz_ptr out, const FactorialPower *terms,
                           size_t count);
Status factorial_ratio_decimal(Context *context, Text *text, const FactorialPower *terms,
                               size_t count);

#endif
