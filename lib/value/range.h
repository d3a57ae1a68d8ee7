/* Arithmetic progressions of rationals, which are never built. */
#ifndef COMBI_VALUE_RANGE_H
#define COMBI_VALUE_RANGE_H

#include "value/list.h"

typedef struct {
    Object object;
    Value first, step;
    Value last, count; /* VALUE_NONE if there is no end; `last` is as written, for slices */
} Range;

/* A finite range whose items all fit a word. */
typedef struct {
    int64_t first, step;
    uint64_t count;
} WordRange;

/* The step is not zero. `last` is VALUE_NONE for a range with no end. */
Value range_new(Value first, Value last, Value step);
/* NULL if it is something else. */
const Range *value_range(Value value);
/* The items of the range that are still words, counted from its start; false if it has none such. */
bool range_as_words(const Range *range, WordRange *words);

static inline WordRange word_range(int64_t first, int64_t last, int64_t step) {
    if (step > 0 ? first > last : first < last)
        return (WordRange){first, step, 0};
    const uint64_t distance =
        step > 0 ? (uint64_t)last - (uint64_t)first : (uint64_t)first - (uint64_t)last;
    const uint64_t steps =
        step == 1 ? distance : distance / (step > 0 ? (uint64_t)step : -(uint64_t)step);
    return (WordRange){first, step, steps + (steps < UINT64_MAX)};
}

static inline int64_t word_range_item(const WordRange *range, uint64_t index) {
    return (int64_t)((uint64_t)range->first + index * (uint64_t)range->step);
}

#endif
