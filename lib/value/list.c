#include "value/list.h"

#include "value/number.h"

enum { ITEMS_PER_REPORT = 1 << 14, AFFORD_FROM = 1 << 12 };

/* A short list keeps its items in the same block. */
static Value *inline_items(List *list) {
    return (Value *)(list + 1);
}

static void clear_list(Object *self, Reaper *reaper) {
    List *list = (List *)self;
    for (size_t i = 0; i < list->count; i++)
        if (value_is_on_heap(list->items[i]))
            value_reap(list->items[i], reaper);
    if (list->items != inline_items(list))
        memory_free(list->items);
}

static Status walk_list(Context *context, Object *self, Domain *domain, Visitor visit,
                        void *state) {
    (void)domain;
    const List *list = (const List *)self;
    for (size_t i = 0; i < list->count; i++) {
        if (i % ITEMS_PER_REPORT == ITEMS_PER_REPORT - 1)
            TRY(context_progress(context, "items", (double)i, (double)list->count));
        TRY(visit(state, list->items[i]));
    }
    return STATUS_OK;
}

static Status list_length(Context *context, Object *self, mpz_ptr length) {
    (void)context;
    mpz_set_ui(length, ((const List *)self)->count);
    return STATUS_OK;
}

static Status list_item(Context *context, Object *self, mpz_srcptr index, Value *out) {
    (void)context;
    *out = value_retain(((const List *)self)->items[mpz_get_ui(index)]);
    return STATUS_OK;
}

static const SequenceType list_sequence = {
    .walk = walk_list, .length = list_length, .item = list_item};
static const ObjectType list_type = {
    .noun = "a list", .clear = clear_list, .sequence = &list_sequence};

Value list_new(size_t capacity) {
    const bool is_short = capacity <= 32;
    List *list = object_new(&list_type, sizeof *list + (is_short ? capacity * sizeof(Value) : 0));
    list->items = is_short ? inline_items(list) : memory_array(capacity, sizeof(Value));
    list->capacity = capacity;
    list->depth = 1;
    return value_object(VALUE_LIST, list);
}

Status list_afford(Context *context, double count) {
    const Status status = context_afford(context, (Cost){.bytes = count * sizeof(Value)});
    if (status != STATUS_TOO_LARGE)
        return status;
    return FAIL_WITH_HINT(
        context, STATUS_REFUSED,
        "a generator, without square brackets, is never stored; --max-memory sets the limit",
        "a list of %.3g items is past the memory limit", count);
}

static void grow(List *list) {
    if (list->items != inline_items(list)) {
        list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(Value));
        return;
    }
    list->capacity = 2 * list->count + 8;
    list->items = memory_array(list->capacity, sizeof(Value));
    memcpy(list->items, inline_items(list), list->count * sizeof(Value));
}

void list_push(Value list, Value item) {
    List *self = value_list(list);
    if (self->count == self->capacity)
        grow(self);
    self->items[self->count++] = item;
    if (item.tag == VALUE_WORD)
        return;
    self->has_deferred |= value_plain(item).tag == VALUE_DEFERRED;
    self->has_inexact |= item.tag == VALUE_RESIDUE || item.tag == VALUE_INEXACT;
    if (item.tag != VALUE_LIST)
        return;
    const List *inner = value_list(item);
    self->has_deferred |= inner->has_deferred;
    self->has_inexact |= inner->has_inexact;
    if (inner->depth >= self->depth)
        self->depth = inner->depth + 1;
}

Status list_append(Context *context, Value list, Value item) {
    const List *self = value_list(list);
    Status status = STATUS_OK;
    if (item.tag == VALUE_LIST && value_list(item)->depth >= MAX_NESTING)
        status = FAIL(context, STATUS_STOPPED, "lists are nested more than %d deep", MAX_NESTING);
    else if (self->count == self->capacity && self->count >= AFFORD_FROM)
        status = list_afford(context, 1.5 * (double)self->count);
    if (status == STATUS_OK)
        list_push(list, item);
    else
        value_release(item);
    return status;
}

Value list_pair(Value first, Value second) {
    const Value pair = list_new(2);
    list_push(pair, first);
    list_push(pair, second);
    return pair;
}

Value list_of(const Value *values, size_t count) {
    const Value list = list_new(count);
    for (size_t i = 0; i < count; i++)
        list_push(list, value_retain(values[i]));
    return list;
}
