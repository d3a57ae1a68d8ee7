#include "eval/thunk.h"

#include "eval/call.h"

/* The first slot from this one on that is bound outside the node and mentioned in it, or its
 * `first_slot`. */
static uint32_t next_outer_slot(const Ir *node, uint32_t slot) {
    while (slot < node->first_slot && !((node->reads | node->writes) & slot_bit(slot)))
        slot++;
    return slot;
}

#define FOR_OUTER_SLOTS(node, slot)                                                                \
    for (uint32_t slot = next_outer_slot(node, 0); (slot) < (node)->first_slot;                    \
         (slot) = next_outer_slot(node, (slot) + 1))

Value *capture_frame(const Ir *node, const Frame *frame, size_t *count) {
    const size_t most =
        (size_t)__builtin_popcountll(node->reads | node->writes) * (node->first_slot / 64 + 1);
    Value *captured = memory_array(most + 2, sizeof *captured);
    captured[0] = code_value(frame->code);
    *count = 1;
    FOR_OUTER_SLOTS(node, slot)
    captured[(*count)++] = frame->slots[slot];
    return captured;
}

Value walk_captured(Context *context, const Ir *node, const Value *captured, Domain *domain,
                    CapturedWalker walker, void *state) {
    Machine *machine = context->machine;
    const Status status = machine_tick(machine);
    if (status != STATUS_OK)
        return failure(status);
    /* The value that held the code may turn into another while this runs. */
    LOCAL_VALUE(code);
    code = value_retain(*captured++);
    const Frame frame = {SLOTS_OPEN(node->end_slot), (Code *)code.object, machine, context, NULL};
    FOR_OUTER_SLOTS(node, slot)
    frame.slots[slot] = value_retain(*captured++);
    const Value result = walker(node, &frame, domain, state);
    slots_close(frame.slots, node->end_slot);
    return result;
}

static Value walk_whole(const Ir *node, const Frame *frame, Domain *domain, void *state) {
    (void)state;
    return evaluate_whole(node, frame, domain);
}

static Status compute_thunk(Context *context, Deferred *self, Domain *domain, Value *out) {
    return deliver(walk_captured(context, self->subject, self->operands, domain, walk_whole, NULL),
                   out);
}

static const DeferredType thunk_type = {DEFERRED_OBJECT, compute_thunk, false};

Value thunk_new(const Ir *node, const Frame *frame, Status reason) {
    size_t count;
    SCOPED(scoped_memory_free) Value *captured = capture_frame(node, frame, &count);
    return deferred_new(&thunk_type, node, 0, captured, count, reason);
}

Value walk_thunk(const Ir *node, const Frame *frame, Domain *domain) {
    (void)domain;
    const Ir *expression = node->children[0];
    const Value held =
        expression->kind == IR_LOCAL ? frame->slots[expression->slot] : expression->constant;
    return held.tag ? value_retain(held) : thunk_new(expression, frame, STATUS_OK);
}

static Value walk_bound(const Ir *binder, const Frame *frame, Domain *domain, void *argument) {
    frame->slots[binder->slot] = value_retain(*(const Value *)argument);
    return evaluate_whole(binder->children[0], frame, domain);
}

static Status compute_bound(Context *context, Deferred *self, Domain *domain, Value *out) {
    return deliver(walk_captured(context, self->subject, self->operands, domain, walk_bound,
                                 &self->operands[self->count - 1]),
                   out);
}

typedef struct {
    Object object;
    const Ir *node;
    size_t count;
    Value *captured;
} Binder;

static void clear_binder(Object *self, Reaper *reaper) {
    const Binder *binder = (const Binder *)self;
    for (size_t i = 0; i < binder->count; i++)
        value_reap(binder->captured[i], reaper);
    memory_free(binder->captured);
}

static Status apply_binder(Context *context, Object *self, const Value *arguments, size_t count,
                           Value *out) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_bound, false};
    (void)context;
    (void)count;
    const Binder *binder = (const Binder *)self;
    binder->captured[binder->count] = arguments[0];
    *out = deferred_new(&type, binder->node, 0, binder->captured, binder->count + 1, STATUS_OK);
    return STATUS_OK;
}

Value walk_binder(const Ir *node, const Frame *frame, Domain *domain) {
    static const ObjectType type = {
        .noun = "a function", .clear = clear_binder, .apply = apply_binder};
    (void)domain;
    Binder *binder = object_new(&type, sizeof *binder);
    binder->node = node;
    binder->captured = capture_frame(node, frame, &binder->count);
    for (size_t i = 0; i < binder->count; i++)
        value_retain(binder->captured[i]);
    return value_object(VALUE_OBJECT, binder);
}

Value binder_open(Value function, const Ir **node, Code **code) {
    const Binder *binder = (const Binder *)function.object;
    const Value *captured = binder->captured;
    *node = binder->node;
    *code = (Code *)captured++->object;
    const Value slots = list_new(binder->node->first_slot);
    for (uint32_t slot = 0; slot < binder->node->first_slot; slot++)
        list_push(slots, next_outer_slot(binder->node, slot) == slot ? value_retain(*captured++)
                                                                     : value_word(0));
    return slots;
}

static Status compute_failure(Context *context, Deferred *self, Domain *domain, Value *out) {
    (void)domain;
    (void)out;
    return FAIL_WITH_HINT(context, (Status)self->detail, value_string(self->operands[1]), "%s",
                          value_string(self->operands[0]));
}

Value deferred_failure(Context *context, Status status) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_failure, false};
    const Failure *cause = &context->failure;
    Value texts[] = {value_text(cause->message, strlen(cause->message)),
                     value_text(cause->hint, strlen(cause->hint))};
    const Value deferred = deferred_new(&type, NULL, status, texts, 2, STATUS_OK);
    slots_close(texts, 2);
    return deferred_at(deferred, cause->span);
}

static Status evaluate_pending(Context *context, Object *self, Domain *domain, Value *out) {
    const PendingNode *pending = (const PendingNode *)self;
    const Status status =
        insist(context, evaluate_root(pending->node, pending->frame, domain), domain, out);
    /* Only a value that waits can show that its square roots cancel. */
    return status == STATUS_IRRATIONAL && domain_is_modular(domain)
               ? insist(context,
                        evaluate_root(pending->node, pending->frame, &context->machine->eager),
                        domain, out)
               : status;
}

const ObjectType pending_node_type = {.noun = "a number", .evaluate = evaluate_pending};
