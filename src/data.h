/* Files of rows: one at a time for `$1`, or all at once for --data. Failures are left in the context,
 * and may point into the stream, so report them before it is freed. */
#ifndef COMBI_DATA_H
#define COMBI_DATA_H

#include "options.h"
#include "reader.h"
#include "row.h"
#include "syntax/parser.h"

typedef struct {
    Context *context;
    Reader *reader;
    const char *name;
    double skip;
    RowFormat format;
    Line line;    /* the latest, with any that continue it */
    Text joined;  /* behind such a line */
    Value source; /* behind the latest failure or warning */
    bool has_warned;
} RowStream;

RowStream row_stream(Context *context, const Options *options, Reader *reader, const char *name);
void row_stream_free(RowStream *stream);
/* Moves to the next line that --skip leaves. False at the end, or on an error of the reader. */
bool row_stream_next(RowStream *stream);
/* As row_read. The first row that may have been misread gets a warning. */
Status row_stream_read(RowStream *stream, Value *fields);

/* Adds the number of each field that the statement mentions to a set. */
Status data_note_fields(Context *context, const Statement *statement, Value used);

/* The list of the rows of a file, or of `input` if the path is `-`. Reports its own failures. */
Status data_load(Context *context, const Options *options, const char *path, Reader *input,
                 Value *out);
/* Whether the text is a name that a program can use. */
bool data_is_name(const char *text, size_t length);

#endif
