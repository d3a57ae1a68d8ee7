/* What built-ins need to take polynomials. */
#ifndef COMBI_BUILTIN_SYMBOLIC_CALL_H
#define COMBI_BUILTIN_SYMBOLIC_CALL_H

#include "builtin/registry.h"
#include "symbolic/symbolic.h"

/* `symbolic` hooks. The first runs the built-in's recipe, or its formula. */
Status symbolic_by_formula(const Call *call, Value *out);
Status symbolic_numerator(const Call *call, Value *out);
Status symbolic_denominator(const Call *call, Value *out);
Status symbolic_qbinom(const Call *call, Value *out);

/* For an `e` that a `b` may follow: its value in the domain, with the name as its symbol. */
Status call_expression(const Call *call, Domain *domain, Value *out);
/* Fails unless the argument, an exact integer, is a prime. */
Status call_require_prime(const Call *call, size_t index);
/* `factor` of a polynomial. Passes with STATUS_UNABLE if the argument is none. */
Status call_factor_polynomial(const Call *call, Value *out);
/* *total = gcd(*total, item), or their lcm, for exact polynomials. */
Status call_fold_polynomial(const Call *call, bool is_lcm, Value *total, Value item);

/* Stands for a `b` whose name has a value: gives that if it is a symbol, else its second argument. */
extern const Entry bound_name_entry;
/* The same, but it also gives what depends on the variable of a series. */
extern const Entry bound_variable_entry;

#endif
