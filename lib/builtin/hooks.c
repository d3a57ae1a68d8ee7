/* Which hooks of a built-in serve which domain, and in what order. */
#include "builtin/dispatch.h"

#include "builtin/surd_functions.h"
#include "domain/bounds.h"
#include "domain/interval_domain.h"
#include "domain/padic_domain.h"
#include "domain/residue.h"
#include "series/series.h"
#include "value/bundle.h"

#include <math.h>

/* Returns from the enclosing function unless the route does not apply. */
#define TRY_ROUTE(call)                                                                            \
    do {                                                                                           \
        const Status route_status = (call);                                                        \
        if (route_status != STATUS_UNABLE)                                                         \
            return route_status;                                                                   \
    } while (0)

static Invocation in_domain(const Invocation *invocation, Domain *domain) {
    Invocation copy = *invocation;
    copy.call.domain = domain;
    return copy;
}

/* Evaluates the deferred arguments that have one of these letters. `held` comes to own them. */
static Status evaluate_arguments(Invocation *invocation, const char *letters, Domain *domain,
                                 Value *held) {
    Call *call = &invocation->call;
    if (!invocation->has_deferred)
        return STATUS_OK;
    invocation->has_deferred = false;
    *held = bundle_new(call->count);
    for (size_t i = 0; i < call->count; i++) {
        Value argument = call->arguments[i];
        if (strchr(letters, signature_letter(&invocation->signature, i)))
            TRY(number_in(call->context, argument, domain, &argument));
        else
            value_retain(argument);
        invocation->has_deferred |= argument.tag == VALUE_DEFERRED;
        value_bundle(*held)->items[i] = argument;
    }
    call->arguments = value_bundle(*held)->items;
    return STATUS_OK;
}

static Status run_hook(Hook hook, const Invocation *invocation, Value *out) {
    return hook ? hook(&invocation->call, out) : STATUS_UNABLE;
}

static Status run_formula(const Invocation *invocation, Value *out) {
    const FormulaRunner *runner = invocation->call.context->formulas;
    if (!invocation->entry->builtin->formula || !runner)
        return STATUS_UNABLE;
    return runner->run(&invocation->call, invocation->entry, out);
}

static Status run_generic(const Invocation *invocation, Value *out) {
    TRY_ROUTE(run_hook(invocation->entry->builtin->any, invocation, out));
    return run_formula(invocation, out);
}

/* Building an argument such as 9^9^9 can take a minute, only for the result to be refused. */
static Status refuse_huge_argument(const Invocation *invocation) {
    const Call *call = &invocation->call;
    const char letter = invocation->signature.letters[0];
    if (call->count != 1 || !invocation->entry->builtin->bits || !strchr("ZNP", letter))
        return STATUS_OK;
    Bounds bounds;
    TRY(bounds_of(call->context, call->arguments[0], &bounds));
    if (!(bounds.low > 0x1p62))
        return STATUS_OK;
    Call smaller = *call;
    const Value argument = value_word(INT64_C(1) << 62);
    smaller.arguments = &argument;
    return context_afford(
        call->context,
        (Cost){.bits = invocation->entry->builtin->bits(&smaller) > 0x1p40 ? INFINITY : 0});
}

static Status run_exact(const Invocation *invocation, Value *out) {
    const Builtin *builtin = invocation->entry->builtin;
    Context *context = invocation->call.context;
    const bool is_eager = invocation->call.domain->key.kind == DOMAIN_EAGER;
    if (!builtin->exact)
        return STATUS_UNABLE;
    Domain exact = domain_exact();
    Invocation built = in_domain(invocation, is_eager ? invocation->call.domain : &exact);
    LOCAL_VALUE(reals);
    LOCAL_VALUE(integers);
    if (built.has_deferred) {
        TRY(refuse_huge_argument(&built));
        const Status status = evaluate_arguments(&built, "x", built.call.domain, &reals);
        /* What is asked of a real function is then its approximate value. */
        if (status == STATUS_TOO_LARGE && invocation->call.domain->key.kind == DOMAIN_EXACT)
            return STATUS_IRRATIONAL;
        TRY(status);
        TRY(evaluate_arguments(&built, "ZNPQ", &exact, &integers));
        if (builtin->check)
            TRY(builtin->check(&built.call));
    }
    if (builtin->bits && !built.has_deferred) {
        const double bits = builtin->bits(&built.call);
        if (is_eager && !(bits <= invocation->call.domain->kept_bits))
            return too_large_for_now(context);
        TRY(context_afford(context, (Cost){.bits = bits}));
    }
    return builtin->exact(&built.call, out);
}

static bool is_surely_integer(const Invocation *invocation, size_t index) {
    const Value argument = invocation->call.arguments[index];
    const char letter = signature_letter(&invocation->signature, index);
    if (argument.tag != VALUE_DEFERRED)
        return value_is_integer(argument);
    if (letter != 'Q')
        return strchr("ZNP", letter);
    Bounds bounds;
    return bounds_of(invocation->call.context, argument, &bounds) == STATUS_OK &&
           bounds.denominator == 1;
}

