/* What can be learnt of an integer that is too large to build. Exact values are welcome too. */
#ifndef COMBI_DOMAIN_INTEGERS_H
#define COMBI_DOMAIN_INTEGERS_H

#include "domain/reduce.h"

/* Fills in `bounds` too. An irrational value fails with STATUS_IRRATIONAL. */
Status decide_integer(Context *context, Value value, Bounds *bounds, bool *is_integer);

/* These are for a value that is known to be an integer. */
Status integer_at_least(Context *context, Value integer, const Bounds *bounds, int64_t least,
                        bool *is_at_least);
Status integer_residue(Context *context, Value integer, mpz_srcptr modulus, mpz_ptr residue);
Status build_integer(Context *context, Value integer, mpz_ptr out);

#endif
