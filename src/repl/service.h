/* The worker's side of the channel. */
#ifndef COMBI_REPL_SERVICE_H
#define COMBI_REPL_SERVICE_H

#include "eval/session.h"
#include "options.h"

/* Returns when the channel is closed. */
void service_run(Session *session, const Options *options, int channel);
/* Both processes follow MESSAGE_MODULUS and MESSAGE_FORGET with these. */
void service_set_modulus(Session *session, const char *digits);
void service_forget(Session *session, const char *name);
/* Both record this statement after a table. It is the list of the terms. */
Status service_table_list(Session *session, const Statement *table, bool has_zero, Statement **out);

#endif
