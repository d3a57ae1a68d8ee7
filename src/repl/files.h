/* The files that the REPL keeps. */
#ifndef COMBI_REPL_FILES_H
#define COMBI_REPL_FILES_H

#include "base/context.h"

/* Each appends the path, or returns false if there is no home. */
bool path_of_init_file(Text *path);
bool path_of_history(Text *path);
/* A file's name as typed after a command: it may be quoted, or start with `~/`. */
void path_expand(const char *typed, Text *path);

/* Whatever happens, the file ends up with either its old contents or all of the new. */
Status file_replace(Context *context, const char *path, const Text *contents);

/* The history is shared by all REPLs, each of which only appends. It is a convenience, so these
 * fail in silence. */
void history_file_append(const char *path, const char *line);
/* Gives the latest lines, and drops older ones from a file that has grown long. */
void history_file_read(const char *path, Text *lines);

#endif
