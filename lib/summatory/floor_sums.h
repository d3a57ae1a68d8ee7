/* Sums along the floor of a line, in as many steps as Euclid's algorithm takes on its slope. */
#ifndef COMBI_SUMMATORY_FLOOR_SUMS_H
#define COMBI_SUMMATORY_FLOOR_SUMS_H

#include "base/context.h"

/* The sum of k^index_power floor((slope k + offset) / divisor)^floor_power, over the `count` integers k
 * from `first` on. The divisor is positive, and the rest may have any sign. */
typedef struct {
    mpz_srcptr slope, offset, divisor, first, count;
    unsigned index_power, floor_power;
} FloorSum;

double floor_sum_seconds(const FloorSum *sum);
Status floor_sum(Context *context, const FloorSum *sum, mpz_ptr out);

#endif
