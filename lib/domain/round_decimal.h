/* Integers such as 15 * 10^(10^18) are too large to build, and lie exactly where a count of digits
 * or a rounding changes, so that no enclosure decides. Their valuations do. */
#ifndef COMBI_DOMAIN_ROUND_DECIMAL_H
#define COMBI_DOMAIN_ROUND_DECIMAL_H

#include "approx/significand.h"
#include "domain/domain.h"

/* The value exactly, with no zero at the end of the digits; or STATUS_UNABLE; or STATUS_IMPRECISE if
 * the enclosure does not even show the first digit. */
Status as_round_decimal(Context *context, Value value, const Interval *enclosure, Significand *out);

#endif
