/* Asking for a value modulo m, and what else can be learnt of a value without building it. All of
 * these take exact values as well as deferred ones. */
#ifndef COMBI_DOMAIN_REDUCE_H
#define COMBI_DOMAIN_REDUCE_H

#include "domain/domain.h"

/* Fails unless the plain rational is a positive integer. */
Status require_modulus(Context *context, Value modulus);
/* `value mod m`, for a positive integer m. Maps over lists. */
Status reduce_value(Context *context, Value value, Value modulus, Value *out);
/* The same, but a denominator with no inverse is STATUS_NOT_UNIT, and a real STATUS_IRRATIONAL. */
Status try_reduce_value(Context *context, Value value, Value modulus, Value *out);
/* `value % divisor`, for a rational divisor: value - divisor * floor(value / divisor). */
Status remainder_value(Context *context, Value value, Value divisor, Value *out);

/* What a cheap and cautious evaluation shows. */
typedef struct {
    double low, high;     /* enclose the value; may be infinite */
    uint64_t denominator; /* the value times this is an integer; 0 if no such number is known */
} Bounds;

Status bounds_of(Context *context, Value value, Bounds *bounds);
/* Fails with STATUS_UNDEFINED if it is no integer, and STATUS_REFUSED if that cannot be settled.
 * `what` names it in the message. On success `bounds`, which may be NULL, is filled in. */
Status require_integer(Context *context, Value value, const char *what, Bounds *bounds);

#endif
