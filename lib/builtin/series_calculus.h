/* deriv, integral and subst, for what is a series and no rational function. */
#ifndef COMBI_BUILTIN_SERIES_CALCULUS_H
#define COMBI_BUILTIN_SERIES_CALCULUS_H

#include "builtin/builtin.h"

/* Outside a series domain, a name that stands for a series makes the call wait. */
Status calculus_check(const Call *call);
#define CALCULUS_HOOKS(name)                                                                       \
    .check = calculus_check, .series = name##_series, .any = name##_any, .follows_variable = true

/* `series` hooks. */
Status deriv_series(const Call *call, Value *out);
Status integral_series(const Call *call, Value *out);
Status subst_series(const Call *call, Value *out);
Status revert_series(const Call *call, Value *out);

/* For `subst` of a series by a symbol: the same operations, with the value put for the symbol. Gives
 * STATUS_UNABLE if E is not plainly made of operators and functions. */
Status subst_in_waiting(const Call *call, Value value, Value *out);

#endif
