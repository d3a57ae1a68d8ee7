/* From GMP's base to a target's. */
#ifndef COMBI_EXACT_RADIX_H
#define COMBI_EXACT_RADIX_H

#include "exact/natural.h"

/* The magnitude, in binary. */
static inline Natural natural_view_mpz(mpz_srcptr x) {
    return (Natural){(uint64_t *)mpz_limbs_read(x), mpz_size(x)};
}

/* A new number in the target's base. It does not poll, and may be called from a task. */
Natural natural_from_binary(const Target *target, Natural binary);

/* Hands over a number that was built in binary. It may be the target's own. */
Status target_finish_mpz(const Target *target, mpz_srcptr x);

#endif
