#ifndef COMBI_REPL_REPL_H
#define COMBI_REPL_REPL_H

#include "eval/session.h"
#include "options.h"

/* Runs the init file, the programs of the command line, and then what the user types. Returns the
 * exit status: 5 if output fails; else 0 on a terminal, and otherwise that of the first failure. */
int repl_run(Session *session, const Options *options);

#endif
