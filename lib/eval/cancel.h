/* Exact quotients such as n!/(k!(n-k)!), whose parts may be far larger than they are themselves. */
#ifndef COMBI_EVAL_CANCEL_H
#define COMBI_EVAL_CANCEL_H

#include "eval/walk.h"

/* Whether a NODE_PRODUCT has factorials or powers on both sides of a `/`, and calls nothing. */
bool may_cancel(const Node *product);

/* The exact value of such a product, cancelled before it is built if its parts are large; or
 * VALUE_NONE if it should be evaluated as usual. */
Value evaluate_cancelling(const Node *product, const Frame *frame);

#endif
