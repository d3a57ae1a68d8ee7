/* One line of data, as a list of numbers. */
#ifndef COMBI_ROW_H
#define COMBI_ROW_H

#include "value/value.h"

typedef struct {
    uint32_t separator; /* a character, or 0 for any run of blanks */
    size_t line_number;
    bool is_first; /* no row has come before it, so it may be a header */
} RowFormat;

/* Makes `*fields` the list of the line's numbers, reusing the list there if nobody else holds it.
 * A line to be skipped gives an empty list. On failure the context's span has offsets within the
 * line, and no source. */
Status row_read(Context *context, const RowFormat *format, const char *line, size_t length,
                Value *fields);

#endif
