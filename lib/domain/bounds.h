/* A domain that only bounds each number and its denominator. bounds_of drives it. */
#ifndef COMBI_DOMAIN_BOUNDS_H
#define COMBI_DOMAIN_BOUNDS_H

#include "approx/interval.h"
#include "domain/reduce.h"

/* Of a plain rational or a number of this domain. */
Bounds bounds_of_number(Value number);
Value bounded_value(Bounds bounds);
/* An integer of this domain. `enclosure` may be NULL. */
Value bounded_integer(const Interval *enclosure);

#endif
