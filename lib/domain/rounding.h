/* Questions about real or huge numbers that enclosures decide. Each takes exact values as well as
 * deferred ones, and fails with STATUS_REFUSED if neither precision nor the exact value settles it. */
#ifndef COMBI_DOMAIN_ROUNDING_H
#define COMBI_DOMAIN_ROUNDING_H

#include "domain/domain.h"

enum { DEFAULT_DIGITS = 20, DEFAULT_PRECISION = 123 /* the bits at which they are first tried */ };

/* A formatted number with that many significant digits, at least 1. Maps over containers, and leaves
 * truth values, texts, games and pictures alone. */
Status approximate_value(Context *context, Value value, size_t digits, Value *out);
/* The same, with that many places after the point. */
Status fixed_value(Context *context, Value value, size_t places, Value *out);
/* The exact value, but for irrational numbers, which are rounded to DEFAULT_DIGITS. */
Status value_for_printing(Context *context, Value value, Value *out);

/* `order` is negative, zero or positive. */
Status compare_reals(Context *context, Value left, Value right, int *order);
/* Decides more than compare_reals, since a differing residue proves two numbers unequal. */
Status equate_reals(Context *context, Value left, Value right, bool *equal);

typedef enum { ROUND_FLOOR, ROUND_CEILING, ROUND_NEAREST /* ties away from zero */ } Rounding;

/* An exact integer. */
Status floor_value(Context *context, Value value, Value *out);
/* An integer of the domain: one too large to build is enclosed or reduced. */
Status round_in(Context *context, Value value, Rounding rounding, Domain *domain, Value *out);

/* The number of decimal digits of an integer; 1 for 0. */
Status count_digits(Context *context, Value integer, Value *out);

/* For drawing: the value or its log10, to some 15 digits. It is infinite if no double holds it, and
 * NAN for the logarithm of a number that is not positive. */
Status estimate_value(Context *context, Value value, bool takes_logarithm, double *out);

#endif
