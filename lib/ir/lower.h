/* From the tree to the IR. All that a statement can reach is lowered before any of it runs. */
#ifndef COMBI_IR_LOWER_H
#define COMBI_IR_LOWER_H

#include "ir/scope.h"

/* A variable of the session that a statement gets in a slot. */
typedef struct {
    const Symbol *symbol;         /* NULL for the row */
    bool is_changed;              /* the statement may leave a new value there */
    bool was_bound, was_function; /* the statement means something else if these change */
} UnitInput;

/* A statement, as a routine whose parameters are its inputs. It lives in the routine's code.
 *
 * The body of a STATEMENT_ASSIGN is the value. That of any other is a statement, which yields what is
 * to be printed or checked. A yield of a check has the sides of the comparison as further children. */
typedef struct {
    Routine routine;
    const UnitInput *inputs;
    uint64_t epoch;
    bool is_changing; /* some input is changed */
    const Ir *answer; /* for `ans`: the value, or the list of a generator's items; or NULL */
} Unit;

typedef enum {
    LOWER_ONCE,     /* the variables that it only reads are built in */
    LOWER_REUSABLE, /* all are inputs */
} Lowering;

/* The caller gets a reference to the unit's code. */
Status lower_statement(Context *context, Scope *scope, const Statement *statement, Lowering how,
                       const Unit **out);
/* Whether a reusable unit still means what its statement does. */
bool unit_is_current(const Unit *unit, const Scope *scope);

/* NULL if the scope has no such function. It lives in the scope's library. */
Status lower_function(Context *context, Scope *scope, const Symbol *symbol, size_t arity,
                      const Routine **out);

/* Lists of symbols, each once. */
typedef struct {
    const Symbol **items;
    size_t count, capacity;
} Symbols;

typedef struct {
    Symbols all;     /* the names of the session that it uses, as variables or as functions */
    Symbols unbound; /* those used as variables that have no value */
    Symbols changed; /* variables that it may change, apart from the one that it defines */
} Mentions;

/* What the statement itself mentions, and not the functions that it calls. */
Status statement_mentions(Context *context, Scope *scope, const Statement *statement,
                          Mentions *out);
void mentions_free(Mentions *mentions);

#endif
