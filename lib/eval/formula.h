/* Built-in functions that are written in combi's own language. */
#ifndef COMBI_EVAL_FORMULA_H
#define COMBI_EVAL_FORMULA_H

#include "builtin/dispatch.h"
#include "eval/machine.h"

/* NULL if no clause takes so many arguments. */
Status formula_routine(Context *context, const Entry *entry, size_t count, const Routine **out);
Status formula_run(const Call *call, const Entry *entry, Value *out);
Value formula_define(const Text *clauses);
void formulas_free(Machine *machine);

#endif