static bool is_integer_valued(const Invocation *invocation) {
    bool is_integer = !invocation->entry->builtin->fractional;
    for (size_t i = 0; is_integer && i < invocation->call.count; i++)
        is_integer = is_surely_integer(invocation, i);
    return is_integer;
}

static Status run_mod_hook(const Builtin *builtin, const Call *call, Value *out) {
    /* The spare is taken, not shared, since the hook may come back here. */
    mpz_ptr spare = call->context->spare_zero;
    LOCAL_MPZ(residue);
    mpz_swap(residue, spare);
    TRY(builtin->mod(call, domain_modulus(call->context, call->domain), residue));
    *out = residue_take_mpz(call->domain, residue);
    if (residue->_mp_alloc <= 4) { /* a large block is not worth keeping */
        mpz_set_ui(residue, 0);
        mpz_swap(residue, spare);
    }
    return STATUS_OK;
}

static Status run_in_residues(const Invocation *invocation, Value *out) {
    const Builtin *builtin = invocation->entry->builtin;
    const Call *call = &invocation->call;
    if (domain_admits_only_integers(call->domain)) {
        if (!is_integer_valued(invocation)) {
            if (builtin->fractional || builtin->mod || (invocation->has_deferred && !builtin->any))
                return residue_not_unit(call->context, call->domain, NULL);
        } else {
            /* The result is an integer, though the way to it may divide. */
            SCOPED(residue_domain_clear)
            ResidueDomain plain = residue_domain_copy(call->context, call->domain, 0);
            const Invocation inner = in_domain(invocation, &plain.domain);
            return run_in_residues(&inner, out);
        }
    }
    if (builtin->mod)
        TRY_ROUTE(run_mod_hook(builtin, call, out));
    return run_generic(invocation, out);
}

static Status run_padic_hooks(const Invocation *invocation, Padic *result) {
    const Builtin *builtin = invocation->entry->builtin;
    const PadicDomain *domain = (const PadicDomain *)invocation->call.domain;
    if (builtin->padic) {
        result->precision = domain->valuations_only ? 0 : domain->power->exponent;
        const Status status = builtin->padic(&invocation->call, domain->power, result);
        if (domain->valuations_only)
            mpz_set_ui(result->unit, 1);
        TRY_ROUTE(status);
    }
    if (!builtin->mod)
        return STATUS_UNABLE;
    LOCAL_MPZ(residue);
    const Status status = builtin->mod(&invocation->call, domain->power, residue);
    TRY(status == STATUS_NOT_UNIT ? STATUS_UNABLE : status);
    padic_from_residue(domain->power, result, residue);
    return STATUS_OK;
}

static Status run_in_padics(const Invocation *invocation, Value *out) {
    LOCAL_VALUE(result);
    result = padic_value_new();
    const Status status = run_padic_hooks(invocation, value_padic(result));
    if (status == STATUS_OK)
        *out = value_take(&result);
    TRY_ROUTE(status);
    return run_generic(invocation, out);
}

static Status run_in_intervals(const Invocation *invocation, Value *out) {
    const Builtin *builtin = invocation->entry->builtin;
    Context *context = invocation->call.context;
    if (builtin->ball && invocation->call.count == 1 &&
        domain_is_hardware(invocation->call.domain)) {
        LOCAL_VALUE(x);
        TRY(value_in(context, invocation->call.arguments[0], invocation->call.domain, &x));
        if (keep_ball(builtin->ball(number_ball(x)), out))
            return STATUS_OK;
    }
    if (builtin->approx) {
        Invocation enclosed = *invocation;
        LOCAL_VALUE(held);
        LOCAL_VALUE(result);
        TRY(evaluate_arguments(&enclosed, "x", invocation->call.domain, &held));
        result = interval_value_new(invocation->call.domain);
        const Status status = builtin->approx(&enclosed.call, value_interval(result));
        TRY_ROUTE(status == STATUS_OK ? interval_value_finish(context, &result, out) : status);
    }
    return run_generic(invocation, out);
}

typedef struct {
    Object object;
    const Invocation *invocation;
} WaitingCall;

static Status evaluate_waiting_call(Context *context, Object *self, Domain *domain, Value *out) {
    (void)context;
    const Invocation invocation = in_domain(((const WaitingCall *)self)->invocation, domain);
    const Status status = run_in_intervals(&invocation, out);
    return status == STATUS_UNABLE ? STATUS_REFUSED : status;
}

