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

/* For JOIN_EQUAL to JOIN_GREATER_EQUAL, and the sign of left - right. */
static inline bool join_accepts(Join join, int order) {
    /* One bit for each of less, equal and greater. */
    static const uint8_t accepted[] = {
        [JOIN_EQUAL] = 2,      [JOIN_UNEQUAL] = 5, [JOIN_LESS] = 1,
        [JOIN_LESS_EQUAL] = 3, [JOIN_GREATER] = 4, [JOIN_GREATER_EQUAL] = 6};
    return accepted[join] >> (1 + (order > 0) - (order < 0)) & 1;
}

#endif
