/* How a recurrence is written down. */
#ifndef COMBI_BUILTIN_RECURRENCE_TEXT_H
#define COMBI_BUILTIN_RECURRENCE_TEXT_H

#include "symbolic/symbolic.h"

/* The clause that says p[0] a(n) = p[1] a(n-1) + ... + p[order] a(n-order) + extra. These are polynomials
 * in the symbol n, with integer coefficients. `extra` is 0 unless the order is. */
Status write_recurrence(Context *context, Text *text, const char *name, Value n, const Value *p,
                        size_t order, Value extra);

#endif
