/* Permutations as arrays: image[i] is where i goes, counting from 0. */
#ifndef COMBI_GROUPS_PERMUTATION_H
#define COMBI_GROUPS_PERMUTATION_H

#include "value/list.h"

typedef struct {
    uint32_t *image;
    size_t count;
    int64_t base; /* 0 or 1: what the user counts from */
} Permutation;

static inline void permutation_clear(Permutation *permutation) {
    memory_free(permutation->image);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_PERMUTATION(name) SCOPED(permutation_clear) Permutation name = {0}

/* Whether an exact list is 1..n or 0..n-1 in some order. Either way, `out` gets room for it. */
bool permutation_read(Value list, Permutation *out);
/* The same, or else STATUS_UNDEFINED. */
Status permutation_require(Context *context, Value list, Permutation *out);
Value permutation_list(const uint32_t *image, size_t count, int64_t base);

static inline void images_identity(uint32_t *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)i;
}

/* `first` is applied first, and may be `out`. */
static inline void images_compose(uint32_t *out, const uint32_t *second, const uint32_t *first,
                                  size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = second[first[i]];
}

static inline void images_invert(uint32_t *out, const uint32_t *image, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[image[i]] = (uint32_t)i;
}

/* Puts the lengths of the cycles in `lengths`, which has room for `count`, and says how many there are.
 * It leaves the identity in `image`. */
size_t images_take_cycles(uint32_t *image, size_t count, int64_t *lengths);

/* For a pattern of k items and a permutation of n: whether some k items are in the same order. */
Status permutation_contains(Context *context, const Permutation *whole, const Permutation *pattern,
                            bool *found);

#endif
