#include "value/value_set.h"

#include "value/order.h"

static size_t home_of(const ValueSet *set, uint64_t hash) {
    return hash >> (64 - set->slot_bits);
}

static size_t slot_after(const ValueSet *set, size_t slot) {
    return (slot + 1) & (((size_t)1 << set->slot_bits) - 1);
}

static bool are_equal(Value left, Value right) {
    return left.tag == VALUE_WORD && right.tag == VALUE_WORD ? left.word == right.word
                                                             : value_order(left, right) == 0;
}

/* The slot that holds the value, or the empty one where it belongs. */
static uint64_t *slot_of(const ValueSet *set, Value value, uint64_t hash) {
    for (size_t i = home_of(set, hash);; i = slot_after(set, i)) {
        uint64_t *slot = &set->slots[i];
        if (*slot == 0 ||
            ((*slot ^ hash) >> 32 == 0 && are_equal(set->items[(uint32_t)*slot - 1], value)))
            return slot;
    }
}

static void grow_slots(ValueSet *set) {
    uint64_t *old = set->slots;
    const size_t old_count = old ? (size_t)1 << set->slot_bits : 0;
    set->slot_bits = old ? set->slot_bits + 1 : 5;
    set->slots = memory_zeroed((size_t)1 << set->slot_bits, sizeof *old);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i] == 0)
            continue;
        size_t slot = home_of(set, old[i]);
        while (set->slots[slot])
            slot = slot_after(set, slot);
        set->slots[slot] = old[i];
    }
    memory_free(old);
}

size_t value_set_add(ValueSet *set, Value value) {
    if (!set->slots || set->count >> (set->slot_bits - 1))
        grow_slots(set);
    const uint64_t hash = value_hash(value);
    uint64_t *slot = slot_of(set, value, hash);
    if (*slot == 0) {
        set->items = memory_reserve(set->items, &set->capacity, set->count + 1, sizeof(Value));
        set->items[set->count++] = value_retain(value);
        *slot = hash >> 32 << 32 | set->count;
    }
    return (uint32_t)*slot - 1;
}

size_t value_set_find(const ValueSet *set, Value value) {
    const uint64_t slot = set->slots ? *slot_of(set, value, value_hash(value)) : 0;
    return slot ? (uint32_t)slot - 1 : set->count;
}

void value_set_clear(ValueSet *set) {
    for (size_t i = 0; i < set->count; i++)
        value_release(set->items[i]);
    memory_free(set->items);
    memory_free(set->slots);
    *set = (ValueSet){0};
}
