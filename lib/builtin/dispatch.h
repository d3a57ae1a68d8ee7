/* Calling a built-in function: checking its arguments, and choosing among its hooks. */
#ifndef COMBI_BUILTIN_DISPATCH_H
#define COMBI_BUILTIN_DISPATCH_H

#include "builtin/signature.h"

/* The first member of the evaluator's machine: how this layer has a `formula` run. */
typedef struct {
    Status (*run)(const Call *call, const Entry *entry, Value *out);
} FormulaRunner;

/* The signature admits the call's count. `arguments` is call.arguments, still owned by the caller,
 * which may be changed in place. */
Status builtin_invoke(Invocation *invocation, Value *arguments, Value *out);
/* The same, but only for a result that is huge and has a `decimal` hook; else STATUS_UNABLE. */
Status builtin_decimal(Invocation *invocation, Value *arguments, Text *text);

/* Runs the hooks for a call whose arguments conform. */
Status run_hooks(const Invocation *invocation, Value *out);

#endif
