#include "domain/factored.h"

#include "domain/factorisation.h"
#include "domain/rational.h"

/* A number is a chain of terms that shares its tail with others, so that multiplying by a short one
 * costs nothing like a copy. What describes the whole number is read from the first link. */
typedef struct {
    Object object;
    Power term;
    bool is_factorial, is_negative, is_integer;
    Value rest;               /* VALUE_NONE at the end */
    size_t count, tidy_count; /* of links, and of those when like terms were last joined */
} Link;

enum { SPLIT_FROM = 1 << 16 };

static void clear_link(Object *self, Reaper *reaper) {
    const Link *link = (const Link *)self;
    value_reap(link->term.base, reaper);
    value_reap(link->term.exponent, reaper);
    value_reap(link->rest, reaper);
}

static const ObjectType link_type = {.noun = "a number", .clear = clear_link};

static Link *link_of(Value number) {
    return value_as(number, &link_type);
}

static size_t link_count(Value number) {
    return link_of(number) ? link_of(number)->count : 0;
}

int factored_sign(Value number) {
    return !link_of(number) ? value_sign(number) : link_of(number)->is_negative ? -1 : 1;
}

bool factored_is_surely_integer(Value number) {
    return link_of(number) ? link_of(number)->is_integer : value_is_integer(number);
}

/* Takes over the base and the exponent. */
static void prepend(Value *chain, Value base, Value exponent, bool is_factorial) {
    Link *link = object_new(&link_type, sizeof *link);
    link->term = (Power){base, exponent};
    link->is_factorial = is_factorial;
    link->rest = *chain;
    link->count = link_count(*chain) + 1;
    link->tidy_count = link_of(*chain) ? link_of(*chain)->tidy_count : 0;
    *chain = value_object(VALUE_INEXACT, link);
}

/* For a chain with at least one new link. */
static Value seal(Value *chain, bool is_negative, bool is_integer) {
    link_of(*chain)->is_negative = is_negative;
    link_of(*chain)->is_integer = is_integer;
    return value_take(chain);
}

static Value magnitude_of(mpz_srcptr n) {
    mpz_t view;
    return value_from_mpz(mpz_roinit_n(view, mpz_limbs_read(n), (mp_size_t)mpz_size(n)));
}

/* Multiplies the chain by |number|^exponent. */
static void prepend_power(Value *chain, Value number, Value exponent) {
    for (const Link *link = link_of(number); link; link = link_of(link->rest))
        prepend(chain, value_retain(link->term.base),
                exponent_product(link->term.exponent, exponent), link->is_factorial);
    if (link_of(number))
        return;
    prepend(chain, magnitude_of(mpq_numref(AS_MPQ(number))), value_retain(exponent), false);
    if (number.tag == VALUE_FRACTION)
        prepend(chain, magnitude_of(mpq_denref(AS_MPQ(number))),
                exponent_product(exponent, value_word(-1)), false);
}

void factored_terms(Value number, Powers *integers, Powers *factorials) {
    LOCAL_VALUE(chain);
    if (!link_of(number))
        prepend_power(&chain, number, value_word(1));
    for (const Link *link = link_of(link_of(number) ? number : chain); link;
         link = link_of(link->rest))
        powers_push(link->is_factorial ? factorials : integers, value_retain(link->term.base),
                    value_retain(link->term.exponent));
    powers_normalise(integers);
    powers_normalise(factorials);
}

/* Joins like terms. In a long product, words give way to their primes, which are far fewer. */
static Status tidy(Context *context, Value *chain) {
    TRY(context_afford(context, (Cost){.bytes = (double)link_count(*chain) * 4 * sizeof(Link)}));
    LOCAL_POWERS(integers);
    LOCAL_POWERS(factorials);
    LOCAL_POWERS(parts);
    factored_terms(*chain, &integers, &factorials);
    value_clear(chain);
    for (size_t i = 0; i < integers.count; i++) {
        const Power term = integers.items[i];
        if (integers.count > SPLIT_FROM && term.base.tag == VALUE_WORD)
            TRY(powers_push_factors(context, &parts, term.base, term.exponent));
        else
            powers_push(&parts, value_retain(term.base), value_retain(term.exponent));
        if (i % 4096 == 4095)
            TRY(context_progress(context, "factoring", (double)i, (double)integers.count));
    }
    powers_normalise(&parts);
    prepend(chain, value_word(1), value_word(1), false);
    for (size_t i = 0; i < parts.count; i++)
        prepend(chain, value_take(&parts.items[i].base), value_take(&parts.items[i].exponent),
                false);
    for (size_t i = 0; i < factorials.count; i++)
        prepend(chain, value_take(&factorials.items[i].base),
                value_take(&factorials.items[i].exponent), true);
    link_of(*chain)->tidy_count = link_count(*chain);
    return STATUS_OK;
}

