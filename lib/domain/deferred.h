/* Arithmetic that waits until it is asked for in some domain. The operands are borrowed. */
#ifndef COMBI_DOMAIN_DEFERRED_H
#define COMBI_DOMAIN_DEFERRED_H

#include "domain/domain.h"

Value deferred_operation(Operation operation, Value left, Value right);
Value deferred_power(Value base, Value exponent);

/* Finds out whether a value that is huge or real is a sequence, without building it. Gives a
 * sequence, whose items may wait in their turn, or else VALUE_NONE. */
Status deferred_as_sequence(Context *context, Value deferred, Value *out);

#endif
