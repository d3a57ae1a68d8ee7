/* Runs a recurrence with polynomial coefficients in any domain of numbers. */
#ifndef COMBI_DOMAIN_HOLONOMIC_H
#define COMBI_DOMAIN_HOLONOMIC_H

#include "domain/domain.h"
#include "exact/holonomic.h"

/* Takes the vector, whose numbers may be deferred, through the first `count` steps. q must not be zero
 * at any of them. In the domain of integers' residues, the caller vouches that the results are such. */
Status holonomic_advance(Context *context, Domain *domain, const Holonomic *steps, mpz_srcptr count,
                         Value *vector);
/* Infinite for a domain in which it is unable. */
double holonomic_seconds(Context *context, Domain *domain, const Holonomic *steps, double count);

#endif
