/* Parses text for the tests of lib/syntax. */
#ifndef COMBI_TESTS_READING_H
#define COMBI_TESTS_READING_H

#include "syntax/diagnostic.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"
#include "unit/support.h"

static inline void note_warning(void *state, Span span, const char *message) {
    diagnostic_write(&(Diagnostic){.span = span, .message = message, .is_warning = true}, state);
}

typedef struct {
    Text text; /* how each statement was read, or its diagnostic */
    Status status;
    bool unfinished;
} Reading;

static inline void reading_free(Reading *reading) {
    text_free(&reading->text);
}

/* Goes on after a failure, and keeps the status of the first. */
static inline Reading read_bytes(const char *bytes, size_t count) {
    LOCAL_CONTEXT(context);
    Reading reading = {0};
    context->host = (Host){.state = &reading.text, .warn = note_warning};
    SymbolTable symbols = {0};
    Cursor cursor = {.source = source_new("test", bytes, count, 1)};
    while (cursor.offset < count) {
        const size_t before = cursor.offset;
        Statement *statement = NULL;
        const Status status = parse_statement(context, &symbols, &cursor, &statement);
        cr_assert(cursor.offset > before && cursor.offset <= count);
        const Failure *failure = &context->failure;
        if (status != STATUS_OK) {
            diagnostic_write(
                &(Diagnostic){.span = failure->span, failure->message, .hint = failure->hint},
                &reading.text);
        } else if (statement) {
            text_append(&reading.text, reading.text.length > 0 ? "; " : "");
            statement_unparse(statement, &reading.text);
            value_release(value_object(VALUE_OBJECT, statement));
        }
        reading.status = reading.status == STATUS_OK ? status : reading.status;
        reading.unfinished = cursor.unfinished;
    }
    value_release(value_object(VALUE_OBJECT, cursor.source));
    symbol_table_free(&symbols);
    return reading;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define READ(name, string) SCOPED(reading_free) Reading name = read_bytes(string, strlen(string))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void expect_readings(const char *const pairs[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        READ(reading, pairs[i][0]);
        cr_expect_str_eq(text_string(&reading.text), pairs[i][1], "%s was read as %s", pairs[i][0],
                         text_string(&reading.text));
    }
}

static inline void expect_refusals(const char *const pairs[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        READ(reading, pairs[i][0]);
        cr_expect(reading.status == STATUS_USAGE && strstr(text_string(&reading.text), pairs[i][1]),
                  "%s gave %s", pairs[i][0], text_string(&reading.text));
    }
}

static inline void expect_failures(const char *const texts[], size_t count, bool unfinished) {
    for (size_t i = 0; i < count; i++) {
        READ(reading, texts[i]);
        cr_expect(reading.status == STATUS_USAGE && reading.unfinished == unfinished, "%s",
                  texts[i]);
    }
}

#endif
