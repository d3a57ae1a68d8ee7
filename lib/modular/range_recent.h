/* The turns of a loop mostly ask for ranges whose ends have moved only a little. So the last few
 * answers are kept, and one that is near is adjusted by the terms that came and went. */
#ifndef COMBI_MODULAR_RANGE_RECENT_H
#define COMBI_MODULAR_RANGE_RECENT_H

#include "modular/modulus.h"

typedef struct {
    mpz_srcptr first, count;
} TermRange;

/* The product over a range of some function of each term, modulo m. */
typedef Status (*RangeKernel)(Context *context, Modulus *modulus, TermRange range, mpz_ptr out);

typedef enum { PRODUCT_OF_TERMS, PRODUCT_OF_UNITS } ProductKind;

/* Adjusts a product of the same kind if its ends are nearer than `reach` in all, and else runs the
 * kernel on the whole range. `out` must not be part of the range. */
Status product_near_recent(Context *context, Modulus *modulus, ProductKind kind, RangeKernel kernel,
                           TermRange range, uint64_t reach, mpz_ptr out);

#endif
