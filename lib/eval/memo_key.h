/* When two calls are the same call. Arguments that are merely equal will not do: a function can
 * return its argument, and `true`, 1 and hex(1) print differently. */
#ifndef COMBI_EVAL_MEMO_KEY_H
#define COMBI_EVAL_MEMO_KEY_H

#include "ir/ir.h"

/* An argument too long to read at each call goes by its address. */
uint64_t hash_arguments(const Routine *routine, const Value *arguments);

bool same_object(Value left, Value right);

/* Data go by content and form, and deferred values and functions by how they were made. */
static inline bool same_argument(Value left, Value right) {
    return left.tag == right.tag && (left.word == right.word || left.tag == VALUE_NONE ||
                                     (value_is_on_heap(left) && same_object(left, right)));
}

bool same_arguments(const Value *left, const Value *right, size_t count);

bool value_is_too_long_to_read(Value value);
/* Whether copying it would cost more than a call. */
bool value_is_long_container(Value value);

#endif
