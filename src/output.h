/* Everything that the program writes. Standard output is buffered, and kept in order with standard
 * error and the progress line. A failed write ends the process: quietly if the reader has gone, and
 * otherwise with a message and status 5. */
#ifndef COMBI_OUTPUT_H
#define COMBI_OUTPUT_H

#include "base/text.h"

#include <stdbool.h>

void output_start(void);
void output_bytes(const char *bytes, size_t count);
void output_text(const Text *text);
void output_string(const char *string);
/* Also takes the progress line away. */
void output_flush(void);
/* To standard error. */
void output_remark(const char *string);
/* The status with which to end if the reader goes away. */
void output_set_exit_status(int status);
/* Flushes, and finds the errors that some file systems keep until the end. */
void output_finish(void);

/* Whether to colour what goes to this descriptor. Obeys NO_COLOR. */
bool output_has_colour(int descriptor);
/* Both are 0 if standard output is no terminal. */
void output_measure(unsigned *columns, unsigned *rows);

/* These two are safe in a signal handler, on any thread. */

/* Writes what has waited in the buffer. If nothing has been shown lately, and `progress` is not
 * NULL, it becomes the progress line. */
void output_tick(const char *progress);
/* Ends the process, after writing the results so far and then the message. */
__attribute__((noreturn)) void output_abandon(const char *message, int status);

/* All of it, or false with errno set. */
bool write_fully(int descriptor, const void *bytes, size_t count);

#endif
