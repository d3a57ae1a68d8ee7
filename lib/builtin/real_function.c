#include "builtin/real_function.h"
#include "series/series.h"

#include <math.h>

Status irrational_result(const Call *call) {
    return FAIL(call->context, STATUS_IRRATIONAL, "%s gives an irrational number here", call->name);
}

Status require_positive(const Call *call, Value number, const char *what) {
    if (number.tag != VALUE_INEXACT)
        return value_sign(number) > 0
                   ? STATUS_OK
                   : CALL_FAIL(call, STATUS_UNDEFINED, "%s must be positive, but is %s", what,
                               BRIEF(number));
    if (scaled_sign(&value_interval(number)->high) > 0)
        return STATUS_OK;
    return CALL_FAIL(call, STATUS_UNDEFINED, "%s must be positive, but is not", what);
}

Status afford_elementary(Context *context, const Interval *out) {
    const double bits = (double)interval_precision(out);
    if (bits < 4096)
        return STATUS_OK;
    TRY(context_progress(context, "real functions", 0, 0));
    return context_afford(
        context,
        (Cost){.bytes = 8 * bits, .seconds = 10 * log2(bits) * multiplication_seconds(bits)});
}

void enclose_to_units(Interval *enclosure, Value number, const Interval *out) {
    interval_set_value(enclosure, number);
    const double size = interval_log2_estimate(enclosure);
    if (number.tag == VALUE_INEXACT || size < 8 || size > MAX_ANGLE_BITS)
        return;
    interval_set_precision(enclosure, interval_precision(out) + guard_bits(size, MAX_ANGLE_BITS));
    interval_set_value(enclosure, number);
}

/* STATUS_UNABLE if the result is irrational. */
static Status apply_exactly(const Call *call, const RealFunction *function, Value x, Value *out) {
    if (function->needs_positive)
        TRY(require_positive(call, x, "x"));
    if (function->check)
        TRY(function->check(call, x));
    if (!value_is_rational(x))
        return STATUS_UNABLE;
    if (function->rational)
        return function->rational(call, x, out);
    if (x.tag != VALUE_WORD || x.word < function->first_point || x.word > function->last_point)
        return STATUS_UNABLE;
    *out = value_word(function->value);
    return STATUS_OK;
}

static Status apply_to_enclosure(const Call *call, const RealFunction *function, Value *out) {
    LOCAL_VALUE(x);
    TRY(number_in(call->context, call->arguments[0], call->domain, &x));
    const Status status = apply_exactly(call, function, x, out);
    if (status != STATUS_UNABLE)
        return status;
    LOCAL_VALUE(result);
    result = interval_value_new(call->domain);
    Interval *enclosure = value_interval(result);
    if (function->needs_units && x.tag == VALUE_INEXACT)
        interval_domain_ask_units(call->domain, x);
    if (function->special) {
        TRY(function->special(call->context, enclosure, x));
    } else {
        LOCAL_INTERVAL(argument, interval_precision(enclosure));
        if (function->needs_units)
            enclose_to_units(argument, x, enclosure);
        else
            interval_set_value(argument, x);
        TRY(afford_elementary(call->context, argument));
        function->elementary(enclosure, argument);
    }
    return interval_value_finish(call->context, &result, out);
}

/* Fails with STATUS_IRRATIONAL if a look at its enclosure shows that x is no rational point. */
static Status rule_out_points(const Call *call, const RealFunction *function) {
    MPFR_SCOPE(call->context);
    LOCAL_INTERVAL(enclosure, 128);
    const Status status = enclose_value(call->context, call->arguments[0], enclosure);
    if (status != STATUS_OK)
        return status_gives_way(status) ? STATUS_OK : status;
    for (int64_t point = function->first_point; point <= function->last_point; point++)
        if (interval_contains_q(enclosure, AS_MPQ(value_word(point))))
            return STATUS_OK;
    return irrational_result(call);
}

Status apply_real(const Call *call, const RealFunction *function, Value *out) {
    if (call->arguments[0].tag == VALUE_OBJECT && value_holds_variable(call->arguments[0]))
        return variable_is_no_number(call->context);
    if (call->domain->key.kind == DOMAIN_INTERVAL)
        return apply_to_enclosure(call, function, out);
    Domain eager = domain_eager(call->context), exact = domain_exact();
    LOCAL_VALUE(x);
    Status status = number_in(call->context, call->arguments[0], &eager, &x);
    if (status == STATUS_TOO_LARGE && call->domain->key.kind != DOMAIN_EAGER) {
        if (!function->rational)
            TRY(rule_out_points(call, function));
        status = number_in(call->context, call->arguments[0], &exact, &x);
    }
    TRY(status);
    status = apply_exactly(call, function, x, out);
    return status == STATUS_UNABLE ? irrational_result(call) : status;
}
