#ifndef COMBI_EXACT_WINNING_H
#define COMBI_EXACT_WINNING_H

#include "base/context.h"

/* W(n, k), which modular/winning.h defines. */
Status big_winning(Context *context, mpz_ptr out, uint64_t n, uint64_t k);

#endif
