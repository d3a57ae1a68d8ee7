#include "eval/loop.h"

#include "eval/generating.h"
#include "eval/parallel.h"
#include "eval/planning.h"
#include "eval/thunk.h"
#include "eval/tier.h"

static Value run_for(const Ir *node, const Frame *frame, Domain *domain, uint64_t skipped);

/* What a loop makes of the result of its body: VALUE_NONE if it is to go on. */
static inline Value after_turn(Value result) {
    if (result.tag == VALUE_NONE || (failed(result) && result.word != JUMP_CONTINUE))
        return result;
    value_release(result);
    return no_value();
}

static inline Value after_loop(const Ir *node, Value result) {
    return failed(result) && result.word == JUMP_BREAK && node->catches_break ? no_value() : result;
}

static Value total_of_rest(const Ir *node, const Frame *frame, Domain *domain, void *state) {
    const int64_t detail = ((const Deferred *)state)->detail;
    SCOPED(total_clear) Total total;
    Sink sink = sink_of_total(&total, frame, domain, detail % 2 ? TOTAL_PRODUCT : TOTAL_SUM);
    const Frame inner = frame_with_sink(frame, &sink);
    Value result = run_for(node, &inner, domain, (uint64_t)detail / 2);
    return failed(result) ? result : outcome(node, frame, total_finish(&total, &result), &result);
}

static Status compute_rest(Context *context, Deferred *self, Domain *domain, Value *out) {
    return deliver(
        walk_captured(context, self->subject, self->operands, domain, total_of_rest, self), out);
}

/* The turns that are left become one more item of the total, which waits. */
static APART Value defer_rest(const Ir *node, const Frame *frame, uint64_t done, Status reason) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_rest, false};
    Total *total = frame->sink->total;
    size_t count;
    SCOPED(scoped_memory_free) Value *captured = capture_frame(node, frame, &count);
    const int64_t detail = (int64_t)(2 * done) + (total->kind == TOTAL_PRODUCT);
    return sink_take(node, frame,
                     deferred_at(deferred_new(&type, node, detail, captured, count, reason),
                                 frame->context->current_span));
}

static Status reason_of_total(const Sink *sink) {
    const Deferred *waiting = value_deferred(sink->total->latest);
    return waiting && waiting->reason ? waiting->reason : STATUS_SYMBOLIC;
}

Value defer_turns(const Ir *node, const Frame *frame, uint64_t done) {
    return defer_rest(node, frame, done, reason_of_total(frame->sink));
}

static inline MachineCode code_for_turns(const Ir *node, const Frame *frame, const Domain *domain) {
    const Compiled *compiled =
        node->compiled ? compiled_for(node, setting_of(frame, domain) | SETTING_TURNS) : NULL;
    return compiled ? compiled->run : NULL;
}

/* Reports the loop's progress if it is the outermost, until the end of the block. */
typedef struct {
    Machine *machine;
    Progress *outer;
} Reporting;

static inline Reporting report(Machine *machine, Progress *progress) {
    const Reporting reporting = {machine, machine->progress};
    if (!machine->progress)
        machine->progress = progress;
    return reporting;
}

static inline void stop_reporting(const Reporting *reporting) {
    reporting->machine->progress = reporting->outer;
}

Value loop_over_words(const Ir *node, const Frame *frame, Domain *domain, const WordRange *range,
                      uint64_t *done, uint64_t end) {
    Machine *machine = frame->machine;
    WordTurns turns = {{range->count < ENDLESS_TURNS ? (double)range->count : 0, *done},
                       range->first,
                       range->step,
                       end};
    Progress *progress = &turns.progress;
    SCOPED(stop_reporting) const Reporting reporting = report(machine, progress);
    Value *variable = &frame->slots[node->children[0]->slot], result = no_value();
    const Ir *body = node->children[2];
    while (progress->done < end && result.tag == VALUE_NONE && !sink_is_waiting(frame->sink)) {
        const Status status = tick_at(node, frame, domain, SETTING_TURNS, progress->done);
        if (status != STATUS_OK)
            return failure(status);
        const MachineCode run = code_for_turns(node, frame, domain);
        if (run && !has_declined(result = run(frame, domain, &turns)))
            continue;
        *variable = value_word(word_range_item(range, progress->done++));
        result = after_turn(walkers[body->walker](body, frame, domain));
        value_clear(variable);
    }
    *done = progress->done;
    return result;
}

typedef struct {
    const Ir *node;
    const Frame *frame;
    Domain *domain;
    uint64_t skipped;
    Progress progress;
    Value result; /* what ended the loop */
} Turns;

