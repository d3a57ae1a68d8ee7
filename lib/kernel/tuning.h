/* Every figure that depends on the machine. `make tune` measures the unit costs and the table for
 * this CPU, and prints them beside these values. A wrong figure costs time, never an answer. */
#ifndef COMBI_KERNEL_TUNING_H
#define COMBI_KERNEL_TUNING_H

#include "base/context.h"

/* What differs between kinds of CPU. Each size is the least at which the method named takes over. */
typedef struct {
    double ntt_step_seconds;     /* for one cell to pass one level */
    double narrow_range_seconds; /* for a term of a range product, modulo less than 2^31 */
    double range_seconds;        /* the same, modulo less than 2^63 */
    size_t binary_ntt_shorter, binary_ntt_total;   /* limbs; both must be reached */
    size_t decimal_ntt_shorter, decimal_ntt_total; /* the same in base 10^19 */
    size_t dense_factor_terms; /* non-zero ones, for a convolution of words rather than passes */
    size_t newton_terms;       /* non-zero ones, for Newton's iteration on words */
    size_t halving_transforms; /* terms of the denominator, in Bostan and Mori's method */
    size_t ntt_products; /* a transform costs so many schoolbook products a term; not measured */
} Crossovers;

/* The tuning program compiles a copy that it can change. */
#ifndef TUNABLE
#define TUNABLE const
#endif
extern TUNABLE Crossovers crossover_tables[2];

static inline const Crossovers *crossovers(const Context *context) {
    return &crossover_tables[context->avx2];
}

#endif
