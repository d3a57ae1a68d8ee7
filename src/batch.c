#include "batch.h"

#include "data.h"
#include "how.h"
#include "output.h"
#include "printer.h"
#include "reader.h"
#include "report.h"
#include "script.h"
#include "syntax/character.h"
#include "ticker.h"
#include "value/bundle.h"
#include "value/table.h"

#include <unistd.h>

enum { ROWS_PER_REPORT = 256, LINE_BY_LINE_BYTES = 4096 };

typedef struct {
    Session *session;
    Context *context;
    const Options *options;
    Receiver receiver;
    Reader input;            /* standard input */
    const char *input_holds; /* "the program" or "the data", if it is not free for rows */
    Value row_program;       /* a list of the statements from the first that mentions a field */
    int exit_status;         /* of the first failure */
    bool stopped;
} Batch;

static void note_failure(Batch *batch, Status status) {
    if (batch->exit_status == 0)
        batch->exit_status = status_exit_code(status);
    output_set_exit_status(batch->exit_status);
    batch->stopped |= !batch->options->keep_going || context_stopping(batch->context);
}

/* Says whether all is well, and reports it if not. */
static bool succeeded(Batch *batch, Status status) {
    if (status != STATUS_OK) {
        note_failure(batch, status);
        report_failure(batch->context);
    }
    return status == STATUS_OK;
}

static bool run_statement(Batch *batch, Statement *statement) {
    const Status status = session_run(batch->session, statement, &batch->receiver);
    if (status == STATUS_CHECK_FAILED)
        batch->context->failure.span = statement->span;
    return succeeded(batch, status);
}

static Status refuse_fields(Batch *batch, const Statement *statement) {
    context_describe(batch->context, "standard input holds %s, so it cannot hold rows too",
                     batch->input_holds);
    context_hint(batch->context, "give %s in a file", batch->input_holds);
    batch->context->failure.span = statement->span;
    return STATUS_USAGE;
}

/* Runs it now, or keeps it for the rows. */
static void take_statement(Batch *batch, Statement *statement) {
    if (batch->options->how)
        how_report_reading(statement);
    if (statement->mentions_fields && batch->input_holds) {
        succeeded(batch, refuse_fields(batch, statement));
    } else if (statement->mentions_fields || value_list(batch->row_program)->count > 0) {
        list_push(batch->row_program, value_retain(value_object(VALUE_OBJECT, statement)));
    } else if (batch->options->how) {
        how_start(batch->context);
        run_statement(batch, statement);
        how_finish(batch->context);
    } else {
        run_statement(batch, statement);
    }
}

/* Starts at `offset`. If `may_grow`, stops at an unfinished statement and returns where that is. */
static size_t run_source(Batch *batch, Source *source, size_t offset, bool may_grow) {
    for (Cursor cursor = {.source = source, .offset = offset};
         !batch->stopped && cursor.offset < source->length;) {
        const size_t start = cursor.offset;
        LOCAL_STATEMENT(statement);
        const Status status =
            parse_statement(batch->context, &batch->session->symbols, &cursor, &statement);
        if (cursor.unfinished && may_grow)
            return start;
        if (succeeded(batch, status) && statement)
            take_statement(batch, statement);
    }
    return source->length;
}

static bool append_line(Reader *reader, Text *text) {
    Line line;
    if (!reader_next_line(reader, &line))
        return false;
    text_append_bytes(text, line.bytes, line.length);
    text_append(text, "\n");
    return true;
}

/* Drops the lines before `offset`, and returns what the offset has become. */
static size_t drop_lines(Text *text, size_t offset, size_t *first_line) {
    size_t dropped = 0;
    for (const char *end; (end = memchr(text->bytes + dropped, '\n', offset - dropped));
         ++*first_line)
        dropped = (size_t)(end + 1 - text->bytes);
    memmove(text->bytes, text->bytes + dropped, text->length - dropped);
    text_truncate(text, text->length - dropped);
    return offset - dropped;
}

/* Each statement runs as soon as its last line has come. An unfinished one is parsed again from its
 * start, so a long one is let double in between. */
