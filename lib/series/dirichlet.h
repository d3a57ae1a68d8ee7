/* Dirichlet series, to a fixed number of terms. Their variable s is an object with arithmetic, and so
 * is all that is made of it; the coefficients are numbers of whatever domain does that arithmetic. */
#ifndef COMBI_SERIES_DIRICHLET_H
#define COMBI_SERIES_DIRICHLET_H

#include "domain/domain.h"

/* For count >= 1. */
Value dirichlet_variable(size_t count);
/* STATUS_UNABLE unless the argument was made of such a variable. */
Status dirichlet_zeta(Context *context, Domain *domain, Value argument, Value *out);
/* The list of the coefficients of a Dirichlet series or a number, which may be deferred. */
Status dirichlet_coefficients(Context *context, Domain *domain, Value series, size_t count,
                              Value *out);

#endif
