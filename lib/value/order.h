/* Hashing and order for settled values. domain/compare.h orders deferred ones too. */
#ifndef COMBI_VALUE_ORDER_H
#define COMBI_VALUE_ORDER_H

#include "value/value.h"

static inline uint64_t hash_combine(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* What value_hash gives for a word. */
static inline uint64_t hash_word(int64_t word) {
    return hash_combine(1, (uint64_t)word);
}

/* Data is what these functions tell apart by its content: exact numbers, objects of a kind, and lists
 * of data. Anything else goes by its address: so do ranges, families and heaps, which may be too long
 * to read here, where nothing can fail. value_listed makes data of them. */
bool value_is_data(Value value);
uint64_t value_hash(Value value);
/* A total order that agrees with the hash: first by kind, then numbers by size and the rest in
 * dictionary order. Negative, zero or positive. */
int value_order(Value left, Value right);
/* Of a settled value. A range, a family, a generator or a heap is of the kind of the list that it
 * stands for. */
ValueKind value_kind(Value value);

/* In linear time. Without a context it cannot fail. */
Status words_sort(Context *context, int64_t *words, size_t count);
/* Puts an unshared list in the order of value_order. Equal items may change places. */
void list_sort(Value list);

#endif
