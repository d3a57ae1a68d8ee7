/* Nodes that wait, with the locals that they read. */
#ifndef COMBI_EVAL_THUNK_H
#define COMBI_EVAL_THUNK_H

#include "eval/walk.h"

/* The frame's code, then each slot that the node mentions. They are borrowed, and there is room for
 * one more. Free the array. */
Value *capture_frame(const Ir *node, const Frame *frame, size_t *count);
/* Evaluates the node, by the walker, on a frame made from what was captured. */
typedef Value (*CapturedWalker)(const Ir *node, const Frame *frame, Domain *domain, void *state);
Value walk_captured(Context *context, const Ir *node, const Value *captured, Domain *domain,
                    CapturedWalker walker, void *state);

/* `reason` is why the eager domain gives up on it, or STATUS_OK if that has not been tried. */
Value thunk_new(const Ir *node, const Frame *frame, Status reason);

Value walk_thunk(const Ir *node, const Frame *frame, Domain *domain);
Value walk_binder(const Ir *node, const Frame *frame, Domain *domain);
/* For what walk_binder gave: its node and code, and a list of the slots outside it. */
Value binder_open(Value function, const Ir **node, Code **code);

/* A value that has the context's latest failure, whenever it is asked for. */
Value deferred_failure(Context *context, Status status);

/* A deferred value that costs nothing to make, and lasts only as long as its block and its frame. */
typedef struct {
    Object object;
    const Ir *node;
    const Frame *frame;
} PendingNode;

extern const ObjectType pending_node_type;
#define PENDING(node, frame)                                                                       \
    value_object(VALUE_DEFERRED, &(PendingNode){OBJECT_ON_STACK(&pending_node_type), node, frame})

#endif
