#ifndef COMBI_SYNTAX_PARSER_H
#define COMBI_SYNTAX_PARSER_H

#include "syntax/tree.h"

/* Copies both strings. Release it as value_object(VALUE_OBJECT, source). */
Source *source_new(const char *name, const char *text, size_t length, size_t first_line);

bool value_is_source(Value value);

/* Whether it is a bare generator, which prints a line for each item. */
bool statement_prints_lines(const Statement *statement);

/* Whether the text may use `ans`. */
bool source_mentions_answer(const Source *source);

/* A place in a source. Start with offset 0. */
typedef struct {
    Source *source;
    size_t offset;
    bool unfinished; /* the last failure was that the text ended too soon */
    bool unbalanced; /* some bracket is never closed, so after an error the next line is tried */
} Cursor;

/* Gives the next statement, or NULL at the end. After a failure the cursor is past the statement. */
Status parse_statement(Context *context, SymbolTable *symbols, Cursor *cursor, Statement **out);

#endif
