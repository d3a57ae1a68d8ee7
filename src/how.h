/* --how and :how: the way a statement was read, and the methods that really ran. */
#ifndef COMBI_HOW_H
#define COMBI_HOW_H

#include "syntax/tree.h"

void how_report_reading(const Statement *statement);
/* Starts collecting the methods that the context names. */
void how_start(Context *context);
/* Stops, and reports them. */
void how_finish(Context *context);

#endif
