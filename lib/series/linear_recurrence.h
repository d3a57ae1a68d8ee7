/* Far terms of a linear recurrence with constant coefficients, in any domain. */
#ifndef COMBI_SERIES_LINEAR_RECURRENCE_H
#define COMBI_SERIES_LINEAR_RECURRENCE_H

#include "domain/domain.h"

/* a(n) = c[0] a(n-1) + ... + c[order-1] a(n-order), for each n past the given terms. The numbers may
 * be exact, deferred or of the domain. */
typedef struct {
    const Value *coefficients;
    size_t order;
    const Value *given; /* a(0), a(1), ... */
    size_t given_count; /* at least `order` */
} LinearRecurrence;

/* For n >= 0, in a number of steps that is logarithmic in n. */
Status linear_recurrence_term(Context *context, Domain *domain, const LinearRecurrence *recurrence,
                              mpz_srcptr n, Value *out);

/* The same for two lists, if a window of terms that calls share has it or pays; else STATUS_UNABLE. */
Status shared_recurrence_term(Context *context, Domain *domain, Value coefficients, Value given,
                              Value n, Value *out);

#endif
