/* Far terms of a user's function that is a linear recurrence with constant coefficients. */
#ifndef COMBI_EVAL_RECURRENCE_H
#define COMBI_EVAL_RECURRENCE_H

#include "eval/walk.h"

/* Cheap enough for every call. Only an outermost call is worth a look, and record->recurrence is the
 * word 0 once the function is known to be of no such shape. */
static inline bool may_be_recurrence(const Record *record) {
    return record->active == 0 &&
           !(record->recurrence.tag == VALUE_WORD && record->recurrence.word == 0);
}

/* What the frame's clause would give, or the failure that it would meet, in logarithmic time; or
 * VALUE_NONE if the clause should be run as usual. */
Value recurrence_shortcut(const Frame *frame, Record *record, Domain *domain);

#endif
