/* Building lists and tables, and taking them apart. */
#include "builtin/builtin.h"
#include "domain/container.h"
#include "domain/deferred.h"
#include "value/bundle.h"
#include "value/text_value.h"

enum { ITEMS_PER_REPORT = 1 << 14 };

static Status filled_any(const Call *call, Value *out) {
    const Value item = call->arguments[1];
    TRY(list_afford(call->context, call_double(call, 0)));
    TRY(afford_nesting(call->context, value_contents(item)));
    const size_t count = (size_t)call->arguments[0].word;
    *out = list_new(count);
    if (count == 0)
        return STATUS_OK;
    list_push(*out, value_retain(item));
    List *list = value_list(*out);
    for (size_t i = 1; i < count; i++)
        list->words[i] = item.word;
    list->count = count;
    if (value_is_on_heap(item))
        item.object->references += count - 1;
    return STATUS_OK;
}

/** filled(n, x)
 * elsewhere: ConstantArray zeros repeat
 * keywords: array, table
 * topic: lists
 * summary: a list of n copies of x
 * see: concat column
 *
 * The start of a table that a block will change. `filled(n, filled(m, 0))` has n rows, and a change to
 * one leaves the others alone. A list of integers that fit a word takes 8 bytes an item.
 *
 * > filled(2, filled(3, 0))
 * [[0, 0, 0], [0, 0, 0]]
 */
const Builtin builtin_filled = {
    .signature = "nX", .any = filled_any, .carries = ARGUMENT_2, .gives = GIVES_LIST};

/* What waits may be a list, even if it proves to be irrational. */
static Status reveal_item(const Call *call, Value item, Value *out) {
    const Status status = value_in(call->context, item, call->domain, out);
    if (status != STATUS_IRRATIONAL)
        return status;
    TRY(deferred_as_sequence(call->context, item, out));
    if (out->tag == VALUE_NONE)
        *out = value_retain(item);
    return STATUS_OK;
}

static Status append_argument(const Call *call, Value list, Value given) {
    LOCAL_VALUE(argument);
    LOCAL_VALUE(items);
    TRY(reveal_item(call, given, &argument));
    if (!value_is_sequence(argument) || argument.tag == VALUE_TEXT)
        return list_append(call->context, list, value_take(&argument));
    TRY(sequence_to_list(call->context, argument, &items));
    for (size_t i = 0; i < value_list(items)->count; i++)
        TRY(list_append(call->context, list, value_retain(list_at(value_list(items), i))));
    return STATUS_OK;
}

static Status concat_any(const Call *call, Value *out) {
    const bool in_place = call->count > 0 && call->arguments[0].tag == VALUE_LIST &&
                          value_is_unshared(call->arguments[0]);
    LOCAL_VALUE(list);
    list = in_place ? value_retain(call->arguments[0]) : list_new(call->count);
    const size_t before = value_list(list)->count;
    for (size_t i = in_place; i < call->count; i++) {
        const Status status = append_argument(call, list, call->arguments[i]);
        if (status != STATUS_OK) /* the call may be tried again in another domain */
            list_truncate(list, before);
        TRY(status);
    }
    *out = value_take(&list);
    return STATUS_OK;
}

/** concat(lists...)
 * elsewhere: chain extend Catenate
 * topic: lists
 * summary: lists joined end to end
 * see: reverse flatten union join
 *
 * The lists are given as arguments, or as one list or generator of them, which is so flattened by one
 * level. A text counts as one item, as does anything that is not a sequence.
 * `L = concat(L, M)` in a block takes the time of M alone.
 *
 * > concat([1, 2], 5..7, 9)
 * [1, 2, 5, 6, 7, 9]
 * > concat(1..n for n in 1..3)
 * [1, 1, 2, 1, 2, 3]
 * > concat("a", "bc")
 * ["a", "bc"]
 */
const Builtin builtin_concat = {.signature = "X*", .any = concat_any, .carries = ALL_ARGUMENTS};

typedef struct {
    const Call *call;
    Value list;
    size_t visited;
} Flattening;

static Status add_leaves(void *state, Value given) {
    Flattening *flattening = state;
    Context *context = flattening->call->context;
    if (++flattening->visited % ITEMS_PER_REPORT == 0)
        TRY(context_progress(context, "items", (double)flattening->visited, 0));
    LOCAL_VALUE(item);
    TRY(reveal_item(flattening->call, given, &item));
    if (!value_is_sequence(item) || item.tag == VALUE_TEXT || value_is_map(item))
        return list_append(context, flattening->list, value_take(&item));
    TRY(sequence_afford_list(context, item, NULL));
    return sequence_walk(context, item, NULL, add_leaves, state);
}

static Status flatten_any(const Call *call, Value *out) {
    LOCAL_VALUE(list);
    list = list_new(0);
    TRY(sequence_afford_list(call->context, call->arguments[0], NULL));
    TRY(sequence_walk(call->context, call->arguments[0], NULL, add_leaves,
                      &(Flattening){call, list, 0}));
    *out = value_take(&list);
    return STATUS_OK;
}

/** flatten(L)
 * topic: lists
 * summary: the items of nested lists, at every level, as one list
 * see: concat column
 *
 * Ranges, families, sets and heaps are opened as lists are. A text or a map within L stays whole.
 *
 * > flatten([[1], [2, [3, 4..5]], [], "ab"])
 * [1, 2, 3, 4, 5, "ab"]
 */
