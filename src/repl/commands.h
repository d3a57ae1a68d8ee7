/* Lines that speak to the REPL and are no part of the language: `:save`, `?binom`, `quit`. */
#ifndef COMBI_REPL_COMMANDS_H
#define COMBI_REPL_COMMANDS_H

#include "repl/editor.h"
#include "repl/state.h"

bool is_command(Repl *repl, const char *line);
/* Reports its own failure. */
Status command_run(Repl *repl, const char *line);
/* A Completer, whose state is the Repl. */
void command_complete(void *state, const char *line, Candidates *candidates);

#endif
