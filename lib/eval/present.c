#include "eval/present.h"

#include "domain/reduce.h"
#include "domain/rounding.h"
#include "eval/planning.h"
#include "eval/thunk.h"
#include "series/series.h"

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

static Status reduce_result(Context *context, const Ir *node, const Frame *frame, Value modulus,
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

static Value evaluate_to_print(const Ir *node, const Frame *frame, const Receiver *receiver) {
    if (node->walker == IR_LET) {
        const Value value = evaluate_lazily(node->children[0], frame);
        if (failed(value))
            return value;
        frame->slots[node->slot] = value;
        const Value result = evaluate_to_print(node->children[1], frame, receiver);
        value_clear(&frame->slots[node->slot]);
        return result;
    }
    /* The planner may know a way to its digits, if it gets to see the value before it is built. */
    const bool may_be_huge = node->kind == IR_BUILTIN ? node->entry->builtin->decimal != NULL
                                                      : node->kind == IR_POWER && node->is_plain;
    if (!may_be_huge || !receiver->prints_only)
        return evaluate(node, frame, &frame->machine->exact);
    const Value value = evaluate_lazily(node, frame);
    return value.tag == VALUE_DEFERRED ? print_by_plan(node, frame, value) : value;
}

Status present(const Session *session, const Ir *node, const Frame *frame, const Receiver *receiver,
               ResultKind kind, Value *answer) {
    Context *context = frame->context;
    LOCAL_VALUE(value);
    LOCAL_VALUE(shown);
    SPOTLIGHT(context, node->span);
    if (session->modulus.tag != VALUE_NONE) {
        TRY(reduce_result(context, node, frame, session->modulus, &shown));
        if (answer)
            value = thunk_new(node, frame, STATUS_OK);
    } else if (session->digits > 0) {
        TRY(deliver(evaluate_lazily(node, frame), &value));
        TRY(approximate_value(context, value, session->digits, &shown));
    } else {
        TRY(deliver(evaluate_to_print(node, frame, receiver), &value));
        LOCAL_VALUE(expanded);
        TRY(series_for_printing(context, value, builtin_call, &expanded));
        TRY(value_for_printing(context, expanded, &shown));
    }
    if (receiver->receive)
        TRY(receiver->receive(receiver->state, kind, shown));
    if (answer)
        *answer = value_take(&value);
    return STATUS_OK;
}
