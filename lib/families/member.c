#include "families/member.h"

#include "value/text_value.h"

/* Borrowed. */
static inline Value entry_at(const Family *family, const MemberCode *code, size_t index) {
    return family->kind->form == FORM_CHOICES
               ? choice_item(&shape_choices(family->shape)->at[index], code->digits[index])
               : family_item(family, code->digits[index]);
}

/* Takes over the list. */
static Value joined(const Family *family, Value list) {
    if (family->is_text)
        value_replace(&list, text_join(list));
    return list;
}

static Value build_list(const Family *family, const MemberCode *code, size_t start, size_t end) {
    const Value list = list_new(end - start);
    for (size_t i = start; i < end; i++)
        list_push(list, value_retain(entry_at(family, code, i)));
    return joined(family, list);
}

static Value build_rows(const Family *family, const MemberCode *code) {
    const size_t *lengths = family->shape.details;
    const Value member = list_new(family->shape.k);
    for (size_t row = 0, start = 0; row < family->shape.k; start += lengths[row++])
        list_push(member, build_list(family, code, start, start + lengths[row]));
    return member;
}

static Value build_blocks(const Family *family, const MemberCode *code) {
    const Value member = list_new(code->length);
    /* A block is pushed once it is full, so that the member learns what it holds. */
    LOCAL_ARRAY(Value, blocks, code->length);
    size_t count = 0;
    for (size_t i = 0; i < code->length; i++) {
        if (code->digits[i] == count)
            blocks[count++] = list_new(4);
        list_push(blocks[code->digits[i]], value_retain(family_item(family, i)));
    }
    for (size_t i = 0; i < count; i++)
        list_push(member, joined(family, blocks[i]));
    return member;
}

Value member_build(const Family *family, const MemberCode *code) {
    const CodeForm form = family->kind->form;
    return form == FORM_BLOCKS ? build_blocks(family, code)
           : form == FORM_ROWS ? build_rows(family, code)
                               : build_list(family, code, 0, code->length);
}

void walker_clear(MemberWalker *walker) {
    value_release(walker->member);
    while (walker->spare_count)
        value_release(walker->spare[--walker->spare_count]);
    memory_free(walker->spare);
    memory_free(walker->block_of);
}

/* Replaces the items from `changed` on. What the list knows of its items stays true, if cautious. */
static bool update_items(const MemberWalker *walker, const MemberCode *code, size_t changed) {
    List *list = value_list(walker->member);
    if (list->capacity < code->length)
        return false;
    const Family *family = walker->family;
    const size_t *digits = code->digits, length = code->length;
    int64_t *words = list->words;
    if (!family->all_words) {
        list_truncate(walker->member, changed);
        for (size_t i = changed; i < length; i++)
            list_push(walker->member, value_retain(entry_at(family, code, i)));
    } else if (family->kind->form == FORM_CHOICES) {
        for (size_t i = changed; i < length; i++)
            words[i] = entry_at(family, code, i).word;
    } else if (family->items.tag == VALUE_LIST) {
        const int64_t *source = value_list(family->items)->words;
        for (size_t i = changed; i < length; i++)
            words[i] = source[digits[i]];
    } else if (length - changed > 16 && family->range.first == 0 && family->range.step == 1) {
        memcpy(words + changed, digits + changed, (length - changed) * sizeof *words);
    } else {
        const WordRange range = family->range;
        for (size_t i = changed; i < length; i++)
            words[i] = word_range_item(&range, digits[i]);
    }
    list->count = length;
    return true;
}

static Status add_character(Context *context, Value *text, Value character) {
    const size_t end = text_value(*text)->length;
    return text_splice(context, text, end, end, value_string(character),
                       text_value(character)->length);
}

static Status update_text(Context *context, MemberWalker *walker, const MemberCode *code,
                          size_t changed) {
    TextValue *text = (TextValue *)walker->member.object;
    if (walker->family->is_ascii && text->capacity >= code->length) {
        for (size_t i = changed; i < code->length; i++)
            text->bytes[i] = text_value(entry_at(walker->family, code, i))->bytes[0];
        text->length = text->count = code->length;
        text->bytes[code->length] = '\0';
        return STATUS_OK;
    }
    TRY(text_splice(context, &walker->member, text_offset(walker->member, changed), text->length,
                    "", 0));
    for (size_t i = changed; i < code->length; i++)
        TRY(add_character(context, &walker->member, entry_at(walker->family, code, i)));
    return STATUS_OK;
}