const Builtin builtin_flatten = {
    .signature = "s", .any = flatten_any, .carries = ARGUMENT_1, .gives = GIVES_LIST};

/* The least of the lengths that are known without a walk; SIZE_MAX if there is none. */
static Status shortest_length(const Call *call, size_t *shortest) {
    LOCAL_MPZ(length);
    *shortest = SIZE_MAX;
    for (size_t i = 0; i < call->count; i++) {
        const Value sequence = call->arguments[i];
        const SequenceType *type = sequence.object->type->sequence;
        if (!type->length || type->surely_has || sequence_is_endless(sequence))
            continue;
        TRY(sequence_length(call->context, sequence, length));
        if (mpz_cmp_ui(length, *shortest) < 0)
            *shortest = mpz_get_ui(length);
    }
    return STATUS_OK;
}

static Status zip_any(const Call *call, Value *out) {
    Context *context = call->context;
    LOCAL_VALUE(held);
    LOCAL_VALUE(rows);
    size_t count;
    TRY(shortest_length(call, &count));
    held = bundle_new(call->count);
    Value *columns = value_bundle(held)->items;
    for (int endless = 0; endless < 2; endless++) {
        for (size_t i = 0; i < call->count; i++) {
            if (columns[i].tag != VALUE_NONE || sequence_is_endless(call->arguments[i]) > endless)
                continue;
            TRY(sequence_prefix(context, call->arguments[i], count, &columns[i]));
            if (value_list(columns[i])->count < count)
                count = value_list(columns[i])->count;
        }
    }
    count = call->count ? count : 0;
    TRY(afford_container(context, "a list", (double)count,
                         (double)count * (double)(sizeof(List) + 40 + 9 * call->count)));
    rows = list_new(count);
    for (size_t i = 0; i < count; i++) {
        if (i % ITEMS_PER_REPORT == ITEMS_PER_REPORT - 1)
            TRY(context_progress(context, "items", (double)i, (double)count));
        const Value row = list_new(call->count);
        for (size_t j = 0; j < call->count; j++)
            list_push(row, value_retain(list_at(value_list(columns[j]), i)));
        TRY(list_append(context, rows, row));
    }
    *out = value_take(&rows);
    return STATUS_OK;
}

/** zip(A, B, ...)
 * topic: lists
 * summary: the first items together, then the second items, and so on
 * see: enumerate column
 *
 * It ends with the shortest argument, so the others may be endless. One list of lists stands for the
 * arguments, and is so transposed.
 *
 * > zip([1, 2], [3, 4])
 * [[1, 3], [2, 4]]
 * > zip(1.., "ab")
 * [[1, "a"], [2, "b"]]
 * > zip([[1, 2, 3], [4, 5, 6]])
 * [[1, 4], [2, 5], [3, 6]]
 */
const Builtin builtin_zip = {
    .signature = "s*", .any = zip_any, .carries = ALL_ARGUMENTS, .gives = GIVES_LIST};

static Status map_items(const Call *call, Transform transform, void *state, Value *out) {
    LOCAL_VALUE(list);
    TRY(sequence_to_list(call->context, call->arguments[0], &list));
    return value_map(call->context, list, transform, state, out);
}

static Status number_item(Context *context, void *index, Value item, Value *out) {
    (void)context;
    *out = list_pair(value_word((*(int64_t *)index)++), value_retain(item));
    return STATUS_OK;
}

static Status enumerate_any(const Call *call, Value *out) {
    return map_items(call, number_item, &(int64_t){0}, out);
}

/** enumerate(L)
 * topic: lists
 * summary: the [index, item] pairs of a list
 * see: zip items
 *
 * Indices start at 0. To start at 1, write `zip(1.., L)`.
 *
 * > enumerate([7, 9])
 * [[0, 7], [1, 9]]
 * > sum(i*x for [i, x] in enumerate([5, 6, 7]))
 * 20
 */
const Builtin builtin_enumerate = {
    .signature = "s", .any = enumerate_any, .carries = ARGUMENT_1, .gives = GIVES_KEYED_PAIRS};

typedef struct {
    const Call *call;
    size_t row;
} Column;

static Status item_of_row(Context *context, void *state, Value row, Value *out) {
    Column *column = state;
    const Status status = container_item(context, row, column->call->arguments[1], out);
    if (status == STATUS_UNDEFINED && !context->failure.span.source)
        return CALL_FAIL(column->call, status, "in T[%zu], %s", column->row,
                         context->failure.message);
    column->row++;
    return status;
}

static Status column_any(const Call *call, Value *out) {
    return map_items(call, item_of_row, &(Column){call, 0}, out);
}

/** column(T, j)
 * topic: lists
 * summary: item j of each row of a table
 * see: zip flatten
 *
 * j counts from 0, and -1 is the last item of each row. A row that is too short is an error.
 *
 * > column([[1, 2], [3, 4], [5, 6]], 1)
 * [2, 4, 6]
 * > column([[1, 2], [3]], 1)
 * ! 3 T\[1\]
 */
const Builtin builtin_column = {
    .signature = "sz", .any = column_any, .carries = ARGUMENT_1, .gives = GIVES_LIST};
