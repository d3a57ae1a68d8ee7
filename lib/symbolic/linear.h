/* Unknowns that enter only linearly, and systems of equations in them. */
#ifndef COMBI_SYMBOLIC_LINEAR_H
#define COMBI_SYMBOLIC_LINEAR_H

#include "domain/domain.h"

/* A value that can be added and scaled. Those of different families, by context_serial, do not mix. */
Value unknown_new(uint64_t family, size_t index);

/* The value, which may be deferred, as a row: a list with an index and a coefficient for each term. The
 * constant has the index -1. Indices may repeat, and coefficients be deferred. */
Status linear_row(Context *context, uint64_t family, Value value, Value *out);

/* The list of the unknowns from `first` on, each of which equals its row. It waits. */
Value deferred_solution(Value rows, size_t first);

#endif
