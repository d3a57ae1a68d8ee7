/* The `check` statement. */
#ifndef COMBI_EVAL_CHECK_H
#define COMBI_EVAL_CHECK_H

#include "eval/walk.h"

/* Writes the verdict to `report`, both for STATUS_OK and for STATUS_CHECK_FAILED. */
Status run_check(const Ir *body, const Frame *frame, Text *report);

#endif
