#include "eval/session.h"

#include "eval/check.h"
#include "eval/clauses.h"
#include "eval/generator.h"
#include "eval/names.h"
#include "eval/present.h"
#include "eval/resolve.h"
#include "eval/thunk.h"

Session *session_new(void) {
    Session *session = memory_zeroed(1, sizeof *session);
    session->context = context_new();
    session->scope = scope_new(context_serial(session->context));
    session->answer = symbol_intern(&session->symbols, "ans", 3);
    machine_new(session->context)->live = session->scope;
    return session;
}

void session_free(Session *session) {
    if (!session)
        return;
    scope_release(session->scope);
    value_release(session->modulus);
    value_release(session->fields);
    value_release(session->last_source);
    machine_free(session->context->machine);
    context_free(session->context);
    symbol_table_free(&session->symbols);
    memory_free(session);
}

static void start_epoch(Session *session) {
    session->scope->epoch = context_serial(session->context);
    machine_forget(session->context->machine);
}

void session_bind(Session *session, Symbol *symbol, Value value) {
    if (symbol->used_by_function)
        start_epoch(session);
    value_replace(&scope_place(session->scope, symbol)->variable, thunk_lasting(value));
}

void session_forget(Session *session, Symbol *symbol) {
    start_epoch(session);
    for (size_t i = 0; i < session->scope->capacity; i++) {
        Binding *binding = &session->scope->bindings[i];
        if (symbol && binding->symbol != symbol)
            continue;
        value_clear(&binding->variable);
        if (binding->function)
            value_release(value_object(VALUE_OBJECT, binding->function));
        binding->function = NULL;
    }
}

bool session_has_variable(const Session *session, const Symbol *symbol) {
    return scope_find(session->scope, symbol)->variable.tag != VALUE_NONE;
}

bool session_has_function(const Session *session, const Symbol *symbol) {
    return scope_find(session->scope, symbol)->function != NULL;
}

static void define(Session *session, Statement *clause) {
    start_epoch(session);
    for (size_t i = 0; i < clause->mention_count; i++)
        clause->mentions[i]->used_by_function = true;
    session->functions_use_fields |= clause->mentions_fields;
    define_clause(session->context, session->scope, clause);
}

typedef struct Run Run;
struct Run {
    Session *session;
    Statement *statement;
    Status (*act)(Run *run, const Frame *frame);
    const Receiver *receiver;
    Value value; /* for the name that the statement binds */
};

/* What is slow waits until it is asked for. */
static Status assign(Run *run, const Frame *frame) {
    Context *context = frame->context;
    const Node *body = run->statement->body;
    context_start_trial(context, MOMENT_SECONDS);
    const Status status = deliver(evaluate_or_defer(body, frame), &run->value);
    context->on_trial = false;
    if (status_exit_code(status) != STATUS_REFUSED || context_stopping(context))
        return status;
    run->value = defer_after(body, frame, STATUS_OK);
    return STATUS_OK;
}

static Status postpone(Run *run, const Frame *frame) {
    const Node *body = run->statement->body;
    run->value = body->kind == NODE_CONSTANT ? value_retain(body->constant)
                                             : thunk_new(body, frame, STATUS_OK);
    return STATUS_OK;
}

static Status print_item(const Loop *loop, const Node *item) {
    const Run *run = loop->state;
    const Status status =
        present(run->session, item, loop->frame, run->receiver, RESULT_ITEM, NULL);
    return status == STATUS_OK ? status : (Status)fail_at(item, loop->frame, status).word;
}

static Status print(Run *run, const Frame *frame) {
    const Node *body = run->statement->body;
    const bool keeps_answer = !run->session->skips_answer;
    if (!is_generator(body))
        return present(run->session, body, frame, run->receiver, RESULT_VALUE,
                       keeps_answer ? &run->value : NULL);
    TRY(loop_run(&(Loop){.frame = frame, .emit = print_item, .state = run}, body));
    return keeps_answer ? postpone(run, frame) : STATUS_OK;
}

static Status check(Run *run, const Frame *frame) {
    LOCAL_TEXT(report);
    const Status status = run_check(run->statement->body, frame, &report);
    if ((status != STATUS_OK && status != STATUS_CHECK_FAILED) || !run->receiver->receive)
        return status;
    LOCAL_VALUE(picture);
    picture = value_picture(&report);
    TRY(run->receiver->receive(run->receiver->state,
                               status == STATUS_OK ? RESULT_CHECK_PASSED : RESULT_COUNTEREXAMPLE,
                               picture));
    return status;
}

