/* Making a result ready to print, as the session's settings ask. */
#ifndef COMBI_EVAL_PRESENT_H
#define COMBI_EVAL_PRESENT_H

#include "eval/session.h"
#include "eval/walk.h"

/* Hands the node's value to the receiver. `answer`, if not NULL, gets the value as it was before it
 * was reduced or rounded. */
Status present(const Session *session, const Ir *node, const Frame *frame, const Receiver *receiver,
               ResultKind kind, Value *answer);

#endif
