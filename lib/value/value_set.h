/* Distinct values, numbered in the order in which they came, and told apart by value_order. */
#ifndef COMBI_VALUE_VALUE_SET_H
#define COMBI_VALUE_VALUE_SET_H

#include "value/value.h"

/* Start from {0}. It holds fewer than 2^31 values. */
typedef struct {
    Value *items;
    size_t count, capacity;
    uint64_t *slots; /* the high half of a hash, above 1 + an index; 0 if empty */
    unsigned slot_bits;
} ValueSet;

/* What a set costs for each value, beside what the value holds. */
enum { VALUE_SET_ITEM_BYTES = 56 };

/* The number of the value, which is retained if it is new. */
size_t value_set_add(ValueSet *set, Value value);
/* The number of the value, or set->count if it is absent. */
size_t value_set_find(const ValueSet *set, Value value);
void value_set_clear(ValueSet *set);

#endif
