/* The user's definitions. A session changes its own scope in place; whatever outlives a statement
 * holds a snapshot of just the definitions that it can reach. */
#ifndef COMBI_EVAL_SCOPE_H
#define COMBI_EVAL_SCOPE_H

#include "syntax/tree.h"

/* Its clauses are resolved STATEMENT_DEFINEs. */
typedef struct {
    Object object;
    /* Base cases whose patterns are all constants, hashed by them, so that there may be many. */
    struct FixedClause {
        uint64_t hash;
        size_t rank; /* among all base cases, in the order given */
        Statement *clause;
    } * fixed;
    size_t fixed_count, fixed_capacity;
    /* The other base cases in order, then the general clauses, whose rank is SIZE_MAX. */
    struct OpenClause {
        size_t rank;
        Statement *clause;
    } * open;
    size_t open_count;
    uint32_t frame_size; /* enough for any clause */
    uint64_t arities;    /* a bit for each number of arguments; the last stands for any more */
} Function;

typedef struct {
    Symbol *symbol; /* NULL in an empty place */
    Value variable; /* VALUE_NONE if there is none */
    Function *function;
} Binding;

typedef struct Scope {
    Object object;
    Binding *bindings; /* a hash table by symbol id */
    size_t capacity, count;
    uint64_t epoch; /* functions mean the same in all scopes of one epoch */
    Value fields;   /* behind $0 */
} Scope;

Scope *scope_new(uint64_t epoch);

static inline void scope_release(Scope *scope) {
    if (scope)
        value_release(value_object(VALUE_OBJECT, scope));
}

/* Never NULL: a name that has no binding gets an empty one. */
static inline const Binding *scope_find(const Scope *scope, const Symbol *symbol) {
    for (size_t i = symbol->id;; i++) {
        const Binding *binding = &scope->bindings[i & (scope->capacity - 1)];
        if (binding->symbol == symbol || !binding->symbol)
            return binding;
    }
}

/* The built-in of this name; NULL if there is none, or the user has a function of that name too. */
static inline const Entry *scope_builtin(const Scope *scope, const Symbol *symbol) {
    return scope_find(scope, symbol)->function ? NULL : symbol->builtin;
}

/* Adds a binding if there is none. */
Binding *scope_place(Scope *scope, Symbol *symbol);
/* All that the statement can reach. `mark` must be new to the symbols. */
Scope *scope_snapshot(const Scope *scope, const Statement *statement, uint64_t mark);

#endif
