#include "eval/thunk.h"

/* A tower of exponents asks for the same value modulo each of a chain of totients. */
enum { MAX_ANSWERS = 64 };

typedef struct {
    DomainKey key;
    Value value;
} Answer;

typedef struct {
    Object object;
    const Node *node;
    Statement *statement;
    Scope *scope; /* NULL once the exact value is kept */
    Value exact;
    Status reason;
    /* A huge value is kept only when it is wanted again: a chain of them would not fit. */
    bool keeps_huge;
    uint32_t bound_slot; /* of a closure */
    uint32_t answer_count;
    Answer *answers;
    Value slots[];
} Thunk;

static void let_go(Thunk *thunk, Reaper *reaper) {
    if (!thunk->scope)
        return;
    for (uint32_t i = 0; i < thunk->statement->frame_size; i++)
        value_reap(thunk->slots[i], reaper);
    for (uint32_t i = 0; i < thunk->answer_count && i < MAX_ANSWERS; i++)
        value_reap(thunk->answers[i].value, reaper);
    memory_free(thunk->answers);
    value_reap(value_object(VALUE_OBJECT, thunk->scope), reaper);
    thunk->scope = NULL;
}

static void clear_thunk(Object *self, Reaper *reaper) {
    Thunk *thunk = (Thunk *)self;
    let_go(thunk, reaper);
    value_reap(thunk->exact, reaper);
    value_reap(value_object(VALUE_OBJECT, thunk->statement), reaper);
}

static void remember(const Context *context, Thunk *thunk, const Domain *domain, Value result) {
    if (failed(result) && !failure_is_lasting(domain, (Status)result.word))
        return;
    if (failed(result) && domain->key.kind == DOMAIN_EAGER) {
        thunk->reason = (Status)result.word;
    } else if (!value_is_exact_result(result)) {
        const uint32_t place = thunk->answer_count++ % MAX_ANSWERS;
        if (thunk->answer_count <= MAX_ANSWERS)
            thunk->answers = memory_resize(thunk->answers, thunk->answer_count, sizeof(Answer));
        else
            value_release(thunk->answers[place].value);
        thunk->answers[place] = (Answer){domain->key, value_retain(result)};
    } else if (thunk->keeps_huge || !value_is_rational(result) ||
               value_bits(result) <= context->thresholds.eager_bits) {
        Reaper reaper = {NULL};
        thunk->exact = value_retain(result);
        let_go(thunk, &reaper);
        reaper_finish(&reaper);
    } else {
        thunk->keeps_huge = true;
    }
}

static Status evaluate_thunk(Context *context, Object *self, Domain *domain, Value *out) {
    Thunk *thunk = (Thunk *)self;
    if (!thunk->scope)
        return deliver(value_retain(thunk->exact), out);
    if (domain->key.kind == DOMAIN_EAGER && thunk->reason != STATUS_OK)
        return fail_again(context, thunk->reason);
    for (uint32_t i = 0; i < thunk->answer_count && i < MAX_ANSWERS; i++) {
        const Answer *answer = &thunk->answers[i];
        if (domain_keys_equal(&answer->key, &domain->key))
            return failed(answer->value) ? fail_again(context, (Status)answer->value.word)
                                         : deliver(value_retain(answer->value), out);
    }
    TRY(machine_tick(context->machine));
    const size_t count = thunk->statement->frame_size;
    const Frame frame = {SLOTS_OPEN(count), thunk->scope, thunk->statement, context->machine,
                         context};
    for (size_t i = 0; i < count; i++)
        frame.slots[i] = value_retain(thunk->slots[i]);
    const Value result = evaluate(thunk->node, &frame, domain);
    slots_close(frame.slots, count);
    remember(context, thunk, domain, result);
    return deliver(result, out);
}

static const ObjectType thunk_type = {
    .noun = "a huge or real number", .clear = clear_thunk, .evaluate = evaluate_thunk};

static Thunk *capture(const ObjectType *type, const Node *node, Statement *statement, Scope *scope,
                      const Value *slots) {
    Thunk *thunk = object_new(type, sizeof *thunk + statement->frame_size * sizeof(Value));
    thunk->node = node;
    thunk->statement = statement;
    thunk->scope = scope;
    value_retain(value_object(VALUE_OBJECT, statement));
    value_retain(value_object(VALUE_OBJECT, scope));
    for (uint32_t i = 0; i < statement->frame_size; i++)
        thunk->slots[i] = value_retain(slots[i]);
    return thunk;
}

static Thunk *capture_frame(const ObjectType *type, const Node *node, const Frame *frame) {
    return capture(type, node, frame->statement,
                   machine_lasting_scope(frame->machine, frame->scope), frame->slots);
}

Value thunk_new(const Node *node, const Frame *frame, Status reason) {
    Thunk *thunk = capture_frame(&thunk_type, node, frame);
    thunk->reason = reason;
    return value_object(VALUE_DEFERRED, thunk);
}

Value thunk_lasting(Value thunk) {
    if (value_as(thunk, &thunk_type))
        ((Thunk *)thunk.object)->keeps_huge = true;
    return thunk;
}

Value thunk_shortcut(Value value) {
    const Thunk *thunk = value_as(value, &thunk_type);
    return thunk && !thunk->scope ? thunk->exact : value;
}

Value defer_after(const Node *node, const Frame *frame, Status reason) {
    Value held = {.tag = VALUE_NONE};
    if (node->kind == NODE_LOCAL)
        held = frame->slots[node->slot];
    else if (node->kind == NODE_NAME)
        held = scope_find(frame->scope, node->symbol)->variable;
    return held.tag == VALUE_DEFERRED ? value_retain(held) : thunk_new(node, frame, reason);
}

static Status apply_closure(Context *context, Object *self, const Value *arguments, size_t count,
                            Value *out) {
    (void)context;
    (void)count;
    const Thunk *closure = (const Thunk *)self;
    Thunk *thunk =
        capture(&thunk_type, closure->node, closure->statement, closure->scope, closure->slots);
    value_replace(&thunk->slots[closure->bound_slot], value_retain(arguments[0]));
    *out = value_object(VALUE_DEFERRED, thunk);
    return STATUS_OK;
}

Value closure_new(const Node *node, const Frame *frame, uint32_t slot) {
    static const ObjectType closure_type = {
        .noun = "a function", .clear = clear_thunk, .apply = apply_closure};
    Thunk *closure = capture_frame(&closure_type, node, frame);
    closure->bound_slot = slot;
    return value_object(VALUE_OBJECT, closure);
}

static Status evaluate_pending(Context *context, Object *self, Domain *domain, Value *out) {
    (void)context;
    const Pending *pending = (const Pending *)self;
    return deliver(evaluate(pending->node, pending->frame, domain), out);
}

const ObjectType pending_node_type = {.noun = "a number", .evaluate = evaluate_pending};
