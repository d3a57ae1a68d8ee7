#include "eval/look_back.h"

#include "eval/call.h"
#include "eval/memo_key.h"
#include "plan/form.h"
#include "value/bundle.h"

typedef struct LookBack {
    Machine *machine;
    const Reading *reading;
    Domain *domain;
    int64_t first, now; /* the index at j = 0, and the present j */
    size_t mask;        /* state i at j is at (j & mask) state_count + i */
    Value *values;
    int64_t *started; /* the latest j of each state, plus 1 */
    bool needs_exact; /* a number of the domain was asked for in another */
} LookBack;

static Value *place_of(const LookBack *self, size_t state, int64_t j) {
    return &self->values[((size_t)j & self->mask) * self->reading->state_count + state];
}

static int64_t index_of(const LookBack *self, const RecurrenceState *state, int64_t j) {
    return self->first + j * self->reading->step - state->offset;
}

static Status compute(LookBack *self, size_t number) {
    const RecurrenceState *state = &self->reading->states[number];
    const Routine *routine = state->routine;
    Machine *machine = self->machine;
    Value *place = place_of(self, number, self->now);
    self->started[number] = self->now + 1;
    value_clear(place);
    TRY(machine_tick(machine));
    const Frame frame = {SLOTS_OPEN(routine->frame_size), routine->code, machine, machine->context,
                         NULL};
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        frame.slots[i] = i == state->position ? value_word(index_of(self, state, self->now))
                                              : value_retain(state->arguments[i]);
    const Value result = evaluate_whole(routine->body, &frame, self->domain);
    slots_close(frame.slots, routine->frame_size);
    /* A chain of values that wait would fill the memory, so the whole call waits instead. */
    return insist(machine->context, result, self->domain, place);
}

static bool is_state(const RecurrenceState *state, const Value *arguments) {
    const uint32_t after = state->position + 1;
    return arguments[state->position].tag == VALUE_WORD &&
           (state->routine->parameter_count == 1 ||
            (same_arguments(state->arguments, arguments, state->position) &&
             same_arguments(state->arguments + after, arguments + after,
                            state->routine->parameter_count - after)));
}

static Value recall_state(LookBack *self, size_t number, int64_t j, const Domain *domain) {
    const Status status =
        j == self->now && self->started[number] <= j ? compute(self, number) : STATUS_OK;
    const Value value = *place_of(self, number, j);
    if (status != STATUS_OK)
        return failure(status);
    if (value.tag > VALUE_TRUTH && !domain_keys_equal(&domain->key, &self->domain->key) &&
        value_holds_inexact(value)) {
        self->needs_exact = true;
        return failure(FAIL(self->machine->context, STATUS_STOPPED, "the exact value is needed"));
    }
    return value_retain(value);
}

Value look_back_recall(Record *record, const Domain *domain, const Value *arguments) {
    LookBack *self = record->look_back;
    const int64_t step = self->reading->step;
    for (size_t i = 0; i < self->reading->state_count; i++) {
        const RecurrenceState *state = &self->reading->states[i];
        int64_t distance;
        if (state->routine != record->subject || !is_state(state, arguments) ||
            __builtin_sub_overflow(index_of(self, state, self->now),
                                   arguments[state->position].word, &distance) ||
            distance < 0 || (step > 1 && distance % step != 0))
            continue;
        const int64_t lag = step > 1 ? distance / step : distance;
        if (lag <= self->now && lag <= state->depth)
            return recall_state(self, i, self->now - lag, domain);
    }
    return memo_is_empty(&record->memo) ? no_value()
                                        : value_retain(memo_find(&record->memo, domain, arguments));
}

/* So that a call just past this one goes on from here. */
static void remember_latest(const LookBack *self) {
    for (size_t i = 0; i < self->reading->state_count; i++) {
        const RecurrenceState *state = &self->reading->states[i];
        Record *record = machine_record(self->machine, state->routine, state->routine->code);
        LOCAL_VALUE(key);
        key = bundle_of(state->arguments, state->routine->parameter_count);
        for (int64_t j = self->now; j >= self->now - state->depth && j >= 0; j--) {
            value_replace(&value_bundle(key)->items[state->position],
                          value_word(index_of(self, state, j)));
            if (place_of(self, i, j)->tag != VALUE_NONE)
                memo_store(&record->memo, self->domain, value_bundle(key)->items,
                           *place_of(self, i, j), INT32_MAX);
        }
    }
}

static Status climb(LookBack *self, Value *out) {
    const Reading *reading = self->reading;
    const int64_t last = mpz_get_si(reading->last);
    LOCAL_VALUE(values);
    LOCAL_ARRAY(int64_t, started, reading->state_count);
    TRY(list_afford(self->machine->context,
                    (double)(self->mask + 1) * (double)reading->state_count));
    values = bundle_new((self->mask + 1) * reading->state_count);
    self->values = value_bundle(values)->items;
    self->started = started;
    Progress progress = {(double)last, 0}, *const outer = self->machine->progress;
    self->machine->progress = outer ? outer : &progress;
    Status status = STATUS_OK;
    for (self->now = 0; self->now < last && status == STATUS_OK; self->now++, progress.done++)
        for (size_t i = 0; i < reading->state_count && status == STATUS_OK; i++)
            if (reading->states[i].depth > 0 && started[i] <= self->now)
                status = compute(self, i);
    for (size_t i = 1; i < reading->state_count; i++)
        value_clear(place_of(self, i, last));
    if (status == STATUS_OK)
        status = compute(self, 0);
    self->machine->progress = outer;
    TRY(status);
    *out = value_retain(*place_of(self, 0, last));
    remember_latest(self);
    return STATUS_OK;
}

static void attach(const Reading *reading, Machine *machine, LookBack *self) {
    for (size_t i = 0; i < reading->state_count; i++) {
        const Routine *routine = reading->states[i].routine;
        Record *record = machine_record(machine, routine, routine->code);
        record->memo.routine = routine;
        record->look_back = self;
        record->memo.active = self ? record->memo.active + 1 : record->memo.active - 1;
    }
}

Status look_back_climb(const Job *job, const Reading *reading, Value *out) {
    Machine *machine = job->context->machine;
    LookBack self = {machine, reading, job->domain, .first = mpz_get_si(reading->first)};
    size_t calls = 0;
    for (size_t i = 0; i < reading->state_count; i++) {
        const Routine *routine = reading->states[i].routine;
        if (machine_record(machine, routine, routine->code)->look_back)
            return STATUS_UNABLE;
        self.mask |= ((size_t)1 << word_bit_length((uint64_t)reading->states[i].depth)) - 1;
        calls += reading->states[i].form.count;
    }
    attach(reading, machine, &self);
    const bool avoided = machine->avoids_tier;
    machine->avoids_tier = true; /* machine code would not ask for the latest values */
    Status status = climb(&self, out);
    if (self.needs_exact) {
        self.domain = &machine->exact;
        status = climb(&self, out);
    }
    machine->avoids_tier = avoided;
    attach(reading, machine, NULL);
    /* With several calls to choose from, the plain route may never come to the one that failed. */
    return calls > 1 && (status == STATUS_UNDEFINED || status == STATUS_USAGE) &&
                   mpz_cmp_ui(reading->last, MAX_CALL_DEPTH) < 0
               ? STATUS_UNABLE
               : status;
}
