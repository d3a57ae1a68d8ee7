#include "eval/formula.h"

#include "eval/call.h"
#include "ir/lower.h"
#include "syntax/parser.h"

/* Each has a scope of its own, so that its clauses hide no built-in from another. */
typedef struct Formula {
    Scope scope;
    const Symbol *symbol; /* NULL until it is parsed */
} Formula;

static Status define_all(Machine *machine, Scope *scope, Cursor *cursor) {
    for (;;) {
        Statement *statement = NULL;
        TRY(parse_statement(machine->context, &machine->formula_symbols, cursor, &statement));
        if (!statement)
            return STATUS_OK;
        HOLD_OBJECT(held, statement);
        TRY(scope_define(machine->context, scope, statement));
    }
}

static Status parse(Machine *machine, const Entry *entry, Formula *formula) {
    const char *text = entry->builtin->recipe ? entry->builtin->recipe : entry->builtin->formula;
    Cursor cursor = {.source = source_new(entry->name, text, strlen(text), 0)};
    const Status status = define_all(machine, &formula->scope, &cursor);
    value_release(value_object(VALUE_OBJECT, cursor.source));
    machine->context->failure.span = (Span){0};
    if (status == STATUS_OK)
        formula->symbol =
            symbol_intern(&machine->formula_symbols, entry->name, strlen(entry->name));
    return status;
}

Status formula_run(const Call *call, const Entry *entry, Value *out) {
    Machine *machine = call->context->machine;
    if (!machine->formulas)
        machine->formulas = memory_zeroed(registry_entry_count, sizeof(Formula));
    Formula *formula = &machine->formulas[entry - registry_entries];
    if (!formula->symbol)
        TRY(parse(machine, entry, formula));
    const Signature signature = signature_read(entry->builtin->signature);
    const bool takes_list = signature.repeats && !signature.gathers && !entry->builtin->recipe;
    LOCAL_VALUE(list);
    if (takes_list)
        list = list_of(call->arguments, call->count);
    const size_t count = takes_list ? 1 : call->count;
    const Routine *routine;
    TRY(lower_function(call->context, &formula->scope, formula->symbol, count, &routine));
    if (!routine)
        return STATUS_UNABLE;
    return insist(
        call->context,
        call_routine(machine, routine, takes_list ? &list : call->arguments, call->domain),
        call->domain, out);
}

void formulas_free(Machine *machine) {
    for (size_t i = 0; machine->formulas && i < registry_entry_count; i++)
        scope_clear(&machine->formulas[i].scope);
    memory_free(machine->formulas);
    symbol_table_free(&machine->formula_symbols);
}
