/* The results of a recursive function, by arguments and by the domain they were found in. */
#ifndef COMBI_EVAL_MEMO_H
#define COMBI_EVAL_MEMO_H

#include "domain/domain.h"

typedef struct MemoTable MemoTable;

/* Starts as {0}. An exact result serves every domain. */
typedef struct {
    MemoTable *exact;
    MemoTable *others; /* the most recently used first */
    size_t domains_met;
} Memo;

void memo_clear(Memo *memo);
/* Borrowed; VALUE_NONE if it is not there. */
Value memo_find(Memo *memo, const Domain *domain, const Value *arguments, size_t arity);
/* The result may also be a VALUE_FAILURE of the eager domain. */
Status memo_store(Context *context, Memo *memo, const Domain *domain, const Value *arguments,
                  size_t arity, Value result);

/* Whether a result that was found in some domain is good in all. */
bool value_is_exact_result(Value result);

#endif
