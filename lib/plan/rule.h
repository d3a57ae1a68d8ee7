/* A rule is a way to do some jobs faster than the plain route. Each has a file, and a line in the
 * table in plan.c. */
#ifndef COMBI_PLAN_RULE_H
#define COMBI_PLAN_RULE_H

#include "plan/form.h"

typedef struct {
    Shortcut shortcut;
    JobKind kind;
    /* In seconds on one core; INFINITY if it does not apply. It computes nothing of the answer.
     * `reading` is NULL unless the job is a sum or a call. */
    double (*cost)(const Job *job, const Reading *reading);
    /* It names its method with NOTE_METHOD. With STATUS_UNABLE the next rule is tried. */
    Status (*run)(const Job *job, const Reading *reading, Value *out);
} PlanRule;

extern const PlanRule polynomial_sum_rule, linear_recurrence_rule, cancel_rule, decimal_rule;

/* Estimates for the rules to share. */
#define SECONDS_PER_NODE 4e-9
#define SECONDS_PER_OPERATION 5e-8 /* through a domain */

/* The bits of a deferred value, if nothing in it cancels. Infinite if they are not known. */
double unreduced_bits(const Job *job, Value value);

#endif
