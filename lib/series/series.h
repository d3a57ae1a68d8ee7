/* Power series in one variable, as a domain. Their coefficients are numbers of another domain. */
#ifndef COMBI_SERIES_SERIES_H
#define COMBI_SERIES_SERIES_H

#include "domain/domain.h"

/* For a domain of kind DOMAIN_SERIES: where whatever is free of the variable is evaluated. */
Domain *series_coefficient_domain(Domain *domain);
/* A value of the coefficient domain as one of the series domain. Maps over lists, and leaves alone
 * what is exact, deferred or no number. `coefficient` is borrowed. */
Status series_from_coefficient(Context *context, Domain *domain, Value coefficient, Value *out);

typedef enum {
    SERIES_EXP,
    SERIES_LOG,
    SERIES_SIN,
    SERIES_COS,
    SERIES_TAN,
    SERIES_ATAN,
} SeriesFunction;

/* Computes the function at a number of the coefficient domain, by the name of its built-in. */
typedef Status (*ConstantFunction)(Context *context, Domain *domain, const char *name,
                                   const Value *arguments, size_t count, Value *out);

/* For the `series` hook of a built-in. The argument may be exact, deferred or a number of the domain.
 * Roots need no function of their own: their hooks call domain_power with a fraction. */
Status series_apply(Context *context, Domain *domain, SeriesFunction function, Value argument,
                    Value *out);

/* A function of one variable: `apply` gives a value, usually deferred, for a value of the variable. */
typedef struct {
    Value function;
    ConstantFunction at_constant;
} Expansion;

/* The coefficient of x^n, and the first `count` of them as a list, as numbers of `domain`. */
Status series_coefficient(Context *context, Domain *domain, const Expansion *expansion,
                          mpz_srcptr n, Value *out);
Status series_list(Context *context, Domain *domain, const Expansion *expansion, size_t count,
                   Value *out);

#endif