/* The variables are emptied after each turn, so that a family may reuse its item. */
static Status take_turn(void *state, Value item) {
    Turns *turns = state;
    const Frame *frame = turns->frame;
    const Ir *pattern = turns->node->children[0], *body = turns->node->children[2];
    if (sink_is_waiting(frame->sink)) {
        turns->result = defer_turns(turns->node, frame, turns->progress.done);
        return STATUS_DONE;
    }
    TRY(tick_at(body, frame, turns->domain, 0, turns->progress.done));
    if (turns->progress.done++ < turns->skipped)
        return STATUS_OK;
    if (pattern->kind == IR_BIND && !(body->writes & slot_bit(pattern->slot))) {
        frame->slots[pattern->slot] = item; /* borrowed, which spares two atomic operations */
        turns->result = after_turn(evaluate(body, frame, turns->domain));
        frame->slots[pattern->slot].tag = VALUE_NONE;
    } else {
        const Status status = bind_pattern(pattern, frame, item);
        turns->result = status == STATUS_OK ? after_turn(evaluate(body, frame, turns->domain))
                                            : failure(status);
        clear_inner_slots(pattern, frame);
    }
    return turns->result.tag == VALUE_NONE ? STATUS_OK : STATUS_DONE;
}

/* Where each turn makes one item of a list, too many are refused before the first. */
static bool stores_each_turn(const Ir *node, const Sink *sink) {
    return sink && sink->collection && sink->collection->tag == VALUE_LIST &&
           sink->outermost == node && node->children[2]->kind == IR_YIELD;
}

static Value loop_over_sequence(const Ir *node, const Frame *frame, Domain *domain, Value sequence,
                                uint64_t skipped) {
    Context *context = frame->context;
    Status status = STATUS_OK;
    if (sequence.tag == VALUE_OBJECT && frame->sink && frame->sink->total && skipped == 0 &&
        node->children[0]->kind == IR_BIND) {
        const Status planned = primes_by_plan(node, frame, domain, sequence);
        if (domain_defers(domain, planned) && frame->sink->total->may_wait)
            return defer_rest(node, frame, 0, planned);
        if (planned != STATUS_UNABLE)
            return planned == STATUS_OK ? no_value() : failure(planned);
    }
    if (sequence.tag != VALUE_LIST && stores_each_turn(node, frame->sink))
        status = sequence_afford_list(context, sequence, NULL);
    else if (sequence.tag != VALUE_LIST && frame->sink && frame->sink->needs_end)
        status = sequence_afford_walk(context, sequence);
    const double total = sequence.tag == VALUE_LIST ? (double)value_list(sequence)->count : 0;
    Turns turns = {node, frame, domain, skipped, {total, 0}, no_value()};
    SCOPED(stop_reporting) const Reporting reporting = report(frame->machine, &turns.progress);
    if (status == STATUS_OK)
        status = sequence_walk(context, sequence, NULL, take_turn, &turns);
    return status == STATUS_OK || status == STATUS_DONE ? turns.result : failure(status);
}

/* False unless every turn that can be reached has a word. */
static bool bounds_as_words(const Value bounds[3], bool needs_end, WordRange *range) {
    const bool is_endless = bounds[1].tag == VALUE_NONE && !needs_end;
    if (bounds[0].tag != VALUE_WORD || bounds[2].tag != VALUE_WORD ||
        (bounds[1].tag != VALUE_WORD && !is_endless))
        return false;
    const int64_t step = bounds[2].word, edge = step > 0 ? INT64_MAX : INT64_MIN;
    *range = word_range(bounds[0].word, is_endless ? edge : bounds[1].word, step);
    return !is_endless || range->count >= ENDLESS_TURNS;
}

static Status afford_words(const Ir *node, const Frame *frame, const WordRange *words) {
    const Sink *sink = frame->sink;
    if (stores_each_turn(node, sink)) {
        TRY(list_afford(frame->context, (double)words->count));
        value_replace(sink->collection, list_new(words->count)); /* it is still empty */
    }
    return sink && sink->needs_end ? afford_turns(frame->context, (double)words->count) : STATUS_OK;
}

