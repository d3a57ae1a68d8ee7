/* Expressions that wait, with their locals and the definitions of their moment. */
#ifndef COMBI_EVAL_THUNK_H
#define COMBI_EVAL_THUNK_H

#include "eval/walk.h"

/* `reason` is why the eager domain gave up on it, or STATUS_OK if that has not been tried. */
Value thunk_new(const Node *node, const Frame *frame, Status reason);
/* For a thunk that will be asked for often: it keeps its exact value from the first time on. */
Value thunk_lasting(Value thunk);
/* The exact value if this is a thunk that knows it; else the value itself. Borrowed. */
Value thunk_shortcut(Value value);
/* A function of one argument, which goes to `slot`, whose results are thunks. */
Value closure_new(const Node *node, const Frame *frame, uint32_t slot);

Value defer_after(const Node *node, const Frame *frame, Status reason);

/* The exact value if it is small and rational; else a deferred one. */
static inline Value evaluate_or_defer(const Node *node, const Frame *frame) {
    const Value value = evaluate(node, frame, &frame->machine->eager);
    return failed(value) && status_defers((Status)value.word)
               ? defer_after(node, frame, (Status)value.word)
               : value;
}

/* A deferred value that costs nothing to make, and lasts only as long as its block and its frame. */
typedef struct {
    Object object;
    const Node *node;
    const Frame *frame;
} Pending;

extern const ObjectType pending_node_type;
#define PENDING(node, frame)                                                                       \
    value_object(VALUE_DEFERRED, &(Pending){OBJECT_ON_STACK(&pending_node_type), node, frame})

#endif
