/* Gives each local name its slot, once, and lists the global names that a statement uses.
 *
 * No two locals of a statement share a slot, since a generator may be walked while another is in
 * progress on the same frame. A clause's arguments come first. In a pattern, the first use of a name
 * becomes a NODE_BINDING and a later one a NODE_LOCAL. The `slot` of a NODE_PRODUCT is the index of
 * its last `//` or `%`, or 0. The `slot` of a NODE_CALL is 1 + that of a name which the call binds,
 * as `coeff` does, or 0; its `constant` is true if a local has the function's name. Arithmetic
 * on constant words gets its result as its `constant`. */
#ifndef COMBI_EVAL_RESOLVE_H
#define COMBI_EVAL_RESOLVE_H

#include "domain/domain.h"
#include "syntax/tree.h"

Status resolve_statement(Context *context, Statement *statement);

/* The index of the argument that has this letter in a call of a built-in, or the call's count. */
uint32_t argument_with_letter(const Node *call, char letter);
/* The last `//` or `%` among the first `count` children of a product, or 0. */
uint32_t last_rounding(const Node *product, uint32_t count);

/* For JOIN_ADD to JOIN_DIVIDE. */
static inline Operation operation_of(Join join) {
    _Static_assert(JOIN_SUBTRACT - JOIN_ADD == SUBTRACT && JOIN_MULTIPLY - JOIN_ADD == MULTIPLY &&
                       JOIN_DIVIDE - JOIN_ADD == DIVIDE,
                   "joins are in the order of operations");
    return (Operation)(join - JOIN_ADD);
}

#endif
