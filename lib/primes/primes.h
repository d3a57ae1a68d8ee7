/* Questions about the sequence of primes. Those asked in a loop share a table, or start from the
 * previous answer. */
#ifndef COMBI_PRIMES_PRIMES_H
#define COMBI_PRIMES_PRIMES_H

#include "base/context.h"

bool primes_contain(Context *context, uint64_t n);
/* big_is_prime, after an estimate. */
Status primes_contain_big(Context *context, mpz_srcptr n, bool *is_prime);

/* The least prime above n. `out` may be n. */
Status primes_next(Context *context, mpz_ptr out, mpz_srcptr n);
/* The greatest prime below n, for n > 2. */
Status primes_previous(Context *context, mpz_ptr out, mpz_srcptr n);

Status primes_up_to(Context *context, uint64_t x, uint64_t *count);
/* Both ends are included. */
Status primes_between(Context *context, uint64_t low, uint64_t high, uint64_t *count);

static const uint64_t PRIMES_IN_WORD = 425656284035217743;
/* For n from 1 to PRIMES_IN_WORD. */
Status primes_nth(Context *context, uint64_t n, uint64_t *prime);

#endif
