/* Calls of the user's functions. */
#ifndef COMBI_EVAL_CALL_H
#define COMBI_EVAL_CALL_H

#include "eval/walk.h"

/* The scope must have a function of this name. The result is exact or a number of the domain. */
Status call_function(Context *context, Scope *scope, const Symbol *symbol, const Value *arguments,
                     size_t count, Domain *domain, Value *out);

/* The user's function or the built-in of this name, as a value that can be applied. It is the same
 * object for as long as it has the same meaning. */
Value function_as_value(const Frame *frame, const Symbol *symbol);

/* Appends the digits of a huge built-in call or power, found without building it in binary; else
 * STATUS_UNABLE. */
Status evaluate_to_decimal(const Node *node, const Frame *frame, Text *text);

#endif
