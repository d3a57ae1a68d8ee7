/* Input by lines, in memory that depends only on the longest. Output is flushed before each wait. */
#ifndef COMBI_READER_H
#define COMBI_READER_H

#include "base/text.h"

#include <stdbool.h>

/* Starts as {descriptor}. */
typedef struct {
    int descriptor;
    int error;          /* the errno that ended the input, or 0 */
    size_t line_number; /* of the last line given out */
    Text buffer;
    size_t start; /* of what has not been given out */
    bool ended, after_carriage_return;
} Reader;

/* Without its ending, which is LF, CRLF or CR. Lasts until the reader's next call. */
typedef struct {
    const char *bytes;
    size_t length;
} Line;

void reader_free(Reader *reader);
/* False at the end. */
bool reader_next_line(Reader *reader, Line *line);
/* Whether there is more input to be had without waiting for it. */
bool reader_is_ready(const Reader *reader);
/* Leaves all the input in `buffer`. False on an error. */
bool reader_read_all(Reader *reader);

#endif
