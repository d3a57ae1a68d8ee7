/* The results of a recursive function, by arguments and by the domain they were found in. */
#ifndef COMBI_EVAL_MEMO_H
#define COMBI_EVAL_MEMO_H

#include "domain/domain.h"
#include "eval/memo_key.h"

typedef struct MemoTable MemoTable;

/* Starts as {0}. An exact result serves every domain. */
typedef struct {
    MemoTable *exact;
    MemoTable *others; /* the most recently used first */
    size_t domains_met;
    KeyHasher hasher;
} Memo;

void memo_clear(Memo *memo);
/* Borrowed; VALUE_NONE if it is not there. */
Value memo_find(Memo *memo, const Domain *domain, const Value *arguments, size_t arity);
/* The result may also be a VALUE_FAILURE, which holds for its own domain alone. */
Status memo_store(Context *context, Memo *memo, const Domain *domain, const Value *arguments,
                  size_t arity, Value result);

/* Whether a result that was found in some domain is good in all. */
bool value_is_exact_result(Value result);

/* Whether a failure would only come again, after a driver has tried its other routes. Each level of
 * a recursion has such a driver, so forgetting it would take exponential time. */
static inline bool failure_is_lasting(const Domain *domain, Status status) {
    return domain->key.kind == DOMAIN_EAGER ? status_defers(status) : status == STATUS_IRRATIONAL;
}

/* Describes a failure that was remembered. */
static inline Status fail_again(Context *context, Status status) {
    return FAIL(context, status, "%s",
                status == STATUS_IRRATIONAL ? "this is a real number, which has no exact value"
                                            : "this value waits until it is asked for");
}

#endif