static void run_stream(Batch *batch, Reader *reader, const char *name) {
    LOCAL_TEXT(pending);
    size_t offset = 0, first_line = 0;
    for (bool more = true; more && !batch->stopped;) {
        const size_t unfinished = pending.length;
        if (unfinished == 0)
            first_line = reader->line_number + 1;
        do
            more = append_line(reader, &pending);
        while (more && unfinished > LINE_BY_LINE_BYTES && pending.length < 2 * unfinished &&
               reader_is_ready(reader));
        if (reader->error || pending.length == 0)
            break;
        LOCAL_SOURCE(source);
        source = source_new(name, pending.bytes, pending.length, first_line);
        offset = drop_lines(&pending, run_source(batch, source, offset, more), &first_line);
    }
    if (reader->error)
        succeeded(batch, fail_on_file(batch->context, "read", name, reader->error));
}

static void run_stream_at(Batch *batch, const char *path) {
    SCOPED(reader_free) Reader reader = {0};
    if (strcmp(path, "-") == 0) {
        run_stream(batch, &batch->input, script_name(path));
    } else if (succeeded(batch, script_open(batch->context, path, &reader.descriptor))) {
        run_stream(batch, &reader, path);
        close(reader.descriptor);
    }
}

static bool run_row(Batch *batch, size_t line_number) {
    const List *statements = value_list(batch->row_program);
    for (size_t i = 0; i < statements->count; i++) {
        if (!run_statement(batch, (Statement *)list_at(statements, i).object)) {
            LOCAL_TEXT(note);
            text_printf(&note, "  for the row on line %zu of stdin\n", line_number);
            output_remark(text_string(&note));
            return false;
        }
    }
    return true;
}

/* The set of the fields that the program mentions, or VALUE_NONE if $0 is among them. */
static Status find_used_fields(const Batch *batch, Value *used) {
    const List *statements = value_list(batch->row_program);
    *used = set_new();
    for (size_t i = 0; i < statements->count; i++)
        TRY(data_note_fields(batch->context, (Statement *)list_at(statements, i).object, *used));
    if (set_has(*used, value_word(0)))
        value_clear(used);
    return STATUS_OK;
}

static void run_rows(Batch *batch) {
    SCOPED(row_stream_free)
    RowStream rows = row_stream(batch->context, batch->options, &batch->input, "stdin");
    LOCAL_VALUE(used);
    if (!succeeded(batch, find_used_fields(batch, &used)))
        return;
    rows.format.used = used;
    while (!batch->stopped && row_stream_next(&rows)) {
        const size_t line = rows.format.line_number;
        const bool is_readable = succeeded(batch, row_stream_read(&rows, &batch->session->fields));
        if (is_readable && value_list(batch->session->fields)->count == 0)
            continue;
        if (!(is_readable && run_row(batch, line)) && batch->options->keep_going)
            output_string("\n");
        if (line % ROWS_PER_REPORT == 0 && !batch->stopped)
            succeeded(batch, context_progress(batch->context, "rows", (double)line, 0));
    }
    if (batch->input.error)
        succeeded(batch, fail_on_file(batch->context, "read", "stdin", batch->input.error));
}

static bool define(Batch *batch, Source *source) {
    LOCAL_STATEMENT(statement);
    if (!succeeded(batch, script_sole_statement(batch->context, &batch->session->symbols, source,
                                                true, &statement)))
        return false;
    take_statement(batch, statement);
    return !batch->stopped;
}

static bool set_modulus(Batch *batch, const char *expression) {
    Session *session = batch->session;
    LOCAL_SOURCE(source);
    LOCAL_STATEMENT(statement);
    LOCAL_VALUE(modulus);
    source = source_new("-m", expression, strlen(expression), 1);
    if (!succeeded(batch, script_sole_statement(batch->context, &session->symbols, source, false,
                                                &statement)) ||
        !succeeded(batch, session_evaluate(session, statement, &modulus)) ||
        !succeeded(batch, check_modulus(batch->context, modulus)))
        return false;
    value_replace(&session->modulus, value_retain(value_plain(modulus)));
    return true;
}

/* A program that is loaded early shows whether `ans` is needed. One that cannot be is left as
 * VALUE_NONE, to be streamed or to fail in its turn. */
static Value load_programs(Batch *batch) {
    const Options *options = batch->options;
    const Value sources = list_new(options->program_count);
    bool needs_answer = false;
    for (size_t i = 0; i < options->program_count; i++) {
        const Program *program = &options->programs[i];
        Source *source = NULL;
        if (!script_is_stream(program))
            script_load(batch->context, program, &source);
        list_push(sources,
                  source ? value_object(VALUE_OBJECT, source) : (Value){.tag = VALUE_NONE});
        needs_answer |= !source || source_mentions_answer(source);
        if (program->kind == PROGRAM_FILE && strcmp(program->argument, "-") == 0)
            batch->input_holds = "the program";
    }
    batch->session->skips_answer = !needs_answer;
    return sources;
}

