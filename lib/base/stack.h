/* A call stack that grows on the heap, so that recursion is limited by memory alone. */
#ifndef COMBI_BASE_STACK_H
#define COMBI_BASE_STACK_H

#include "base/context.h"

/* A Stack starts as {0}, on which stack_is_low says yes: the caller's own stack is of unknown size. */
static inline bool stack_is_low(const Stack *stack) {
    return (uintptr_t)__builtin_frame_address(0) - 1 <= stack->floor - 1;
}

/* Runs work(state) on a fresh segment, and returns its status. */
Status stack_extend(Context *context, Stack *stack, Status (*work)(void *state), void *state);
void stack_free(Stack *stack);

/* Runs work(state) on the context's stack, which is extended if it is low. */
static inline Status stack_call(Context *context, Status (*work)(void *state), void *state) {
    return stack_is_low(&context->stack) ? stack_extend(context, &context->stack, work, state)
                                         : work(state);
}

#endif
