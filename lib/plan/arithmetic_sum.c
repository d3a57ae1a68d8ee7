/* Sums and counts of arithmetic functions, over a range or over its primes. The first turns, before the
 * term has its form, take the plain route. */
#include "plan/monomial_sum.h"
#include "plan/rule.h"

#include "domain/rational.h"
#include "primes/sieve.h"
#include "value/range.h"

#include <math.h>

/* A loop that is over sooner is not worth the reading. */
static const double SHORTEST_SECONDS = 2e-4;

static bool needs_this_rule(const ArithmeticTerm *term) {
    for (size_t i = 0; i < term->monomials.count; i++)
        for (size_t j = 0; j < term->atom_count; j++)
            if (term->monomials.items[i].powers[j] && term->atoms[j].kind != ATOM_PERIODIC)
                return true;
    return false;
}

static Status add_plainly(MonomialSum *sum, int64_t first, int64_t last) {
    const Job *job = sum->job;
    const uint64_t turns = ((uint64_t)last - (uint64_t)first) / (uint64_t)sum->step.word + 1;
    sum->seconds += (double)turns * (job->loop->size * SECONDS_PER_NODE + SECONDS_PER_OPERATION);
    if (!sum->total)
        return STATUS_OK;
    LOCAL_VALUE(range);
    LOCAL_VALUE(part);
    range = range_new(value_word(first), value_word(last), sum->step);
    const Status status = job->evaluator->sum(job, range, &part);
    /* A range that descends would meet another error first. */
    TRY(status == STATUS_UNDEFINED && value_sign(value_range(job->subject)->step) < 0
            ? STATUS_UNABLE
            : status);
    return value_is_rational(part) || value_is_inexact(part) ? total_visit(sum->total, part)
                                                             : STATUS_UNABLE;
}

/* Moves the start of the range up to where the form holds. */
static Status add_first_turns(MonomialSum *sum, bool *is_all) {
    const int64_t from = (int64_t)sum->term->from;
    *is_all = false;
    if (sum->term->from == 0 || value_compare_rationals(sum->first, value_word(from)) >= 0)
        return STATUS_OK;
    if (sum->first.tag != VALUE_WORD || sum->step.tag != VALUE_WORD || sum->term->from >> 40 ||
        word_magnitude(sum->first.word) >> 40 || sum->step.word >> 40)
        return STATUS_UNABLE;
    *is_all = value_compare_rationals(sum->last, value_word(from)) < 0;
    const int64_t first = sum->first.word, last = *is_all ? sum->last.word : from - 1;
    sum->first.word += ((last - first) / sum->step.word + 1) * sum->step.word;
    if (!sum->is_over_primes)
        return add_plainly(sum, first, last);
    if (last >> 24)
        return STATUS_UNABLE;
    LOCAL_SIEVE(sieve, (uint64_t)first, (uint64_t)last);
    for (uint64_t p; (p = sieve_next(&sieve));)
        TRY(add_plainly(sum, (int64_t)p, (int64_t)p));
    return STATUS_OK;
}

/* With no total it only estimates. */
static Status add_all(const Job *job, Total *total, double *seconds) {
    const Range *range = value_range(job->subject);
    const double plain = value_to_double(range->count) * job->loop->size * SECONDS_PER_NODE;
    const bool is_forced = job->context->shortcuts_forced & SHORTCUT_ARITHMETIC_SUM;
    if (!value_is_integer(range->first) || !value_is_integer(range->step) ||
        value_sign(range->count) == 0 || (plain < SHORTEST_SECONDS && !is_forced))
        return STATUS_UNABLE;
    SCOPED(arithmetic_term_clear) ArithmeticTerm term = {0};
    TRY(read_arithmetic_term(job, word_min(reading_budget(job, plain, job->loop->size), 1 << 16),
                             &term));
    const bool is_over_primes = job->kind == JOB_PRIMES, descends = value_sign(range->step) < 0;
    if (!is_over_primes && !needs_this_rule(&term))
        return STATUS_UNABLE;
    LOCAL_VALUE(end);
    LOCAL_VALUE(step);
    TRY(sequence_item(job->context, job->subject, AS_MPZ(value_word(-1)), &end));
    TRY(rational_operate(job->context, MULTIPLY, range->step, value_word(descends ? -1 : 1),
                         &step));
    MonomialSum sum = {job,
                       &term,
                       descends ? end : range->first,
                       descends ? range->first : end,
                       step,
                       is_over_primes,
                       total,
                       0};
    bool is_all;
    TRY(add_first_turns(&sum, &is_all));
    for (size_t i = 0; !is_all && i < term.monomials.count; i++)
        TRY(add_monomial_sum(&sum, &term.monomials.items[i]));
    *seconds = sum.seconds;
    return STATUS_OK;
}

static double cost(const Job *job, const Reading *reading) {
    (void)reading;
    double seconds;
    return add_all(job, NULL, &seconds) == STATUS_OK ? seconds : INFINITY;
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    (void)reading;
    SCOPED(total_clear) Total total;
    double seconds;
    total_start(&total, job->context, job->domain, TOTAL_SUM);
    TRY(add_all(job, &total, &seconds));
    return total_finish(&total, out);
}

const PlanRule arithmetic_sum_rule = {SHORTCUT_ARITHMETIC_SUM, JOB_SUM, cost, run};
const PlanRule prime_sum_rule = {SHORTCUT_ARITHMETIC_SUM, JOB_PRIMES, cost, run};
