/* Calling a built-in function: checking its arguments, and choosing among its hooks. */
#ifndef COMBI_BUILTIN_DISPATCH_H
#define COMBI_BUILTIN_DISPATCH_H

#include "builtin/signature.h"
#include "domain/deferred.h"

/* The evaluator puts one in the context. */
typedef struct FormulaRunner {
    Status (*run)(const Call *call, const Entry *entry, Value *out);
    Status (*solve)(const Call *call, Value *out); /* solve(E) */
    /* A function that prints as this text, which is clauses of a(n). */
    Value (*define)(const Text *clauses);
} FormulaRunner;

/* The signature admits the call's count. `arguments` is call.arguments, still owned by the caller,
 * which may be changed in place. */
Status builtin_invoke(Invocation *invocation, Value *arguments, Value *out);
/* The same, but only for a result that is huge and has a `decimal` hook; else STATUS_UNABLE. */
Status builtin_decimal(Invocation *invocation, Value *arguments, Text *text);

/* The call as a value that waits. Its `subject` is the Entry. The name must last as long. */
Value builtin_defer(const Invocation *invocation, const Value *arguments, size_t count,
                    Status reason);
extern const DeferredType deferred_builtin_type;
/* For such a value. */
Invocation deferred_invocation(Context *context, const Deferred *call, Domain *domain);

/* Runs the hooks for a call whose arguments conform. */
Status run_hooks(const Invocation *invocation, Value *out);

#endif
