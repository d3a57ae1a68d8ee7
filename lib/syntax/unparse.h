#ifndef COMBI_SYNTAX_UNPARSE_H
#define COMBI_SYNTAX_UNPARSE_H

#include "syntax/tree.h"

/* Appends the statement with brackets round every operation, which shows how it was read. What is
 * very deep or long is cut short with `...`. */
void statement_unparse(const Statement *statement, Text *text);

#endif
