/* Results as the REPL shows them: shortened, and with notes. */
#ifndef COMBI_REPL_DISPLAY_H
#define COMBI_REPL_DISPLAY_H

#include "eval/session.h"

typedef struct {
    Context *context;
    bool whole, quiet, colour;
    bool is_approximate; /* the result stands in for one that is too large */
    bool is_factorisation;
    bool is_row; /* of a table, for this n */
    unsigned term;
} Display;

Receiver display_receiver(Display *display);
/* A line of its own below a result. */
void display_note(const Display *display, const char *note);
/* A table's row for the context's failure. */
void display_failed_term(const Display *display);

#endif
