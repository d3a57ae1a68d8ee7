#include "eval/planning.h"

#include "eval/call.h"
#include "eval/loop.h"
#include "eval/thunk.h"
#include "plan/plan.h"

static Status evaluate_for_plan(Context *context, Code *code, Value *slots, const Ir *node,
                                Value *out) {
    Machine *machine = context->machine;
    const Frame frame = {slots, code, machine, context, NULL};
    return deliver(evaluate_whole(node, &frame, &machine->eager), out);
}

static Status call_for_plan(const Job *job, const Value *arguments, Domain *domain, Value *out) {
    return insist(job->context,
                  call_routine(job->context->machine, job->routine, arguments, domain), domain,
                  out);
}

/* The total does not wait, since the rest of a loop that waits is the rest of its whole range. */
static Status sum_for_plan(const Job *job, Value range, Value *out) {
    Context *context = job->context;
    const Frame outer = {(Value *)job->slots, job->code, context->machine, context, NULL};
    SCOPED(total_clear) Total total;
    Sink sink = sink_of_total(&total, &outer, job->domain, TOTAL_SUM);
    total.may_wait = false;
    sink.outermost = job->loop;
    const Frame frame = frame_with_sink(&outer, &sink);
    Value bounds[] = {value_range(range)->first, no_value(), value_range(range)->step};
    TRY(sequence_item(context, range, AS_MPZ(value_word(-1)), &bounds[1]));
    const Value result = loop_plainly(job->loop, &frame, job->domain, bounds, 0);
    value_release(bounds[1]);
    return failed(result) ? (Status)result.word : total_finish(&total, out);
}

static const Evaluator evaluator = {evaluate_for_plan, call_for_plan, sum_for_plan};

static APART Status plan_sum(const Ir *loop, const Frame *frame, Domain *domain,
                             const Value bounds[3]) {
    LOCAL_VALUE(range);
    LOCAL_VALUE(sum);
    range = range_new(bounds[0], bounds[1], bounds[2]);
    if (value_compare_rationals(value_range(range)->count, value_word(FEWEST_PLANNED_STEPS)) < 0)
        return STATUS_UNABLE;
    Job job = {JOB_SUM, frame->context, &evaluator,   domain,
               range,   frame->code,    frame->slots, .loop = loop};
    const Status status = plan_job(&job, &sum);
    if (status == STATUS_UNABLE && frame->sink->outermost == loop)
        NOTE_METHOD(frame->context, "a loop that takes each turn");
    TRY(status);
    return deliver(sink_take(loop, frame, value_take(&sum)), &sum);
}

Status total_by_plan(const Ir *loop, const Frame *frame, Domain *domain, const Value bounds[3]) {
    if (frame->sink->total->kind != TOTAL_SUM || bounds[1].tag == VALUE_NONE ||
        (bounds[0].tag == VALUE_WORD && bounds[1].tag == VALUE_WORD &&
         bounds[2].tag == VALUE_WORD &&
         word_range(bounds[0].word, bounds[1].word, bounds[2].word).count < FEWEST_PLANNED_STEPS))
        return STATUS_UNABLE;
    return plan_sum(loop, frame, domain, bounds);
}

/* A loop that climbs has left the terms before this one in the memo. */
static bool follows_known_term(const Frame *frame, Record *record, uint32_t position,
                               const Domain *domain) {
    Value *const n = &frame->slots[position];
    if (n->tag != VALUE_WORD || memo_is_empty(&record->memo))
        return false;
    n->word--;
    const bool is_known = memo_find(&record->memo, domain, frame->slots).tag;
    n->word++;
    return is_known;
}

static Status plan_call(const Routine *routine, const Frame *frame, Domain *domain, Record *record,
                        Value *out) {
    const uint32_t position = routine->descending - 1;
    LOCAL_VALUE(n);
    const Value written = frame->slots[position];
    Job job = {JOB_CALL,     frame->context,     &evaluator,          domain, written, frame->code,
               frame->slots, .routine = routine, .position = position};
    if (written.tag == VALUE_DEFERRED) {
        const Status built = deferred_build_within(frame->context, written, MOMENT_SECONDS, &n);
        if (built != STATUS_OK || !value_is_integer(n) || value_sign(n) < 0)
            return built == STATUS_OK ? STATUS_UNABLE : built;
        job.subject = n;
    }
    /* As an active call, it sends the calls within it down the plain route. */
    record->memo.active++;
    const Status status = plan_job(&job, out);
    record->memo.active--;
    record->is_no_recurrence = job.has_no_form;
    return status;
}

Value call_by_plan(const Routine *routine, const Frame *frame, Domain *domain, Record *record) {
    const uint32_t position = routine->descending - 1;
    const Value n = frame->slots[position];
    const bool is_far = value_is_integer(n)
                            ? value_to_double(n) > FEWEST_PLANNED_STEPS
                            : value_deferred(n) && value_deferred(n)->reason == STATUS_TOO_LARGE;
    if (!is_far || follows_known_term(frame, record, position, domain))
        return no_value();
    Value result = no_value();
    const Status status = plan_call(routine, frame, domain, record, &result);
    if (domain_defers(domain, status))
        return deferred_call(routine, frame->slots, status);
    return status == STATUS_OK || status == STATUS_UNABLE ? result : failure(status);
}

static Value settle_by_plan(const Ir *node, const Frame *frame, JobKind kind, Value value) {
    Domain *exact = &frame->machine->exact;
    if (!value_deferred(value) || value_deferred(value)->reason != STATUS_TOO_LARGE)
        return resolve(node, frame, value, exact);
    LOCAL_TEXT(digits);
    SPOTLIGHT(frame->context, node->span);
    Value result;
    const Status status = plan_job(
        &(Job){kind, frame->context, &evaluator, exact, value, .digits = &digits}, &result);
    if (status == STATUS_UNABLE)
        return resolve(node, frame, value, exact);
    value_release(value);
    return outcome(node, frame, status, &result);
}

Value build_by_plan(const Ir *node, const Frame *frame, Value value) {
    return settle_by_plan(node, frame, JOB_BUILD, value);
}

Value print_by_plan(const Ir *node, const Frame *frame, Value value) {
    return settle_by_plan(node, frame, JOB_PRINT, value);
}
