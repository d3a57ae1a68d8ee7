/* The clauses of the user's functions: adding one, and finding the one that matches a call. */
#ifndef COMBI_EVAL_CLAUSES_H
#define COMBI_EVAL_CLAUSES_H

#include "eval/scope.h"

/* Adds a resolved clause, and warns if a general clause is replaced while base cases remain. */
void define_clause(Context *context, Scope *scope, Statement *clause);

/* Whether each pattern is a name of its own. */
bool clause_is_general(const Statement *clause);

static inline uint64_t arity_bit(size_t arity) {
    return UINT64_C(1) << (arity < 63 ? arity : 63);
}

static inline bool function_has_arity(const Function *function, size_t arity) {
    return function->arities & arity_bit(arity) && arity <= function->frame_size;
}

/* The arguments are the first `arity` of the slots. A list pattern fills further ones. `clause` is
 * NULL if nothing matches. */
Status match_clause(Context *context, const Function *function, Value *slots, size_t arity,
                    Statement **clause);
/* For the pattern of a `for` too. Even a failed match may fill some slots. */
Status match_pattern(Context *context, const Node *pattern, Value value, Value *slots,
                     bool *matches);

#endif
