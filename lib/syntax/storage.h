/* Where statements keep their nodes. */
#ifndef COMBI_SYNTAX_STORAGE_H
#define COMBI_SYNTAX_STORAGE_H

#include "syntax/tree.h"

Statement *statement_new(Source *source);
/* Zeroed, and freed with the statement. */
Node *statement_add_node(Statement *statement, size_t children) __attribute__((returns_nonnull));
/* Takes over the value, and releases it with the statement. */
Value statement_keep(Statement *statement, Value constant);

#endif
