#ifndef COMBI_EXACT_PERMANENT_H
#define COMBI_EXACT_PERMANENT_H

#include "base/context.h"

/* For n^2 entries, row by row, and n >= 1. */
double permanent_seconds(mpz_t *entries, size_t n);
/* The caller asks context_afford. */
Status integer_permanent(Context *context, mpz_ptr out, mpz_t *entries, size_t n);

#endif
