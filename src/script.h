/* Programs from the command line and from files, as sources. */
#ifndef COMBI_SCRIPT_H
#define COMBI_SCRIPT_H

#include "options.h"
#include "syntax/parser.h"

/* Whether it is a pipe or a terminal, and so is best read as it comes. */
bool script_is_stream(const Program *program);
/* The descriptor of a file; `-` is standard input. */
Status script_open(Context *context, const char *path, int *descriptor);
const char *script_name(const char *path);
/* Reads all of it. */
Status script_load(Context *context, const Program *program, Source **out);
/* The one statement of a source, which must be a definition or else an expression. */
Status script_sole_statement(Context *context, SymbolTable *symbols, Source *source,
                             bool is_definition, Statement **out);
/* Fails unless the value is a positive integer. */
Status check_modulus(Context *context, Value modulus);

static inline void scoped_source_release(Source **source) {
    if (*source)
        value_release(value_object(VALUE_OBJECT, *source));
}

static inline void scoped_statement_release(Statement **statement) {
    if (*statement)
        value_release(value_object(VALUE_OBJECT, *statement));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define LOCAL_SOURCE(name) SCOPED(scoped_source_release) Source *name = NULL
#define LOCAL_STATEMENT(name) SCOPED(scoped_statement_release) Statement *name = NULL
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
