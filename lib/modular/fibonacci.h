/* Fibonacci and Lucas numbers modulo any m. */
#ifndef COMBI_MODULAR_FIBONACCI_H
#define COMBI_MODULAR_FIBONACCI_H

#include "modular/modulus.h"

/* For an index of either sign. */
Status fibonacci_mod(Context *context, Modulus *modulus, mpz_srcptr n, bool lucas, mpz_ptr residue);
/* A multiple of the period of both sequences. It factors the modulus. */
Status fibonacci_period(Context *context, Modulus *modulus, mpz_ptr period);
/* The period itself, for m >= 1. It factors m fully, and a neighbour of each prime. */
Status fibonacci_least_period(Context *context, mpz_srcptr m, mpz_ptr period);

#endif
