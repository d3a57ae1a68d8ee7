/* The tree walker. It returns an owned value that is exact or a number of the domain, and never
 * deferred; or a VALUE_FAILURE. Values come back in registers, which a Status and an `out` would not. */
#ifndef COMBI_EVAL_WALK_H
#define COMBI_EVAL_WALK_H

#include "eval/machine.h"

typedef struct {
    Value *slots; /* statement->frame_size of them, owned */
    Scope *scope;
    Statement *statement;
    Machine *machine;
    Context *context;
} Frame;

typedef Value (*Walker)(const Node *node, const Frame *frame, Domain *domain);
extern const Walker walkers[]; /* by NodeKind */

/* Runs the walker on a fresh segment of the stack. */
Value walk_further(Walker walker, const Node *node, const Frame *frame, Domain *domain);

/* Whether the node is a constant or a local that is a word. */
static inline bool holds_word(const Node *node, const Frame *frame, int64_t *word) {
    const Value *held = node->kind == NODE_LOCAL ? &frame->slots[node->slot] : &node->constant;
    *word = held->word;
    return held->tag == VALUE_WORD;
}

static inline Value evaluate(const Node *node, const Frame *frame, Domain *domain) {
    int64_t word;
    if (holds_word(node, frame, &word))
        return value_word(word);
    if (__builtin_expect(stack_is_low(&frame->machine->stack), 0))
        return walk_further(walkers[node->kind], node, frame, domain);
    return walkers[node->kind](node, frame, domain);
}

static inline Value failure(Status status) {
    return (Value){.tag = VALUE_FAILURE, .word = status};
}

static inline bool failed(Value value) {
    return value.tag == VALUE_FAILURE;
}

/* The formula of a built-in is a source whose first line is 0. The user is never sent there. */
static inline bool is_users_own(const Node *node) {
    return node->span.source->first_line > 0;
}

/* Gives the failure this node's place, unless it has a more precise one. */
Value fail_at(const Node *node, const Frame *frame, Status status) __attribute__((cold));

static inline Value outcome(const Node *node, const Frame *frame, Status status,
                            const Value *value) {
    return status == STATUS_OK ? *value : fail_at(node, frame, status);
}

/* The other way: from the walker's form to a status and an `out`. */
static inline Status deliver(Value value, Value *out) {
    if (failed(value)) {
        if ((Status)value.word == STATUS_OK)
            __builtin_unreachable();
        return (Status)value.word;
    }
    *out = value;
    return STATUS_OK;
}

/* For a driver that has tried every route. An outer driver would try again, and n nested ones 2^n
 * times. The session turns this back into a refusal. */
static inline Status finally(Status status) {
    return status_gives_way(status) ? STATUS_STOPPED : status;
}

/* Makes the node the place to which methods are credited, until the end of the block. */
typedef struct {
    Context *context; /* NULL if nobody listens */
    Span outer;
} Spotlight;

static inline Spotlight spotlight_on(const Node *node, Context *context) {
    if (!context->host.method)
        return (Spotlight){NULL, {0}};
    const Spotlight spotlight = {context, context->current_span};
    if (is_users_own(node))
        context->current_span = node->span;
    return spotlight;
}

static inline void spotlight_off(const Spotlight *spotlight) {
    if (spotlight->context)
        spotlight->context->current_span = spotlight->outer;
}

#define SPOTLIGHT(node, frame)                                                                     \
    SCOPED(spotlight_off) const Spotlight spotlight = spotlight_on(node, (frame)->context)

/* Slots for a frame, which start as VALUE_NONE. Few go on the stack; many, on the heap. */
enum { STACK_SLOTS = 64 };

static inline Value *slots_open(Value *room, size_t count) {
    if (count > STACK_SLOTS)
        return memory_zeroed(count, sizeof(Value));
    for (size_t i = 0; i < count; i++)
        room[i].tag = VALUE_NONE;
    return room;
}

static inline void slots_close(Value *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        value_release(slots[i]);
    if (count > STACK_SLOTS)
        memory_free(slots);
}

#define SLOTS_OPEN(count)                                                                          \
    slots_open(__builtin_alloca(((count) > STACK_SLOTS ? 1 : (count)) * sizeof(Value)), count)

/* The walkers of other files. */
Value walk_sum(const Node *node, const Frame *frame, Domain *domain);
Value walk_product(const Node *node, const Frame *frame, Domain *domain);
Value walk_negate(const Node *node, const Frame *frame, Domain *domain);
Value walk_power(const Node *node, const Frame *frame, Domain *domain);
Value walk_mod(const Node *node, const Frame *frame, Domain *domain);
Value walk_xor(const Node *node, const Frame *frame, Domain *domain);
Value walk_compare(const Node *node, const Frame *frame, Domain *domain);
Value walk_connective(const Node *node, const Frame *frame, Domain *domain);
Value walk_not(const Node *node, const Frame *frame, Domain *domain);
Value walk_call(const Node *node, const Frame *frame, Domain *domain);
Value walk_builtin(const Node *node, const Frame *frame, Domain *domain);
Value walk_generator(const Node *node, const Frame *frame, Domain *domain);

/* A truth value: whether the node's value is true, or a number other than 0. */
Value evaluate_condition(const Node *node, const Frame *frame);
/* Takes over the node's exact value. `what` names it in a message. */
Value rational_or_failure(const Node *node, const Frame *frame, Value value, const char *what);

/* A plain rational. */
static inline Value evaluate_rational(const Node *node, const Frame *frame, const char *what) {
    const Value value = evaluate(node, frame, &frame->machine->exact);
    return value_is_rational(value) ? value : rational_or_failure(node, frame, value, what);
}

/* An item for a list: a residue under `mod`; elsewhere exact or deferred. */
Value evaluate_item(const Node *node, const Frame *frame, Domain *domain);
/* A sequence, which may hold numbers of the domain only if it could not be built exactly. */
Value evaluate_sequence(const Node *node, const Frame *frame, Domain *domain);
/* The first item, the last or VALUE_NONE, and the step of a NODE_RANGE. The caller owns them. */
Status evaluate_range_bounds(const Node *node, const Frame *frame, Value bounds[3]);

/* Fills, and empties, the slots of a NODE_WHERE. */
Status bind_locals(const Node *where, const Frame *frame);
void unbind_locals(const Node *where, const Frame *frame);

#endif
