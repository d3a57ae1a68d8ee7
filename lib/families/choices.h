/* The details of a family that makes one choice from each of several lists or ranges. */
#ifndef COMBI_FAMILIES_CHOICES_H
#define COMBI_FAMILIES_CHOICES_H

#include "families/kind.h"
#include "value/range.h"

typedef struct {
    const List *list; /* borrowed; NULL for a range */
    WordRange range;  /* of a list, only the count */
    /* Where the choices have a fixed sum, each counts by its excess over its least item. */
    int64_t least;
    uint64_t later; /* the most that the later excesses can add up to, or else the target */
} Choice;

typedef struct {
    size_t count;
    bool is_empty;   /* there is plainly no member */
    bool has_gaps;   /* some choice is no run of consecutive integers */
    uint64_t target; /* the sum of the excesses, below 2^63 */
    Choice at[];
} Choices;

extern const FamilyKind cartesian_kind, bounded_sums_kind;
/* The items are distinct, and choice i runs from the number of copies of item i down to 0. */
extern const FamilyKind anagrams_kind, all_submultisets_kind, submultisets_kind;

/* From a list of lists and ranges of integers, which must outlast the result. A range counts as far as
 * its items are words. */
Choices *choices_new(Value factors);
/* For those three kinds, from how often each item occurs. The copies chosen add up to k. */
Choices *choices_of_copies(const size_t *copies, size_t count, size_t k);
/* Fixes the sum of choices of words. False if that cannot be done within words. */
bool choices_fix_sum(Choices *choices, int64_t sum);

static inline const Choices *shape_choices(FamilyShape shape) {
    return shape.details;
}

/* Borrowed. */
static inline Value choice_item(const Choice *choice, size_t position) {
    return choice->list ? list_at(choice->list, position)
                        : value_word(word_range_item(&choice->range, position));
}

static inline uint64_t choice_excess(const Choice *choice, size_t position) {
    return (uint64_t)choice_item(choice, position).word - (uint64_t)choice->least;
}

#endif
