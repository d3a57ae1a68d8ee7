/* Falling factorials and binomial coefficients of a fraction x that is no integer. */
#ifndef COMBI_EXACT_FRACTION_FALLING_H
#define COMBI_EXACT_FRACTION_FALLING_H

#include "base/context.h"

/* The results are in lowest terms, and must not be x. */
Status fraction_falling(Context *context, mpq_ptr out, mpq_srcptr x, uint64_t k);
Status fraction_binomial(Context *context, mpq_ptr out, mpq_srcptr x, uint64_t k);

#endif