static Status build(Run *run, const Frame *frame) {
    return value_exact(frame->context, PENDING(run->statement->body, frame), &run->value);
}

static Status act_in_frame(void *state) {
    Run *run = state;
    Context *context = run->session->context;
    const size_t size = run->statement->frame_size;
    const Frame frame = {SLOTS_OPEN(size), run->session->scope, run->statement, context->machine,
                         context};
    const Status status = run->act(run, &frame);
    slots_close(frame.slots, size);
    return status;
}

static Status run_statement(Run *run) {
    Session *session = run->session;
    Context *context = session->context;
    Machine *machine = context->machine;
    context->failure.span = (Span){0};
    context->current_span = run->statement->span;
    Status status = resolve_statement(context, run->statement);
    if (status == STATUS_OK && run->statement->kind == STATEMENT_DEFINE) {
        define(session, run->statement);
    } else if (status == STATUS_OK) {
        if (session->functions_use_fields)
            start_epoch(session);
        machine_start_statement(machine, run->statement);
        session->scope->fields = session->fields;
        status = stack_extend(context, &machine->stack, act_in_frame, run);
        session->scope->fields.tag = VALUE_NONE;
        scope_release(machine->snapshot);
        machine->snapshot = NULL;
    }
    if (status != STATUS_OK && !context->failure.span.source)
        context->failure.span = run->statement->body->span;
    return status == STATUS_STOPPED && !context_stopping(context) ? STATUS_REFUSED : status;
}

static Status run_and_bind(Run *run) {
    TRY(run_statement(run));
    if (run->value.tag != VALUE_NONE)
        session_bind(run->session,
                     run->statement->kind == STATEMENT_ASSIGN ? run->statement->symbol
                                                              : run->session->answer,
                     run->value);
    return STATUS_OK;
}

Status session_run(Session *session, Statement *statement, const Receiver *receiver) {
    static const Receiver nobody = {0};
    Run run = {session,
               statement,
               statement->kind == STATEMENT_ASSIGN  ? assign
               : statement->kind == STATEMENT_CHECK ? check
                                                    : print,
               receiver ? receiver : &nobody,
               {.tag = VALUE_NONE}};
    return run_and_bind(&run);
}

Status session_record(Session *session, Statement *statement) {
    if (statement->kind == STATEMENT_CHECK)
        return STATUS_OK;
    return run_and_bind(&(Run){.session = session, .statement = statement, .act = postpone});
}

Status session_evaluate(Session *session, Statement *statement, Value *out) {
    Run run = {.session = session, .statement = statement, .act = build};
    TRY(run_statement(&run));
    *out = run.value;
    return STATUS_OK;
}

Status session_run_text(Session *session, const char *name, const char *text,
                        const Receiver *receiver) {
    Cursor cursor = {.source = source_new(name, text, strlen(text), 1)};
    value_replace(&session->last_source, value_object(VALUE_OBJECT, cursor.source));
    for (;;) {
        Statement *statement = NULL;
        TRY(parse_statement(session->context, &session->symbols, &cursor, &statement));
        if (!statement)
            return STATUS_OK;
        HOLD_OBJECT(held, statement);
        TRY(session_run(session, statement, receiver));
    }
}

typedef struct {
    const Session *session;
    const Node *root;
    uint64_t mark;
    size_t count;
    const Symbol *one;
} Census;

static void count_unbound(Census *census, const Node *node) {
    if (node->kind == NODE_NAME && node->symbol->mark != census->mark &&
        !session_has_variable(census->session, node->symbol) &&
        !is_builtin_constant(node->symbol)) {
        node->symbol->mark = census->mark;
        census->one = node->symbol;
        census->count++;
    }
    /* A name that a call binds, or takes as a function's, is no variable. */
    const bool is_call = node->kind == NODE_CALL;
    const uint32_t bound = is_call ? argument_with_letter(node, 'b') : node->count;
    const uint32_t function = is_call ? argument_with_letter(node, 'f') : node->count;
    for (uint32_t i = 0; i < node->count; i++)
        if (node->children[i] &&
            !((i == bound || i == function) && node->children[i]->kind == NODE_NAME))
            count_unbound(census, node->children[i]);
}

static Status take_census(void *state) {
    count_unbound(state, ((const Census *)state)->root);
    return STATUS_OK;
}

size_t session_unbound_names(Session *session, Statement *statement, const Symbol **one) {
    if (resolve_statement(session->context, statement) != STATUS_OK)
        return 0;
    Census census = {session, statement->body, context_serial(session->context), 0, NULL};
    stack_call_deep(session->context, take_census, &census);
    *one = census.one;
    return census.count;
}
