/* Values are immutable and passed by copy. A parameter is borrowed; a returned value, or one written
 * through `out`, is owned and must be released. On failure `out` is left as it was. */
#ifndef COMBI_VALUE_VALUE_H
#define COMBI_VALUE_VALUE_H

#include "base/context.h"

typedef enum {
    VALUE_NONE,
    VALUE_WORD,    /* an integer that fits int64_t */
    VALUE_TRUTH,   /* `word` is 0 or 1 */
    VALUE_RESIDUE, /* a number of the residue domain in force, when its modulus fits a word */
    VALUE_FAILURE, /* inside the tree walker only: `word` is a Status */
    /* The rest point to an Object. */
    VALUE_BIG,       /* an integer that does not fit int64_t */
    VALUE_FRACTION,  /* in lowest terms, with a denominator above 1 */
    VALUE_FORMATTED, /* a number that prints in a form of its own */
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,   /* a range, family, set, map, heap, game, picture...: see its ObjectType */
    VALUE_DEFERRED, /* a huge, slow or irrational value that waits to be asked for in some domain */
    VALUE_INEXACT,  /* a number of the domain in force: residue, p-adic, interval, series... */
} ValueTag;

typedef struct Object Object;
typedef struct Domain Domain;
typedef struct SequenceType SequenceType;

typedef struct {
    uint64_t tag; /* a ValueTag; with padding after it, each copy would have to mask it */
    union {
        int64_t word;
        uint64_t residue;
        Object *object;
    };
} Value;

/* Collects the objects that die with another, so that a long chain is freed without recursion. */
typedef struct {
    Object *pending;
} Reaper;

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE } Operation;

/* In ascending order. Values of different kinds are never equal. */
typedef enum {
    KIND_NONE, /* a game, a picture or a function; in an ObjectType, also what stands for a list */
    KIND_NUMBER,
    KIND_TEXT,
    KIND_LIST,
    KIND_SET,
    KIND_MAP,
    KIND_POLYNOMIAL,
} ValueKind;

/* What a value is or holds, at any depth. After an item is replaced this may overstate. */
typedef struct {
    uint32_t depth; /* of containers within containers; 0 for a number */
    bool has_deferred, has_inexact;
} Contents;

/* Makes a borrowed part of a value into its replacement. */
typedef Status (*Transform)(Context *context, void *state, Value part, Value *out);

/* Any function that does not apply is NULL. */
typedef struct {
    const char *noun; /* for messages: "a game" */
    ValueKind kind;   /* one that has a kind has `hash` and `order` */
    /* Frees what the object holds, but not the object. Held values go to value_reap. */
    void (*clear)(Object *self, Reaper *reaper);
    /* Without this, a sequence prints as a list, a set or a map. In JSON the text is a string. */
    Status (*print)(Context *context, const Object *self, Text *text);
    /* Called when either side is of this type; neither is deferred. On STATUS_UNABLE the other side is
     * asked, and then it is an error. */
    Status (*operate)(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out);
    /* The same for a base of this type. The exponent may be deferred. */
    Status (*power)(Context *context, Domain *domain, Value base, Value exponent, Value *out);
    /* The same for an exponent of this type, and a base that is not. */
    Status (*as_exponent)(Context *context, Domain *domain, Value base, Value exponent, Value *out);
    /* A like object with each part that may be a number transformed, in an order that only the shape
     * decides: this is how `mod` and `approx` act on it. Without it a sequence becomes a list. */
    Status (*map)(Context *context, const Object *self, Transform transform, void *state,
                  Value *out);
    /* By content, between two of this type; see order.h. */
    uint64_t (*hash)(const Object *self);
    int (*order)(const Object *left, const Object *right);
    /* For one that has a kind, but may hold what `order` cannot judge. */
    bool (*is_data)(const Object *self);
    /* In constant time, for one that holds values. */
    Contents (*contents)(const Object *self);
    /* See value_bytes. */
    double (*bytes)(const Object *self);
    /* Calls a function. The result is exact. */
    Status (*apply)(Context *context, Object *self, const Value *arguments, size_t count,
                    Value *out);
    /* Gives a VALUE_DEFERRED as an exact value or a number of the domain; never as a deferred one. */
    Status (*evaluate)(Context *context, Object *self, Domain *domain, Value *out);
    const SequenceType *sequence;
    const struct FunctionType *function;
} ObjectType;

