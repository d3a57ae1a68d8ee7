#ifndef COMBI_EXACT_BERNOULLI_H
#define COMBI_EXACT_BERNOULLI_H

#include "base/context.h"

/* B(1) is -1/2. The first few hundred are kept for later calls. */
Status big_bernoulli(Context *context, mpq_ptr out, uint64_t n);
double bernoulli_seconds(const Context *context, double n);

#endif