static Status run_in_bounds(const Invocation *invocation, Value *out) {
    static const ObjectType waiting_type = {.noun = "a number", .evaluate = evaluate_waiting_call};
    const Builtin *builtin = invocation->entry->builtin;
    Context *context = invocation->call.context;
    if (!is_integer_valued(invocation) || !builtin->bits) {
        TRY_ROUTE(run_generic(invocation, out));
        return builtin->bits ? FAIL(context, STATUS_REFUSED, "nothing bounds this") : STATUS_UNABLE;
    }
    MPFR_SCOPE(context);
    LOCAL_INTERVAL(enclosure, 64);
    WaitingCall waiting = {OBJECT_ON_STACK(&waiting_type), invocation};
    const bool is_quick = builtin->approx || builtin->formula;
    const Status status =
        is_quick ? enclose_value(context, value_object(VALUE_DEFERRED, &waiting), enclosure)
                 : STATUS_UNABLE;
    if (status != STATUS_OK && !status_gives_way(status))
        return status;
    *out = bounded_integer(status == STATUS_OK ? enclosure : NULL);
    return STATUS_OK;
}

static bool may_hold_variable(Value argument) {
    if (argument.tag == VALUE_LIST)
        return value_list(argument)->has_deferred || value_list(argument)->has_inexact;
    return !value_is_rational(argument);
}

static Status run_in_series(const Invocation *invocation, Value *out) {
    const Call *call = &invocation->call;
    bool is_constant = true;
    for (size_t i = 0; i < call->count; i++)
        is_constant &= !may_hold_variable(call->arguments[i]);
    if (!is_constant && invocation->entry->builtin->series) {
        Invocation expanded = *invocation;
        LOCAL_VALUE(held);
        TRY(evaluate_arguments(&expanded, "x", call->domain, &held));
        TRY_ROUTE(run_hook(invocation->entry->builtin->series, &expanded, out));
    }
    if (!is_constant)
        TRY_ROUTE(run_generic(invocation, out));
    const Invocation constant = in_domain(invocation, series_coefficient_domain(call->domain));
    LOCAL_VALUE(coefficient);
    TRY(run_hooks(&constant, &coefficient));
    return series_from_coefficient(call->context, call->domain, coefficient, out);
}

static Status run_in_own_domain(const Invocation *invocation, Value *out) {
    switch (invocation->call.domain->key.kind) {
    case DOMAIN_RESIDUE:
        return run_in_residues(invocation, out);
    case DOMAIN_PADIC:
        return run_in_padics(invocation, out);
    case DOMAIN_BOUNDS:
        return run_in_bounds(invocation, out);
    case DOMAIN_INTERVAL:
        return run_in_intervals(invocation, out);
    case DOMAIN_SERIES:
        return run_in_series(invocation, out);
    case DOMAIN_SURD:
        TRY_ROUTE(surd_function(&invocation->call, invocation->entry->name, out));
        return run_generic(invocation, out);
    default:
        TRY_ROUTE(run_hook(invocation->entry->builtin->factored, invocation, out));
        return run_generic(invocation, out);
    }
}

/* The exact value may be in reach where the domain's own method was not. */
static Status run_exact_after_refusal(const Invocation *invocation, Value *out) {
    Context *context = invocation->call.context;
    const Failure reason = context->failure;
    const Status status = run_exact(invocation, out);
    if (!status_gives_way(status) && status != STATUS_IRRATIONAL)
        return status;
    context->failure = reason;
    return STATUS_REFUSED;
}

static Status run_inexactly(const Invocation *invocation, Value *out) {
    const Builtin *builtin = invocation->entry->builtin;
    const Call *call = &invocation->call;
    if (builtin->exact && !invocation->has_deferred &&
        (builtin->bits ? builtin->bits(call) <= call->domain->kept_bits : !builtin->any)) {
        Domain exact = domain_exact();
        Call small = *call;
        small.domain = &exact;
        const Status status = builtin->exact(&small, out);
        if (status != STATUS_UNABLE && !status_defers(status))
            return status;
    }
    const Status status = run_in_own_domain(invocation, out);
    if (status == STATUS_REFUSED && builtin->bits && call->domain->key.kind != DOMAIN_BOUNDS)
        return run_exact_after_refusal(invocation, out);
    TRY_ROUTE(status);
    const Status built = run_exact(invocation, out);
    /* Its hint would be to ask for `mod` or `approx`, which the user has done. */
    if (built == STATUS_TOO_LARGE && call->domain->key.kind != DOMAIN_BOUNDS)
        return CALL_FAIL(call, built, "it has to be built, but %s", call->context->failure.message);
    return built;
}

static Status run_exactly(const Invocation *invocation, Value *out) {
    const Builtin *builtin = invocation->entry->builtin;
    if (!builtin->any && !builtin->bits && !builtin->formula && !invocation->has_deferred)
        return run_hook(builtin->exact, invocation, out);
    TRY_ROUTE(run_hook(invocation->entry->builtin->any, invocation, out));
    TRY_ROUTE(run_exact(invocation, out));
    return run_formula(invocation, out);
}

Status run_hooks(const Invocation *invocation, Value *out) {
    const Call *call = &invocation->call;
    TRY_ROUTE(domain_is_exact(call->domain) ? run_exactly(invocation, out)
                                            : run_inexactly(invocation, out));
    if (call->domain->key.kind == DOMAIN_EAGER)
        return too_large_for_now(call->context);
    return CALL_FAIL(call, STATUS_REFUSED, "combi has no method that reaches these arguments");
}
