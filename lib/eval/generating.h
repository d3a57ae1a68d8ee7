/* What only a power series can be: an endless sum or product, and a definition that needs its own
 * value. */
#ifndef COMBI_EVAL_GENERATING_H
#define COMBI_EVAL_GENERATING_H

#include "eval/walk.h"

/* For an IR_FOR over an endless range, whose sink is a total. It gives STATUS_UNABLE unless the terms
 * are series, and STATUS_SYMBOLIC if the domain is not theirs. */
Status total_endless_series(const Ir *loop, const Frame *frame, Domain *domain,
                            const Value bounds[3]);

Value walk_equation(const Ir *node, const Frame *frame, Domain *domain);

#endif
