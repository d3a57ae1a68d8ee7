/* Runs combi on a pseudo-terminal, in a scratch home. The program is $COMBI, or else ./combi. */
#ifndef COMBI_TESTS_TERMINAL_H
#define COMBI_TESTS_TERMINAL_H

#include "base/text.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t shell; /* leads the session, and plays a shell's part in job control */
    pid_t process;
    int master;
    Text screen; /* what has been written and not yet passed, without carriage returns */
    Text passed; /* what the last terminal_await passed over */
} Terminal;

/* A test's .init and .fini. The home is also the working directory. */
void home_make(void);
void home_remove(void);
void home_write(const char *path, const char *contents);
/* Lasts until the next call. Empty if there is no such file. */
const char *home_read(const char *path);
/* The same for a file of the source tree, which is $srcdir, or else where the tests started. */
const char *home_read_source(const char *path);

/* The arguments end with NULL. */
Terminal terminal_open(const char *const *arguments);
/* Also waits for the first prompt. */
Terminal terminal_open_repl(const char *const *arguments);
/* Waits for the end, and gives the exit status. */
int terminal_finish(Terminal *terminal);
/* Types Ctrl-D, and expects status 0. */
void terminal_close(Terminal *terminal);

void terminal_type(Terminal *terminal, const char *keys);
/* Reads until the text appears, and returns all up to its end. */
const char *terminal_await(Terminal *terminal, const char *text);
/* Types a line, and returns what comes between its echo and the next main prompt. */
const char *terminal_enter(Terminal *terminal, const char *line);
/* The live process that computes, or 0. */
pid_t terminal_worker(const Terminal *terminal);
void terminal_await_death(pid_t process);

#endif
