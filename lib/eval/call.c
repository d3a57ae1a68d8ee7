#include "eval/call.h"

#include "eval/clauses.h"
#include "eval/names.h"
#include "eval/recurrence.h"
#include "eval/resolve.h"
#include "eval/thunk.h"

/* A function that has been asked for modulo more numbers than this is better computed exactly. */
enum { FEW_DOMAINS = 6 };
enum { CALLS_PER_CHECK = 64 };

static const char *describe_call(const Symbol *symbol, const Value *arguments, size_t arity,
                                 Text *text) {
    text_printf(text, "%.60s(", symbol->name);
    for (size_t i = 0; i < arity && i < 5; i++)
        text_printf(text, "%s%s", i > 0 ? ", " : "", i < 4 ? BRIEF(arguments[i]) : "...");
    text_append(text, ")");
    return text_string(text);
}

__attribute__((cold)) static Status no_clause_matches(Context *context, const Symbol *symbol,
                                                      const Value *arguments, size_t arity) {
    LOCAL_TEXT(call);
    return FAIL_WITH_HINT(context, STATUS_UNDEFINED, "add a base case for it, or a general clause",
                          "no clause of %.60s matches %s", symbol->name,
                          describe_call(symbol, arguments, arity, &call));
}

static inline Value descend(const Frame *frame, Record *record, Domain *domain) {
    Machine *machine = frame->machine;
    const Status status = machine_tick(machine);
    if (status != STATUS_OK)
        return failure(status);
    machine->depth++;
    record->active++;
    const Value result = evaluate(frame->statement->body, frame, domain);
    record->active--;
    machine->depth--;
    return result;
}

/* A call in progress, with which deeper ones are compared. */
typedef struct Landmark {
    const Record *record;
    const Value *arguments;
    size_t depth;
} Landmark;

/* Finds a recursion that goes in a circle, by Brent's method, long before it has filled the memory. */
__attribute__((noinline)) static Value descend_with_care(const Frame *frame, Record *record,
                                                         Domain *domain) {
    Machine *machine = frame->machine;
    const Landmark *const outer = machine->landmark, here = {record, frame->slots, machine->depth};
    if (here.depth > MAX_CALL_DEPTH)
        return failure(FAIL_WITH_HINT(frame->context, STATUS_STOPPED,
                                      "is a base case missing, or stepped over?",
                                      "the recursion of %.60s is deeper than %d calls",
                                      record->symbol->name, MAX_CALL_DEPTH));
    if (outer && outer->record == record &&
        same_arguments(outer->arguments, here.arguments, record->arity)) {
        LOCAL_TEXT(call);
        return failure(
            FAIL_WITH_HINT(frame->context, STATUS_STOPPED,
                           "is a base case missing, or does a range go one too far?",
                           "the recursion never ends: %s needs its own value",
                           describe_call(record->symbol, here.arguments, record->arity, &call)));
    }
    if (!outer || here.depth >= 2 * outer->depth)
        machine->landmark = &here;
    const Value result = descend(frame, record, domain);
    machine->landmark = outer;
    return result;
}

static inline Value run_body(const Frame *frame, Record *record, Domain *domain) {
    return __builtin_expect((frame->machine->depth + 1) % CALLS_PER_CHECK == 0, 0)
               ? descend_with_care(frame, record, domain)
               : descend(frame, record, domain);
}

__attribute__((noinline)) static Value memoise(const Frame *frame, Record *record,
                                               const Domain *domain, Value result) {
    if (failed(result) && !failure_is_lasting(domain, (Status)result.word))
        return result;
    const Status status =
        memo_store(frame->context, &record->memo, domain, frame->slots, record->arity, result);
    if (status == STATUS_OK)
        return result;
    value_release(result);
    return failure(status);
}

/* VALUE_NONE if the call is not remembered. */
static inline Value recall(const Frame *frame, Record *record, const Domain *domain) {
    frame->machine->recursions++;
    const Value known = memo_find(&record->memo, domain, frame->slots, record->arity);
    if (failed(known))
        fail_again(frame->context, (Status)known.word);
    return value_retain(known);
}

static Value run_clause(const Frame *frame, Record *record, Domain *domain) {
    if (record->memo.domains_met > FEW_DOMAINS && domain->key.kind == DOMAIN_RESIDUE) {
        Domain *eager = &frame->machine->eager;
        Value exact = recall(frame, record, eager);
        if (exact.tag == VALUE_NONE)
            exact = run_clause(frame, record, eager);
        if (!failed(exact) || !status_defers((Status)exact.word))
            return exact;
    }
    if (may_be_recurrence(record)) {
        const Value far = recurrence_shortcut(frame, record, domain);
        if (far.tag != VALUE_NONE)
            return far;
    }
    const Value result = run_body(frame, record, domain);
    return record->is_recursive ? memoise(frame, record, domain, result) : result;
}

