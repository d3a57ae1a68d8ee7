/* Hashing and order for settled values. domain/compare.h orders deferred ones too. */
#ifndef COMBI_VALUE_ORDER_H
#define COMBI_VALUE_ORDER_H

#include "value/value.h"

static inline uint64_t hash_combine(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* Numbers and lists by content; other objects by address. */
uint64_t value_hash(Value value);
/* A total order that agrees with the hash: numbers by size, then lists in dictionary order, then
 * other objects by address. Negative, zero or positive. */
int value_order(Value left, Value right);

#endif
