#include "eval/present.h"

#include "domain/reduce.h"
#include "domain/rounding.h"
#include "eval/call.h"
#include "eval/thunk.h"

/* A result under a standing modulus. One that is no number, such as a game, passes through. */
typedef struct {
    Object object;
    Value expression;
    Value other;
} Sifted;

static Status evaluate_sifted(Context *context, Object *self, Domain *domain, Value *out) {
    Sifted *sifted = (Sifted *)self;
    TRY(value_in(context, sifted->expression, domain, out));
    if (out->tag == VALUE_TRUTH ||
        (value_is_on_heap(*out) && out->object->type->print && !value_has_parts(*out))) {
        value_replace(&sifted->other, *out);
        *out = value_word(0);
    }
    return STATUS_OK;
}

static Status reduce_result(Context *context, const Node *node, const Frame *frame, Value modulus,
                            Value *out) {
    static const ObjectType type = {.noun = "a number", .evaluate = evaluate_sifted};
    Sifted sifted = {OBJECT_ON_STACK(&type), PENDING(node, frame), {.tag = VALUE_NONE}};
    const Status status =
        reduce_value(context, value_object(VALUE_DEFERRED, &sifted), modulus, out);
    if (status == STATUS_OK && sifted.other.tag != VALUE_NONE)
        value_replace(out, value_take(&sifted.other));
    value_release(sifted.other);
    return status;
}

static inline Status evaluate_directly(const Node *node, const Frame *frame,
                                       const Receiver *receiver, Value *out) {
    if (node->kind == NODE_WHERE && receiver->prints_only) {
        Status status = bind_locals(node, frame);
        if (status == STATUS_OK)
            status = evaluate_directly(node->children[node->count - 1], frame, receiver, out);
        unbind_locals(node, frame);
        return status;
    }
    LOCAL_TEXT(digits);
    const Status status =
        receiver->prints_only ? evaluate_to_decimal(node, frame, &digits) : STATUS_UNABLE;
    if (status == STATUS_OK)
        *out = value_formatted_text(thunk_new(node, frame, STATUS_TOO_LARGE), &digits);
    if (status != STATUS_UNABLE)
        return status;
    const Value value = evaluate(node, frame, &frame->machine->exact);
    return deliver(failed(value) && value.word == STATUS_IRRATIONAL
                       ? defer_after(node, frame, STATUS_IRRATIONAL)
                       : value,
                   out);
}

Status present(const Session *session, const Node *node, const Frame *frame,
               const Receiver *receiver, ResultKind kind, Value *answer) {
    Context *context = frame->context;
    LOCAL_VALUE(value);
    LOCAL_VALUE(shown);
    SPOTLIGHT(node, frame);
    if (session->modulus.tag != VALUE_NONE) {
        TRY(reduce_result(context, node, frame, session->modulus, &shown));
        if (answer)
            value = thunk_new(node, frame, STATUS_OK);
    } else if (session->digits > 0) {
        TRY(deliver(evaluate_or_defer(node, frame), &value));
        TRY(approximate_value(context, value, session->digits, &shown));
    } else {
        TRY(evaluate_directly(node, frame, receiver, &value));
        TRY(value_for_printing(context, value, &shown));
    }
    if (receiver->receive)
        TRY(receiver->receive(receiver->state, kind, shown));
    if (answer)
        *answer = value_take(&value);
    return STATUS_OK;
}
