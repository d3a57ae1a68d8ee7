/* A function that needs its own value stands, for a series, for the solution of its equation. */
#include "eval/generating.h"

#include "eval/call.h"
#include "eval/memo_key.h"
#include "series/series.h"
#include "value/bundle.h"

typedef struct {
    SeriesEquation equation;
    const Routine *routine;
    Value code;
    Value arguments; /* a bundle, with nothing in the place of the variable */
    uint32_t place;
} EquationCall;

static void clear_definition(Object *self, Reaper *reaper) {
    value_reap(((EquationCall *)self)->code, reaper);
    value_reap(((EquationCall *)self)->arguments, reaper);
}

static bool is_same_definition(const SeriesEquation *self, const SeriesEquation *other) {
    const EquationCall *a = (const EquationCall *)self, *b = (const EquationCall *)other;
    return a->routine == b->routine &&
           same_arguments(value_bundle(a->arguments)->items, value_bundle(b->arguments)->items,
                          a->routine->parameter_count);
}

static Status evaluate_right_side(Context *context, SeriesEquation *equation, Domain *domain,
                                  Value variable, Value *out) {
    const EquationCall *self = (const EquationCall *)equation;
    const Routine *routine = self->routine;
    const Frame frame = {SLOTS_OPEN(routine->frame_size), routine->code, context->machine, context,
                         NULL};
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        frame.slots[i] =
            value_retain(i == self->place ? variable : value_bundle(self->arguments)->items[i]);
    const Value result = evaluate_whole(routine->body->children[0], &frame, domain);
    slots_close(frame.slots, routine->frame_size);
    return deliver(result, out);
}

static Status solve(const Routine *routine, const Frame *frame, Domain *domain, Value *out) {
    static const ObjectType type = {.noun = "an equation", .clear = clear_definition};
    Context *context = frame->context;
    EquationCall *self = object_new(&type, sizeof *self);
    HOLD_OBJECT(held, self);
    self->equation.name = routine->symbol->name;
    self->equation.is_same = is_same_definition;
    self->equation.evaluate = evaluate_right_side;
    self->routine = routine;
    self->code = value_retain(code_value(routine->code));
    self->arguments = bundle_of(frame->slots, routine->parameter_count);
    LOCAL_VALUE(argument);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        LOCAL_VALUE(series);
        if (value_holds_variable(frame->slots[i]))
            TRY(series_argument(domain, frame->slots[i], &series));
        if (!series_varies(series))
            continue;
        if (argument.tag != VALUE_NONE)
            return FAIL(context, STATUS_STOPPED,
                        "%.60s needs its own value, so only one argument may hold the variable",
                        routine->symbol->name);
        argument = value_take(&series);
        value_clear(&value_bundle(self->arguments)->items[self->place = i]);
    }
    if (argument.tag != VALUE_NONE)
        return series_solution(domain, &self->equation, argument, out);
    /* It is a series in an outer variable, if in any. */
    if (series_coefficient_domain(domain)->key.kind != DOMAIN_SERIES)
        return FAIL(context, STATUS_STOPPED,
                    "%.60s needs its own value, so an argument must hold the variable",
                    routine->symbol->name);
    LOCAL_VALUE(constant);
    TRY(deliver(
        call_routine(frame->machine, routine, frame->slots, series_coefficient_domain(domain)),
        &constant));
    return series_from_coefficient(context, domain, constant, out);
}

Value walk_equation(const Ir *node, const Frame *frame, Domain *domain) {
    const Routine *routine = node->routine;
    bool has_variable = false;
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        has_variable |= value_holds_variable(frame->slots[i]);
    if ((!has_variable && !node->must) || frame->machine->equations)
        return evaluate(node->children[0], frame, domain);
    if (!has_variable)
        return fail_at(
            node, frame,
            FAIL_WITH_HINT(
                frame->context, STATUS_STOPPED,
                "is a base case missing? solve(E) reads such definitions as linear equations",
                "the recursion never ends: %.60s needs its own value in "
                "every call",
                routine->symbol->name));
    if (domain_is_exact(domain))
        return deferred_call(routine, frame->slots, STATUS_SYMBOLIC);
    Value result;
    const Status status = domain->key.kind == DOMAIN_SERIES ? solve(routine, frame, domain, &result)
                                                            : variable_is_no_number(frame->context);
    return outcome(node, frame, status, &result);
}
