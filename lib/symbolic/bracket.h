/* A real root between two rationals at which a function has opposite signs. */
#ifndef COMBI_SYMBOLIC_BRACKET_H
#define COMBI_SYMBOLIC_BRACKET_H

#include "domain/domain.h"

/* `function` is an exact polynomial in the symbol, or a function value whose results may hold it. */
typedef struct {
    Value function, symbol;
} RootCurve;

/* The root of a polynomial that has just one between the ends, which is simple and irrational. */
Value deferred_root(RootCurve curve, Value low, Value high);
/* Any root between ends that are real numbers: a rational if it proves to be one, and else deferred.
 * Fails unless the signs differ, and the function is shown to be continuous where they change. */
Status curve_find_root(Context *context, RootCurve curve, Value first, Value second, Value *out);

#endif
