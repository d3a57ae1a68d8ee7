#include "value/bundle.h"

#include "value/list.h"

static void clear_bundle(Object *self, Reaper *reaper) {
    const Bundle *bundle = (const Bundle *)self;
    for (size_t i = 0; i < bundle->count; i++)
        value_reap(bundle->items[i], reaper);
}

Value bundle_new(size_t count) {
    static const ObjectType type = {.noun = "a bundle", .clear = clear_bundle};
    Bundle *bundle = object_new(&type, sizeof *bundle + count * sizeof(Value));
    bundle->count = count;
    return value_object(VALUE_OBJECT, bundle);
}

Value bundle_of(const Value *values, size_t count) {
    const Value bundle = bundle_new(count);
    for (size_t i = 0; i < count; i++)
        value_bundle(bundle)->items[i] = value_retain(values[i]);
    return bundle;
}

Value bundle_of_list(Value list) {
    const List *items = value_list(list);
    const Value bundle = bundle_new(items->count);
    for (size_t i = 0; i < items->count; i++)
        value_bundle(bundle)->items[i] = value_retain(list_at(items, i));
    return bundle;
}
