/* What to say of a name that means nothing. Each of these fails with STATUS_USAGE. */
#ifndef COMBI_EVAL_NAMES_H
#define COMBI_EVAL_NAMES_H

#include "eval/walk.h"

Status unknown_variable(const Frame *frame, const Symbol *symbol) __attribute__((cold));
Status unknown_function(const Frame *frame, const Node *call) __attribute__((cold));

/* Such as pi, which needs no brackets. */
static inline bool is_builtin_constant(const Symbol *symbol) {
    return symbol->builtin && symbol->builtin->builtin->signature[0] == '\0';
}

#endif
