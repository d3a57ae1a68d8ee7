/* Products of many factors, in balanced trees on all threads. Each estimates its cost and polls.
 * An empty product is 1. */
#ifndef COMBI_EXACT_PRODUCT_H
#define COMBI_EXACT_PRODUCT_H

#include "base/context.h"

typedef struct {
    uint64_t base, exponent;
} WordPower;

Status product_of_words(Context *context, mpz_ptr out, const uint64_t *words, size_t count);
/* `factors` points to `count` numbers in a row, such as the first of an array of mpz_t. */
Status product_of_numbers(Context *context, mpz_ptr out, mpz_srcptr factors, size_t count);
/* The powers share their squarings. */
Status product_of_powers(Context *context, mpz_ptr out, const WordPower *powers, size_t count);
/* first * (first + step) * ..., with `count` factors of any sign. */
Status product_of_progression(Context *context, mpz_ptr out, mpz_srcptr first, mpz_srcptr step,
                              uint64_t count);

#endif