/* In awk such a file would be the data. A column of numbers is a program too, and would run. */
static void refuse_operand(Batch *batch, const char *path) {
    const char *name = QUOTE(path, strlen(path));
    context_describe(batch->context, "`%s` could hold the rows, or more of the program", name);
    context_hint(batch->context, "for rows write `< %s`, and for a program `-f %s`", name, name);
    succeeded(batch, STATUS_USAGE);
    batch->stopped = true;
}

static void run_program(Batch *batch, const Program *program, Value loaded) {
    LOCAL_SOURCE(source);
    if (program->is_operand && value_list(batch->row_program)->count > 0) {
        refuse_operand(batch, program->argument);
    } else if (loaded.tag != VALUE_NONE) {
        run_source(batch, (Source *)loaded.object, 0, false);
    } else if (script_is_stream(program)) {
        run_stream_at(batch, program->argument);
    } else {
        const Status status = script_load(batch->context, program, &source);
        const bool follows_text =
            program > batch->options->programs && program[-1].kind == PROGRAM_TEXT;
        if (status != STATUS_OK && program->is_operand && follows_text)
            context_hint(batch->context, "if this is part of the program, put it all in quotes");
        else if (status != STATUS_OK && strpbrk(program->argument, "(+*^! "))
            context_hint(batch->context, "to evaluate an expression, put -e before it");
        if (succeeded(batch, status))
            run_source(batch, source, 0, false);
    }
}

static bool bind_data(Batch *batch, const Datum *datum) {
    const bool is_input = strcmp(datum->path, "-") == 0;
    if (is_input && batch->input_holds) {
        context_describe(batch->context, "standard input holds %s, so --data cannot read it too",
                         batch->input_holds);
        context_hint(batch->context, "give the program with -e, or the data in a file");
        return succeeded(batch, STATUS_USAGE);
    }
    if (is_input)
        batch->input_holds = "the data";
    Value table;
    const Status status =
        data_load(batch->context, batch->options, datum->path, &batch->input, &table);
    if (status == STATUS_OK)
        session_bind(batch->session,
                     symbol_intern(&batch->session->symbols, datum->name, datum->name_length),
                     table);
    else
        note_failure(batch, status);
    return status == STATUS_OK;
}

static void run_programs(Batch *batch) {
    const Options *options = batch->options;
    LOCAL_VALUE(sources);
    sources = load_programs(batch);
    LOCAL_ITEMS(loaded, sources);
    for (size_t i = 0; i < options->data_count; i++) {
        if (!bind_data(batch, &options->data[i]))
            return;
    }
    for (size_t i = 0; i < options->program_count; i++) {
        if (options->programs[i].kind == PROGRAM_DEFINITION &&
            !define(batch, (Source *)loaded[i].object))
            return;
    }
    if (options->modulus && !set_modulus(batch, options->modulus))
        return;
    for (size_t i = 0; i < options->program_count && !batch->stopped; i++) {
        if (options->programs[i].kind != PROGRAM_DEFINITION)
            run_program(batch, &options->programs[i], loaded[i]);
    }
    if (value_list(batch->row_program)->count == 0 || batch->stopped)
        return;
    if (options->how)
        how_start(batch->context);
    run_rows(batch);
    if (options->how)
        how_finish(batch->context);
}

static bool ask(void *state, const char *prompt, Text *answer) {
    Batch *batch = state;
    output_string(prompt);
    Line line;
    const bool answered = reader_next_line(&batch->input, &line);
    if (!answered || !isatty(STDIN_FILENO))
        output_string("\n");
    if (answered)
        text_append_bytes(answer, line.bytes, line.length);
    return answered;
}

int batch_run(Session *session, const Options *options) {
    const Stopwatch stopwatch = options->time ? stopwatch_start() : (Stopwatch){0};
    Context *context = session->context;
    SCOPED(printer_free) Printer printer = {.context = context, .options = options};
    Batch batch = {.session = session,
                   .context = context,
                   .options = options,
                   .receiver = printer_receiver(&printer),
                   .input = {.descriptor = STDIN_FILENO},
                   .row_program = list_new(0)};
    context->host.state = &batch;
    context->host.read_line = ask;
    host_connect(context, options);
    host_start_clock(context, options);
    run_programs(&batch);
    ticker_stop();
    if (options->time)
        report_time(stopwatch);
    value_release(batch.row_program);
    reader_free(&batch.input);
    return batch.exit_status;
}
