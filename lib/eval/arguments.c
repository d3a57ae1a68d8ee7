/* Calls of built-in functions: each argument is evaluated as its letter in the signature asks. */
#include "eval/call.h"

#include "domain/rational.h"
#include "eval/generator.h"
#include "eval/thunk.h"
#include "exact/decimal.h"

static bool names_function(const Node *node, const Frame *frame) {
    if (node->kind != NODE_NAME)
        return false;
    const Binding *binding = scope_find(frame->scope, node->symbol);
    return binding->function || (node->symbol->builtin && binding->variable.tag == VALUE_NONE);
}

static Value evaluate_argument(const Node *call, uint32_t index, const Frame *frame,
                               const Signature *signature, Generator *room) {
    const Node *node = call->children[index];
    switch (signature_letter(signature, index)) {
    case 'e':
        if (signature_letter(signature, index + 1) == 'b' && call->slot > 0)
            return closure_new(node, frame, call->slot - 1);
        if (node->kind == NODE_LOCAL && frame->slots[node->slot].tag == VALUE_WORD)
            return frame->slots[node->slot];
        return thunk_new(node, frame, STATUS_OK);
    case 'b':
        if (call->slot > 0)
            return value_text(node->symbol->name, strlen(node->symbol->name));
        return fail_at(node, frame,
                       FAIL(frame->context, STATUS_USAGE, "%s needs a bare name here, such as x",
                            call->symbol->name));
    case 'f':
        return names_function(node, frame) ? function_as_value(frame, node->symbol)
                                           : evaluate_or_defer(node, frame);
    case 'S': /* every item is wanted, once, so even one in brackets need not be stored */
        if (!room->node && without_locals(node)->kind == NODE_GENERATOR)
            return generator_on_stack(room, node, frame);
        return evaluate_or_defer(node, frame);
    case 's':
        if (!room->node && is_generator(node) && (!signature->gathers || call->count == 1))
            return generator_on_stack(room, node, frame);
        return evaluate_or_defer(node, frame);
    default:
        return evaluate_or_defer(node, frame);
    }
}

static Status admit_call(const Node *node, const Frame *frame, const Invocation *invocation) {
    Context *context = frame->context;
    if (!signature_admits(&invocation->signature, node->count))
        return wrong_argument_count(context, invocation->entry, node->symbol->name, node->count);
    if (invocation->entry->builtin->interactive && context->parent)
        return FAIL(context, STATUS_STOPPED, "%s runs only on the main thread", node->symbol->name);
    return STATUS_OK;
}

/* The result goes to `text` if there is one, and else to `out`. */
static inline Status call_builtin(const Node *node, const Frame *frame, Domain *domain, Value *out,
                                  Text *text) {
    const Entry *entry = node->symbol->builtin;
    const size_t count = node->count;
    Invocation invocation = {{frame->context, domain, node->symbol->name, NULL, count},
                             entry,
                             node->symbol->signature,
                             false};
    TRY(admit_call(node, frame, &invocation));
    Value *arguments = SLOTS_OPEN(count);
    Generator room;
    room.node = NULL;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < count && status == STATUS_OK; i++)
        status =
            deliver(evaluate_argument(node, i, frame, &invocation.signature, &room), &arguments[i]);
    if (status == STATUS_OK) {
        SPOTLIGHT(node, frame);
        invocation.call.arguments = arguments;
        status = text ? builtin_decimal(&invocation, arguments, text)
                      : builtin_invoke(&invocation, arguments, out);
    }
    slots_close(arguments, count);
    return status;
}

Value walk_builtin(const Node *node, const Frame *frame, Domain *domain) {
    Value result = {.tag = VALUE_NONE};
    Status status = call_builtin(node, frame, domain, &result, NULL);
    if (status == STATUS_OK && result.tag == VALUE_DEFERRED) {
        const Value waiting = result;
        status = value_in(frame->context, waiting, domain, &result);
        value_release(waiting);
    }
    return outcome(node, frame, status, &result);
}

static Status power_to_decimal(const Node *node, const Frame *frame, Text *text) {
    LOCAL_VALUE(base);
    LOCAL_VALUE(exponent);
    TRY(deliver(evaluate_or_defer(node->children[0], frame), &base));
    TRY(deliver(evaluate_or_defer(node->children[1], frame), &exponent));
    if (!value_is_integer(base) || exponent.tag != VALUE_WORD || exponent.word < 0 ||
        value_sign(base) == 0)
        return STATUS_UNABLE;
    const double bits = rational_power_size(base, exponent);
    if (bits <= frame->context->thresholds.eager_bits)
        return STATUS_UNABLE;
    SPOTLIGHT(node, frame);
    TRY(context_afford(frame->context, (Cost){.bits = bits}));
    return power_decimal(frame->context, text, AS_MPZ(base), (uint64_t)exponent.word);
}

/* Evaluating the operands twice must cost nothing. */
static bool is_plain_arithmetic(const Node *node, unsigned depth) {
    const bool is_leaf = node->kind == NODE_CONSTANT || node->kind == NODE_LOCAL ||
                         node->kind == NODE_NAME || node->kind == NODE_FIELD;
    bool is_plain = is_leaf || (depth > 0 && node->count < 16 &&
                                (node->kind == NODE_SUM || node->kind == NODE_PRODUCT ||
                                 node->kind == NODE_POWER || node->kind == NODE_NEGATE));
    for (uint32_t i = 0; is_plain && i < node->count; i++)
        is_plain = is_plain_arithmetic(node->children[i], depth - 1);
    return is_plain;
}

static bool calls_decimal_builtin(const Node *node, const Frame *frame) {
    if (node->kind != NODE_OPERATOR && node->kind != NODE_CALL)
        return false;
    const Entry *entry =
        node->kind == NODE_CALL ? scope_builtin(frame->scope, node->symbol) : node->symbol->builtin;
    return entry && entry->builtin->decimal;
}

Status evaluate_to_decimal(const Node *node, const Frame *frame, Text *text) {
    if (node->kind != NODE_POWER && !calls_decimal_builtin(node, frame))
        return STATUS_UNABLE;
    for (uint32_t i = 0; i < node->count; i++)
        if (!is_plain_arithmetic(node->children[i], 6))
            return STATUS_UNABLE;
    const Status status = node->kind == NODE_POWER
                              ? power_to_decimal(node, frame, text)
                              : call_builtin(node, frame, &frame->machine->exact, NULL, text);
    return status == STATUS_OK || status == STATUS_UNABLE
               ? status
               : (Status)fail_at(node, frame, status).word;
}
