#include "domain/sorting.h"

#include "domain/compare.h"
#include "domain/interval_domain.h"
#include "value/bundle.h"
#include "value/list.h"
#include "value/order.h"
#include "value/range.h"
#include "value/value_set.h"

#include <float.h>
#include <math.h>

enum { KEY_PRECISION = 64, STEPS_PER_REPORT = 1 << 14 };

/* Most comparisons are settled by bounds on each item, or on its first entry if all are lists. */
typedef struct {
    double low, high;
    size_t index;
} Key;

typedef struct {
    Context *context;
    const Value *items;
    size_t count, steps;
    bool all_data;
    Key *keys;
} Sorter;

static void sorter_clear(Sorter *sorter) {
    memory_free(sorter->keys);
}

/* A step on a deferred item stands for many. */
static Status take_step(Sorter *sorter) {
    sorter->steps += sorter->all_data ? 1 : 16;
    if (sorter->steps < STEPS_PER_REPORT)
        return STATUS_OK;
    sorter->steps = 0;
    return context_progress(sorter->context, "sorting", 0, 0);
}

/* Whatever fails here is left to the comparison itself. */
static Status bound_deferred(Context *context, Value number, Key *key) {
    MPFR_SCOPE(context);
    LOCAL_INTERVAL(enclosure, KEY_PRECISION);
    const Status status = enclose_value(context, number, enclosure);
    if (status == STATUS_STOPPED || status == STATUS_POSTPONED)
        return status;
    if (status == STATUS_OK && !interval_is_unknown(enclosure) &&
        scaled_is_plain(&enclosure->low) && scaled_is_plain(&enclosure->high)) {
        key->low = mpfr_get_d(enclosure->low.mantissa, MPFR_RNDD);
        key->high = mpfr_get_d(enclosure->high.mantissa, MPFR_RNDU);
    }
    return STATUS_OK;
}

static Status bound_item(Context *context, Value item, Key *key) {
    item = value_plain(item);
    if (item.tag == VALUE_DEFERRED)
        return bound_deferred(context, item, key);
    const double near = value_is_rational(item) ? value_to_double(item) : INFINITY;
    if (isfinite(near)) {
        const double error = fabs(near) * 0x1p-40 + DBL_MIN;
        key->low = near - error;
        key->high = near + error;
    }
    return STATUS_OK;
}

static Status compare_keys(Sorter *sorter, const Key *left, const Key *right, int *order) {
    *order = (left->low > right->high) - (left->high < right->low);
    const Value *items = sorter->items;
    if (*order == 0 && sorter->all_data)
        *order = value_order(items[left->index], items[right->index]);
    else if (*order == 0)
        TRY(compare_for_sorting(sorter->context, items[left->index], items[right->index], order));
    return take_step(sorter);
}

static Status merge_sort(Sorter *sorter, Key *keys, size_t count, Key *spare) {
    if (count < 2)
        return STATUS_OK;
    const size_t half = count / 2;
    TRY(merge_sort(sorter, keys, half, spare));
    TRY(merge_sort(sorter, keys + half, count - half, spare));
    memcpy(spare, keys, half * sizeof *keys);
    size_t left = 0, right = half;
    while (left < half && right < count) {
        int order;
        TRY(compare_keys(sorter, &spare[left], &keys[right], &order));
        keys[left + right - half] = *(order <= 0 ? &spare[left] : &keys[right]);
        left += order <= 0;
        right += order > 0;
    }
    memcpy(keys + left + right - half, spare + left, (half - left) * sizeof *keys);
    return STATUS_OK;
}

static bool all_data(const Value *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].tag != VALUE_WORD && !value_is_data(items[i]))
            return false;
    return true;
}

/* Leaves the keys in the order of their items. */
static Status sort_keys(Context *context, const Value *items, size_t count, Sorter *sorter) {
    TRY(list_afford(context, 9 * (double)count));
    *sorter = (Sorter){context,
                       items,
                       count,
                       0,
                       all_data(items, count),
                       memory_array(count + count / 2, sizeof(Key))};
    bool all_lists = true;
    for (size_t i = 0; i < count && all_lists; i++)
        all_lists = items[i].tag == VALUE_LIST && value_list(items[i])->count > 0;
    for (size_t i = 0; i < count; i++) {
        sorter->keys[i] = (Key){-INFINITY, INFINITY, i};
        TRY(bound_item(context, all_lists ? list_at(value_list(items[i]), 0) : items[i],
                       &sorter->keys[i]));
        TRY(take_step(sorter));
    }
    return merge_sort(sorter, sorter->keys, count, sorter->keys + count);
}

