#include "eval/machine.h"

#include "eval/formula.h"

enum { TICKS_PER_POLL = 2048, FIRST_CAPACITY = 16 };

Machine *machine_new(Context *context) {
    Machine *machine = memory_zeroed(1, sizeof *machine);
    machine->runner.run = formula_run;
    machine->context = context;
    machine->exact = domain_exact();
    machine->eager = domain_eager(context);
    machine->ticks = TICKS_PER_POLL;
    machine_forget(machine);
    context->machine = machine;
    return machine;
}

void machine_forget(Machine *machine) {
    if (machine->records && machine->record_count == 0)
        return;
    for (size_t i = 0; machine->records && i < machine->record_capacity; i++) {
        Record *record = machine->records[i];
        if (!record)
            continue;
        memo_clear(&record->memo);
        value_release(record->as_value);
        value_release(record->recurrence);
        memory_free(record);
    }
    memory_free(machine->records);
    machine->records = memory_zeroed(FIRST_CAPACITY, sizeof(Record *));
    machine->record_capacity = FIRST_CAPACITY;
    machine->record_count = 0;
}

void machine_free(Machine *machine) {
    machine_forget(machine);
    memory_free(machine->records);
    formulas_free(machine);
    stack_free(&machine->stack);
    machine->context->machine = NULL;
    memory_free(machine);
}

Record *machine_add_record(Machine *machine, const Symbol *symbol, uint64_t epoch, size_t arity) {
    if (2 * ++machine->record_count > machine->record_capacity) {
        SCOPED(scoped_memory_free) Record **old = machine->records;
        machine->record_capacity *= 2;
        machine->records = memory_zeroed(machine->record_capacity, sizeof(Record *));
        for (size_t i = 0; i < machine->record_capacity / 2; i++)
            if (old[i])
                *machine_record_place(machine, old[i]->symbol, old[i]->epoch, old[i]->arity) =
                    old[i];
    }
    Record *record = memory_array(1, sizeof *record);
    *record = (Record){.symbol = symbol, .epoch = epoch, .arity = arity};
    return *machine_record_place(machine, symbol, epoch, arity) = record;
}

Scope *machine_lasting_scope(Machine *machine, Scope *scope) {
    if (scope != machine->live)
        return scope;
    if (!machine->snapshot)
        machine->snapshot =
            scope_snapshot(scope, machine->statement, context_serial(machine->context));
    return machine->snapshot;
}

Status machine_poll(Machine *machine) {
    const Progress *progress = machine->progress;
    machine->polls++;
    machine->ticks = TICKS_PER_POLL;
    if (!progress)
        return context_progress(machine->context, "recursion", 0, 0);
    return context_progress(machine->context, "items", (double)progress->done, progress->total);
}
