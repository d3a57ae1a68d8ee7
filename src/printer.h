/* Results as bare lines on standard output, and the other ways in which the library reaches the user. */
#ifndef COMBI_PRINTER_H
#define COMBI_PRINTER_H

#include "eval/session.h"
#include "options.h"

/* Starts as {context, options}. */
typedef struct {
    Context *context;
    const Options *options;
    Text line;
} Printer;

void printer_free(Printer *printer);
Receiver printer_receiver(Printer *printer);

/* Sets all of context->host but `state`, `read_line` and `method`. */
void host_connect(Context *context, const Options *options);
/* Starts the ticker, and the time that --timeout allows. */
void host_start_clock(Context *context, const Options *options);

#endif