Status sort_by_keys(Context *context, Value list, Value keys, Value *out) {
    const List *given = value_list(list);
    SCOPED(sorter_clear) Sorter sorter = {0};
    LOCAL_ITEMS(items, keys);
    TRY(sort_keys(context, items, given->count, &sorter));
    *out = list_new(given->count);
    for (size_t i = 0; i < given->count; i++)
        list_push(*out, value_retain(list_at(given, sorter.keys[i].index)));
    return STATUS_OK;
}

Status sort_values(Context *context, Value sequence, Value *out) {
    LOCAL_VALUE(list);
    TRY(sequence_to_list(context, sequence, &list));
    if (!list_is_words(value_list(list)))
        return sort_by_keys(context, list, list, out);
    TRY(list_afford(context, 3 * (double)value_list(list)->count));
    value_replace(&list, list_copy(list));
    TRY(words_sort(context, value_list(list)->words, value_list(list)->count));
    *out = value_take(&list);
    return STATUS_OK;
}

/* The hash table finds most repeats as they come. Those that only evaluation shows are merged later. */
typedef struct {
    Context *context;
    ValueSet set;
    int64_t *counts; /* 0 for a value that was merged into an earlier one */
    size_t capacity;
    Sorter sorter;
} ItemCensus;

static void census_clear(ItemCensus *census) {
    value_set_clear(&census->set);
    memory_free(census->counts);
    sorter_clear(&census->sorter);
}

static Status count_item(void *state, Value item) {
    ItemCensus *census = state;
    const size_t known = census->set.count, index = value_set_add(&census->set, item);
    if (index == known) {
        if (known == census->capacity) {
            TRY(list_afford(census->context, known >> 30 ? 0x1p64 : 12 * (double)known));
            census->counts =
                memory_reserve(census->counts, &census->capacity, known + 1, sizeof(int64_t));
        }
        census->counts[index] = 0;
    }
    census->counts[index]++;
    return STATUS_OK;
}

static Status take_census(Context *context, Value sequence, bool in_order, ItemCensus *census) {
    census->context = context;
    /* The items of a range all differ, so each is kept. */
    TRY(value_range(sequence) ? sequence_afford_list(context, sequence, NULL)
                              : sequence_afford_walk(context, sequence));
    TRY(sequence_walk(context, sequence, NULL, count_item, census));
    const ValueSet *set = &census->set;
    if (!in_order && all_data(set->items, set->count))
        return STATUS_OK;
    Sorter *sorter = &census->sorter;
    TRY(sort_keys(context, set->items, set->count, sorter));
    for (size_t i = set->count; i-- > 1 && !sorter->all_data;) {
        const Key *earlier = &sorter->keys[i - 1], *later = &sorter->keys[i];
        int order;
        TRY(compare_keys(sorter, earlier, later, &order));
        if (order == 0) {
            census->counts[earlier->index] += census->counts[later->index];
            census->counts[later->index] = 0;
        }
    }
    return STATUS_OK;
}

Status distinct_values(Context *context, Value sequence, Value *out) {
    SCOPED(census_clear) ItemCensus census = {0};
    TRY(take_census(context, sequence, false, &census));
    LOCAL_VALUE(list);
    list = list_new(census.set.count);
    for (size_t i = 0; i < census.set.count; i++)
        if (census.counts[i])
            TRY(list_append(context, list, value_retain(census.set.items[i])));
    *out = value_take(&list);
    return STATUS_OK;
}

Status tally_values(Context *context, Value sequence, Value *out) {
    SCOPED(census_clear) ItemCensus census = {0};
    TRY(take_census(context, sequence, true, &census));
    TRY(list_afford(context, 20 * (double)census.set.count));
    LOCAL_VALUE(list);
    list = list_new(census.set.count);
    for (size_t i = 0; i < census.set.count; i++) {
        const size_t index = census.sorter.keys[i].index;
        if (census.counts[index])
            TRY(list_append(context, list,
                            list_pair(value_retain(census.set.items[index]),
                                      value_word(census.counts[index]))));
    }
    *out = value_take(&list);
    return STATUS_OK;
}
