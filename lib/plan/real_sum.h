/* Sums and products of hypergeometric terms in the domain of intervals. `count` is NULL for an endless
 * one, which must converge. */
#ifndef COMBI_PLAN_REAL_SUM_H
#define COMBI_PLAN_REAL_SUM_H

#include "plan/hypergeometric.h"

Status real_sum(FormStore store, Domain *domain, const FormTerm *term, mpz_srcptr count,
                Value *out);
/* Multiplies `product` by the factors, none of which is zero. */
Status real_product(FormStore store, Domain *domain, PolyRatio factor, mpz_srcptr count,
                    Value *product);

/* peaks.c: only the terms that matter. */
Status sum_near_peaks(FormStore store, Domain *domain, const FormTerm *term, mpz_srcptr count,
                      Value *out);

/* endless.c: whether each term of an explicit form is known to tend to 0. */
bool form_vanishes(FormStore store, Form form);

#endif
