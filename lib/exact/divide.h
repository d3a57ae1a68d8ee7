/* Quotients and roots by Newton's method on big_mul; GMP's for the sizes where it wins.
 * These neither estimate nor poll, and may be called from a task. Each costs a few products. */
#ifndef COMBI_EXACT_DIVIDE_H
#define COMBI_EXACT_DIVIDE_H

#include "base/context.h"

/* Like mpz_fdiv_qr. The divisor must not be 0. Either result may be NULL. */
void big_divide(Context *context, mpz_ptr quotient, mpz_ptr remainder, mpz_srcptr dividend,
                mpz_srcptr divisor);
/* Like mpz_sqrt, for n >= 0. */
void big_sqrt(Context *context, mpz_ptr root, mpz_srcptr n);

#endif
