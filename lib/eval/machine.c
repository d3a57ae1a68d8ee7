#include "eval/machine.h"

#include "eval/formula.h"

enum { FEWEST_TICKS = 4, MOST_TICKS = 2048, FIRST_CAPACITY = 16 };
static const double SECONDS_PER_POLL = 1e-3;

Machine *machine_new(Context *context) {
    Machine *machine = memory_zeroed(1, sizeof *machine);
    machine->runner.run = formula_run;
    machine->context = context;
    machine->exact = domain_exact();
    machine->eager = domain_eager(context);
    machine->ticks = machine->ticks_per_poll = FEWEST_TICKS;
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

void machine_start_statement(Machine *machine, const Statement *statement) {
    if (statement != machine->statement)
        machine->ticks = machine->ticks_per_poll = FEWEST_TICKS;
    machine->statement = statement;
    machine->eager = domain_eager(machine->context);
}

/* A tick may take a nanosecond or a second, so the count follows the clock. A trial is charged for
 * each poll, and must not depend on the clock. */
static uint32_t next_poll_after(Machine *machine) {
    if (machine->context->on_trial)
        return MOST_TICKS;
    const double now = context_clock(), seconds = now - machine->last_poll;
    machine->last_poll = now;
    if (seconds > 4 * SECONDS_PER_POLL)
        return machine->ticks_per_poll / 8 + 1;
    return seconds < SECONDS_PER_POLL && machine->ticks_per_poll < MOST_TICKS
               ? 2 * machine->ticks_per_poll
               : machine->ticks_per_poll;
}

Status machine_poll(Machine *machine) {
    const Progress *progress = machine->progress;
    machine->polls++;
    machine->ticks = machine->ticks_per_poll = next_poll_after(machine);
    if (!progress)
        return context_progress(machine->context, "recursion", 0, 0);
    return context_progress(machine->context, "items", (double)progress->done, progress->total);
}
