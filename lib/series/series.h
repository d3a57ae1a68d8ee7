/* Power series in one variable, as a domain. Their coefficients are numbers of another domain. */
#ifndef COMBI_SERIES_SERIES_H
#define COMBI_SERIES_SERIES_H

#include "domain/domain.h"

/* For a domain of kind DOMAIN_SERIES: where whatever is free of the variable is evaluated. */
Domain *series_coefficient_domain(Domain *domain);
/* A value of the coefficient domain as one of the series domain. Maps over lists, and leaves alone
 * what is exact, deferred or no number. `coefficient` is borrowed. */
Status series_from_coefficient(Context *context, Domain *domain, Value coefficient, Value *out);

/* The variable, as a deferred value that only this domain, and one within it, can evaluate. */
Value series_variable(const Domain *domain);
/* Whether it plainly is or holds something in a symbol or the variable of a series. It is not evaluated. */
bool value_holds_variable(Value value);
/* Whether a value that has been evaluated in a series domain is a series, and no constant. */
bool series_varies(Value value);
/* value_in for a series domain, which also makes a series of a polynomial or a rational function. */
Status series_argument(Domain *domain, Value value, Value *out);
/* A value that is free of the variable, as one of the coefficient domain. */
Status series_constant(Domain *domain, Value value, Value *out);
/* In a series domain, where an operand is a polynomial or a rational function. */
Status series_operate_symbolic(Domain *domain, Operation operation, Value left, Value right,
                               Value *out);
/* The same for a power, but in any domain: it is a series unless the exponent is an integer. */
Status series_power_symbolic(Context *context, Domain *domain, Value base, Value exponent,
                             Value *out);
/* Fails with STATUS_SYMBOLIC. */
Status variable_is_no_number(Context *context);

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

/* These take values as series_apply does. `variable` is what the series is taken to be a function of. */
Status series_derivative(Domain *domain, Value series, Value variable, Value *out);
Status series_integral(Domain *domain, Value series, Value variable, Value *out);
Status series_revert(Domain *domain, Value series, Value variable, Value *out);
Status series_substitute(Domain *domain, Value series, Value variable, Value value, Value *out);
/* Transforms each coefficient, in their own domain. It must take 0 to 0. The state is retained. */
typedef Status (*CoefficientMap)(Context *context, Domain *domain, Value state, Value coefficient,
                                 Value *out);
Status series_map(Domain *domain, Value series, CoefficientMap map, Value state, Value *out);
/* The parameters are lists of numbers that are free of the variable. */
Status series_hypergeometric(Domain *domain, Value upper, Value lower, Value argument, Value *out);

/* Takes term k of that series at 1 on to term k + 1, in any domain. */
Status hypergeometric_step(Context *context, Domain *domain, Value upper, Value lower, int64_t k,
                           Value *term);

/* An endless sum or product, of which some first turns have been taken. `rest` gives the total of
 * enough of the others to be right below x^order. */
typedef struct EndlessTotal EndlessTotal;
struct EndlessTotal {
    Object object;
    Status (*rest)(Context *context, EndlessTotal *self, Domain *domain, int64_t order, Value *out);
};

/* The whole rest, which is 0 or 1 up to x^order. */
Status series_endless_rest(Domain *domain, EndlessTotal *total, bool is_product, int64_t order,
                           Value *out);

/* A definition that needs its own value, as a function of one of its arguments. */
typedef struct SeriesEquation SeriesEquation;
struct SeriesEquation {
    Object object;
    const char *name;
    bool (*is_same)(const SeriesEquation *self, const SeriesEquation *other);
    /* Its right side, for the variable. */
    Status (*evaluate)(Context *context, SeriesEquation *self, Domain *domain, Value variable,
                       Value *out);
};

/* Its solution at the argument. While it is being solved, this gives what is known so far. */
Status series_solution(Domain *domain, SeriesEquation *equation, Value argument, Value *out);

/* A function of one variable: `apply` gives a value, usually deferred, for a value of the variable. */
typedef struct {
    Value function;
    ConstantFunction at_constant;
    Value symbol; /* which stands for the variable too */
} Expansion;

/* The coefficient of x^n, and the first `count` of them as a list, as numbers of `domain`. Calls
 * with the same expansion share their work. */
Status series_coefficient(Context *context, Domain *domain, const Expansion *expansion,
                          mpz_srcptr n, Value *out);
Status series_list(Context *context, Domain *domain, const Expansion *expansion, size_t count,
                   Value *out);

/* values.c: what waits for a symbol, as exp(x) does, is a series. */

/* Makes each such part of the value into its first terms, as they print. */
Status series_for_printing(Context *context, Value value, ConstantFunction at_constant, Value *out);
/* Fails with STATUS_REFUSED if there is a proof of neither. */
Status series_equal(Context *context, Value left, Value right, ConstantFunction at_constant,
                    bool *is_equal);

#endif
