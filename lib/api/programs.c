/* The library's calls that take text in combi's language. */
#include "api/handle.h"

#include "syntax/diagnostic.h"
#include "value/number.h"
#include "value/print.h"

struct combi_program {
    combi_context *owner; /* NULL once that is freed */
    combi_program *next, **link;
    Value *statements;
    size_t count, capacity;
};

/* The statements of a program, from its text or as they were parsed before. */
typedef struct {
    combi_context *handle;
    Cursor cursor;
    const combi_program *parsed;
    size_t index;
} Script;

static void script_close(Script *script) {
    if (script->cursor.source)
        value_release(value_object(VALUE_OBJECT, script->cursor.source));
}

static Script script_of_text(combi_context *handle, const char *text) {
    return (Script){handle, .cursor = {.source = source_new("program", text, strlen(text), 1)}};
}

static Statement *as_statement(Value held) {
    return (Statement *)held.object;
}

/* Notes where a failure was. One in a function of an earlier program is put at the statement that
 * called it, since the host cannot know which text another place would be in. */
static Status locate(combi_context *handle, Status status, const Source *source, Span otherwise) {
    const Span failed = handle->session->context->failure.span;
    const Span span = failed.source == source ? failed : otherwise;
    if (status != STATUS_OK && span.source) {
        const struct Position position = source_position(source, span.start);
        handle->error_line = position.line;
        handle->error_column = position.column;
    }
    return status;
}

static Status locate_in(combi_context *handle, Status status, const Statement *statement) {
    return locate(handle, status, statement->source, statement->span);
}

/* Leaves *held empty at the end. */
static Status script_next(Script *script, Value *held) {
    if (script->parsed) {
        if (script->index < script->parsed->count)
            *held = value_retain(script->parsed->statements[script->index++]);
        return STATUS_OK;
    }
    Session *session = script->handle->session;
    Statement *statement = NULL;
    const Status status =
        parse_statement(session->context, &session->symbols, &script->cursor, &statement);
    if (status == STATUS_OK && statement)
        *held = value_object(VALUE_OBJECT, statement);
    return locate(script->handle, status, script->cursor.source, (Span){0});
}

/* The program comes in one of its two forms, and at most one of the outputs is set. */
typedef struct {
    const char *program;
    const combi_program *parsed;
    const char **text, **json;
    mpz_ptr integer;
    mpq_ptr rational;
} Request;

typedef struct {
    Context *context;
    const Request *request;
    Text printed;
    size_t results;
} Printing;

static Status print_result(void *state, ResultKind kind, Value value) {
    Printing *printing = state;
    const Request *request = printing->request;
    Text *printed = &printing->printed;
    const bool is_reason = kind == RESULT_COUNTEREXAMPLE;
    if (is_reason || !(request->text || request->json))
        text_truncate(printed, 0);
    else if (printing->results++ > 0)
        text_append(printed, request->json ? ", " : "\n");
    const PrintStyle style = request->json && !is_reason ? PRINT_JSON
                             : kind == RESULT_ITEM       ? PRINT_FIELDS
                                                         : PRINT_PLAIN;
    TRY(value_print(printing->context, value, style, printed));
    if (is_reason)
        context_describe(printing->context, "%s", text_string(printed));
    /* A generator may have no end, and a text that grows is held twice for a moment. */
    return context_afford(printing->context, (Cost){.bytes = 2 * (double)printed->length});
}

static Status run_all(Script *script, const Receiver *receiver) {
    combi_context *handle = script->handle;
    for (;;) {
        LOCAL_VALUE(next);
        TRY(script_next(script, &next));
        if (next.tag == VALUE_NONE)
            return STATUS_OK;
        Statement *statement = as_statement(next);
        TRY(locate_in(handle, session_run(handle->session, statement, receiver), statement));
    }
}

static Status run_to_text(Script *script, const Request *request) {
    combi_context *handle = script->handle;
    Printing printing = {handle->session->context, request, .results = 0};
    if (request->json)
        text_append(&printing.printed, "[");
    const Status status = run_all(script, &(Receiver){&printing, print_result, true});
    if (request->json)
        text_append(&printing.printed, "]");
    text_free(&handle->result);
    handle->result = printing.printed;
    const char **output = request->json ? request->json : request->text;
    if (status == STATUS_OK && output)
        *output = text_string(&handle->result);
    return status;
}

static Status export_statement(Session *session, Statement *statement, const Request *request) {
    LOCAL_VALUE(value);
    TRY(session_evaluate(session, statement, &value));
    return request->integer ? export_integer(session->context, value, request->integer)
                            : export_rational(session->context, value, request->rational);
}

/* Runs every statement but the last, and gives that one's value. */
static Status run_to_number(Script *script, const Request *request) {
    combi_context *handle = script->handle;
    Session *session = handle->session;
    LOCAL_VALUE(held);
    Statement *last = NULL;
    for (;;) {
        LOCAL_VALUE(next);
        TRY(script_next(script, &next));
        if (next.tag == VALUE_NONE)
            break;
        if (last)
            TRY(locate_in(handle, session_run(session, last, NULL), last));
        value_replace(&held, value_take(&next));
        last = as_statement(held);
    }
    const Status status =
        last && last->kind == STATEMENT_PRINT
            ? export_statement(session, last, request)
            : FAIL(session->context, STATUS_USAGE, "the program must end with an expression");
    return last ? locate_in(handle, status, last) : status;
}

