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
    if (form == FORM_NUMBERS || form == FORM_ROWS)
        return true;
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

static bool read_choices(const Choices *choices, const List *member, MemberCode *code) {
    for (size_t i = 0; i < member->count; i++) {
        const Choice *choice = &choices->at[i];
        size_t *position = &code->digits[i];
        for (*position = 0; choice->list && *position < choice->list->count; ++*position)
            if (value_order(list_at(choice->list, *position), list_at(member, i)) == 0)
                break;
        if (choice->list ? *position == choice->list->count
                         : !position_in_range(&choice->range, list_at(member, i), position))
            return false;
    }
    return true;
}

static bool read_rows(const Family *family, const List *member, MemberCode *code) {
    const size_t *lengths = family->shape.details;
    for (size_t row = 0; row < member->count; row++)
        if (list_at(member, row).tag != VALUE_LIST ||
            value_list(list_at(member, row))->count != lengths[row])
            return false;
    *code = (MemberCode){memory_array(family->shape.n, sizeof(size_t)), family->shape.n};
    for (size_t row = 0, start = 0; row < member->count; start += lengths[row++])
        if (!read_from_range(family, value_list(list_at(member, row)),
                             &(MemberCode){code->digits + start, lengths[row]}))
            return false;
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

/* A text becomes a list of characters, and anything else 0, which is no block. */
static Status spell(Context *context, void *unused, Value block, Value *out) {
    (void)unused;
    if (block.tag == VALUE_TEXT)
        return sequence_to_list(context, block, out);
    *out = value_word(0);
    return STATUS_OK;
}

static Status read_entries(Context *context, const Family *family, const List *list,
                           MemberCode *code, bool *found) {
    const CodeForm form = family->kind->form;
    if (family->kind->has_k && list->count != family->shape.k)
        return STATUS_OK;
    if (form == FORM_BLOCKS)
        return read_blocks(context, family, list, code, found);
    if (form == FORM_ROWS) {
        *found = read_rows(family, list, code);
        return STATUS_OK;
    }
    *code = (MemberCode){memory_array(list->count, sizeof(size_t)), list->count};
    if (form == FORM_CHOICES)
        *found = read_choices(shape_choices(family->shape), list, code);
    else if (family->items.tag != VALUE_LIST)
        *found = read_from_range(family, list, code);
    else if (form == FORM_RISING || form == FORM_NOT_FALLING)
        *found = read_in_order(value_list(family->items), list, form == FORM_NOT_FALLING, code);
    else
        *found = read_in_any_order(value_list(family->items), list, form == FORM_ANY, code);
    return STATUS_OK;
}

/* The ranges among choices are not data, but need no order either. */
static Status require_searchable(Context *context, const Family *family) {
    if (family->kind->form != FORM_CHOICES)
        return require_data(context, family->items);
    for (size_t i = 0; i < family->shape.k; i++)
        if (shape_choices(family->shape)->at[i].list)
            TRY(require_data(context, list_at(value_list(family->items), i)));
    return STATUS_OK;
}

Status family_read(Context *context, const Family *family, Value member, MemberCode *code,
                   bool *found) {
    const FamilyKind *kind = family->kind;
    const bool has_text_blocks = family->is_text && kind->form == FORM_BLOCKS;
    *found = false;
    if (value_kind(member) != (family->is_text && !has_text_blocks ? KIND_TEXT : KIND_LIST) ||
        sequence_is_endless(member))
        return STATUS_OK;
    LOCAL_VALUE(entries);
    TRY(has_text_blocks ? value_map(context, member, spell, NULL, &entries)
                        : family_list_items(context, member, &entries));
    TRY(require_data(context, entries));
    if (!family->all_words)
        TRY(require_searchable(context, family));
    TRY(read_entries(context, family, value_list(entries), code, found));
    if (*found && kind->prepare)
        TRY(kind->prepare(context, family->shape, NULL));
    *found = *found && (!kind->admits || kind->admits(family->shape, code));
    return STATUS_OK;
}
