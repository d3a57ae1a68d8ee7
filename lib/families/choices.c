#include "families/choices.h"

#include "kernel/word.h"

static Choices *choices_zeroed(size_t count) {
    Choices *choices = memory_zeroed(1, sizeof(Choices) + count * sizeof(Choice));
    choices->count = count;
    return choices;
}

Choices *choices_new(Value factors) {
    Choices *choices = choices_zeroed(value_list(factors)->count);
    for (size_t i = 0; i < choices->count; i++) {
        const Value factor = list_at(value_list(factors), i);
        Choice *choice = &choices->at[i];
        if (factor.tag == VALUE_LIST) {
            choice->list = value_list(factor);
            choice->range.count = choice->list->count;
        } else {
            range_as_words(value_range(factor), &choice->range);
        }
        choices->is_empty |= choice->range.count == 0;
    }
    return choices;
}

Choices *choices_of_copies(const size_t *copies, size_t count, size_t k) {
    Choices *choices = choices_zeroed(count);
    for (size_t i = 0; i < count; i++)
        choices->at[i].range = (WordRange){(int64_t)copies[i], -1, copies[i] + 1};
    choices_fix_sum(choices, (int64_t)word_min(k, INT64_MAX));
    return choices;
}

/* Sets `least`, and returns the greatest excess. */
static uint64_t measure(Choice *choice) {
    const size_t last = choice->range.count - 1;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0;; i = choice->list ? i + 1 : last) {
        const int64_t item = choice_item(choice, i).word;
        least = item < least ? item : least;
        most = item > most ? item : most;
        if (i == last)
            break;
    }
    choice->least = least;
    return (uint64_t)most - (uint64_t)least;
}

bool choices_fix_sum(Choices *choices, int64_t sum) {
    int128_t target = sum;
    for (size_t i = 0; i < choices->count && !choices->is_empty; i++) {
        measure(&choices->at[i]);
        target -= choices->at[i].least;
    }
    choices->is_empty |= target < 0;
    if (choices->is_empty)
        return true;
    if (target > INT64_MAX)
        return false;
    choices->target = (uint64_t)target;
    uint64_t later = 0;
    for (size_t i = choices->count; i-- > 0;) {
        Choice *choice = &choices->at[i];
        /* A range that goes on past words would then be cut too soon. */
        if (target + choice->least > INT64_MAX)
            return false;
        choice->later = later;
        later += word_min(measure(choice), choices->target - later);
        choices->has_gaps |= choice->list || word_magnitude(choice->range.step) != 1;
    }
    choices->is_empty = later < choices->target;
    return true;
}
