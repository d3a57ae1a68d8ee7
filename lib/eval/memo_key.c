#include "eval/memo_key.h"

#include "value/number.h"
#include "value/order.h"
#include "value/range.h"

/* A tree whose branches are shared may hold far more lists than could be visited. */
enum { SHORT_LIST = 32, MOST_INNER_LISTS = 4096 };

void key_hasher_clear(KeyHasher *hasher) {
    for (size_t i = 0; i < KEPT_HASHES; i++)
        value_release(hasher->latest_first[i].list);
    *hasher = (KeyHasher){0};
}

static uint64_t hash_argument(Value value, unsigned *lists_left) {
    if (value.tag == VALUE_WORD)
        return (uint64_t)value.word;
    const Range *range = value_range(value);
    if (range)
        return hash_combine(hash_combine(value_hash(range->first), value_hash(range->step)),
                            range->count.tag == VALUE_NONE ? 0 : value_hash(range->count));
    if (value.tag != VALUE_LIST)
        return value_hash(value);
    const List *list = value_list(value);
    uint64_t hash = hash_combine(list->depth, list->count << 16);
    if (*lists_left == 0)
        return hash;
    --*lists_left;
    for (size_t i = 0; i < list->count; i++)
        hash = hash_combine(hash, hash_argument(list_at(list, i), lists_left));
    return hash;
}

static uint64_t hash_long_list(KeyHasher *hasher, Value list) {
    struct KeptHash *kept = hasher->latest_first;
    size_t place = 0;
    while (place + 1 < KEPT_HASHES && kept[place].list.object != list.object)
        place++;
    struct KeptHash found = kept[place];
    if (found.list.object != list.object) {
        value_replace(&found.list, value_retain(list));
        found.hash = hash_argument(list, &(unsigned){MOST_INNER_LISTS});
    }
    memmove(kept + 1, kept, place * sizeof *kept);
    *kept = found;
    return found.hash;
}

uint64_t hash_arguments(KeyHasher *hasher, const Value *arguments, size_t count) {
    uint64_t hash = 1;
    for (size_t i = 0; i < count; i++) {
        const Value argument = arguments[i];
        const bool is_long =
            argument.tag == VALUE_LIST &&
            (value_list(argument)->depth > 1 || value_list(argument)->count > SHORT_LIST);
        hash = hash_combine(hash, is_long ? hash_long_list(hasher, argument)
                                          : hash_argument(argument, &(unsigned){1}));
    }
    return hash_combine(hash, count);
}

static bool same_argument(Value left, Value right) {
    if (left.tag != right.tag)
        return false;
    if (left.tag == VALUE_NONE || left.word == right.word)
        return true;
    if (left.tag == VALUE_BIG || left.tag == VALUE_FRACTION)
        return value_compare_rationals(left, right) == 0;
    if (left.tag == VALUE_FORMATTED)
        return strcmp(value_form(left), value_form(right)) == 0 &&
               same_argument(value_plain(left), value_plain(right));
    if (left.tag == VALUE_LIST) {
        const List *a = value_list(left), *b = value_list(right);
        bool same = a->count == b->count;
        for (size_t i = 0; same && i < a->count; i++)
            same = same_argument(list_at(a, i), list_at(b, i));
        return same;
    }
    const Range *a = value_range(left), *b = value_range(right);
    return a && b && same_argument(a->first, b->first) && same_argument(a->step, b->step) &&
           same_argument(a->count, b->count);
}

bool same_arguments(const Value *left, const Value *right, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!same_argument(left[i], right[i]))
            return false;
    return true;
}
