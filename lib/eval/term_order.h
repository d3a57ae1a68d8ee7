/* A proof that the terms of an endless sum or product of series start ever later. */
#ifndef COMBI_EVAL_TERM_ORDER_H
#define COMBI_EVAL_TERM_ORDER_H

#include "eval/walk.h"

/* For an IR_FOR in a series domain whose variable takes first, first + step, ... without end: a power
 * below which none of these turns changes the total. It is -INFINITY if nothing shows one. */
Status least_order_of_turns(const Ir *loop, const Frame *frame, Domain *domain, Operation operation,
                            int64_t first, int64_t step, double *order);

/* Whether the node, or a function that it reaches, names a variable of the session that holds a symbol,
 * and passes the test, if there is one. */
bool has_symbolic_constant(const Ir *node, bool (*test)(const void *state, Value constant),
                           const void *state);

#endif
