/* The command line. */
#ifndef COMBI_OPTIONS_H
#define COMBI_OPTIONS_H

#include "base/context.h"

typedef enum { PROGRAM_DEFINITION, PROGRAM_TEXT, PROGRAM_FILE } ProgramKind;

typedef struct {
    ProgramKind kind;
    const char *argument;
    bool is_operand; /* a file that was named without -f */
} Program;

/* From --data NAME=FILE. */
typedef struct {
    const char *name, *path;
    size_t name_length;
} Datum;

/* A number or a string that was not given is 0. */
typedef struct {
    Program *programs; /* in the order given */
    size_t program_count;
    Datum *data;
    size_t data_count;
    const char *modulus, *help_topic;
    uint32_t separator;
    double digits, skip, threads, max_digits, max_memory, timeout;
    bool keep_going, json, fields, interactive, quiet, time, how, svg, list, help, version;
} Options;

/* The strings stay in `arguments`. Free the options after a failure too. */
Status options_read(Context *context, char **arguments, Options *options);
void options_free(Options *options);
/* Sets the limits and the number of threads. */
void options_apply(const Options *options, Context *context);
/* Appends a line for each option. */
void options_describe(Text *text);

/* A number that is written as in the language, from 1 to `most`; or 0 if it is anything else. */
double read_count(const char *string, double most);

#define MAX_ROUNDED_DIGITS 1e9

#endif