Value loop_plainly(const Ir *node, const Frame *frame, Domain *domain, const Value bounds[3],
                   uint64_t done) {
    const Sink *sink = frame->sink;
    const bool has_variable = node->children[0]->kind == IR_BIND;
    WordRange words;
    if (!has_variable || !bounds_as_words(bounds, sink && sink->needs_end, &words)) {
        LOCAL_VALUE(range);
        range = range_new(bounds[0], bounds[1], bounds[2]);
        return loop_over_sequence(node, frame, domain, range, done);
    }
    const Status status = afford_words(node, frame, &words);
    if (status != STATUS_OK)
        return failure(status);
    const Value result = sink && sink->total && sink->outermost == node
                             ? loop_in_parallel(node, frame, domain, &words, &done)
                             : loop_over_words(node, frame, domain, &words, &done, words.count);
    return result.tag == VALUE_NONE && done < words.count ? defer_turns(node, frame, done) : result;
}

static Value loop_over_range(const Ir *node, const Frame *frame, Domain *domain,
                             const Value bounds[3], uint64_t skipped) {
    const bool is_whole_total =
        frame->sink && frame->sink->total && node->children[0]->kind == IR_BIND && skipped == 0;
    Status status = is_whole_total && bounds[1].tag == VALUE_NONE
                        ? total_endless_series(node, frame, domain, bounds)
                        : STATUS_UNABLE;
    if (status == STATUS_UNABLE && is_whole_total)
        status = total_by_plan(node, frame, domain, bounds);
    if (status == STATUS_UNABLE)
        return loop_plainly(node, frame, domain, bounds, skipped);
    ((Ir *)node)->was_planned = true;
    if (domain_defers(domain, status) && frame->sink->total->may_wait)
        return defer_rest(node, frame, 0, status);
    return status == STATUS_OK ? no_value() : failure(status);
}

static Value end_loop(const Ir *node, const Frame *frame, Value result) {
    return failed(result) ? after_loop(node, fail_at(node->children[1], frame, (Status)result.word))
                          : result;
}

/* Takes over the value of the source, which may be a failure. The rows of a huge matrix are found in
 * the domain, unless they must be exact. */
static Value loop_over_source(const Ir *node, const Frame *frame, Domain *domain, Value source,
                              uint64_t skipped) {
    const bool is_in_domain = value_deferred(source) && value_deferred(source)->is_algebraic &&
                              node->children[1]->hold != HOLD_EXACT && !domain_is_exact(domain);
    const Value sequence = sequence_of(node->children[1], frame, source,
                                       is_in_domain ? domain : &frame->machine->exact);
    const Value result =
        failed(sequence) ? sequence : loop_over_sequence(node, frame, domain, sequence, skipped);
    value_release(sequence);
    return end_loop(node, frame, result);
}

Value loop_over_value(const Ir *node, const Frame *frame, Domain *domain, Value source) {
    return loop_over_source(node, frame, domain, source, 0);
}

static Value run_for(const Ir *node, const Frame *frame, Domain *domain, uint64_t skipped) {
    const Ir *source = node->children[1];
    if (frame->sink && !frame->sink->outermost)
        frame->sink->outermost = node;
    if (source->kind != IR_RANGE) {
        Generator room;
        return loop_over_source(node, frame, domain,
                                source->kind == IR_GENERATOR
                                    ? generator_on_stack(&room, source, frame, domain)
                                    : evaluate_held(source, frame, domain),
                                skipped);
    }
    Value bounds[3];
    const Status status = evaluate_range_bounds(source, frame, bounds);
    const Value result = status == STATUS_OK ? loop_over_range(node, frame, domain, bounds, skipped)
                                             : failure(status);
    slots_close(bounds, 3);
    return end_loop(node, frame, result);
}

Value walk_for(const Ir *node, const Frame *frame, Domain *domain) {
    return run_for(node, frame, domain, 0);
}

Value walk_while(const Ir *node, const Frame *frame, Domain *domain) {
    WordTurns turns = {.progress = {0, 0}};
    SCOPED(stop_reporting) const Reporting reporting = report(frame->machine, &turns.progress);
    for (;; turns.progress.done++) {
        const Status status = tick_at(node, frame, domain, SETTING_TURNS, turns.progress.done);
        const MachineCode run = status == STATUS_OK ? code_for_turns(node, frame, domain) : NULL;
        const Value rest = run ? run(frame, domain, &turns) : no_value();
        if (run && !has_declined(rest))
            return rest;
        const Value condition = status == STATUS_OK ? evaluate_condition(node->children[0], frame)
                                                    : fail_at(node->children[0], frame, status);
        if (failed(condition) || !condition.word)
            return failed(condition) ? condition : no_value();
        const Value result = after_turn(evaluate(node->children[1], frame, domain));
        if (result.tag != VALUE_NONE)
            return after_loop(node, result);
    }
}
