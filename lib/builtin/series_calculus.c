#include "builtin/series_calculus.h"

#include "builtin/dispatch.h"
#include "series/series.h"
#include "symbolic/symbolic.h"
#include "value/bundle.h"

enum { MOST_REBUILT = 2000 };

Status calculus_check(const Call *call) {
    return call->arguments[1].tag == VALUE_DEFERRED && call->domain->key.kind != DOMAIN_SERIES
               ? variable_is_no_number(call->context)
               : STATUS_OK;
}

/* E at the value of its name. */
static Status expression_of(const Call *call, Value *out) {
    return apply_lazily(call->context, call->arguments[0], call->arguments[1], out);
}

/* Acts on the innermost variable if that is the name's, and else on each coefficient. The state is a
 * bundle of the name's value and, for `subst`, the value to put for it. */
static Status act(Domain *domain, Value state, Value operand, CoefficientMap self,
                  Status (*on_series)(Domain *, Value, Value, Value *), Value *out) {
    const Value *arguments = value_bundle(state)->items;
    LOCAL_VALUE(variable);
    TRY(series_argument(domain, arguments[0], &variable));
    if (!series_varies(variable))
        return series_map(domain, operand, self, state, out);
    return on_series ? on_series(domain, operand, variable, out)
                     : series_substitute(domain, operand, variable, arguments[1], out);
}

static Status derive(Context *context, Domain *domain, Value state, Value operand, Value *out) {
    return domain->key.kind == DOMAIN_SERIES
               ? act(domain, state, operand, derive, series_derivative, out)
               : symbolic_derivative(context, domain, operand, value_bundle(state)->items[0], out);
}

static Status integrate(Context *context, Domain *domain, Value state, Value operand, Value *out) {
    return domain->key.kind == DOMAIN_SERIES
               ? act(domain, state, operand, integrate, series_integral, out)
               : polynomial_integral(context, domain, operand, value_bundle(state)->items[0], out);
}

static Status substitute(Context *context, Domain *domain, Value state, Value operand, Value *out) {
    if (domain->key.kind == DOMAIN_SERIES)
        return act(domain, state, operand, substitute, NULL, out);
    LOCAL_VALUE(value);
    TRY(scalar_in(context, value_bundle(state)->items[1], domain, &value));
    return symbolic_substitute(context, domain, operand, value_bundle(state)->items[0], value, out);
}

static Status act_on_expression(const Call *call, CoefficientMap map, Value *out) {
    LOCAL_VALUE(expression);
    LOCAL_VALUE(state);
    LOCAL_VALUE(variable);
    TRY(series_argument(call->domain, call->arguments[1], &variable));
    if (!symbol_name(call->arguments[1]) && !series_varies(variable) &&
        series_coefficient_domain(call->domain)->key.kind != DOMAIN_SERIES)
        return CALL_FAIL(call, STATUS_UNDEFINED, "the name must stand for a variable");
    TRY(expression_of(call, &expression));
    state = bundle_of(call->arguments + 1, call->count - 1);
    return map(call->context, call->domain, state, expression, out);
}

Status deriv_series(const Call *call, Value *out) {
    return act_on_expression(call, derive, out);
}

Status integral_series(const Call *call, Value *out) {
    return act_on_expression(call, integrate, out);
}

Status revert_series(const Call *call, Value *out) {
    LOCAL_VALUE(variable);
    LOCAL_VALUE(expression);
    TRY(series_argument(call->domain, call->arguments[1], &variable));
    TRY(expression_of(call, &expression));
    return series_revert(call->domain, expression, variable, out);
}

Status subst_series(const Call *call, Value *out) {
    LOCAL_VALUE(result);
    LOCAL_VALUE(value);
    LOCAL_VALUE(variable);
    const bool is_list = value_is_sequence(call->arguments[2]);
    const Status status =
        is_list ? STATUS_UNABLE : subst_in_waiting(call, call->arguments[2], &result);
    if ((is_list || status == STATUS_UNDEFINED) && symbol_name(call->arguments[1]))
        return STATUS_UNABLE;
    if (status == STATUS_UNABLE) {
        TRY(series_argument(call->domain, call->arguments[1], &variable));
        TRY(series_argument(call->domain, call->arguments[2], &value));
        if (!series_varies(variable) && series_varies(value))
            return CALL_FAIL(call, STATUS_REFUSED,
                             "here the value must be free of the variable of the series");
        return act_on_expression(call, substitute, out);
    }
    TRY(status);
    return value_in(call->context, result, call->domain, out);
}