static Status run(combi_context *handle, void *state) {
    const Request *request = state;
    if (!request->program && (!request->parsed || request->parsed->owner != handle))
        return FAIL(handle->session->context, STATUS_USAGE,
                    "the program was not parsed on this context");
    SCOPED(script_close)
    Script script = request->program ? script_of_text(handle, request->program)
                                     : (Script){handle, .parsed = request->parsed};
    return request->integer || request->rational ? run_to_number(&script, request)
                                                 : run_to_text(&script, request);
}

combi_status combi_eval(combi_context *context, const char **text, const char *program) {
    return handle_run(context, run, &(Request){.program = program, .text = text});
}

combi_status combi_eval_json(combi_context *context, const char **json, const char *program) {
    return handle_run(context, run, &(Request){.program = program, .json = json});
}

combi_status combi_eval_z(combi_context *context, mpz_ptr integer, const char *program) {
    return handle_run(context, run, &(Request){.program = program, .integer = integer});
}

combi_status combi_eval_q(combi_context *context, mpq_ptr rational, const char *program) {
    return handle_run(context, run, &(Request){.program = program, .rational = rational});
}

combi_status combi_run(combi_context *context, const char **text, const combi_program *parsed) {
    return handle_run(context, run, &(Request){.parsed = parsed, .text = text});
}

combi_status combi_run_json(combi_context *context, const char **json,
                            const combi_program *parsed) {
    return handle_run(context, run, &(Request){.parsed = parsed, .json = json});
}

combi_status combi_run_z(combi_context *context, mpz_ptr integer, const combi_program *parsed) {
    return handle_run(context, run, &(Request){.parsed = parsed, .integer = integer});
}

combi_status combi_run_q(combi_context *context, mpq_ptr rational, const combi_program *parsed) {
    return handle_run(context, run, &(Request){.parsed = parsed, .rational = rational});
}

/* The statements name the owner's symbols, and so must go before it does. */
static void disown(void *state) {
    combi_program *parsed = state;
    for (size_t i = 0; i < parsed->count; i++)
        value_release(parsed->statements[i]);
    memory_free(parsed->statements);
    *parsed->link = parsed->next;
    if (parsed->next)
        parsed->next->link = parsed->link;
    *parsed = (combi_program){0};
}

void programs_disown(combi_context *handle) {
    for (combi_program *parsed = handle->programs, *next; parsed; parsed = next) {
        next = parsed->next;
        disown(parsed);
    }
}

void combi_program_free(combi_program *parsed) {
    Environment host;
    if (parsed && parsed->owner)
        environment_run(&host, disown, parsed);
    memory_free(parsed);
}

static Status collect(Script *script, combi_program *parsed) {
    for (;;) {
        LOCAL_VALUE(next);
        TRY(script_next(script, &next));
        if (next.tag == VALUE_NONE)
            return STATUS_OK;
        parsed->statements = memory_reserve(parsed->statements, &parsed->capacity,
                                            parsed->count + 1, sizeof *parsed->statements);
        parsed->statements[parsed->count++] = value_take(&next);
    }
}

typedef struct {
    const char *program;
    combi_program **parsed;
} Parsing;

static Status parse(combi_context *handle, void *state) {
    const Parsing *parsing = state;
    combi_program *parsed = memory_array(1, sizeof *parsed);
    *parsed = (combi_program){.owner = handle, .next = handle->programs, .link = &handle->programs};
    if (parsed->next)
        parsed->next->link = &parsed->next;
    handle->programs = parsed;
    SCOPED(script_close) Script script = script_of_text(handle, parsing->program);
    const Status status = collect(&script, parsed);
    if (status == STATUS_OK)
        *parsing->parsed = parsed;
    else
        combi_program_free(parsed);
    return status;
}

combi_status combi_parse(combi_context *context, combi_program **parsed, const char *program) {
    return handle_prepare(context, parse, &(Parsing){program, parsed});
}

/* One of the two numbers is set. */
typedef struct {
    const char *name;
    mpz_srcptr integer;
    mpq_srcptr rational;
} Definition;

static Value import_number(const Definition *definition) {
    if (definition->integer)
        return value_from_mpz(definition->integer);
    LOCAL_MPQ(copy);
    mpq_set(copy, definition->rational);
    return value_take_mpq(copy);
}

/* The parser is the judge of what a name is. */
static Status define(combi_context *handle, void *state) {
    const Definition *definition = state;
    LOCAL_VALUE(parsed);
    SCOPED(script_close) Script script = script_of_text(handle, definition->name);
    const Status status = script_next(&script, &parsed);
    const Node *body =
        status == STATUS_OK && parsed.tag != VALUE_NONE ? as_statement(parsed)->body : NULL;
    handle->error_line = handle->error_column = 0;
    if (!body || body->kind != NODE_NAME || strcmp(body->symbol->name, definition->name) != 0)
        return FAIL(handle->session->context, STATUS_USAGE, "\"%.60s\" is not a name",
                    definition->name);
    session_bind(handle->session, body->symbol, import_number(definition));
    return STATUS_OK;
}

combi_status combi_define_q(combi_context *context, const char *name, mpq_srcptr rational) {
    return handle_prepare(context, define, &(Definition){name, .rational = rational});
}

combi_status combi_define_z(combi_context *context, const char *name, mpz_srcptr integer) {
    return handle_prepare(context, define, &(Definition){name, .integer = integer});
}