/* The frame has the arguments in its first slots, and no statement yet. */
static inline Value enter(Frame *frame, const Symbol *symbol, const Function *function,
                          size_t arity, Domain *domain) {
    Record *record = machine_record(frame->machine, symbol, frame->scope->epoch, arity);
    record->is_recursive |= record->active > 0;
    if (record->is_recursive) {
        const Value known = recall(frame, record, domain);
        if (known.tag != VALUE_NONE)
            return known;
    }
    const Status status =
        match_clause(frame->context, function, frame->slots, arity, &frame->statement);
    if (status != STATUS_OK)
        return failure(finally(status));
    if (!frame->statement)
        return failure(no_clause_matches(frame->context, symbol, frame->slots, arity));
    if (frame->statement->body->kind == NODE_CONSTANT)
        return value_retain(frame->statement->body->constant);
    return run_clause(frame, record, domain);
}

/* The call was resolved as one that binds a name, but the user has taken the function's name. */
__attribute__((cold)) static Value undo_binding(const Node *node, const Frame *frame) {
    const Value outer = evaluate_or_defer(node->children[argument_with_letter(node, 'b')], frame);
    if (!failed(outer))
        value_replace(&frame->slots[node->slot - 1], outer);
    return failed(outer) ? outer : value_word(0);
}

Value walk_call(const Node *node, const Frame *frame, Domain *domain) {
    const Function *function = scope_find(frame->scope, node->symbol)->function;
    if (!function || !function_has_arity(function, node->count)) {
        if (node->symbol->builtin && (node->count == 0 || !is_builtin_constant(node->symbol)))
            return walk_builtin(node, frame, domain);
        return fail_at(node, frame, unknown_function(frame, node));
    }
    const size_t size = function->frame_size;
    Frame callee = {SLOTS_OPEN(size), frame->scope, NULL, frame->machine, frame->context};
    Value result = node->slot > 0 ? undo_binding(node, frame) : value_word(0);
    for (uint32_t i = 0; i < node->count && !failed(result); i++)
        result = callee.slots[i] = evaluate_or_defer(node->children[i], frame);
    if (!failed(result))
        result = enter(&callee, node->symbol, function, node->count, domain);
    slots_close(callee.slots, size);
    return failed(result) ? fail_at(node, frame, (Status)result.word) : result;
}

Status call_function(Context *context, Scope *scope, const Symbol *symbol, const Value *arguments,
                     size_t count, Domain *domain, Value *out) {
    const Function *function = scope_find(scope, symbol)->function;
    const size_t size = function->frame_size;
    Frame frame = {SLOTS_OPEN(size), scope, NULL, context->machine, context};
    for (size_t i = 0; i < count; i++)
        frame.slots[i] = value_retain(arguments[i]);
    const Value result = enter(&frame, symbol, function, count, domain);
    slots_close(frame.slots, size);
    return deliver(result, out);
}

typedef struct {
    Object object;
    const Symbol *symbol;
    Scope *scope;
} FunctionValue;

static void clear_function_value(Object *self, Reaper *reaper) {
    value_reap(value_object(VALUE_OBJECT, ((FunctionValue *)self)->scope), reaper);
}

static Status apply_function(Context *context, Object *self, const Value *arguments, size_t count,
                             Value *out) {
    const FunctionValue *value = (const FunctionValue *)self;
    const Symbol *symbol = value->symbol;
    const Function *function = scope_find(value->scope, symbol)->function;
    Domain *exact = &context->machine->exact;
    LOCAL_VALUE(result);
    if (function && function_has_arity(function, count))
        TRY(call_function(context, value->scope, symbol, arguments, count, exact, &result));
    else if (symbol->builtin)
        TRY(builtin_call(context, exact, symbol->name, arguments, count, &result));
    else
        return FAIL(context, STATUS_USAGE, "%.60s must take %zu argument%s here", symbol->name,
                    count, count == 1 ? "" : "s");
    return value_exact(context, result, out);
}

Value function_as_value(const Frame *frame, const Symbol *symbol) {
    static const ObjectType type = {
        .noun = "a function", .clear = clear_function_value, .apply = apply_function};
    Record *record = machine_record(frame->machine, symbol, frame->scope->epoch, 0);
    if (record->as_value.tag == VALUE_NONE) {
        FunctionValue *value = object_new(&type, sizeof *value);
        value->symbol = symbol;
        value->scope = machine_lasting_scope(frame->machine, frame->scope);
        value_retain(value_object(VALUE_OBJECT, value->scope));
        record->as_value = value_object(VALUE_OBJECT, value);
    }
    return value_retain(record->as_value);
}
