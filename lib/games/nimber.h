/* The field of nimbers. Addition is xor. Those below a Fermat power F = 2^2^k form a subfield, F times
 * any of them is the ordinary product, and F * F = F + F/2 (Conway, 1976). */
#ifndef COMBI_GAMES_NIMBER_H
#define COMBI_GAMES_NIMBER_H

#include "base/context.h"

/* For integers >= 0. */
Status nimber_multiply(Context *context, mpz_ptr product, mpz_srcptr left, mpz_srcptr right);
/* For an integer >= 1. */
Status nimber_invert(Context *context, mpz_ptr inverse, mpz_srcptr number);

#endif
