#include "domain/padic_domain.h"

#include "domain/integers.h"
#include "domain/residue.h"
#include "modular/power.h"
#include "value/print.h"

#include <math.h>

typedef struct {
    Object object;
    Padic number;
} PadicValue;

static void clear_padic(Object *self, Reaper *reaper) {
    (void)reaper;
    padic_clear(&((PadicValue *)self)->number);
}

static const ObjectType padic_type = {.noun = "a number", .clear = clear_padic};

Value padic_value_new(void) {
    PadicValue *value = object_new(&padic_type, sizeof *value);
    padic_init(&value->number);
    return value_object(VALUE_INEXACT, value);
}

Padic *value_padic(Value value) {
    return &((PadicValue *)value.object)->number;
}

static const Padic *as_padic(const PadicDomain *domain, Value number, Padic *room) {
    if (number.tag == VALUE_INEXACT)
        return value_padic(number);
    padic_from_rational(domain->power, room, AS_MPQ(number));
    return room;
}

static Status ran_short(Context *context) {
    return FAIL(context, STATUS_IMPRECISE, "the p-adic digits ran short");
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    const PadicDomain *domain = (const PadicDomain *)self;
    LOCAL_PADIC(left_room);
    LOCAL_PADIC(right_room);
    const Padic *a = as_padic(domain, left, &left_room), *b = as_padic(domain, right, &right_room);
    if (domain->valuations_only && operation <= SUBTRACT && !a->is_zero && !b->is_zero &&
        mpz_cmp(a->valuation, b->valuation) == 0)
        return ran_short(context);
    LOCAL_VALUE(result);
    result = padic_value_new();
    if (operation == DIVIDE)
        TRY(padic_div(context, domain->power, value_padic(result), a, b));
    else
        (operation == ADD        ? padic_add
         : operation == SUBTRACT ? padic_sub
                                 : padic_mul)(domain->power, value_padic(result), a, b);
    *out = value_take(&result);
    return STATUS_OK;
}

/* The powers of a unit are periodic. Those of a multiple of p are zero to any precision that could
 * be reached, which is enough unless the power is divided out again; a retry builds the exponent. */
static Status huge_power(Context *context, const PadicDomain *domain, Padic *out, const Padic *base,
                         Value exponent) {
    const int64_t many = INT64_C(1) << 40;
    Bounds bounds;
    bool is_integer, is_large = false;
    TRY(decide_integer(context, exponent, &bounds, &is_integer));
    if (!is_integer)
        return STATUS_UNABLE;
    LOCAL_MPZ(small);
    if (!base->is_zero && base->precision > 0 && mpz_sgn(base->valuation) == 0) {
        LOCAL_MPZ(period);
        TRY(modulus_factor(context, domain->power));
        modulus_totient(domain->power, period);
        TRY(integer_residue(context, exponent, period, small));
        mpz_add(small, small, period); /* a zeroth power would claim more digits than are known */
        return padic_pow(context, domain->power, out, base, small);
    }
    if (!domain->is_retry && !domain->valuations_only && !base->is_zero &&
        mpz_sgn(base->valuation) > 0)
        TRY(integer_at_least(context, exponent, &bounds, many, &is_large));
    if (is_large) {
        mpz_set_si(out->valuation, many);
        return STATUS_OK;
    }
    TRY(build_integer(context, exponent, small));
    return padic_pow(context, domain->power, out, base, small);
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    if (exponent.tag == VALUE_FRACTION)
        return STATUS_UNABLE;
    const PadicDomain *domain = (const PadicDomain *)self;
    LOCAL_PADIC(room);
    LOCAL_VALUE(result);
    result = padic_value_new();
    const Padic *x = as_padic(domain, base, &room);
    if (exponent.tag == VALUE_DEFERRED)
        TRY(huge_power(context, domain, value_padic(result), x, exponent));
    else
        TRY(padic_pow(context, domain->power, value_padic(result), x, AS_MPZ(exponent)));
    *out = value_take(&result);
    return STATUS_OK;
}

static const DomainType padic_domain_type = {operate, power};

