/* The library's calls that take text in combi's language. */
#include "api/handle.h"

#include "value/number.h"
#include "value/print.h"

typedef struct {
    const char *program;
    Context *context;
    Text printed; /* not the handle's own, which the program may point into */
    bool is_wanted;
    size_t results;
} Printing;

static Status print_result(void *state, ResultKind kind, Value value) {
    Printing *printing = state;
    Text *printed = &printing->printed;
    if (!printing->is_wanted || kind == RESULT_COUNTEREXAMPLE)
        text_truncate(printed, 0);
    else if (printing->results++ > 0)
        text_append(printed, "\n");
    TRY(value_print(printing->context, value, kind == RESULT_ITEM ? PRINT_FIELDS : PRINT_PLAIN,
                    printed));
    if (kind == RESULT_COUNTEREXAMPLE)
        context_describe(printing->context, "%s", text_string(printed));
    /* A generator may have no end, and a text that grows is held twice for a moment. */
    return context_afford(printing->context, (Cost){.bytes = 2 * (double)printed->length});
}

static Status run_to_text(combi_context *handle, void *state) {
    Printing *printing = state;
    const Status status = session_run_text(handle->session, "program", printing->program,
                                           &(Receiver){printing, print_result, true});
    text_free(&handle->result);
    handle->result = printing->printed;
    return status;
}

combi_status combi_eval(combi_context *context, const char **text, const char *program) {
    const combi_status status = handle_run(context, run_to_text,
                                           &(Printing){.program = program,
                                                       .context = context->session->context,
                                                       .is_wanted = text != NULL});
    if (text && status == COMBI_OK)
        *text = text_string(&context->result);
    return status;
}

typedef struct {
    const char *program;
    mpz_ptr integer;
    mpq_ptr rational;
} Request;

static Status parse_into(Session *session, Cursor *cursor, Value *held) {
    Statement *statement = NULL;
    TRY(parse_statement(session->context, &session->symbols, cursor, &statement));
    if (statement)
        *held = value_object(VALUE_OBJECT, statement);
    return STATUS_OK;
}

/* Runs every statement but the last, and gives that one's value. */
static Status evaluate_last(Session *session, const char *program, Value *out) {
    LOCAL_VALUE(last);
    Cursor cursor = {.source = source_new("program", program, strlen(program), 1)};
    HOLD_OBJECT(source, cursor.source);
    for (;;) {
        LOCAL_VALUE(next);
        TRY(parse_into(session, &cursor, &next));
        if (next.tag == VALUE_NONE)
            break;
        if (last.tag != VALUE_NONE)
            TRY(session_run(session, (Statement *)last.object, NULL));
        value_replace(&last, value_take(&next));
    }
    if (last.tag == VALUE_NONE || ((Statement *)last.object)->kind != STATEMENT_PRINT)
        return FAIL(session->context, STATUS_USAGE, "the program must end with an expression");
    return session_evaluate(session, (Statement *)last.object, out);
}

static Status run_to_number(combi_context *handle, void *state) {
    const Request *request = state;
    Context *context = handle->session->context;
    LOCAL_VALUE(value);
    TRY(evaluate_last(handle->session, request->program, &value));
    return request->integer ? export_integer(context, value, request->integer)
                            : export_rational(context, value, request->rational);
}

combi_status combi_eval_z(combi_context *context, mpz_ptr integer, const char *program) {
    return handle_run(context, run_to_number, &(Request){.program = program, .integer = integer});
}

combi_status combi_eval_q(combi_context *context, mpq_ptr rational, const char *program) {
    return handle_run(context, run_to_number, &(Request){.program = program, .rational = rational});
}

typedef struct {
    const char *name;
    Value value;
} Definition;

/* The parser is the judge of what a name is. */
static Status define(combi_context *handle, void *state) {
    const Definition *definition = state;
    Session *session = handle->session;
    LOCAL_VALUE(parsed);
    Cursor cursor = {.source = source_new("name", definition->name, strlen(definition->name), 1)};
    HOLD_OBJECT(source, cursor.source);
    const Status status = parse_into(session, &cursor, &parsed);
    const Node *body =
        status == STATUS_OK && parsed.tag != VALUE_NONE ? ((Statement *)parsed.object)->body : NULL;
    if (!body || body->kind != NODE_NAME || strcmp(body->symbol->name, definition->name) != 0)
        return FAIL(session->context, STATUS_USAGE, "\"%.60s\" is not a name", definition->name);
    session_bind(session, body->symbol, value_retain(definition->value));
    return STATUS_OK;
}

combi_status combi_define_q(combi_context *context, const char *name, mpq_srcptr rational) {
    LOCAL_MPQ(copy);
    LOCAL_VALUE(value);
    mpq_set(copy, rational);
    value = value_take_mpq(copy);
    return handle_run(context, define, &(Definition){name, value});
}

combi_status combi_define_z(combi_context *context, const char *name, mpz_srcptr integer) {
    LOCAL_VALUE(value);
    value = value_from_mpz(integer);
    return handle_run(context, define, &(Definition){name, value});
}
