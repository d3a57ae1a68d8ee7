#ifndef COMBI_FAMILIES_DRAW_H
#define COMBI_FAMILIES_DRAW_H

#include <gmp.h>

/* A pseudo-random integer from 0 to below a positive bound, each as likely. Scripts rely on a seed
 * giving the same draw on every machine and in every version, so GMP's generators are not used. */
void draw_below(mpz_ptr draw, mpz_srcptr bound, mpz_srcptr seed);

#endif
