#include "value/order.h"

#include "kernel/word.h"
#include "value/bundle.h"
#include "value/list.h"

#include <stdlib.h>

enum { RADIX_FROM = 128, RADIX_BITS = 11, REPORT_FROM = 1 << 14 };

static uint64_t hash_integer(uint64_t hash, mpz_srcptr number) {
    for (size_t i = 0; i < mpz_size(number); i++)
        hash = hash_combine(hash, mpz_getlimbn(number, (mp_size_t)i));
    return hash_combine(hash, mpz_sgn(number) < 0);
}

bool value_is_data(Value value) {
    if (value.tag == VALUE_LIST) {
        const List *list = value_list(value);
        for (size_t i = list_is_words(list) ? list->count : 0; i < list->count; i++)
            if (!value_is_data(list_at(list, i)))
                return false;
        return true;
    }
    if (value.tag != VALUE_OBJECT)
        return value.tag == VALUE_TEXT || value_is_rational(value_plain(value));
    const ObjectType *type = value.object->type;
    return type->kind != KIND_NONE && (!type->is_data || type->is_data(value.object));
}

uint64_t value_hash(Value value) {
    value = value_plain(value);
    if (!value_is_on_heap(value))
        return hash_word(value.word);
    if (value_is_rational(value)) {
        mpq_srcptr number = AS_MPQ(value);
        return hash_integer(hash_integer(2, mpq_numref(number)), mpq_denref(number));
    }
    const ObjectType *type = value.object->type;
    if (value.tag != VALUE_LIST)
        return hash_combine(3, type->hash ? type->hash(value.object) : (uintptr_t)value.object);
    const List *list = value_list(value);
    uint64_t hash = 4;
    for (size_t i = 0; i < list->count; i++) {
        const Value item = list_at(list, i);
        hash = hash_combine(hash, item.tag == VALUE_WORD ? hash_word(item.word) : value_hash(item));
    }
    return hash_combine(hash, list->count);
}

/* KIND_NONE for whatever goes by its address. */
static ValueKind kind_of_data(Value plain) {
    return value_is_rational(plain)  ? KIND_NUMBER
           : plain.tag == VALUE_LIST ? KIND_LIST
           : value_is_on_heap(plain) ? plain.object->type->kind
                                     : KIND_NONE;
}

ValueKind value_kind(Value value) {
    const ValueKind kind = kind_of_data(value_plain(value));
    return kind == KIND_NONE && value_is_sequence(value) ? KIND_LIST : kind;
}

static int order_words(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

static int order_lists(const List *a, const List *b) {
    const size_t common = a->count < b->count ? a->count : b->count;
    const bool are_words = list_is_words(a) && list_is_words(b);
    for (size_t i = 0; i < common; i++) {
        const int order = are_words ? order_words(a->words[i], b->words[i])
                                    : value_order(list_at(a, i), list_at(b, i));
        if (order != 0)
            return order;
    }
    return (a->count > b->count) - (a->count < b->count);
}

int value_order(Value left, Value right) {
    if (left.tag == VALUE_LIST && right.tag == VALUE_LIST)
        return left.object == right.object ? 0 : order_lists(value_list(left), value_list(right));
    left = value_plain(left);
    right = value_plain(right);
    const ValueKind kind = kind_of_data(left);
    if (kind != kind_of_data(right))
        return (int)kind - (int)kind_of_data(right);
    if (kind == KIND_NUMBER)
        return value_compare_rationals(left, right);
    if (kind == KIND_NONE || left.object == right.object)
        return order_words(left.word, right.word);
    return left.object->type->order(left.object, right.object);
}

static void insertion_sort(int64_t *words, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const int64_t word = words[i];
        size_t place = i;
        for (; place > 0 && words[place - 1] > word; place--)
            words[place] = words[place - 1];
        words[place] = word;
    }
}

/* By the distance from the least, lowest digit first, in as many passes as the greatest needs. */
static Status radix_sort(Context *context, int64_t *words, size_t count) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = words[i] < least ? words[i] : least;
        greatest = words[i] > greatest ? words[i] : greatest;
    }
    SCOPED(scoped_memory_free) uint64_t *spare = memory_array(count, sizeof *spare);
    LOCAL_ARRAY(size_t, places, 1 << RADIX_BITS);
    uint64_t *from = (uint64_t *)words, *to = spare;
    const unsigned bits = word_bit_length((uint64_t)greatest - (uint64_t)least);
    const uint64_t mask = (1 << RADIX_BITS) - 1, base = (uint64_t)least;
    for (unsigned shift = 0; shift < bits; shift += RADIX_BITS) {
        if (context && count > REPORT_FROM)
            TRY(context_progress(context, "sorting", shift, bits));
        memset(places, 0, sizeof *places << RADIX_BITS);
        for (size_t i = 0; i < count; i++)
            places[(from[i] - base) >> shift & mask]++;
        for (size_t digit = 0, start = 0; digit <= mask; digit++) {
            start += places[digit];
            places[digit] = start - places[digit];
        }
        for (size_t i = 0; i < count; i++)
            to[places[(from[i] - base) >> shift & mask]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from == spare)
        memcpy(words, spare, count * sizeof *words);
    return STATUS_OK;
}

Status words_sort(Context *context, int64_t *words, size_t count) {
    if (count >= RADIX_FROM)
        return radix_sort(context, words, count);
    insertion_sort(words, count);
    return STATUS_OK;
}

static int by_order(const void *left, const void *right) {
    return value_order(*(const Value *)left, *(const Value *)right);
}

void list_sort(Value list) {
    const List *self = value_list(list);
    if (list_is_words(self)) {
        (void)words_sort(NULL, self->words, self->count);
        return;
    }
    LOCAL_ITEMS(items, list);
    qsort(items, self->count, sizeof(Value), by_order);
    for (size_t i = 0; i < self->count; i++)
        list_move(self, i, items[i]);
}
