#include "families/family.h"

#include "families/reading.h"
#include "value/order.h"

enum { DIGITS_PER_REPORT = 1 << 16 };

static void clear_family(Object *self, Reaper *reaper) {
    value_reap(((Family *)self)->items, reaper);
}

static Value build_member(const Family *family, const MemberCode *code) {
    const bool in_blocks = family->kind->form == FORM_BLOCKS;
    const Value member = list_new(code->length);
    if (!in_blocks) {
        for (size_t i = 0; i < code->length; i++)
            list_push(member, value_retain(family_item(family, code->digits[i])));
        return member;
    }
    /* A block is pushed once it is full, so that the member learns what it holds. */
    LOCAL_ARRAY(Value, blocks, code->length);
    size_t count = 0;
    for (size_t i = 0; i < code->length; i++) {
        if (code->digits[i] == count)
            blocks[count++] = list_new(4);
        list_push(blocks[code->digits[i]], value_retain(family_item(family, i)));
    }
    for (size_t i = 0; i < count; i++)
        list_push(member, blocks[i]);
    return member;
}

/* The member is changed in place, for as long as the visitor does not keep it. */
typedef struct {
    const Family *family;
    Value member;
    /* For blocks: where each item is now, and the emptied blocks that wait to be used again. */
    size_t *block_of;
    Value *spare;
    size_t spare_count;
} MemberWalker;

static void walker_clear(MemberWalker *walker) {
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
            list_push(walker->member, value_retain(family_item(family, digits[i])));
    } else if (family->items.tag == VALUE_LIST) {
        const int64_t *source = value_list(family->items)->words;
        for (size_t i = changed; i < length; i++)
            words[i] = source[digits[i]];
    } else {
        const WordRange range = family->range;
        for (size_t i = changed; i < length; i++)
            words[i] = word_range_item(&range, digits[i]);
    }
    list->count = length;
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
    value_replace(&walker->member, build_member(walker->family, code));
    if (!walker->block_of)
        return;
    memcpy(walker->block_of, code->digits, code->length * sizeof(size_t));
    while (walker->spare_count)
        value_release(walker->spare[--walker->spare_count]);
}

/* For a code, and the member that is made from it. */
static Status afford_digits(Context *context, const Family *family, size_t count) {
    const double each = family->kind->form == FORM_BLOCKS ? 200 : sizeof(size_t) + sizeof(Value);
    if ((double)count * each <= context->limits.bytes)
        return STATUS_OK;
    return FAIL_WITH_HINT(context, STATUS_REFUSED, "--max-memory sets the limit",
                          "a member of this family can be too long for the memory limit");
}

static Status walk_family(Context *context, Object *self, Domain *domain, Visitor visit,
                          void *state) {
    (void)domain;
    const Family *family = (const Family *)self;
    const FamilyKind *kind = family->kind;
    const size_t room = (kind->walk_room ? kind->walk_room : kind->longest)(family->shape);
    TRY(afford_digits(context, family, room));
    LOCAL_ARRAY(size_t, digits, room);
    MemberCode code = {digits, 0};
    if (!kind->first(family->shape, &code))
        return STATUS_OK;
    SCOPED(walker_clear) MemberWalker walker = {.family = family};
    if (kind->form == FORM_BLOCKS) {
        walker.block_of = memory_array(code.length, sizeof(size_t));
        walker.spare = memory_array(code.length, sizeof(Value));
    }
    rebuild(&walker, &code);
    for (size_t members = 1, work = 0;; members++) {
        TRY(visit(state, walker.member));
        const size_t changed = kind->next(family->shape, &code);
        if (changed == CODE_END)
            return STATUS_OK;
        if (!value_is_unshared(walker.member) ||
            !(walker.block_of ? update_blocks(&walker, &code, changed)
                              : update_items(&walker, &code, changed)))
            rebuild(&walker, &code);
        work += 1 + code.length / 4;
        if (work > DIGITS_PER_REPORT) {
            work = 0;
            TRY(context_progress(context, "members", (double)members, 0));
        }
    }
}

static Status family_length(Context *context, Object *self, mpz_ptr length) {
    const Family *family = (const Family *)self;
    return family->kind->count(context, family->shape, length);
}

static Status family_member(Context *context, Object *self, mpz_srcptr index, Value *out) {
    const Family *family = (const Family *)self;
    const size_t room = family->kind->longest(family->shape);
    TRY(afford_digits(context, family, room));
    LOCAL_ARRAY(size_t, digits, room);
    LOCAL_MPZ(rank);
    mpz_set(rank, index);
    MemberCode code = {digits, 0};
    TRY(family->kind->unrank(context, family->shape, rank, &code));
    *out = build_member(family, &code);
    return STATUS_OK;
}

Status family_rank(Context *context, const Family *family, Value member, bool *found,
                   mpz_ptr rank) {
    MemberCode code = {NULL, 0};
    Status status = family_read(context, family, member, &code, found);
    if (status == STATUS_OK && *found && rank) {
        mpz_set_ui(rank, 0);
        status = family->kind->rank(context, family->shape, &code, rank);
    }
    memory_free(code.digits);
    return status;
}

static Status family_contains(Context *context, Object *self, Value exact, bool *found) {
    return family_rank(context, (const Family *)self, exact, found, NULL);
}

static Contents family_contents(const Object *self) {
    return value_contents(((const Family *)self)->items);
}

static const SequenceType family_sequence = {.walk = walk_family,
                                             .length = family_length,
                                             .item = family_member,
                                             .contains = family_contains};
static const ObjectType family_type = {.noun = "a family",
                                       .clear = clear_family,
                                       .contents = family_contents,
                                       .sequence = &family_sequence};

Value family_of_size(const FamilyKind *kind, size_t n) {
    Family *family = object_new(&family_type, sizeof *family);
    family->kind = kind;
    family->shape.n = n;
    family->range = (WordRange){0, 1, INT64_MAX};
    family->all_words = true;
    return value_object(VALUE_OBJECT, family);
}

bool family_takes_range(Value sequence) {
    const Range *range = value_range(sequence);
    WordRange words;
    return range && range->count.tag == VALUE_WORD && range_as_words(range, &words) &&
           words.count == (uint64_t)range->count.word;
}

Status family_list_items(Context *context, Value sequence, Value *out) {
    LOCAL_VALUE(given);
    TRY(sequence_to_list(context, sequence, &given));
    return value_listed(context, given, out);
}

Value family_of_items(const FamilyKind *kind, Value items, size_t k) {
    const Value value = family_of_size(kind, 0);
    Family *family = (Family *)value.object;
    if (items.tag != VALUE_LIST) {
        range_as_words(value_range(items), &family->range);
        family->shape = (FamilyShape){family->range.count, k};
        return value;
    }
    const List *list = value_list(items);
    family->items = value_retain(items);
    family->shape = (FamilyShape){list->count, list->count ? k : k > 0};
    for (size_t i = 0; i < list->count && family->all_words; i++)
        family->all_words = list_at(list, i).tag == VALUE_WORD;
    return value;
}

const Family *value_family(Value value) {
    return value_as(value, &family_type);
}
