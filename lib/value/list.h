/* Lists, and sequences in general: ranges, generators, families, sets, texts and the like. */
#ifndef COMBI_VALUE_LIST_H
#define COMBI_VALUE_LIST_H

#include "value/number.h"

/* Item i has the payload words[i] and the tag tags[i & tag_mask]. Machine code reads these fields, and
 * writes the items of an unshared list. */
typedef struct {
    Object object;
    size_t count, capacity;
    int64_t *words;
    uint8_t *tags;
    size_t tag_mask; /* 0 until two items differ in their tags, and SIZE_MAX from then on */
    /* These three hold for any depth. After an item is replaced they may overstate. */
    uint32_t depth; /* 1 if no item is a container */
    bool has_deferred, has_inexact;
    uint8_t common_tag; /* what `tags` points to while the mask is 0 */
    bool has_gap : 1;   /* words[-1] then says how many items list_drop has passed over */
    bool is_matrix : 1; /* it may be added and scaled; copies and maps of it are so too */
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

/* Overwrites an item without releasing it, with one that has been in the same list. */
static inline void list_move(const List *list, size_t index, Value item) {
    list->words[index] = item.word;
    if (list->tag_mask)
        list->tags[index] = (uint8_t)item.tag;
}

static inline Contents value_contents(Value value) {
    if (value.tag == VALUE_LIST) {
        const List *list = value_list(value);
        return (Contents){list->depth, list->has_deferred, list->has_inexact};
    }
    if (value.tag == VALUE_OBJECT && value.object->type->contents)
        return value.object->type->contents(value.object);
    return (Contents){0, value_plain(value).tag == VALUE_DEFERRED,
                      value.tag == VALUE_RESIDUE || value.tag == VALUE_INEXACT};
}

static inline bool value_holds_deferred(Value value) {
    return value_contents(value).has_deferred;
}

static inline bool value_holds_inexact(Value value) {
    return value_contents(value).has_inexact;
}

/* Whether a container may take in what has these contents. */
static inline Status afford_nesting(Context *context, Contents contents) {
    return contents.depth < MAX_NESTING
               ? STATUS_OK
               : FAIL(context, STATUS_STOPPED, "lists are nested more than %d deep", MAX_NESTING);
}

/* Fails with STATUS_REFUSED past the memory limit. The noun is as "a set". */
Status afford_container(Context *context, const char *noun, double count, double bytes);

/* Ask list_afford first if the capacity can be large. */
Value list_new(size_t capacity);
Status list_afford(Context *context, double count);
/* Retains the values. */
Value list_of(const Value *values, size_t count);
Value list_copy(Value list);
/* Takes over both. */
Value list_pair(Value first, Value second);

/* The rest change a list that nobody else holds, and take over `item`. */
void list_push(Value list, Value item);
/* The same, within the limits on memory and nesting. The item is released on failure. */
Status list_append(Context *context, Value list, Value item);
void list_set(Value list, size_t index, Value item);
/* Moves an item out. Until list_set fills the hole, the list may only be released. */
Value list_take(Value list, size_t index);
/* Moves an item out, and the later ones up. */
Value list_cut(Value list, size_t index);
/* Releases the first `count` items, without moving the others. */
void list_drop(Value list, size_t count);
/* Releases the items from `count` on. */
void list_truncate(Value list, size_t count);
void list_reverse(Value list);

/* Gets each item, borrowed. Any status but STATUS_OK ends the walk, and is what the walk returns. */
typedef Status (*Visitor)(void *state, Value item);

Status list_walk(Context *context, const List *list, size_t start, Visitor visit, void *state);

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
/* Fails with STATUS_UNDEFINED. */
Status index_out_of_range(Context *context, mpz_srcptr index, mpz_srcptr length);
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
/* A list that has the first `count` items, or all if there are fewer. SIZE_MAX asks for all. */
Status sequence_prefix(Context *context, Value sequence, size_t count, Value *out);

/* Whether value_map takes it. A text has none: its items are texts again. */
static inline bool value_has_parts(Value value) {
    return value_is_on_heap(value) && value.tag != VALUE_TEXT &&
           (value.object->type->map || value.object->type->sequence);
}

/* Transforms the parts one level down, by ObjectType.map, or else into a list. */
Status value_map(Context *context, Value value, Transform transform, void *state, Value *out);
/* The value with a list for each range, family, generator or heap in it, at any depth. */
Status value_listed(Context *context, Value value, Value *out);

#endif
