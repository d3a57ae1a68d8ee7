/* Sets and maps. As a sequence, either gives its keys in ascending order. Several threads may read
 * one at a time. domain/container.h has the operations of the language. */
#ifndef COMBI_VALUE_TABLE_H
#define COMBI_VALUE_TABLE_H

#include "value/list.h"

Value set_new(void);
Value map_new(void);

static inline bool value_is_set(Value value) {
    return value.tag == VALUE_OBJECT && value.object->type->kind == KIND_SET;
}

static inline bool value_is_map(Value value) {
    return value.tag == VALUE_OBJECT && value.object->type->kind == KIND_MAP;
}

static inline bool value_is_table(Value value) {
    return value_is_set(value) || value_is_map(value);
}

/* The key holds nothing deferred. These allocate only if it holds a range, a family or a heap, which
 * finds the list that it stands for. The value is borrowed, and VALUE_NONE if the key is absent. */
Value map_find(Value map, Value key);
/* A map serves too. */
bool set_has(Value set, Value key);

size_t table_count(Value table);
/* Borrowed, until a key comes or goes: the list of the keys, ascending. */
Value table_keys(Value table);
/* Gives each key in no order, borrowed, and then false. Start with *cursor = 0. Before such keys go
 * into another table, reserve room for them: they would crowd the start of a smaller one. */
bool table_next(Value table, size_t *cursor, Value *key);
Status table_copy(Context *context, Value table, Value *out);

/* The rest change a table that nobody else holds. Keys are data, and borrowed. */
Status table_reserve(Context *context, Value table, size_t count);
/* Takes over `item`, which is VALUE_NONE for a set. An equal key that is there already stays. */
Status table_put(Context *context, Value table, Value key, Value item);
/* False if the key is absent. */
bool table_remove(Value table, Value key);
/* Moves a value out, and leaves 0 in its place. VALUE_NONE if the key is absent. */
Value map_take(Value map, Value key);
/* Takes the least member of a set that has one, in amortised logarithmic time. */
Value set_pop(Value set);

#endif
