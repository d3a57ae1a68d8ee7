/* A huge power, or the result of a built-in with a `decimal` hook, that will only be printed is made in
 * base ten, and never converted. */
#include "plan/rule.h"

#include "approx/interval.h"
#include "builtin/dispatch.h"
#include "exact/decimal.h"
#include "value/bundle.h"

#include <math.h>

static bool has_decimal_method(Value value) {
    const Deferred *power = deferred_of_type(value, &deferred_power_type);
    const Deferred *call = deferred_of_type(value, &deferred_builtin_type);
    if (power)
        return value_is_integer(power->operands[0]) && value_sign(power->operands[0]) != 0 &&
               power->operands[1].tag == VALUE_WORD && power->operands[1].word >= 0;
    return call && ((const Entry *)call->subject)->builtin->decimal;
}

static double cost(const Job *job, const Reading *reading) {
    (void)reading;
    return has_decimal_method(job->subject)
               ? 3 * multiplication_seconds(unreduced_bits(job, job->subject))
               : INFINITY;
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    (void)reading;
    const Deferred *node = value_deferred(job->subject);
    if (deferred_of_type(job->subject, &deferred_power_type)) {
        TRY(context_afford(job->context, (Cost){.bits = unreduced_bits(job, job->subject)}));
        TRY(power_decimal(job->context, job->digits, AS_MPZ(node->operands[0]),
                          node->operands[1].residue));
    } else {
        LOCAL_VALUE(copies);
        copies = bundle_of(node->operands, node->count);
        Invocation invocation = deferred_invocation(job->context, node, job->domain);
        invocation.call.arguments = value_bundle(copies)->items;
        TRY(builtin_decimal(&invocation, value_bundle(copies)->items, job->digits));
    }
    *out = value_formatted_text(value_retain(job->subject), job->digits);
    return STATUS_OK;
}

const PlanRule decimal_rule = {SHORTCUT_DECIMAL, JOB_PRINT, cost, run};
