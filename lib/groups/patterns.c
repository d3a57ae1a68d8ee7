/* Whether a permutation contains a pattern. */
#include "groups/permutation.h"

enum { STEPS_PER_REPORT = 1 << 20 };

/* A permutation read backwards, or upside down, or both. */
typedef struct {
    const Permutation *whole;
    bool reverses, flips;
} Mirror;

static uint32_t mirrored(Mirror mirror, size_t i) {
    const size_t last = mirror.whole->count - 1;
    const uint32_t item = mirror.whole->image[mirror.reverses ? last - i : i];
    return mirror.flips ? (uint32_t)last - item : item;
}

/* Patience sorting: ends[j] is the least item that ends a rise of j + 1. */
static bool has_rise(Mirror mirror, size_t length) {
    LOCAL_ARRAY(uint32_t, ends, length);
    size_t longest = 0;
    for (size_t i = 0; i < mirror.whole->count && longest < length; i++) {
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            const size_t middle = low + (high - low) / 2;
            if (ends[middle] < mirrored(mirror, i))
                low = middle + 1;
            else
                high = middle;
        }
        ends[low] = mirrored(mirror, i);
        longest += low == longest;
    }
    return longest == length;
}

/* One stack sorts just the permutations that avoid 2 3 1. */
static bool has_231(Mirror mirror) {
    LOCAL_ARRAY(uint32_t, stack, mirror.whole->count);
    uint32_t popped = 0;
    for (size_t i = 0, height = 0; i < mirror.whole->count; i++) {
        const uint32_t item = mirrored(mirror, i);
        if (item < popped)
            return true;
        while (height && stack[height - 1] < item)
            popped = stack[--height];
        stack[height++] = item;
    }
    return false;
}

/* Backtracking. An item need only be compared with the two chosen ones that should be nearest to it. */
static Status search(Context *context, const Permutation *whole, const Permutation *pattern,
                     bool *found) {
    const size_t n = whole->count, k = pattern->count;
    /* By 1 + an item of the pattern: its match, as 1 + an item, and its neighbours among the earlier. */
    LOCAL_ARRAY(size_t, rows, 4 * (k + 2));
    size_t *match = rows, *below = match + k + 2, *above = below + k + 2, *places = above + k + 2;
    for (size_t item = 1; item <= k; item++) {
        below[item] = item - 1;
        above[item] = item + 1;
    }
    for (size_t j = k; j-- > 0;) {
        const size_t item = pattern->image[j] + 1;
        above[below[item]] = above[item];
        below[above[item]] = below[item];
    }
    match[k + 1] = n + 1;
    size_t j = 0;
    for (size_t place = 0, steps = 0; j < k;) {
        const size_t item = pattern->image[j] + 1, last = n - k + j;
        /* There must be room for the items that come between, too. */
        const size_t least = match[below[item]] + item - below[item];
        const size_t span = match[above[item]] - (above[item] - item) - least;
        steps += last + 2 - place;
        while (place <= last && whole->image[place] + 1 - least > span)
            place++;
        if (place <= last) {
            match[item] = whole->image[place] + 1;
            places[j++] = ++place;
        } else if (j > 0) {
            place = places[--j];
        } else {
            break;
        }
        if (steps > STEPS_PER_REPORT) {
            steps = 0;
            TRY(context_progress(context, "matching", (double)places[0], (double)n));
        }
    }
    *found = j == k;
    return STATUS_OK;
}

Status permutation_contains(Context *context, const Permutation *whole, const Permutation *pattern,
                            bool *found) {
    const size_t k = pattern->count;
    const uint32_t *p = pattern->image;
    size_t rises = 0;
    for (size_t j = 1; j < k; j++)
        rises += p[j - 1] < p[j];
    if (k == 0 || k > whole->count)
        *found = k == 0;
    else if (rises == 0 || rises == k - 1)
        *found = has_rise((Mirror){whole, false, rises == 0}, k);
    else if (k == 3)
        *found = has_231((Mirror){whole, p[0] != 1, p[1] == 0});
    else
        return search(context, whole, pattern, found);
    return STATUS_OK;
}
