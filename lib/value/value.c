#include "value/value.h"

#include "value/number.h"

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
    if (value_is_on_heap(value))
        return value.object->type->noun;
    return value.tag == VALUE_WORD    ? "an integer"
           : value.tag == VALUE_TRUTH ? "a truth value"
                                      : "a number";
}

typedef struct {
    Object object;
    size_t length;
    char bytes[];
} String;

static Status print_picture(Context *context, const Object *self, Text *text) {
    (void)context;
    const String *picture = (const String *)self;
    text_append_bytes(text, picture->bytes, picture->length);
    return STATUS_OK;
}

static const ObjectType text_type = {.noun = "a text"};
static const ObjectType picture_type = {.noun = "a picture", .print = print_picture};

static String *string_new(const ObjectType *type, const char *bytes, size_t count) {
    String *string = object_new(type, sizeof *string + count + 1);
    string->length = count;
    memcpy(string->bytes, bytes, count);
    return string;
}

Value value_text(const char *bytes, size_t count) {
    return value_object(VALUE_TEXT, string_new(&text_type, bytes, count));
}

const char *value_string(Value text) {
    return ((const String *)text.object)->bytes;
}

Value value_picture(const Text *text) {
    return value_object(VALUE_OBJECT, string_new(&picture_type, text_string(text), text->length));
}

bool value_is_picture(Value value) {
    return value_as(value, &picture_type) != NULL;
}
