/* Products and powers of integers: GMP's for small ones, the NTT for large ones. */
#ifndef COMBI_EXACT_MULTIPLY_H
#define COMBI_EXACT_MULTIPLY_H

#include "base/context.h"

/* Like mpz_mul. It neither estimates nor polls, and may be called from a task. */
void big_mul(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr b);
/* For a product of this many bits. */
Cost big_mul_cost(const Context *context, double bits);

/* log2 |x|, for estimates; 0 for 0. */
double big_log2(mpz_srcptr x);

/* Like mpz_pow_ui, but it estimates and polls. */
Status big_pow(Context *context, mpz_ptr out, mpz_srcptr base, uint64_t exponent);

#endif
