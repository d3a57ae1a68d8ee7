#ifndef COMBI_EXACT_PI_H
#define COMBI_EXACT_PI_H

#include "base/context.h"

/* An integer within 2 of pi 2^bits. The context keeps the most precise one so far, unless huge. */
Status big_pi(Context *context, mpz_ptr out, uint64_t bits);

#endif
