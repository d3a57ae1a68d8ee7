/* One line of data, as a list of its fields. */
#ifndef COMBI_ROW_H
#define COMBI_ROW_H

#include "value/value.h"

typedef struct {
    uint32_t separator; /* a character, or 0 for any run of blanks */
    size_t line_number;
    bool is_first;       /* no row has come before it, so it may be a header */
    bool was_skipped_to; /* --skip was given */
    /* For --data, its name: a field that is no number is then a text. */
    const char *file;
    /* A set of the numbers of the fields that matter, or VALUE_NONE for all. The rest are read as 0. */
    Value used;
} RowFormat;

/* A sign that the line was not split as it was meant to be. */
typedef struct {
    char separator;      /* that may have been meant, or 0 */
    const char *reading; /* what was done; NULL if there is no doubt */
    uint32_t start, end;
} RowDoubt;

/* Makes `*fields` the list of the line's fields, reusing the list there if nobody else holds it.
 * A line to be skipped gives an empty list. On failure the context's span has offsets within the
 * line, and no source. `doubt` may be NULL. */
Status row_read(Context *context, const RowFormat *format, const char *line, size_t length,
                Value *fields, RowDoubt *doubt);

#endif
