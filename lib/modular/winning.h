/* W(n, k): the ordered Nim positions that the first player wins, with k distinct piles from 1 to
 * 2^n - 1. With N = 2^n and h = floor(k/2), a character sum over GF(2)^n gives
 *
 *     W(n, k) = k! (N-1)/N (binom(N-1, k) - (-1)^ceil(k/2) binom(N/2-1, h)).
 *
 * Here n >= 0 and k >= 0, and results must not be arguments too. */
#ifndef COMBI_MODULAR_WINNING_H
#define COMBI_MODULAR_WINNING_H

#include "modular/padic.h"

bool winning_is_zero(mpz_srcptr n, mpz_srcptr k);
Status winning_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_srcptr k, mpz_ptr residue);
/* Gives fewer than e digits if p divides W(n, k) / k!. */
Status winning_padic(Context *context, Modulus *power, mpz_srcptr n, mpz_srcptr k, Padic *out);

#endif