/* left * right^exponent, for an exponent of 1 or -1. */
static Status multiply(Context *context, Value left, Value right, int exponent, Value *out) {
    if (factored_sign(left) == 0 || factored_sign(right) == 0) {
        *out = value_word(0);
        return STATUS_OK;
    }
    if (exponent == 1 && link_count(right) > link_count(left))
        return multiply(context, right, left, 1, out);
    LOCAL_VALUE(chain);
    if (link_of(left))
        chain = value_retain(left);
    else
        prepend_power(&chain, left, value_word(1));
    prepend_power(&chain, right, value_word(exponent));
    if (link_count(chain) > 2 * link_of(chain)->tidy_count + 32)
        TRY(tidy(context, &chain));
    *out = seal(&chain, factored_sign(left) != factored_sign(right),
                exponent == 1 && factored_is_surely_integer(left) &&
                    factored_is_surely_integer(right));
    return STATUS_OK;
}

/* Where the operands are nearly the same product, as in n! + (n+1)!, only their ratio is built. */
static Status add(Context *context, Operation operation, Value left, Value right, Value *out) {
    if (factored_sign(left) == 0)
        return multiply(context, right, value_word(operation == ADD ? 1 : -1), 1, out);
    if (factored_sign(right) == 0)
        return multiply(context, left, value_word(1), 1, out);
    LOCAL_VALUE(ratio);
    LOCAL_VALUE(a);
    LOCAL_VALUE(b);
    LOCAL_VALUE(sum);
    const double bits = link_of(left) && link_of(right) ? factored_size(right) : 0;
    if (bits > 256)
        TRY(multiply(context, left, right, -1, &ratio));
    if (bits <= 256 || !(8 * factored_size(ratio) < bits)) {
        TRY(factored_build(context, left, &a));
        TRY(factored_build(context, right, &b));
        return rational_operate(context, operation, a, b, out);
    }
    TRY(factored_build(context, ratio, &a));
    TRY(rational_operate(context, operation, a, value_word(1), &sum));
    TRY(multiply(context, sum, right, 1, out));
    if (link_of(*out))
        link_of(*out)->is_integer = link_of(left)->is_integer && link_of(right)->is_integer;
    return STATUS_OK;
}

static Status operate(Context *context, Domain *self, Operation operation, Value left, Value right,
                      Value *out) {
    (void)self;
    if (operation == ADD || operation == SUBTRACT)
        return add(context, operation, left, right, out);
    return multiply(context, left, right, operation == MULTIPLY ? 1 : -1, out);
}

static Status power(Context *context, Domain *self, Value base, Value exponent, Value *out) {
    (void)self;
    Domain exact = domain_exact();
    LOCAL_VALUE(e);
    LOCAL_VALUE(result);
    TRY(number_in(context, exponent, &exact, &e));
    if (!value_is_integer(e) || factored_sign(base) == 0) {
        TRY(factored_build(context, base, &result));
        return rational_power(context, result, e, out);
    }
    prepend_power(&result, base, e);
    *out = seal(&result, factored_sign(base) < 0 && mpz_tstbit(AS_MPZ(e), 0),
                value_sign(e) >= 0 && factored_is_surely_integer(base));
    return STATUS_OK;
}

Domain domain_factored(const Context *context) {
    static const DomainType type = {operate, power};
    return (Domain){&type, {.kind = DOMAIN_FACTORED}, context->thresholds.kept_bits};
}

static void prepend_factorial(Value *chain, mpz_srcptr n, int exponent) {
    prepend(chain, value_from_mpz(n), value_word(exponent), true);
}

Value factored_factorial(mpz_srcptr n) {
    LOCAL_VALUE(chain);
    prepend_factorial(&chain, n, 1);
    return seal(&chain, false, true);
}

/* (2h)!! = 2^h h!, and (2h+1)!! is (2h+1)! over that. */
Value factored_double_factorial(mpz_srcptr n) {
    if (mpz_sgn(n) <= 0)
        return value_word(1);
    const int exponent = mpz_odd_p(n) ? -1 : 1;
    LOCAL_VALUE(chain);
    LOCAL_MPZ(half);
    mpz_fdiv_q_2exp(half, n, 1);
    prepend_factorial(&chain, half, exponent);
    mpz_mul_si(half, half, exponent);
    prepend(&chain, value_word(2), value_take_mpz(half), false);
    if (mpz_odd_p(n))
        prepend_factorial(&chain, n, 1);
    return seal(&chain, false, true);
}

/* From a negative n the factors are those of falling(k - n - 1, k), each negated. */
static Value falling_over(mpz_srcptr n, mpz_srcptr k, bool divides) {
    if (mpz_sgn(n) >= 0 && mpz_cmp(n, k) < 0)
        return value_word(0);
    LOCAL_VALUE(chain);
    LOCAL_MPZ(end);
    mpz_set(end, n);
    if (mpz_sgn(n) < 0) {
        mpz_com(end, n);
        mpz_add(end, end, k);
    }
    prepend_factorial(&chain, end, 1);
    mpz_sub(end, end, k);
    prepend_factorial(&chain, end, -1);
    if (divides)
        prepend_factorial(&chain, k, -1);
    return seal(&chain, mpz_sgn(n) < 0 && mpz_odd_p(k), true);
}

Value factored_falling(mpz_srcptr n, mpz_srcptr k) {
    return falling_over(n, k, false);
}

Value factored_binomial(mpz_srcptr n, mpz_srcptr k) {
    return falling_over(n, k, true);
}
