/* For the functions of a number's factorisation. */
#ifndef COMBI_BUILTIN_FACTOR_ARGUMENT_H
#define COMBI_BUILTIN_FACTOR_ARGUMENT_H

#include "builtin/builtin.h"
#include "domain/factorisation.h"

/* The first argument, as a plain rational or a number of the factored domain. */
Status factored_argument(const Call *call, Value *n);
/* Visits the prime powers of such an n, and fails unless it is a positive integer. A visitor that
 * returns STATUS_DONE is not called again, and the walk succeeds. */
Status walk_natural(const Call *call, Value n, PowerVisitor visit, void *state);
/* The same in two steps. */
Status factor_natural(const Call *call, Value n, Factorisation *out);
Status walk_factored_natural(const Call *call, Value n, const Factorisation *factorisation,
                             PowerVisitor visit, void *state);

#endif
