/* Names, stored once each so that they compare by address. */
#ifndef COMBI_SYNTAX_SYMBOL_H
#define COMBI_SYNTAX_SYMBOL_H

#include "builtin/signature.h"

typedef struct {
    uint32_t id;          /* counts up from 0 */
    const Entry *builtin; /* of this name, or NULL */
    Signature signature;  /* of that built-in */
    uint32_t local; /* while a statement is lowered: 1 + the place of the innermost local, or 0 */
    char name[];
} Symbol;

/* Starts as {0}. */
typedef struct {
    Symbol **slots; /* a hash table; some are NULL */
    size_t capacity, count;
} SymbolTable;

Symbol *symbol_intern(SymbolTable *table, const char *name, size_t length);
void symbol_table_free(SymbolTable *table);

#endif
