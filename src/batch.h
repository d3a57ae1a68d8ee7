#ifndef COMBI_BATCH_H
#define COMBI_BATCH_H

#include "eval/session.h"
#include "options.h"

/* Runs the programs of the command line, and then the rows, if a program
 * mentions their fields. Reports any failure, and returns the exit status. */
int batch_run(Session *session, const Options *options);

#endif
