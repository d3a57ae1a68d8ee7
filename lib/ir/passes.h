/* The analyses that complete the IR. They fail only if the stack is past the memory limit. */
#ifndef COMBI_IR_PASSES_H
#define COMBI_IR_PASSES_H

#include "base/stack.h"
#include "ir/ir.h"

/* Numbers the slots in the order in which they are bound, and sums up each node's children. `numbers`
 * has a place for each provisional slot, and holds 1 + the number of those that are parameters. */
Status summarise(Context *context, Routine *routine, uint32_t *numbers);

/* These take a whole component, in this order. */
Status find_recursion(Context *context, Routine *const *routines, size_t count);
Status find_exactness(Context *context, Routine *const *routines, size_t count);
Status find_moves(Context *context, Routine *routine);

/* For find_moves. The slots that are handed to a call, or that get a part of a table which changes. */
Status find_sharers(Context *context, Routine *routine, SlotSet *out);
/* Marks the reads of T[k] in `T[k] = f(T[k])` and `row = T[k]; ...; T[k] = row`. */
Status find_put_backs(Context *context, Routine *routine);

/* A pass over a tree of any height calls itself through this. */
typedef Status (*Visit)(void *state, Ir *node);
Status visit_further(Context *context, Visit visit, void *state, Ir *node);

static inline Status visit_child(Context *context, Visit visit, void *state, Ir *node) {
    return stack_is_low(&context->stack) ? visit_further(context, visit, state, node)
                                         : visit(state, node);
}

/* Whether the built-in's argument is among those of a `carries` or a `measures`. */
static inline bool is_among(uint8_t arguments, size_t index) {
    return arguments >> (index < 7 ? index : 7) & 1;
}

#endif
