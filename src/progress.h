/* Turns the library's reports of progress into one line. */
#ifndef COMBI_PROGRESS_H
#define COMBI_PROGRESS_H

#include <stdbool.h>

enum { PROGRESS_LINE_SIZE = 128 };

void progress_reset(void);
/* For Host.progress. */
void progress_report(void *unused, const char *name, double done, double total);
/* Safe in a signal handler. False if a report is being made just now. */
bool progress_describe(double now, double elapsed, char line[PROGRESS_LINE_SIZE]);

#endif
