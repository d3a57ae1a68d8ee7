/* Plain arithmetic on reals, done in balls, with no value made for any step of it. */
#ifndef COMBI_EVAL_ESTIMATE_H
#define COMBI_EVAL_ESTIMATE_H

#include "eval/walk.h"

/* Gives a truth value or a word if the balls decide one, or an enclosure in the hardware domain. For
 * all else, any error included, the node is evaluated by the walker of its kind. */
Value walk_estimated(const Ir *node, const Frame *frame, Domain *domain);

/* Drops the balls of constants. */
void estimates_forget(Machine *machine);

#endif
