/* Errors and warnings as text:
 *
 *     -e:1:4: error: expected a value, but found `*`
 *       2 +* 3
 *          ^
 *       hint: ...
 */
#ifndef COMBI_SYNTAX_DIAGNOSTIC_H
#define COMBI_SYNTAX_DIAGNOSTIC_H

#include "syntax/tree.h"

typedef struct {
    Span span; /* with no source, there is no place and no excerpt */
    const char *message;
    const char *hint; /* may be NULL or empty */
    bool is_warning;
    bool colour;
    bool omits_place; /* as at a prompt, where the excerpt is enough */
} Diagnostic;

/* The line and the column, in characters, of a byte offset. */
struct Position source_position(const Source *source, size_t offset);

/* Appends whole lines, which are short and safe for a terminal whatever the source holds. */
void diagnostic_write(const Diagnostic *diagnostic, Text *text);

#endif
