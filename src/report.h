/* What goes to standard error: failures, warnings and timing. */
#ifndef COMBI_REPORT_H
#define COMBI_REPORT_H

#include "base/context.h"

/* The name of a source that was typed at the prompt, where line numbers would mean nothing. */
#define PROMPT_SOURCE "prompt"

void report_failure(const Context *context);
/* For Host.warn. */
void report_warning(void *unused, Span span, const char *message);
/* Describes a failure to read or write a file, and gives STATUS_IO. */
Status fail_on_file(Context *context, const char *verb, const char *path, int error);

typedef struct {
    double wall, processor;
} Stopwatch;

Stopwatch stopwatch_start(void);
void report_time(Stopwatch since);

#endif
