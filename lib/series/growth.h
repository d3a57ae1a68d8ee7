/* What can be said of a term for all the turns of a loop from some turn on. With t the number of turns
 * since that one, bounds are polynomials in t >= 0, so that k^2 - k is seen to grow as k^2 does.
 * Everything here errs only by knowing less. */
#ifndef COMBI_SERIES_GROWTH_H
#define COMBI_SERIES_GROWTH_H

#include "domain/domain.h"

enum { CURVE_TERMS = 5 };
/* Stands for any larger bound, and for the order of zero. */
#define FAR_ORDER (INT64_C(1) << 40)

/* A polynomial in t over a positive divisor. With a divisor of 0, as in {0}, it bounds nothing. */
typedef struct {
    int64_t terms[CURVE_TERMS], divisor;
} TurnCurve;

typedef struct {
    TurnCurve low, high;
} Envelope;

/* The least that it is for any t; -INFINITY if that does not show. */
double curve_least(TurnCurve a);
TurnCurve curve_constant(int64_t number);
Envelope envelope_exactly(int64_t top, int64_t bottom);
/* first + step t. */
Envelope envelope_of_line(int64_t first, int64_t step);
bool envelope_is_integer(Envelope a, int64_t *integer);
Envelope envelope_operate(Operation operation, Envelope a, Envelope b);

/* A series, or a number. {0} knows nothing. */
typedef struct {
    Envelope order; /* the power of its first term; `high` holds unless it is zero */
    bool is_nonzero;
    bool is_number; /* it is free of the variable, and lies within `value` */
    Envelope value;
    bool has_constant; /* it is `constant`, plus something whose order is at least `excess` */
    int64_t constant;
    TurnCurve excess;
} Growth;

Growth growth_of_number(Envelope value);
/* Of a plain rational, or a number of a series domain. */
Status growth_of_value(Domain *domain, Value value, Growth *out);
Growth growth_operate(Operation operation, Growth a, Growth b);
Growth growth_power(Growth base, Growth exponent);
/* For an outer series that does not vary. */
Growth growth_compose(Growth outer, Growth inner);
/* Holds for both. */
Growth growth_either(Growth a, Growth b);
/* The sum or the product of so many, or of none if the count is negative. */
Growth growth_repeat(Operation operation, Growth a, Envelope count);
/* The least order of a term of a sum, or of a factor of a product less 1. May be -INFINITY. */
double growth_distance(Operation operation, Growth a);

#endif
