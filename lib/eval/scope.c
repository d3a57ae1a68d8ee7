#include "eval/scope.h"

static void clear_scope(Object *self, Reaper *reaper) {
    Scope *scope = (Scope *)self;
    for (size_t i = 0; i < scope->capacity; i++) {
        value_reap(scope->bindings[i].variable, reaper);
        if (scope->bindings[i].function)
            value_reap(value_object(VALUE_OBJECT, scope->bindings[i].function), reaper);
    }
    value_reap(scope->fields, reaper);
    memory_free(scope->bindings);
}

static const ObjectType scope_type = {.noun = "a scope", .clear = clear_scope};

Scope *scope_new(uint64_t epoch) {
    Scope *scope = object_new(&scope_type, sizeof *scope);
    scope->capacity = 4;
    scope->bindings = memory_zeroed(scope->capacity, sizeof(Binding));
    scope->epoch = epoch;
    return scope;
}

static void grow(Scope *scope) {
    SCOPED(scoped_memory_free) Binding *old = scope->bindings;
    const size_t old_capacity = scope->capacity;
    scope->capacity *= 2;
    scope->bindings = memory_zeroed(scope->capacity, sizeof(Binding));
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].symbol)
            *(Binding *)scope_find(scope, old[i].symbol) = old[i];
}

Binding *scope_place(Scope *scope, Symbol *symbol) {
    if (!scope_find(scope, symbol)->symbol && 2 * ++scope->count > scope->capacity)
        grow(scope);
    Binding *binding = (Binding *)scope_find(scope, symbol);
    binding->symbol = symbol;
    return binding;
}

typedef struct {
    Symbol **symbols;
    size_t count, capacity;
    uint64_t mark;
} Worklist;

static void add_mentions(Worklist *work, const Statement *statement) {
    for (size_t i = 0; statement && i < statement->mention_count; i++) {
        Symbol *symbol = statement->mentions[i];
        if (symbol->mark == work->mark)
            continue;
        symbol->mark = work->mark;
        work->symbols =
            memory_reserve(work->symbols, &work->capacity, work->count + 1, sizeof(Symbol *));
        work->symbols[work->count++] = symbol;
    }
}

Scope *scope_snapshot(const Scope *scope, const Statement *statement, uint64_t mark) {
    Scope *snapshot = scope_new(scope->epoch);
    snapshot->fields = value_retain(scope->fields);
    Worklist work = {.mark = mark};
    add_mentions(&work, statement);
    while (work.count > 0) {
        const Binding *binding = scope_find(scope, work.symbols[--work.count]);
        if (!binding->symbol)
            continue;
        *scope_place(snapshot, binding->symbol) = *binding;
        value_retain(binding->variable);
        Function *function = binding->function;
        if (!function)
            continue;
        value_retain(value_object(VALUE_OBJECT, function));
        for (size_t i = 0; i < function->fixed_capacity; i++)
            add_mentions(&work, function->fixed[i].clause);
        for (size_t i = 0; i < function->open_count; i++)
            add_mentions(&work, function->open[i].clause);
    }
    memory_free(work.symbols);
    return snapshot;
}