/* Reads the answer off a number of the domain. */
typedef struct {
    Value value;
    mpz_srcptr prime;
    NumberMap read;
    const Modulus *target;
    const PadicDomain *domain;
} PadicQuestion;

static Status attempt(Context *context, PadicQuestion *question, uint64_t precision,
                      unsigned retries, bool valuations_only, Value *out) {
    LOCAL_MODULUS(modulus, modulus_acquire_power(context, question->prime, precision));
    /* More is kept exact on each retry, since only exact arithmetic can show that a sum is zero. */
    const double kept_bits = fmin(ldexp(context->thresholds.kept_bits, 2 * (int)retries),
                                  context->thresholds.eager_bits);
    const DomainKey key = {DOMAIN_PADIC, modulus_serial(context, modulus),
                           2 * (uint64_t)retries + valuations_only};
    PadicDomain domain = {
        {&padic_domain_type, key, kept_bits}, modulus, valuations_only, retries > 0};
    question->domain = &domain;
    NOTE_METHOD(context, valuations_only ? "%s-adic valuations" : "%s-adic numbers, to %lu digits",
                BRIEF_MPZ(question->prime), precision);
    const Status status =
        map_numbers(context, question->value, &domain.domain, question->read, question, out);
    question->domain = NULL;
    return status;
}

/* Doubles the precision until it is enough, or is both large and slow. */
static Status refine(Context *context, PadicQuestion *question, uint64_t precision, Value *out) {
    const double most_bits = 1 << 17, patience = 0.5;
    for (unsigned retries = 0;; retries++, precision *= 2) {
        const double start = context_clock();
        const Status status = attempt(context, question, precision, retries, false, out);
        const double bits = (double)precision * (double)mpz_sizeinbase(question->prime, 2);
        if (status != STATUS_IMPRECISE)
            return status;
        if (retries >= 1 &&
            (bits > most_bits || (bits > 512 && context_clock() - start > patience)))
            return FAIL(context, STATUS_IMPRECISE,
                        "so much cancels that %lu digits in base %s do not settle the result",
                        precision, BRIEF_MPZ(question->prime));
    }
}

static Status read_residue(Context *context, void *state, Value number, Value *out) {
    const PadicQuestion *question = state;
    LOCAL_MPZ(residue);
    if (question->target && number.tag == VALUE_INEXACT)
        TRY(padic_to_residue(context, question->target, residue, value_padic(number)));
    else if (question->target &&
             !modulus_reduce_rational(question->target, residue, AS_MPQ(number)))
        return FAIL(context, STATUS_NOT_UNIT, "the denominator has no inverse");
    *out = value_take_mpz(residue);
    return STATUS_OK;
}

Status padic_reduce(Context *context, Value value, mpz_srcptr prime, uint64_t exponent,
                    Value *out) {
    LOCAL_MODULUS(target, exponent > 0 ? modulus_acquire_power(context, prime, exponent) : NULL);
    return refine(context, &(PadicQuestion){value, prime, read_residue, target, NULL},
                  exponent > 0 ? exponent : 1, out);
}

static Status read_valuation(Context *context, void *state, Value number, Value *out) {
    LOCAL_PADIC(room);
    const Padic *x = as_padic(((const PadicQuestion *)state)->domain, number, &room);
    if (x->is_zero)
        return FAIL(context, STATUS_UNDEFINED, "every power divides zero, so it has no valuation");
    if (x->precision == 0)
        return ran_short(context);
    *out = value_from_mpz(x->valuation);
    return STATUS_OK;
}

Status padic_valuation(Context *context, Value value, mpz_srcptr prime, mpz_ptr valuation) {
    PadicQuestion question = {value, prime, read_valuation, NULL, NULL};
    LOCAL_VALUE(result);
    const Status status = attempt(context, &question, 1, 0, true, &result);
    TRY(status == STATUS_IMPRECISE ? refine(context, &question, 1, &result) : status);
    if (!value_is_integer(result))
        return not_a_number(context, result);
    mpz_set(valuation, AS_MPZ(result));
    return STATUS_OK;
}
