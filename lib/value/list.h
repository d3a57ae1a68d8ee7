/* Lists, and sequences in general: lists, ranges, generators, streams of primes and families. */
#ifndef COMBI_VALUE_LIST_H
#define COMBI_VALUE_LIST_H

#include "value/value.h"

/* Item i has the payload words[i] and the tag tags[i & tag_mask]. Machine code reads these fields, and
 * writes the items of an unshared list. */
typedef struct {
    Object object;
    size_t count, capacity;
    int64_t *words;
    uint8_t *tags;
    size_t tag_mask; /* 0 until two items differ in their tags, and SIZE_MAX from then on */
    /* These three hold for any depth. After an item is replaced they may overstate. */
    uint32_t depth; /* 1 if no item is a list */
    bool has_deferred, has_inexact;
    uint8_t common_tag; /* what `tags` points to while the mask is 0 */
} List;

static inline List *value_list(Value list) {
    return (List *)list.object;
}

/* Borrowed. */
static inline Value list_at(const List *list, size_t index) {
    return (Value){.tag = list->tags[index & list->tag_mask], .word = list->words[index]};
}

/* If so, and it is unshared, `words` may be written, and `count` set to anything up to the capacity.
 * A new list is such a one. A list that once held something else may say no. */
static inline bool list_is_words(const List *list) {
    return list->tag_mask == 0 && list->common_tag == VALUE_WORD;
}

/* Ask list_afford first if the capacity can be large. */
Value list_new(size_t capacity);
Status list_afford(Context *context, double count);
/* Retains the values. */
Value list_of(const Value *values, size_t count);
/* Takes over both. */
Value list_pair(Value first, Value second);

/* The rest change a list that nobody else holds, and take over `item`. */
void list_push(Value list, Value item);
/* The same, within the limits on memory and nesting. The item is released on failure. */
Status list_append(Context *context, Value list, Value item);
void list_set(Value list, size_t index, Value item);
/* Releases the items from `count` on. */
void list_truncate(Value list, size_t count);
void list_reverse(Value list);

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
