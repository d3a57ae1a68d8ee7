#include "value/value.h"

#include "value/number.h"
#include "value/text_value.h"

void *object_new(const ObjectType *type, size_t size) {
    Object *object = memory_zeroed(1, size);
    atomic_init(&object->references, 1);
    object->type = type;
    return object;
}

void value_reap(Value value, Reaper *reaper) {
    if (!value_drop_reference(value))
        return;
    value.object->next_pending = reaper->pending;
    reaper->pending = value.object;
}

void reaper_finish(Reaper *reaper) {
    for (Object *object; (object = reaper->pending);) {
        reaper->pending = object->next_pending;
        if (object->type->clear)
            object->type->clear(object, reaper);
        memory_free(object);
    }
}

void object_destroy(Object *object) {
    object->next_pending = NULL;
    reaper_finish(&(Reaper){object});
}

const char *value_noun(Value value) {
    if (value.tag == VALUE_TEXT && text_value(value)->has_origin)
        return value_string(value) + text_value(value)->length + 1;
    if (value_is_on_heap(value))
        return value.object->type->noun;
    return value.tag == VALUE_WORD    ? "an integer"
           : value.tag == VALUE_TRUTH ? "a truth value"
                                      : "a number";
}

double value_bytes(Value value) {
    const double header = 64; /* with what the allocator adds */
    if (!value_is_on_heap(value))
        return 0;
    if (value.tag == VALUE_FORMATTED)
        return 2 * header + (double)strlen(value_form(value)) + value_bytes(value_plain(value));
    if (value_is_rational(value))
        return header + value_bits(value) / 8;
    return header + (value.object->type->bytes ? value.object->type->bytes(value.object) : header);
}
