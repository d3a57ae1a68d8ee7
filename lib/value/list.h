/* Lists, and sequences in general: lists, ranges, generators, streams of primes and families. */
#ifndef COMBI_VALUE_LIST_H
#define COMBI_VALUE_LIST_H

#include "value/value.h"

typedef struct {
    Object object;
    size_t count, capacity;
    uint32_t depth;                 /* 1 if no item is a list */
    bool has_deferred, has_inexact; /* at any depth */
    Value *items;
} List;

/* Ask list_afford first if the capacity can be large. */
Value list_new(size_t capacity);
Status list_afford(Context *context, double count);
/* Takes over `item`. Only for a list that nobody else holds yet. Where an unshared list's items are
 * words, they may also be overwritten in place, and its count set to anything up to its capacity. */
void list_push(Value list, Value item);
/* The same, within the limits on memory and nesting. The item is released on failure. */
Status list_append(Context *context, Value list, Value item);
/* Retains the values. */
Value list_of(const Value *values, size_t count);
/* Takes over both. */
Value list_pair(Value first, Value second);

static inline List *value_list(Value list) {
    return (List *)list.object;
}

/* Gets each item, borrowed. Any status but STATUS_OK ends the walk, and is what the walk returns. */
typedef Status (*Visitor)(void *state, Value item);

typedef struct Total Total;

/* Any function but `walk` may be NULL; the sequence_ functions then manage by walking. */
struct SequenceType {
    /* `domain` may be ignored. If it is not NULL, the visitor will take numbers of that domain. */
    Status (*walk)(Context *context, Object *self, Domain *domain, Visitor visit, void *state);
    Status (*length)(Context *context, Object *self, mpz_ptr length);
    /* The index is in range, counted from 0. */
    Status (*item)(Context *context, Object *self, mpz_srcptr index, Value *out);
    Status (*contains)(Context *context, Object *self, Value exact, bool *found);
    bool (*is_endless)(const Object *self);
    /* Says that every item will be wanted, to one that learns its length only as it goes. */
    void (*expect_end)(Object *self);
    /* True if the index, which is >= 0, is in range for sure. It spares a length that is costly. */
    bool (*surely_has)(const Object *self, mpz_srcptr index);
    /* Adds all the items to a total, by some faster way than a walk. */
    Status (*fold)(Context *context, Object *self, Total *total);
};

static inline bool value_is_sequence(Value value) {
    return value_is_on_heap(value) && value.object->type->sequence;
}

/* Items may be deferred. Returns STATUS_DONE if the visitor did. Heeds interruption. */
Status sequence_walk(Context *context, Value sequence, Domain *domain, Visitor visit, void *state);
bool sequence_is_endless(Value sequence);
Status sequence_length(Context *context, Value sequence, mpz_ptr length);
/* A negative index counts from the end. */
Status sequence_item(Context *context, Value sequence, mpz_srcptr index, Value *out);
/* Fails if the sequence has no end. A generator may fail later instead, in its walk. */
Status sequence_require_end(Context *context, Value sequence);
/* Refuses a loop that no machine would finish. One that is merely long shows its progress instead,
 * and can be interrupted. */
Status afford_turns(Context *context, double turns);
/* The same for a walk over all the items. */
Status sequence_afford_walk(Context *context, Value sequence);
/* Refuses a length that is known and past the memory limit. `length`, or NULL, gets it, or 0. */
Status sequence_afford_list(Context *context, Value sequence, size_t *length);
/* Refuses one that is endless or too long. */
Status sequence_to_list(Context *context, Value sequence, Value *out);
/* The same, but always a new list, whose items may be numbers of the domain. */
Status sequence_collect(Context *context, Value sequence, Domain *domain, Value *out);

#endif
