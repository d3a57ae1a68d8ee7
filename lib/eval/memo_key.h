/* When two calls are the same call. Arguments that are merely equal will not do: a function can
 * return its argument, and `true`, 1 and hex(1) print differently. */
#ifndef COMBI_EVAL_MEMO_KEY_H
#define COMBI_EVAL_MEMO_KEY_H

#include "value/value.h"

enum { KEPT_HASHES = 4 };

/* The hashes of the latest long lists, since a recursion often hands one down unchanged. Holding a
 * list keeps it from being changed in place. Starts as {0}. */
typedef struct {
    struct KeptHash {
        Value list;
        uint64_t hash;
    } latest_first[KEPT_HASHES];
} KeyHasher;

void key_hasher_clear(KeyHasher *hasher);
uint64_t hash_arguments(KeyHasher *hasher, const Value *arguments, size_t count);
/* Numbers, lists and ranges go by content and form; anything else by address. */
bool same_arguments(const Value *left, const Value *right, size_t count);

#endif
