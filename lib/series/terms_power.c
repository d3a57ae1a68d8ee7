/* Picks the way to a power of a series. They differ in cost, and in what they have to divide by. */
#include "domain/rational.h"
#include "kernel/tuning.h"
#include "series/terms.h"

/* Of the first `count`, for an exponent >= 1. */
static size_t terms_of_power(Poly a, mpz_srcptr exponent, size_t count) {
    if (a.count == 1)
        return 1;
    const bool is_short = mpz_cmp_ui(exponent, (count - 1) / (a.count - 1)) <= 0;
    return is_short ? (a.count - 1) * mpz_get_ui(exponent) + 1 : count;
}

/* For any exponent but 0. It divides by the constant term at most. */
static Status integer_power(Poly out, Poly a, mpz_srcptr exponent) {
    if (mpz_sgn(exponent) > 0)
        return poly_power_by_squaring(out, a, exponent);
    LOCAL_MPZ(magnitude);
    mpz_neg(magnitude, exponent);
    LOCAL_POLY(reciprocal, out.ring, terms_of_power(a, magnitude, out.count));
    TRY(poly_power_by_squaring(reciprocal, a, magnitude));
    return poly_inverse(out, reciprocal);
}

/* (a/a[0])^(numerator/2). It divides only by a[0] and 2. */
static Status half_integer_power(Poly out, Poly a, mpz_srcptr numerator) {
    LOCAL_POLY(unit, out.ring, 1);
    LOCAL_POLY(normal, out.ring, a.count);
    TRY(out.ring->type->invert(out.ring, unit.terms, poly_at(a, 0)));
    TRY(poly_copy(normal, a));
    TRY(poly_scale(normal, unit.terms));
    if (mpz_cmp_ui(numerator, 1) == 0)
        return poly_sqrt(out, normal);
    LOCAL_POLY(root, out.ring, out.count);
    TRY(poly_sqrt(root, normal));
    return integer_power(out, root, numerator);
}

/* Squarings below the full length cost little. A logarithm and an exponential cost about as much as
 * six at the full length, and a sparse recurrence less than one. */
static bool squaring_words_is_better(const Coefficients *numbers, Poly a, Value exponent,
                                     size_t count) {
    if (value_sign(exponent) > 0) {
        const size_t dense = crossovers(numbers->ring.context)->dense_factor_terms;
        const double degree = (double)(a.count - 1) * value_to_double(exponent);
        if ((degree <= 64 * (double)count && poly_nonzero_count(poly_tail(a, 1), dense) >= dense) ||
            word_gcd(*(const uint64_t *)a.terms, numbers->ring.word->m) != 1)
            return true;
    }
    return !terms_divide_by_indices(numbers, count);
}

static bool squaring_is_better(const Coefficients *numbers, Poly a, Value exponent, size_t count) {
    if (numbers->ring.word)
        return squaring_words_is_better(numbers, a, exponent, count);
    const Value constant = terms_item(a, 0);
    if (numbers->kind->avoids_division || mpz_cmpabs_ui(AS_MPZ(exponent), 2) <= 0)
        return true;
    if (value_sign(exponent) > 0 && (!value_is_rational(constant) || number_is(constant, 0)))
        return true;
    return !poly_is_sparse(a, count) && mpz_sizeinbase(AS_MPZ(exponent), 2) < 32;
}

/* Miller's rule takes two products for each term, so it gives way to a root twice as soon. */
static bool root_is_better(const Coefficients *numbers, Poly a, Value exponent, size_t count) {
    if (!numbers->ring.word || exponent.tag != VALUE_FRACTION ||
        mpz_cmp_ui(mpq_denref(AS_MPQ(exponent)), 2) != 0)
        return false;
    const size_t most = numbers->ring.sparse_terms / 2;
    return (mpz_cmp_ui(mpq_numref(AS_MPQ(exponent)), 1) == 0 &&
            poly_nonzero_count(poly_tail(a, 1), most) > most) ||
           !terms_divide_by_indices(numbers, count);
}

typedef struct {
    Poly base;
    Value exponent;
} ExactPower;

/* The slope of a^r is r x a'/a. The factors are multiplied exactly, since r may have no residue. */
static Status slope_of_power(Coefficients *numbers, const void *state, size_t count, Poly *out) {
    const ExactPower *power = state;
    const Value *base = power->base.terms;
    Context *context = numbers->ring.context;
    LOCAL_TERMS(top);
    LOCAL_TERMS(bottom);
    for (size_t i = 0; i < power->base.count; i++) {
        LOCAL_VALUE(term);
        LOCAL_VALUE(weight);
        LOCAL_VALUE(product);
        TRY(rational_operate(context, DIVIDE, base[i], base[0], &term));
        TRY(rational_operate(context, MULTIPLY, power->exponent, value_word((int64_t)i), &weight));
        TRY(rational_operate(context, MULTIPLY, term, weight, &product));
        TRY(terms_add_number(numbers, &top, i, ADD, product));
        TRY(terms_add_number(numbers, &bottom, i, ADD, term));
    }
    TRY(terms_extend(numbers, out, count));
    return poly_divide(*out, top, bottom);
}

static bool are_exact(Poly a) {
    for (size_t i = 0; i < a.count; i++)
        if (!value_is_rational(terms_item(a, i)))
            return false;
    return true;
}

Status terms_power(Coefficients *numbers, Poly a, Value exponent, Value leading, size_t count,
                   Poly *out) {
    assert(out->count == 0 && count > 0);
    if (count == 1)
        return terms_add_number(numbers, out, 0, ADD, leading);
    if (a.count == 0)
        return STATUS_OK;
    while (a.count > 1 && poly_next_nonzero(a, a.count - 1) == a.count)
        a.count--;
    if (value_is_integer(exponent) && value_sign(exponent) > 0)
        count = terms_of_power(a, AS_MPZ(exponent), count);
    TRY(terms_extend(numbers, out, count));
    if (value_is_integer(exponent) && squaring_is_better(numbers, a, exponent, count))
        return integer_power(*out, a, AS_MPZ(exponent));
    LOCAL_TERMS(scalars);
    TRY(terms_add_number(numbers, &scalars, 0, ADD, leading));
    Status status = STATUS_UNABLE;
    if (root_is_better(numbers, a, exponent, count))
        status = half_integer_power(*out, a, mpq_numref(AS_MPQ(exponent)));
    else if (numbers->lifts && count >= PADIC_LIFTING_FROM_TERMS &&
             exponent.tag == VALUE_FRACTION && are_exact(a))
        status = terms_from_slope(numbers, slope_of_power, &(ExactPower){a, exponent}, *out);
    if (status != STATUS_UNABLE)
        return status == STATUS_OK ? poly_scale(*out, scalars.terms) : status;
    TRY(terms_add_number(numbers, &scalars, 1, ADD, exponent));
    return poly_power(*out, a, poly_at(scalars, 1), poly_at(scalars, 0));
}
