/* Upper bounds on the bit lengths of counting numbers, true but for rounding and close to tight.
 * For a triangle, `rest` is n - k, given apart because a double could not recover it. */
#ifndef COMBI_EXACT_COUNT_SIZES_H
#define COMBI_EXACT_COUNT_SIZES_H

#include <gmp.h>

/* Close to n >= 0, or infinite. */
double rough_value(mpz_srcptr n);
/* The same for n - k >= 0. */
double rough_difference(mpz_srcptr n, mpz_srcptr k);

/* Of (k + rest)! / k!, and of binom(k + rest, k). */
double arrangement_bits(double k, double rest);
double selection_bits(double k, double rest);

/* For k >= 1. */
double stirling1_bits(double k, double rest);
double stirling2_bits(double k, double rest);
/* For rest >= 1. */
double eulerian_bits(double k, double rest);

double bell_bits(double n);
double fubini_bits(double n);
double partition_bits(double n);
/* Of the partitions of n into at most k parts. */
double bounded_partition_bits(double n, double k);
/* Of |B(n)|, for an even n >= 2. It is negative for the first few. */
double bernoulli_magnitude_bits(double n);

#endif
