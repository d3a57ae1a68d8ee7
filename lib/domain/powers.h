/* A product of powers of positive integers, with integer exponents of any size. */
#ifndef COMBI_DOMAIN_POWERS_H
#define COMBI_DOMAIN_POWERS_H

#include "domain/domain.h"

typedef struct {
    Value base, exponent;
} Power;

/* Start from {0}. */
typedef struct {
    size_t count, capacity;
    Power *items;
} Powers;

void powers_clear(Powers *powers);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_POWERS(name) SCOPED(powers_clear) Powers name = {0}
/* Takes over both values. */
void powers_push(Powers *powers, Value base, Value exponent);
/* Pushes each prime power of a positive integer, raised to the exponent. */
Status powers_push_factors(Context *context, Powers *powers, Value integer, Value exponent);
/* Sorts by base, joins equal bases, and drops the powers that are 1. */
void powers_normalise(Powers *powers);
/* The product, as a plain rational. */
Status powers_build(Context *context, const Powers *powers, Value *out);

/* total + left * right, for integers, with no limit on size. Takes over `total`. */
Value exponent_add_product(Value total, Value left, Value right);

static inline Value exponent_product(Value left, Value right) {
    return exponent_add_product(value_word(0), left, right);
}

#endif
