/* The primes between two integers, as a sequence that is never built. */
#ifndef COMBI_VALUE_PRIME_RANGE_H
#define COMBI_VALUE_PRIME_RANGE_H

#include "value/list.h"

/* Both ends are included. */
Value prime_range_new(Value low, Value high);

/* Borrows its ends; false if it is something else. */
bool prime_range_ends(Value value, Value *low, Value *high);

#endif
