#include "groups/permutation.h"

#include "value/print.h"

bool permutation_read(Value list, Permutation *out) {
    enum { SEEN_BIT = 31 };
    const List *items = value_list(list);
    const size_t n = items->count;
    *out = (Permutation){memory_array(n, sizeof(uint32_t)), n, 1};
    for (size_t i = 0; i < n; i++) {
        const Value item = value_plain(list_at(items, i));
        if (item.tag != VALUE_WORD || (uint64_t)item.word > n || n >> SEEN_BIT)
            return false;
        out->image[i] = (uint32_t)item.word;
        out->base &= item.word != 0;
    }
    for (size_t i = 0; i < n; i++) {
        const size_t image = (out->image[i] & INT32_MAX) - (size_t)out->base;
        if (image == n || out->image[image] >> SEEN_BIT)
            return false;
        out->image[image] |= 1U << SEEN_BIT;
    }
    for (size_t i = 0; i < n; i++)
        out->image[i] = (out->image[i] & INT32_MAX) - (uint32_t)out->base;
    return true;
}

Status permutation_require(Context *context, Value list, Permutation *out) {
    if (list.tag == VALUE_LIST && permutation_read(list, out))
        return STATUS_OK;
    return FAIL_WITH_HINT(context, STATUS_UNDEFINED,
                          "a permutation is a list of 1..n, or of 0..n-1, in some order",
                          "%s is not a permutation", BRIEF(list));
}

Value permutation_list(const uint32_t *image, size_t count, int64_t base) {
    const Value list = list_new(count);
    for (size_t i = 0; i < count; i++)
        value_list(list)->words[i] = image[i] + base;
    value_list(list)->count = count;
    return list;
}

size_t images_take_cycles(uint32_t *image, size_t count, int64_t *lengths) {
    size_t cycles = 0;
    for (uint32_t start = 0; start < count; start++)
        if (image[start] == start)
            lengths[cycles++] = 1;
    for (uint32_t start = 0; start < count; start++) {
        int64_t length = 0;
        for (uint32_t point = start; image[point] != point; length++) {
            const uint32_t next = image[point];
            image[point] = point;
            point = next;
        }
        if (length)
            lengths[cycles++] = length;
    }
    return cycles;
}
