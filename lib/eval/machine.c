#include "eval/machine.h"

#include "eval/equations.h"
#include "eval/estimate.h"
#include "eval/formula.h"
#include "eval/tier.h"

#include <assert.h>

/* An odd count does not fall in step with the loops that it samples. */
enum { FEWEST_TICKS = 4, MOST_TICKS = 1 << 13, TRIAL_TICKS = 2048, FIRST_CAPACITY = 16 };
static const double SECONDS_PER_POLL = 1e-3;

static void shed_memos(Context *context) {
    const Machine *machine = context->machine;
    for (size_t i = 0;
         machine->memos.bytes > memo_least_bytes(context) && i < machine->record_capacity; i++)
        if (machine->records[i])
            memo_empty(&machine->records[i]->memo);
}

Machine *machine_new(Context *context) {
    static const FormulaRunner runner = {formula_run, equations_solve, formula_define};
    Machine *machine = memory_zeroed(1, sizeof *machine);
    machine->context = machine->memos.context = context;
    machine->exact = domain_exact();
    machine->eager = domain_eager(context);
    machine->patience = INT64_MAX;
    machine_slow_down(machine);
    machine_forget(machine);
    context->machine = machine;
    context->formulas = &runner;
    context->shed_memory = shed_memos;
    return machine;
}

/* NULL in a thread, which only borrows it. */
static Tier *own_tier(const Machine *machine) {
    return machine->context->parent ? NULL : machine->tier;
}

void machine_forget(Machine *machine) {
    static const Record of_nothing;
    machine->latest_record = (Record *)&of_nothing;
    estimates_forget(machine);
    if (own_tier(machine))
        machine->tier->forget(machine->tier, false);
    if (machine->records && machine->record_count == 0)
        return;
    for (size_t i = 0; machine->records && i < machine->record_capacity; i++) {
        Record *record = machine->records[i];
        if (!record)
            continue;
        assert(record->memo.active == 0);
        memo_empty(&record->memo);
        value_release(record->as_value);
        value_release(code_value(record->code));
        memory_free(record);
    }
    memory_free(machine->records);
    machine->records = memory_zeroed(FIRST_CAPACITY, sizeof(Record *));
    machine->record_capacity = FIRST_CAPACITY;
    machine->record_count = 0;
}

void machine_release_containers(Machine *machine) {
    if (!machine->memos.holds_containers)
        return;
    machine->memos.holds_containers = false;
    for (size_t i = 0; i < machine->record_capacity; i++) {
        Record *record = machine->records[i];
        if (record && record->memo.holds_containers && record->memo.active == 0)
            memo_empty(&record->memo);
        machine->memos.holds_containers |= record && record->memo.holds_containers;
    }
}

void machine_free(Machine *machine) {
    Context *context = machine->context;
    if (own_tier(machine))
        machine->tier->forget(machine->tier, true);
    machine_forget(machine);
    memory_free(machine->records);
    memory_free(machine->tail.arguments);
    formulas_free(machine);
    context->machine = NULL;
    context->formulas = NULL;
    context->shed_memory = NULL;
    memory_free(machine);
}

Record *machine_add_record(Machine *machine, const void *subject, Code *code) {
    if (2 * ++machine->record_count > machine->record_capacity) {
        SCOPED(scoped_memory_free) Record **old = machine->records;
        machine->record_capacity *= 2;
        machine->records = memory_zeroed(machine->record_capacity, sizeof(Record *));
        for (size_t i = 0; i < machine->record_capacity / 2; i++)
            if (old[i])
                *machine_record_place(machine, old[i]->subject) = old[i];
    }
    Record *record = memory_array(1, sizeof *record);
    *record = (Record){.subject = subject, .code = code, .memo = {.budget = &machine->memos}};
    value_retain(code_value(code));
    return *machine_record_place(machine, subject) = record;
}

static void refuel(Machine *machine, int64_t ticks) {
    machine->ticks += ticks - machine->fuel;
    machine->fuel = machine->ticks_per_poll = ticks;
}

void machine_slow_down(Machine *machine) {
    estimates_forget(machine);
    Tier *tier = own_tier(machine);
    if (tier && tier->is_crowded)
        tier->forget(tier, false);
    machine->avoids_tier = false;
    refuel(machine, tier && tier->is_forced ? 1 : FEWEST_TICKS);
}

/* A tick may take a nanosecond or a second, so the count follows the clock. A trial is charged for
 * each poll, and must not depend on the clock. */
static int64_t next_poll_after(Machine *machine) {
    if (machine->context->on_trial)
        return TRIAL_TICKS;
    if (machine->tier && machine->tier->is_forced)
        return 1;
    const double now = context_clock(), seconds = now - machine->last_poll;
    machine->last_poll = now;
    if (seconds > 4 * SECONDS_PER_POLL)
        return machine->ticks_per_poll / 8 + 1;
    return seconds < SECONDS_PER_POLL && machine->ticks_per_poll < MOST_TICKS
               ? 2 * machine->ticks_per_poll + 1
               : machine->ticks_per_poll;
}

void machine_attend_to_tier(const Machine *machine) {
    if (own_tier(machine))
        machine->tier->attend(machine->tier);
}

Status machine_poll(Machine *machine) {
    const Progress *progress = machine->progress;
    machine->polls++;
    machine_attend_to_tier(machine);
    refuel(machine, next_poll_after(machine));
    context_make_room(machine->context, 0);
    if (!progress)
        return context_progress(machine->context, "recursion", 0, 0);
    return context_progress(machine->context, "items", (double)progress->done, progress->total);
}
