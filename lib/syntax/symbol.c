#include "syntax/symbol.h"

#include "value/order.h"

static Symbol **find_slot(const SymbolTable *table, const char *name, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash_combine(hash, (unsigned char)name[i]);
    for (;; hash++) {
        Symbol **slot = &table->slots[hash & (table->capacity - 1)];
        if (!*slot || (strncmp((*slot)->name, name, length) == 0 && !(*slot)->name[length]))
            return slot;
    }
}

static void grow(SymbolTable *table) {
    const SymbolTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 32;
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i])
            *find_slot(table, old.slots[i]->name, strlen(old.slots[i]->name)) = old.slots[i];
    }
    memory_free(old.slots);
}

Symbol *symbol_intern(SymbolTable *table, const char *name, size_t length) {
    if (2 * table->count >= table->capacity)
        grow(table);
    Symbol **slot = find_slot(table, name, length);
    if (!*slot) {
        Symbol *symbol = memory_zeroed(1, sizeof *symbol + length + 1);
        memcpy(symbol->name, name, length);
        symbol->id = (uint32_t)table->count++;
        symbol->builtin = registry_find(symbol->name);
        if (symbol->builtin)
            symbol->signature = signature_read(symbol->builtin->builtin->signature);
        *slot = symbol;
    }
    return *slot;
}

void symbol_table_free(SymbolTable *table) {
    for (size_t i = 0; i < table->capacity; i++)
        memory_free(table->slots[i]);
    memory_free(table->slots);
    *table = (SymbolTable){0};
}
