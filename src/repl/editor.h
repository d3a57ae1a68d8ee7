/* Lines from the user: through readline on a terminal, and plainly otherwise. Readline has one state
 * for the process, and so has this. */
#ifndef COMBI_REPL_EDITOR_H
#define COMBI_REPL_EDITOR_H

#include "base/context.h"

typedef struct {
    Text words;      /* each followed by a newline; a function's ends in `(` */
    bool wants_file; /* a file's name goes here instead */
} Candidates;

/* `line` is what comes before the word that is being completed. */
typedef void (*Completer)(void *state, const char *line, Candidates *candidates);

typedef enum { INPUT_LINE, INPUT_INTERRUPTED, INPUT_ENDED } Input;

void editor_open(Completer completer, void *state);
void editor_close(void);
/* Of readline. */
const char *editor_version(void);
/* Appends one line, with no ending. A paste of several comes one at a time. */
Input editor_read(const char *prompt, Text *line);
/* Drops what is left of a paste. */
void editor_discard(void);
void editor_remember(const char *line);

#endif