/* Puts the character at the end of a block, or takes it off. A block that is shared gets copied. */
static Status change_block(Context *context, Value blocks, size_t index, Value character,
                           bool adds) {
    Value block = list_take(blocks, index);
    const size_t end = text_value(block)->length;
    const Status status =
        adds ? add_character(context, &block, character)
             : text_splice(context, &block, end - text_value(character)->length, end, "", 0);
    list_set(blocks, index, block);
    return status;
}

static Status update_text_blocks(Context *context, const MemberWalker *walker,
                                 const MemberCode *code, size_t changed) {
    const List *blocks = value_list(walker->member);
    for (size_t i = code->length; i-- > changed;)
        if (text_value(list_at(blocks, walker->block_of[i]))->count == 1)
            list_truncate(walker->member, blocks->count - 1);
        else
            TRY(change_block(context, walker->member, walker->block_of[i],
                             family_item(walker->family, i), false));
    for (size_t i = changed; i < code->length; i++) {
        const Value character = family_item(walker->family, i);
        if ((walker->block_of[i] = code->digits[i]) == blocks->count)
            list_push(walker->member, value_retain(character));
        else
            TRY(change_block(context, walker->member, code->digits[i], character, true));
    }
    return STATUS_OK;
}

static bool update_rows(const MemberWalker *walker, const MemberCode *code, size_t changed) {
    const List *rows = value_list(walker->member);
    const int64_t first = walker->family->range.first;
    for (size_t row = rows->count, end = code->length; end > changed;) {
        const Value cells = list_at(rows, --row);
        if (!value_is_unshared(cells))
            return false;
        int64_t *words = value_list(cells)->words;
        for (size_t i = value_list(cells)->count; i-- > 0;)
            words[i] = first + (int64_t)code->digits[--end];
    }
    return true;
}

/* The items from `changed` on are the last of their blocks, and an emptied block is the last one. The
 * member as a whole keeps the same items, so what it knows of them stays true. */
static bool update_blocks(MemberWalker *walker, const MemberCode *code, size_t changed) {
    List *blocks = value_list(walker->member);
    for (size_t i = 0; i < blocks->count; i++)
        if (!value_is_unshared(list_at(blocks, i)))
            return false;
    /* Each item takes its reference along from one block to the next. */
    for (size_t i = code->length; i-- > changed;)
        if (--value_list(list_at(blocks, walker->block_of[i]))->count == 0)
            walker->spare[walker->spare_count++] = list_at(blocks, --blocks->count);
    for (size_t i = changed; i < code->length; i++) {
        const size_t block = walker->block_of[i] = code->digits[i];
        if (block == blocks->count)
            list_push(walker->member,
                      walker->spare_count ? walker->spare[--walker->spare_count] : list_new(4));
        list_push(list_at(blocks, block), family_item(walker->family, i));
    }
    return true;
}

static void rebuild(MemberWalker *walker, const MemberCode *code) {
    value_replace(&walker->member, member_build(walker->family, code));
    if (!walker->block_of)
        return;
    memcpy(walker->block_of, code->digits, code->length * sizeof(size_t));
    while (walker->spare_count)
        value_release(walker->spare[--walker->spare_count]);
}

MemberWalker walker_start(const Family *family, const MemberCode *code) {
    MemberWalker walker = {.family = family};
    if (family->kind->form == FORM_BLOCKS) {
        walker.block_of = memory_array(code->length, sizeof(size_t));
        walker.spare = memory_array(code->length, sizeof(Value));
    }
    rebuild(&walker, code);
    return walker;
}

Status walker_update(Context *context, MemberWalker *walker, const MemberCode *code,
                     size_t changed) {
    const CodeForm form = walker->family->kind->form;
    const bool is_own = value_is_unshared(walker->member);
    if (is_own && walker->family->is_text)
        return form == FORM_BLOCKS ? update_text_blocks(context, walker, code, changed)
                                   : update_text(context, walker, code, changed);
    if (!is_own || !(form == FORM_BLOCKS ? update_blocks(walker, code, changed)
                     : form == FORM_ROWS ? update_rows(walker, code, changed)
                                         : update_items(walker, code, changed)))
        rebuild(walker, code);
    return STATUS_OK;
}
