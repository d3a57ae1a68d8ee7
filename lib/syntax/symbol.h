/* Names, stored once each so that they compare by address. */
#ifndef COMBI_SYNTAX_SYMBOL_H
#define COMBI_SYNTAX_SYMBOL_H

#include "builtin/signature.h"

typedef struct {
    uint32_t id;          /* counts up from 0 */
    const Entry *builtin; /* of this name, or NULL */
    Signature signature;  /* of that built-in */
    /* The evaluator's notes. */
    bool used_by_function; /* binding it anew changes what some function means */
    uint32_t local_slot;   /* while resolving: 1 + the slot of the innermost local, or 0 */
    uint64_t mark;         /* of the last traversal that met it */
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
