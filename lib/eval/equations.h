/* solve(E): recursive definitions read as linear equations. */
#ifndef COMBI_EVAL_EQUATIONS_H
#define COMBI_EVAL_EQUATIONS_H

#include "eval/walk.h"

Status equations_solve(const Call *call, Value *out);

/* Stands in for each call of a recursive routine while machine->equations is set. `run` evaluates its
 * body. It gives VALUE_NONE if the call is to run as usual. */
Value equations_call(const Routine *routine, const Frame *frame, Domain *domain,
                     Value (*run)(const Routine *routine, const Frame *frame, Domain *domain));

#endif
