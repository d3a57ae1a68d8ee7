#include "builtin/factor_argument.h"

#include "primes/factor.h"

Status factored_argument(const Call *call, Value *n) {
    Domain domain = domain_factored(call->context);
    LOCAL_VALUE(value);
    TRY(value_in(call->context, call->arguments[0], &domain, &value));
    if (value.tag == VALUE_WORD) {
        *n = value;
        return STATUS_OK;
    }
    const Value plain = value_plain(value);
    if (!value_is_rational(plain) && !value_is_inexact(plain) && plain.tag != VALUE_DEFERRED)
        return CALL_FAIL(call, STATUS_UNDEFINED, "n must be a number, but is %s",
                         value_noun(plain));
    return number_in(call->context, value, &domain, n);
}

Status factor_natural(const Call *call, Value n, Factorisation *out) {
    if (n.tag == VALUE_FRACTION)
        return CALL_FAIL(call, STATUS_UNDEFINED, "n must be an integer, but is %s", BRIEF(n));
    if (factored_sign(n) <= 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "n must be positive, but is %s",
                         value_is_rational(n) ? BRIEF(n) : "negative");
    return factorisation_of(call->context, n, out);
}

typedef struct {
    const Call *call;
    PowerVisitor visit; /* NULL once it has seen enough */
    void *state;
    bool is_surely_integer;
} Guard;

static Status visit_guarded(void *state, Value prime, Value exponent) {
    Guard *guard = state;
    if (!guard->is_surely_integer && value_sign(exponent) < 0)
        return CALL_FAIL(guard->call, STATUS_UNDEFINED,
                         "n must be an integer, but has %s in its denominator", BRIEF(prime));
    const Status status = guard->visit ? guard->visit(guard->state, prime, exponent) : STATUS_OK;
    if (status != STATUS_DONE || guard->is_surely_integer)
        return status;
    guard->visit = NULL;
    return STATUS_OK;
}

Status walk_factored_natural(const Call *call, Value n, const Factorisation *factorisation,
                             PowerVisitor visit, void *state) {
    Guard guard = {call, visit, state, factored_is_surely_integer(n)};
    const Status status = factorisation_walk(call->context, factorisation, visit_guarded, &guard);
    return status == STATUS_DONE ? STATUS_OK : status;
}

Status walk_natural(const Call *call, Value n, PowerVisitor visit, void *state) {
    if (n.tag != VALUE_WORD || n.word <= 0) {
        LOCAL_FACTORISATION(factorisation);
        TRY(factor_natural(call, n, &factorisation));
        return walk_factored_natural(call, n, &factorisation, visit, state);
    }
    WordFactors factors;
    word_factor_shared(call->context, (uint64_t)n.word, &factors);
    Status status = STATUS_OK;
    for (size_t i = 0; i < factors.count && status == STATUS_OK; i++)
        status =
            visit(state, value_word((int64_t)factors.primes[i]), value_word(factors.exponents[i]));
    return status == STATUS_DONE ? STATUS_OK : status;
}
