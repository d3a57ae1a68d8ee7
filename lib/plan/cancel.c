/* A quotient of huge factorials and powers is cancelled before it is built. */
#include "plan/rule.h"

#include "approx/interval.h"
#include "builtin/dispatch.h"
#include "domain/factorisation.h"

#include <math.h>

enum { ABOVE = 1, BELOW = 2, MOST_LEVELS = 12 };

/* The sides of the fraction bar that have a huge factor of known make. */
static unsigned huge_sides(Value value, unsigned side, unsigned levels) {
    const Deferred *operation = deferred_of_type(value, &deferred_operation_type);
    const Deferred *call = deferred_of_type(value, &deferred_builtin_type);
    if (operation && levels > 0)
        return huge_sides(operation->operands[0], side, levels - 1) |
               huge_sides(operation->operands[1],
                          operation->detail == DIVIDE ? side ^ (ABOVE | BELOW) : side, levels - 1);
    return deferred_of_type(value, &deferred_power_type) ||
                   (call && ((const Entry *)call->subject)->builtin->factored)
               ? side
               : 0;
}

/* At worst nothing cancels, and the two sides are built from their primes. A huge exponent, or the
 * factorial of a huge number, has no size that is known, and is better refused than built. */
static double cost(const Job *job, const Reading *reading) {
    (void)reading;
    return huge_sides(job->subject, ABOVE, MOST_LEVELS) == (ABOVE | BELOW)
               ? multiplication_seconds(unreduced_bits(job, job->subject))
               : INFINITY;
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    (void)reading;
    Context *context = job->context;
    Domain domain = domain_factored(context);
    LOCAL_VALUE(factored);
    Status status = number_in(context, job->subject, &domain, &factored);
    if (status == STATUS_OK)
        status = factored_build(context, factored, out);
    if (status == STATUS_OK)
        NOTE_METHOD(context, "common factors cancelled before building");
    return status_gives_way(status) || status_defers(status) ? STATUS_UNABLE : status;
}

const PlanRule cancel_rule = {SHORTCUT_CANCEL, JOB_BUILD, cost, run};
