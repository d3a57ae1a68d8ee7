/* Values side by side, owned together, for code that wants a `Value *`. The language never sees one. */
#ifndef COMBI_VALUE_BUNDLE_H
#define COMBI_VALUE_BUNDLE_H

#include "value/value.h"

typedef struct {
    Object object;
    size_t count;
    Value items[];
} Bundle;

/* Each item starts as VALUE_NONE. */
Value bundle_new(size_t count);
/* These retain the values. */
Value bundle_of(const Value *values, size_t count);
Value bundle_of_list(Value list);

static inline Bundle *value_bundle(Value bundle) {
    return (Bundle *)bundle.object;
}

/* Declares `name`, the items of a list as an array that lasts until the block ends. */
#define LOCAL_ITEMS(name, list)                                                                    \
    SCOPED(value_clear) Value name##_bundle = bundle_of_list(list);                                \
    Value *const name = value_bundle(name##_bundle)->items

#endif
