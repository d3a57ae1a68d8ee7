/* The state of the evaluator on one thread. */
#ifndef COMBI_EVAL_MACHINE_H
#define COMBI_EVAL_MACHINE_H

#include "base/stack.h"
#include "builtin/dispatch.h"
#include "eval/memo.h"
#include "eval/scope.h"

/* What is known of a function with one number of arguments, in one epoch. */
typedef struct {
    const Symbol *symbol;
    uint64_t epoch;
    size_t arity;
    size_t active;     /* calls in progress */
    bool is_recursive; /* it has been called while it was active */
    Memo memo;
    Value as_value;   /* the function as an argument, once it has been one */
    Value recurrence; /* what eval/recurrence.c has learnt */
} Record;

/* How far the outermost loop has come. */
typedef struct {
    double total; /* 0 if unknown */
    uint64_t done;
} Progress;

typedef struct Machine {
    FormulaRunner runner;
    Context *context;
    Stack stack;
    Domain exact, eager;
    size_t depth;                    /* of calls */
    const struct Landmark *landmark; /* one of those calls, or NULL */
    uint32_t ticks;                  /* until the next look at the clock */
    uint32_t ticks_per_poll;
    double last_poll;         /* on context_clock */
    uint64_t polls;           /* how many such looks there have been */
    Progress *progress;       /* NULL outside all loops */
    uint64_t recursions;      /* counts the calls that use a memo */
    unsigned floor_divisions; /* in progress, on values that were not built */

    /* The session's own scope, which must not be held on to; and a snapshot of it, made on demand,
     * for the statement in progress. */
    const Scope *live;
    const Statement *statement;
    Scope *snapshot;

    Record **records; /* a hash table */
    size_t record_count, record_capacity;

    /* The formulas of built-ins, parsed on first use. */
    SymbolTable formula_symbols;
    struct Formula *formulas;
} Machine;

/* It becomes context->machine. */
Machine *machine_new(Context *context);
void machine_free(Machine *machine);
/* Frees all that was remembered of functions. None may be active. */
void machine_forget(Machine *machine);

void machine_start_statement(Machine *machine, const Statement *statement);

Record *machine_add_record(Machine *machine, const Symbol *symbol, uint64_t epoch, size_t arity);

static inline Record **machine_record_place(const Machine *machine, const Symbol *symbol,
                                            uint64_t epoch, size_t arity) {
    for (size_t i = symbol->id + 0x9e3779b1 * epoch;; i++) {
        Record **place = &machine->records[i & (machine->record_capacity - 1)];
        if (!*place ||
            ((*place)->symbol == symbol && (*place)->epoch == epoch && (*place)->arity == arity))
            return place;
    }
}

static inline Record *machine_record(Machine *machine, const Symbol *symbol, uint64_t epoch,
                                     size_t arity) {
    Record *record = *machine_record_place(machine, symbol, epoch, arity);
    return record ? record : machine_add_record(machine, symbol, epoch, arity);
}

/* A scope with the same meaning that may be kept. Borrowed. */
Scope *machine_lasting_scope(Machine *machine, Scope *scope);

Status machine_poll(Machine *machine);
/* Once for each turn of a loop, and each call. */
static inline Status machine_tick(Machine *machine) {
    return --machine->ticks > 0 ? STATUS_OK : machine_poll(machine);
}

#endif
