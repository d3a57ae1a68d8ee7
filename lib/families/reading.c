#include "families/reading.h"

#include "kernel/word.h"
#include "value/number.h"
#include "value/order.h"
#include "value/value_set.h"

#include <stdlib.h>

enum { STEPS_PER_REPORT = 1 << 16 };

static Status require_data(Context *context, Value list) {
    if (value_is_data(list))
        return STATUS_OK;
    return FAIL(context, value_list(list)->has_deferred ? STATUS_REFUSED : STATUS_UNDEFINED,
                "a family can be searched only if its items, and what is sought, are made of "
                "exact numbers and lists");
}

static bool position_in_range(const WordRange *range, Value item, size_t *position) {
    item = value_plain(item);
    if (item.tag != VALUE_WORD)
        return false;
    const int128_t distance = (int128_t)item.word - range->first;
    const int128_t steps = range->step == 1 ? distance : distance / range->step;
    *position = (size_t)steps;
    return steps * range->step == distance && steps >= 0 && steps < range->count;
}

static int compare_positions(const void *left, const void *right) {
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static bool obeys_form(const Family *family, const MemberCode *code) {
    const CodeForm form = family->kind->form;
    if (form == FORM_NUMBERS)
        return family->kind->admits(family->shape, code);
    LOCAL_ARRAY(size_t, digits, code->length);
    memcpy(digits, code->digits, code->length * sizeof *digits);
    if (form == FORM_DISTINCT)
        qsort(digits, code->length, sizeof *digits, compare_positions);
    for (size_t i = 1; i < code->length && form != FORM_ANY; i++)
        if (digits[i] + (form == FORM_NOT_FALLING) <= digits[i - 1])
            return false;
    return true;
}

static bool read_from_range(const Family *family, const List *member, MemberCode *code) {
    for (size_t i = 0; i < member->count; i++)
        if (!position_in_range(&family->range, list_at(member, i), &code->digits[i]))
            return false;
    return obeys_form(family, code);
}

static bool read_in_order(const List *items, const List *member, bool repeats, MemberCode *code) {
    for (size_t i = 0, position = 0; i < member->count; i++, position += !repeats) {
        while (position < items->count &&
               value_order(list_at(items, position), list_at(member, i)) != 0)
            position++;
        if (position == items->count)
            return false;
        code->digits[i] = position;
    }
    return true;
}

/* Each item in turn goes to the first entry of the member that equals it and has no position yet; or,
 * with repeats, to all of them. The entries that are equal form a chain. */
static bool read_in_any_order(const List *items, const List *member, bool repeats,
                              MemberCode *code) {
    SCOPED(value_set_clear) ValueSet wanted = {0};
    LOCAL_ARRAY(size_t, heads, member->count); /* 1 + an index, or 0 at the end */
    LOCAL_ARRAY(size_t, links, member->count);
    for (size_t i = member->count; i-- > 0;) {
        size_t *head = &heads[value_set_add(&wanted, list_at(member, i))];
        links[i] = *head;
        *head = i + 1;
    }
    size_t missing = member->count;
    for (size_t position = 0; position < items->count && missing; position++) {
        const size_t chain = value_set_find(&wanted, list_at(items, position));
        for (bool more = chain < wanted.count; more && heads[chain]; more = repeats) {
            code->digits[heads[chain] - 1] = position;
            heads[chain] = links[heads[chain] - 1];
            missing--;
        }
    }
    return missing == 0;
}

/* Deals the items to the blocks, each of which must get its own in order. Only repeated items can
 * make a choice wrong, and then it is taken back. */
static Status read_blocks(Context *context, const Family *family, const List *member,
                          MemberCode *code, bool *found) {
    size_t n = 0;
    for (size_t i = 0; i < member->count; i++) {
        if (list_at(member, i).tag != VALUE_LIST || value_list(list_at(member, i))->count == 0)
            return STATUS_OK;
        n += value_list(list_at(member, i))->count;
    }
    if (n != family->shape.n)
        return STATUS_OK;
    *code = (MemberCode){memory_array(n, sizeof(size_t)), n};
    LOCAL_ARRAY(size_t, filled, member->count);
    for (size_t i = 0, block = 0, steps = 1; i < n; steps++) {
        if (steps % STEPS_PER_REPORT == 0)
            TRY(context_progress(context, "matching blocks", (double)i, (double)n));
        if (block == member->count || (block > 0 && filled[block - 1] == 0)) {
            if (i == 0)
                return STATUS_OK;
            block = code->digits[--i];
            filled[block++]--;
            continue;
        }
        const List *items = value_list(list_at(member, block));
        if (filled[block] < items->count &&
            value_order(list_at(items, filled[block]), family_item(family, i)) == 0) {
            filled[block]++;
            code->digits[i++] = block;
            block = 0;
        } else {
            block++;
        }
    }
    *found = true;
    return STATUS_OK;
}

Status family_read(Context *context, const Family *family, Value member, MemberCode *code,
                   bool *found) {
    *found = false;
    if (value_kind(member) != KIND_LIST || sequence_is_endless(member))
        return STATUS_OK;
    LOCAL_VALUE(entries);
    TRY(family_list_items(context, member, &entries));
    TRY(require_data(context, entries));
    if (!family->all_words)
        TRY(require_data(context, family->items));
    const List *list = value_list(entries);
    const CodeForm form = family->kind->form;
    if (form == FORM_BLOCKS)
        return read_blocks(context, family, list, code, found);
    if (family->kind->has_k && list->count != family->shape.k)
        return STATUS_OK;
    *code = (MemberCode){memory_array(list->count, sizeof(size_t)), list->count};
    if (family->items.tag != VALUE_LIST)
        *found = read_from_range(family, list, code);
    else if (form == FORM_RISING || form == FORM_NOT_FALLING)
        *found = read_in_order(value_list(family->items), list, form == FORM_NOT_FALLING, code);
    else
        *found = read_in_any_order(value_list(family->items), list, form == FORM_ANY, code);
    return STATUS_OK;
}
