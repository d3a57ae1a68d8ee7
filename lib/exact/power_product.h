/* A product of powers of words, gathered one at a time. A base is filed under each bit of its
 * exponent, and the product is then built by squaring and multiplying. */
#ifndef COMBI_EXACT_POWER_PRODUCT_H
#define COMBI_EXACT_POWER_PRODUCT_H

#include "exact/natural.h"

/* Words multiplied into leaves of a fixed number of limbs. */
typedef struct {
    uint64_t pending; /* a limb's worth that is in no leaf yet; 0 for none */
    uint64_t *leaves;
    size_t count, capacity;
    size_t filled; /* limbs of the last leaf */
} Pile;

/* Start from {.radix = ...}. */
typedef struct {
    Radix radix;
    uint64_t twos, fives; /* kept apart, as they may become zeros at the end */
    Pile piles[64];
} PowerProduct;

void powers_free(PowerProduct *powers);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_POWERS(name, target)                                                                 \
    SCOPED(powers_free) PowerProduct name = {.radix = (target)->radix}

/* The base must be a positive limb, and the whole product one that has been afforded. */
void powers_add(PowerProduct *powers, uint64_t base, uint64_t exponent);
/* Moves everything out of `other`. */
void powers_merge(PowerProduct *powers, PowerProduct *other);
Status powers_finish(const Target *target, PowerProduct *powers, bool negative);

#endif
