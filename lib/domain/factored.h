/* The domain whose numbers are products of powers of integers and of factorials. Nothing is built
 * or factored until it has to be: a sum builds its operands, and domain/factorisation.h finds the
 * primes. A `.factored` hook returns one of the numbers below, or combines them with domain_operate
 * in call->domain. */
#ifndef COMBI_DOMAIN_FACTORED_H
#define COMBI_DOMAIN_FACTORED_H

#include "domain/powers.h"

Domain domain_factored(const Context *context);

/* These take constant time, and may give a plain integer. For n >= 0. */
Value factored_factorial(mpz_srcptr n);
/* For n >= -1. */
Value factored_double_factorial(mpz_srcptr n);
/* For any integer n, and k >= 0. */
Value factored_falling(mpz_srcptr n, mpz_srcptr k);
Value factored_binomial(mpz_srcptr n, mpz_srcptr k);

/* The rest take a plain rational or a number of this domain. */
int factored_sign(Value number);
/* True if it is an integer by construction; false says nothing. */
bool factored_is_surely_integer(Value number);

/* Writes the magnitude of a number other than 0 as the product of base^exponent over `integers` and
 * of base!^exponent over `factorials`, both normalised. */
void factored_terms(Value number, Powers *integers, Powers *factorials);

#endif