typedef struct {
    Context *context;
    Value name, value;
    unsigned nodes;
} Rebuilding;

/* By Horner's rule, on values that wait. */
static Status polynomial_at(const Rebuilding *self, Value polynomial, Value *out) {
    Domain exact = domain_exact();
    LOCAL_VALUE(coefficients);
    TRY(polynomial_coefficients(self->context, &exact, polynomial, self->name, &coefficients));
    Value total = value_word(0);
    for (size_t i = value_list(coefficients)->count; i-- > 0;) {
        value_replace(&total, deferred_operation(MULTIPLY, total, self->value));
        value_replace(&total, deferred_operation(ADD, total, list_at(value_list(coefficients), i)));
    }
    *out = total;
    return STATUS_OK;
}

static Status scalar_at(const Rebuilding *self, Value scalar, Value *out) {
    Domain exact = domain_exact();
    if (value_is_scalar(self->value))
        return symbolic_substitute(self->context, &exact, scalar, self->name, self->value, out);
    LOCAL_VALUE(top);
    LOCAL_VALUE(bottom);
    TRY(polynomial_at(self, symbolic_top(scalar), &top));
    TRY(polynomial_at(self, symbolic_bottom(scalar), &bottom));
    *out = deferred_operation(DIVIDE, top, bottom);
    return STATUS_OK;
}

static Status rebuild(Rebuilding *self, Value value, Value *out) {
    value = deferred_shortcut(value);
    const Deferred *waiting = value_deferred(value);
    if (!symbol_name(self->name) && value_deferred(self->name))
        return STATUS_UNABLE; /* the name stands for more than the bare variable */
    if (value.tag == self->name.tag && value.object == self->name.object) {
        *out = value_retain(self->value);
        return STATUS_OK;
    }
    /* A symbol here may be the variable of the series, under its own name. */
    if (value_is_symbolic(value))
        return symbol_name(self->name) ? scalar_at(self, value, out) : STATUS_UNABLE;
    if (value_is_function(value))
        return STATUS_UNABLE;
    if (!waiting && (!value_holds_variable(value) || value.tag == VALUE_DEFERRED)) {
        *out = value_retain(value);
        return STATUS_OK;
    }
    const DeferredType *type = waiting ? (const DeferredType *)waiting->object.type : NULL;
    if (++self->nodes > MOST_REBUILT ||
        (type != &deferred_operation_type && type != &deferred_power_type &&
         type != &deferred_builtin_type))
        return STATUS_UNABLE;
    LOCAL_VALUE(operands);
    operands = bundle_new(waiting->count);
    for (size_t i = 0; i < waiting->count; i++) {
        if (waiting->operands[i].tag == VALUE_OBJECT && value_is_sequence(waiting->operands[i]))
            return STATUS_UNABLE; /* a generator may hide the symbol */
        TRY(rebuild(self, waiting->operands[i], &value_bundle(operands)->items[i]));
    }
    *out = deferred_at(deferred_new(type, waiting->subject, waiting->detail,
                                    value_bundle(operands)->items, waiting->count, STATUS_OK),
                       waiting->place);
    return STATUS_OK;
}

Status subst_in_waiting(const Call *call, Value value, Value *out) {
    Domain eager = domain_eager(call->context);
    LOCAL_VALUE(expression);
    LOCAL_VALUE(waiting);
    TRY(expression_of(call, &expression));
    TRY(value_in_or_waiting(call->context, expression, &eager, &waiting));
    return rebuild(&(Rebuilding){call->context, call->arguments[1], value_plain(value), 0}, waiting,
                   out);
}
