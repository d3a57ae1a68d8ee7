#include "script.h"

#include "reader.h"
#include "report.h"
#include "value/number.h"
#include "value/print.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

bool script_is_stream(const Program *program) {
    struct stat file;
    return program->kind == PROGRAM_FILE &&
           (is_standard_input(program->argument) ||
            (stat(program->argument, &file) == 0 && !S_ISREG(file.st_mode)));
}

const char *script_name(const char *path) {
    return is_standard_input(path) ? "stdin" : path;
}

Status script_open(Context *context, const char *path, int *descriptor) {
    *descriptor = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    return *descriptor >= 0 ? STATUS_OK : fail_on_file(context, "read", path, errno);
}

Status script_load(Context *context, const Program *program, Source **out) {
    const char *argument = program->argument;
    if (program->kind != PROGRAM_FILE) {
        *out =
            source_new(program->kind == PROGRAM_TEXT ? "-e" : "-D", argument, strlen(argument), 1);
        return STATUS_OK;
    }
    SCOPED(reader_free) Reader reader = {0};
    TRY(script_open(context, argument, &reader.descriptor));
    const bool whole = reader_read_all(&reader);
    if (!is_standard_input(argument))
        close(reader.descriptor);
    if (!whole)
        return fail_on_file(context, "read", script_name(argument), reader.error);
    *out = source_new(script_name(argument), text_string(&reader.buffer), reader.buffer.length, 1);
    return STATUS_OK;
}

Status script_sole_statement(Context *context, SymbolTable *symbols, Source *source,
                             bool is_definition, Statement **out) {
    Cursor cursor = {.source = source};
    LOCAL_STATEMENT(first);
    LOCAL_STATEMENT(second);
    TRY(parse_statement(context, symbols, &cursor, &first));
    TRY(parse_statement(context, symbols, &cursor, &second));
    if (!first || second || (is_definition ? !first->symbol : first->kind != STATEMENT_PRINT)) {
        context_describe(context, "expected %s",
                         is_definition ? "one definition, such as n=10" : "one expression");
        context->failure.span = (Span){source, 0, (uint32_t)source->length};
        return STATUS_USAGE;
    }
    *out = first;
    first = NULL;
    return STATUS_OK;
}

Status check_modulus(Context *context, Value modulus) {
    const Value plain = value_plain(modulus);
    if (value_is_integer(plain) && value_sign(plain) > 0)
        return STATUS_OK;
    return FAIL(context, STATUS_USAGE, "the modulus must be a positive integer, but is %s",
                BRIEF(modulus));
}
