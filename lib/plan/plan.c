#include "plan/rule.h"

#include "approx/interval.h"
#include "builtin/dispatch.h"
#include "domain/rational.h"
#include "value/range.h"

#include <math.h>

static const PlanRule *const rules[] = {&polynomial_sum_rule, &linear_recurrence_rule, &cancel_rule,
                                        &decimal_rule};
enum { RULE_COUNT = sizeof rules / sizeof *rules, MOST_PIECES = 64, MOST_LEVELS = 12 };
/* What a reduced quotient, or a conversion to decimal, costs in multiplications of its size. */
static const double MULTIPLICATIONS_TO_BUILD = 30;

static double bits_within(const Job *job, Value value, unsigned levels) {
    value = value_plain(deferred_shortcut(value));
    if (value_is_rational(value))
        return value_bits(value);
    const Deferred *node = levels > 0 ? value_deferred(value) : NULL;
    if (node && deferred_of_type(value, &deferred_operation_type))
        return bits_within(job, node->operands[0], levels - 1) +
               bits_within(job, node->operands[1], levels - 1);
    if (node && deferred_of_type(value, &deferred_power_type) &&
        value_is_rational(node->operands[1]))
        return bits_within(job, node->operands[0], levels - 1) *
               fabs(value_to_double(node->operands[1]));
    if (!node || !deferred_of_type(value, &deferred_builtin_type))
        return INFINITY;
    Invocation invocation = deferred_invocation(job->context, node, job->domain);
    invocation.call.arguments = node->operands;
    return invocation.entry->builtin->bits && !invocation.signature.repeats &&
                   !call_has_deferred(&invocation.call)
               ? invocation.entry->builtin->bits(&invocation.call)
               : INFINITY;
}

double unreduced_bits(const Job *job, Value value) {
    return bits_within(job, value, MOST_LEVELS);
}

static double plain_seconds(const Job *job, const Reading *reading) {
    switch (job->kind) {
    case JOB_SUM:
        return value_to_double(value_range(job->subject)->count) * job->loop->children[2]->size *
               SECONDS_PER_NODE;
    case JOB_CALL: /* each call also stores a result */
        return (value_to_double(job->subject) - (double)reading->after) *
               (SECONDS_PER_OPERATION * (double)(1 + reading->form.term_count));
    default:
        return MULTIPLICATIONS_TO_BUILD * multiplication_seconds(unreduced_bits(job, job->subject));
    }
}

static Status run_cheapest(const Job *job, const Reading *reading, Value *out) {
    Context *context = job->context;
    double costs[RULE_COUNT];
    for (size_t i = 0; i < RULE_COUNT; i++)
        costs[i] = rules[i]->kind == job->kind && !(context->shortcuts_off & rules[i]->shortcut)
                       ? rules[i]->cost(job, reading)
                       : INFINITY;
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < RULE_COUNT; i++)
            best = costs[i] < costs[best] ? i : best;
        if (!isfinite(costs[best]) || costs[best] >= plain_seconds(job, reading))
            return STATUS_UNABLE;
        const Status status = rules[best]->run(job, reading, out);
        if (status != STATUS_UNABLE) {
            context->shortcuts_taken |= rules[best]->shortcut;
            return status;
        }
        costs[best] = INFINITY;
    }
}

/* Parts the range after so many items. */
static Status cut_range(Context *context, Value *range, int64_t count, Value *head) {
    const Range *whole = value_range(*range);
    LOCAL_VALUE(length);
    LOCAL_VALUE(middle);
    LOCAL_VALUE(before);
    LOCAL_VALUE(last);
    TRY(rational_operate(context, MULTIPLY, whole->step, value_word(count), &length));
    TRY(rational_operate(context, ADD, whole->first, length, &middle));
    TRY(rational_operate(context, SUBTRACT, middle, whole->step, &before));
    TRY(sequence_item(context, *range, AS_MPZ(value_word(-1)), &last));
    *head = range_new(whole->first, before, whole->step);
    value_replace(range, range_new(middle, last, whole->step));
    return STATUS_OK;
}

/* Takes from the start of `rest` as much as has one form, and adds its sum. */
static Status add_piece(const Job *whole, Value *rest, bool is_last, Value *total) {
    Context *context = whole->context;
    Job job = *whole;
    job.subject = *rest;
    SCOPED(reading_clear) Reading reading;
    const Status read = read_job(&job, &reading);
    TRY(read == STATUS_UNABLE ? STATUS_OK : read);
    const int64_t length = reading.until > 0 ? reading.until : 1;
    const bool is_cut = reading.until < INT64_MAX &&
                        value_compare_rationals(value_word(length), value_range(*rest)->count) < 0;
    LOCAL_VALUE(piece);
    LOCAL_VALUE(sum);
    if (is_cut && !is_last)
        TRY(cut_range(context, rest, length, &piece));
    else
        piece = value_take(rest);
    job.subject = piece;
    Status status = read == STATUS_OK && !(is_cut && is_last) ? run_cheapest(&job, &reading, &sum)
                                                              : STATUS_UNABLE;
    if (status == STATUS_UNABLE && (rest->tag != VALUE_NONE || total->tag != VALUE_NONE))
        status = job.evaluator->sum(&job, piece, &sum);
    TRY(status);
    if (!value_is_rational(sum) && !value_is_inexact(sum))
        return STATUS_UNABLE;
    if (total->tag != VALUE_NONE)
        return domain_accumulate(context, job.domain, ADD, total, sum);
    *total = value_take(&sum);
    return STATUS_OK;
}

/* The range is split wherever the term changes its form. */
static Status plan_sum(const Job *job, Value *out) {
    LOCAL_VALUE(rest);
    LOCAL_VALUE(total);
    rest = value_retain(job->subject);
    for (size_t pieces = 1; rest.tag != VALUE_NONE; pieces++)
        TRY(add_piece(job, &rest, pieces == MOST_PIECES, &total));
    *out = value_take(&total);
    return STATUS_OK;
}

static Status plan_call(Job *job, Value *out) {
    SCOPED(reading_clear) Reading reading;
    const Status status = read_job(job, &reading);
    job->has_no_form =
        status == STATUS_UNABLE && job->routine->parameter_count == 1 && reading.until == INT64_MAX;
    TRY(status);
    return run_cheapest(job, &reading, out);
}

Status plan_job(Job *job, Value *out) {
    bool has_rule = false;
    for (size_t i = 0; i < RULE_COUNT; i++)
        has_rule |=
            rules[i]->kind == job->kind && !(job->context->shortcuts_off & rules[i]->shortcut);
    if (!has_rule)
        return STATUS_UNABLE;
    return job->kind == JOB_SUM    ? plan_sum(job, out)
           : job->kind == JOB_CALL ? plan_call(job, out)
                                   : run_cheapest(job, NULL, out);
}
