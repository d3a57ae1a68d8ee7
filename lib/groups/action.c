/* A subset is found by the sum of the hashes of its points, which needs no sorting. No two listed
 * subsets have the same sum, so it identifies any that is known to be listed. */
#include "groups/action.h"

#include "value/order.h"
#include "value/print.h"
#include "value/table.h"
#include "value/value_set.h"

struct SubsetAction {
    size_t degree, count;
    int64_t base;
    size_t *start; /* of each subset among the points, and of none after the last */
    uint32_t *points;
    uint64_t *hashes; /* of each point */
    ValueSet sums;
};

void action_free(SubsetAction *action) {
    if (!action)
        return;
    memory_free(action->start);
    memory_free(action->points);
    memory_free(action->hashes);
    value_set_clear(&action->sums);
    memory_free(action);
}

/* Of the image of a subset. NULL is the identity. */
static inline Value hash_sum(const SubsetAction *action, size_t subset, const uint32_t *element) {
    uint64_t sum = 0;
    for (size_t i = action->start[subset]; i < action->start[subset + 1]; i++)
        sum += action->hashes[element ? element[action->points[i]] : action->points[i]];
    return value_word((int64_t)sum);
}

static Value image_list(const SubsetAction *action, size_t subset, const uint32_t *element) {
    const Value list = list_new(0);
    for (size_t i = action->start[subset]; i < action->start[subset + 1]; i++)
        list_push(list, value_word(action->base +
                                   (element ? element[action->points[i]] : action->points[i])));
    list_sort(list);
    return list;
}

static bool goes_to(const SubsetAction *action, size_t from, const uint32_t *element, size_t to) {
    LOCAL_VALUE(image);
    LOCAL_VALUE(target);
    image = image_list(action, from, element);
    target = image_list(action, to, NULL);
    return value_order(image, target) == 0;
}

static Status read_subset(Context *context, SubsetAction *action, Value subset, size_t *capacity,
                          size_t *last_holder) {
    const Value listed = value_is_set(subset) ? table_keys(subset) : subset;
    if (listed.tag != VALUE_LIST)
        return FAIL(context, STATUS_UNDEFINED,
                    "each object must be a list or a set of points, but one is %s", BRIEF(subset));
    const List *list = value_list(listed);
    size_t end = action->start[action->count++];
    action->points =
        memory_reserve(action->points, capacity, end + list->count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < list->count; i++) {
        const Value item = value_plain(list_at(list, i));
        const uint64_t point = (uint64_t)item.word - (uint64_t)action->base;
        if (item.tag != VALUE_WORD || point >= action->degree)
            return FAIL(context, STATUS_UNDEFINED, "%s has %s, but the points are %d..%zd",
                        BRIEF(subset), BRIEF(item), (int)action->base,
                        action->degree + (size_t)action->base - 1);
        if (last_holder[point] == action->count)
            return FAIL(context, STATUS_UNDEFINED, "%s is no subset, since it has %s twice",
                        BRIEF(subset), BRIEF(item));
        last_holder[point] = action->count;
        action->points[end++] = (uint32_t)point;
    }
    action->start[action->count] = end;
    return STATUS_OK;
}

Status action_new(Context *context, Value subsets, size_t degree, int64_t base,
                  SubsetAction **out) {
    const List *list = value_list(subsets);
    if (degree > INT32_MAX || list->count > INT32_MAX)
        return FAIL(context, STATUS_REFUSED, "there must be fewer than 2^31 points and objects");
    TRY(context_afford(context, (Cost){.bytes = 32 * (double)degree + 100 * (double)list->count}));
    SubsetAction *action = *out = memory_array(1, sizeof *action);
    *action = (SubsetAction){.degree = degree,
                             .base = base,
                             .start = memory_zeroed(list->count + 1, sizeof(size_t)),
                             .hashes = memory_array(degree, sizeof(uint64_t))};
    LOCAL_ARRAY(size_t, last_holder, degree);
    for (size_t i = 0, capacity = 0; i < list->count; i++)
        TRY(read_subset(context, action, list_at(list, i), &capacity, last_holder));
    for (uint64_t salt = 1; action->sums.count < list->count; salt++) {
        value_set_clear(&action->sums);
        for (size_t point = 0; point < degree; point++)
            action->hashes[point] =
                hash_combine(hash_combine(hash_word((int64_t)point), salt), salt);
        for (size_t i = 0; i == action->sums.count && i < list->count; i++) {
            const size_t same = value_set_add(&action->sums, hash_sum(action, i, NULL));
            if (same < i && goes_to(action, i, NULL, same))
                return FAIL(context, STATUS_UNDEFINED, "%s and %s are the same subset",
                            BRIEF(list_at(list, same)), BRIEF(list_at(list, i)));
        }
    }
    return STATUS_OK;
}

void action_apply(const SubsetAction *action, const uint32_t *element, uint32_t *out) {
    for (size_t i = 0; i < action->count; i++)
        out[i] = (uint32_t)value_set_find(&action->sums, hash_sum(action, i, element));
}

Status action_check(Context *context, const SubsetAction *action, const uint32_t *element,
                    uint32_t *out) {
    action_apply(action, element, out);
    for (size_t i = 0; i < action->count; i++) {
        if (i % 4096 == 4095)
            TRY(context_progress(context, "objects", (double)i, (double)action->count));
        if (out[i] < action->count && goes_to(action, i, element, out[i]))
            continue;
        LOCAL_VALUE(subset);
        LOCAL_VALUE(image);
        subset = image_list(action, i, NULL);
        image = image_list(action, i, element);
        return FAIL(context, STATUS_UNDEFINED, "the group takes %s to %s, which is not an object",
                    BRIEF(subset), BRIEF(image));
    }
    return STATUS_OK;
}
