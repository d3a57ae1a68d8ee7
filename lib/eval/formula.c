#include "eval/formula.h"

#include "eval/call.h"
#include "eval/clauses.h"
#include "eval/resolve.h"
#include "syntax/parser.h"

/* Each has a scope of its own, so that its clauses hide no built-in from another. */
typedef struct Formula {
    Scope *scope; /* NULL until it is parsed */
    const Symbol *symbol;
} Formula;

static Status define_all(Machine *machine, Scope *scope, Cursor *cursor) {
    for (;;) {
        Statement *statement = NULL;
        TRY(parse_statement(machine->context, &machine->formula_symbols, cursor, &statement));
        if (!statement)
            return STATUS_OK;
        HOLD_OBJECT(held, statement);
        TRY(resolve_statement(machine->context, statement));
        define_clause(machine->context, scope, statement);
    }
}

static Status parse(Machine *machine, const Entry *entry, Formula *formula) {
    const char *text = entry->builtin->formula;
    Cursor cursor = {.source = source_new(entry->name, text, strlen(text), 0)};
    Scope *scope = scope_new(context_serial(machine->context));
    const Status status = define_all(machine, scope, &cursor);
    value_release(value_object(VALUE_OBJECT, cursor.source));
    machine->context->failure.span = (Span){0};
    if (status == STATUS_OK)
        *formula = (Formula){
            scope, symbol_intern(&machine->formula_symbols, entry->name, strlen(entry->name))};
    else
        scope_release(scope);
    return status;
}

Status formula_run(const Call *call, const Entry *entry, Value *out) {
    Machine *machine = call->context->machine;
    if (!machine->formulas)
        machine->formulas = memory_zeroed(registry_entry_count, sizeof(Formula));
    Formula *formula = &machine->formulas[entry - registry_entries];
    if (!formula->scope)
        TRY(parse(machine, entry, formula));
    const Signature signature = signature_read(entry->builtin->signature);
    const bool takes_list = signature.repeats && !signature.gathers;
    LOCAL_VALUE(list);
    if (takes_list)
        list = list_of(call->arguments, call->count);
    const size_t count = takes_list ? 1 : call->count;
    const Function *function = scope_find(formula->scope, formula->symbol)->function;
    if (!function || !function_has_arity(function, count))
        return STATUS_UNABLE;
    return call_function(call->context, formula->scope, formula->symbol,
                         takes_list ? &list : call->arguments, count, call->domain, out);
}

void formulas_free(Machine *machine) {
    for (size_t i = 0; machine->formulas && i < registry_entry_count; i++)
        scope_release(machine->formulas[i].scope);
    memory_free(machine->formulas);
    symbol_table_free(&machine->formula_symbols);
}
