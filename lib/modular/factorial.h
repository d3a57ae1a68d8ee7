/* Factorials and falling factorials, modulo anything and as p-adic numbers. Results must not be
 * arguments too. Each function estimates its cost, and refuses what no method reaches. */
#ifndef COMBI_MODULAR_FACTORIAL_H
#define COMBI_MODULAR_FACTORIAL_H

#include "modular/padic.h"
#include "modular/parts.h"

/* For n >= 0. */
Status factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue);
/* x (x - 1) ... (x - k + 1), for any integer x and k >= 0. It depends only on x mod m. */
Status falling_mod(Context *context, Modulus *modulus, mpz_srcptr x, mpz_srcptr k, mpz_ptr residue);
/* For n >= -1. */
Status double_factorial_mod(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue);

/* For a result that k! divides, and that `kernel` finds modulo anything from a few ranges of length
 * k. Where it pays, this parts the modulus first, and skips the parts that divide k!. */
Status factorial_multiple_mod(Context *context, Modulus *modulus, mpz_srcptr k, PartKernel kernel,
                              const void *state, mpz_ptr residue);

/* A number that can be reduced modulo whatever is asked, though it may be too large to build. */
typedef struct {
    Status (*reduce)(const void *state, mpz_srcptr m, mpz_ptr residue);
    const void *state;
} Reducible;

/* These take the modulus p^e, and give e digits. If out->precision is 0 on entry they give only the
 * valuation, which costs next to nothing, with a precision of 1 and a unit that means nothing. */
Status factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);
Status falling_padic(Context *context, Modulus *power, mpq_srcptr x, mpz_srcptr k, Padic *out);
Status double_factorial_padic(Context *context, Modulus *power, mpz_srcptr n, Padic *out);
/* This gives fewer digits, or none, if a very high power of p divides one of the factors. */
Status falling_padic_of(Context *context, Modulus *power, Reducible x, mpz_srcptr k, Padic *out);

/* The number of digits of n >= 0 in base p. */
uint64_t padic_digit_count(const Modulus *power, mpz_srcptr n);

#endif
