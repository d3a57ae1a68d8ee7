/* Powers to a given number of bits, as an integer times 2^shift. They use big_mul, and so gain on
 * MPFR's from some thousands of digits. */
#ifndef COMBI_EXACT_EXPONENTIAL_H
#define COMBI_EXACT_EXPONENTIAL_H

#include "base/context.h"

/* x 2^bits, rounded towards zero. */
void shift_left(mpz_ptr out, mpz_srcptr x, int64_t bits);
/* Cuts x to so many bits, and gives the shift. The relative error is below 2^(1 - bits). */
int64_t truncate_to(mpz_ptr x, uint64_t bits);
/* base^n for n >= 1, with a relative error below 4n 2^-bits. Gives the shift. Safe in a task. */
int64_t truncated_power(Context *context, mpz_ptr out, mpz_srcptr base, uint64_t n, uint64_t bits);

/* exp(x / 2^point), for a quotient from 0 to 2^40, with a relative error below 2^-point. It polls. */
Status big_exp(Context *context, mpz_ptr out, int64_t *shift, mpz_srcptr x, uint64_t point);

#endif
