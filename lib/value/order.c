#include "value/order.h"

#include "value/list.h"
#include "value/number.h"

static uint64_t hash_integer(uint64_t hash, mpz_srcptr number) {
    for (size_t i = 0; i < mpz_size(number); i++)
        hash = hash_combine(hash, mpz_getlimbn(number, (mp_size_t)i));
    return hash_combine(hash, mpz_sgn(number) < 0);
}

uint64_t value_hash(Value value) {
    value = value_plain(value);
    if (value.tag == VALUE_WORD)
        return hash_combine(1, (uint64_t)value.word);
    if (value_is_rational(value)) {
        mpq_srcptr number = AS_MPQ(value);
        return hash_integer(hash_integer(2, mpq_numref(number)), mpq_denref(number));
    }
    if (value.tag != VALUE_LIST)
        return hash_combine(3, (uintptr_t)value.object);
    const List *list = value_list(value);
    uint64_t hash = 4;
    for (size_t i = 0; i < list->count; i++)
        hash = hash_combine(hash, value_hash(list_at(list, i)));
    return hash_combine(hash, list->count);
}

static int class_of(Value plain) {
    return value_is_rational(plain) ? 0 : plain.tag == VALUE_LIST ? 1 : 2;
}

int value_order(Value left, Value right) {
    left = value_plain(left);
    right = value_plain(right);
    if (class_of(left) != class_of(right))
        return class_of(left) - class_of(right);
    if (value_is_rational(left))
        return value_compare_rationals(left, right);
    if (left.tag != VALUE_LIST || left.object == right.object)
        return ((uintptr_t)left.object > (uintptr_t)right.object) -
               ((uintptr_t)left.object < (uintptr_t)right.object);
    const List *a = value_list(left), *b = value_list(right);
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const int order = value_order(list_at(a, i), list_at(b, i));
        if (order != 0)
            return order;
    }
    return (a->count > b->count) - (a->count < b->count);
}
