/* What the parts that read an arithmetic term share. */
#ifndef COMBI_PLAN_TERM_SCOPE_H
#define COMBI_PLAN_TERM_SCOPE_H

#include "plan/monomials.h"

/* The slots of the loop's frame, or of one call within it. Each that is set has a value, or is the
 * index, or stands for a subterm that varies. It lasts as long as its term. */
typedef struct TermScope TermScope;
struct TermScope {
    ArithmeticTerm *term;
    Code *code;
    uint32_t size, index_slot; /* that may be UINT32_MAX */
    Value *values;
    Subterm *bindings;
    SlotSet varying;
    TermScope *next;
};

/* term_scope.c */
TermScope *term_scope_new(ArithmeticTerm *term, Code *code, uint32_t size, uint32_t index_slot);

static inline bool subterm_varies(Subterm part) {
    return part.node->reads & part.scope->varying;
}

static inline Subterm subterm_child(Subterm part, uint32_t index) {
    return (Subterm){part.scope, part.node->children[index]};
}

static inline bool subterm_calls(Subterm part, const Builtin *builtin) {
    return part.node->kind == IR_BUILTIN && part.node->entry->builtin == builtin;
}

/* Adds the coefficient times the atom, which is made if it is new. It takes over the atom's detail. */
Status add_atom(ArithmeticTerm *term, TermAtom atom, Value coefficient, Expanded *out);

/* read_monomials.c. Each fills a sum that is zero. */
Status expand_subterm(Subterm part, TermUse use, Expanded *out);
Status expand_statement(Subterm part, TotalKind total, Expanded *out);

/* read_atoms.c */
/* For one that sees k only through n // k, its remainders, or one function with three values. */
Status expand_opaque(Subterm part, TermUse use, Expanded *out);
/* For an arithmetic function, a product over the factors, or a constant to the power omega. */
Status expand_arithmetic(Subterm part, Expanded *out);

#endif