/* The first member of every value on the heap. */
struct Object {
    union {
        atomic_size_t references;
        Object *next_pending;
    };
    const ObjectType *type;
};

/* Zeroed, with one reference. */
void *object_new(const ObjectType *type, size_t size) __attribute__((returns_nonnull));
void object_destroy(Object *object);

/* For an object on the C stack. It must not be kept beyond its block. */
#define OBJECT_ON_STACK(object_type)                                                               \
    { .references = SIZE_MAX / 2, .type = (object_type) }

static inline Value value_word(int64_t word) {
    return (Value){.tag = VALUE_WORD, .word = word};
}

static inline Value value_truth(bool truth) {
    return (Value){.tag = VALUE_TRUTH, .word = truth};
}

/* Takes over the reference. */
static inline Value value_object(ValueTag tag, void *object) {
    return (Value){.tag = tag, .object = object};
}

static inline bool value_is_on_heap(Value value) {
    return value.tag >= VALUE_BIG;
}

/* The object if it is of this type, else NULL. */
static inline void *value_as(Value value, const ObjectType *type) {
    return value_is_on_heap(value) && value.object->type == type ? value.object : NULL;
}

static inline bool value_is_function(Value value) {
    return value_is_on_heap(value) && value.object->type->apply;
}

/* What a function of the language can do beyond `apply`. */
typedef struct FunctionType {
    /* The arguments stay the caller's, but may be moved out. In an exact domain the result may be
     * deferred. */
    Status (*call)(Context *context, Object *self, Domain *domain, Value *arguments, size_t count,
                   Value *out);
    /* Whether this argument of so many may hold numbers of the domain. */
    bool (*carries)(const Object *self, size_t count, size_t index);
} FunctionType;

/* Whether the caller holds the only reference, and so may change the object in place. */
static inline bool value_is_unshared(Value value) {
    return atomic_load_explicit(&value.object->references, memory_order_acquire) == 1;
}

static inline Value value_retain(Value value) {
    if (value_is_on_heap(value))
        atomic_fetch_add_explicit(&value.object->references, 1, memory_order_relaxed);
    return value;
}

/* Gives up one reference, and says whether it was the last. */
static inline bool value_drop_reference(Value value) {
    return value_is_on_heap(value) &&
           (value_is_unshared(value) ||
            atomic_fetch_sub_explicit(&value.object->references, 1, memory_order_acq_rel) == 1);
}

static inline void value_release(Value value) {
    if (value_drop_reference(value))
        object_destroy(value.object);
}

/* value_release, for use inside ObjectType.clear. */
void value_reap(Value value, Reaper *reaper);
/* Frees all that has been collected. */
void reaper_finish(Reaper *reaper);

/* Releases what the variable holds, and takes over `value`. */
static inline void value_replace(Value *variable, Value value) {
    const Value old = *variable;
    *variable = value;
    value_release(old);
}

/* Moves the value out of a variable. */
static inline Value value_take(Value *variable) {
    const Value value = *variable;
    variable->tag = VALUE_NONE;
    return value;
}

static inline void value_clear(Value *variable) {
    value_release(value_take(variable));
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_VALUE(name) SCOPED(value_clear) Value name = {.tag = VALUE_NONE}

/* Takes over a reference to an object that is used by its own pointer, until the block ends. */
#define HOLD_OBJECT(name, object)                                                                  \
    SCOPED(value_clear) Value name = value_object(VALUE_OBJECT, object)

/* What a message calls it: "a list", "a fraction". */
const char *value_noun(Value value);

/* A quick estimate of the memory that it holds. One item stands for all those of a container. */
double value_bytes(Value value);

/* Of UTF-8 with no NUL. text_value.h has more. */
Value value_text(const char *bytes, size_t count);
const char *value_string(Value text);
/* Lines that print as they are: a drawing or an explanation. No newline at the end. */
Value value_picture(const Text *text);
bool value_is_picture(Value value);

#endif
