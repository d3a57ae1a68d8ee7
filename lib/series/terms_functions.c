/* Quotients and functions of series. Each picks a kernel for words, a recurrence, or Newton's
 * iteration, which doubles the number of right terms at the cost of a few products. */
#include "domain/rational.h"
#include "domain/residue.h"
#include "modular/poly.h"
#include "series/terms_internal.h"

/* Below so many terms, a p-adic recurrence loses few enough digits. */
enum { LIFT_FROM = 200 };

static Status set_constant(Coefficients *ring, Terms *out, int64_t constant) {
    return terms_add_number(ring, out, 0, ADD, value_word(constant));
}

Status terms_correct(Coefficients *ring, Terms *estimate, size_t known, size_t count, Terms factor,
                     Terms error) {
    LOCAL_TERMS(correction);
    TRY(terms_mul(ring, factor, error, count - known, &correction));
    return terms_add(ring, estimate, known, ADD, correction);
}

/* The terms of a - b from x^known up to x^count. */
static Status difference_from(Coefficients *ring, Terms a, Terms b, size_t known, size_t count,
                              Terms *out) {
    TRY(terms_copy(ring, terms_slice(a, known, count - known), out));
    return terms_add(ring, out, 0, SUBTRACT, terms_slice(b, known, count - known));
}

static Status invert(Coefficients *ring, Terms a, size_t count, Terms *out) {
    LOCAL_TERMS(one);
    TRY(set_constant(ring, &one, 1));
    return terms_divide(ring, one, a, count, out);
}

/* With no numerator, 1/b. The correction to q is (a - b q)/b. */
static Status divide_by_newton(Coefficients *ring, const Terms *a, Terms b, size_t count,
                               Terms *out) {
    const size_t known = (count + 1) / 2;
    LOCAL_TERMS(inverse);
    LOCAL_TERMS(product);
    LOCAL_TERMS(error);
    TRY(invert(ring, b, known, &inverse));
    TRY(a ? terms_mul(ring, *a, inverse, known, out) : terms_copy(ring, inverse, out));
    TRY(terms_mul(ring, b, *out, count, &product));
    TRY(difference_from(ring, a ? *a : (Terms){0}, product, known, count, &error));
    return terms_correct(ring, out, known, count, inverse, error);
}

Status terms_divide(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out) {
    if (ring->word) {
        TRY(terms_reserve_words(ring, count, out));
        return blame_divisor(ring,
                             poly_divide(ring->context, out->words, count, a.words, a.count,
                                         b.words, b.count, ring->word),
                             b.count ? b.words[0] : 0);
    }
    if (terms_suit_recurrence(ring, b, count))
        return recurrence_divide(ring, a, b, count, out);
    const bool is_one = a.count == 1 && number_is(a.values[0], 1);
    return divide_by_newton(ring, is_one ? NULL : &a, b, count, out);
}

Status terms_apply_powers(Coefficients *ring, Terms *terms, Operation operation) {
    if (!ring->word) {
        for (size_t i = 2; i < terms->count; i++)
            if (!number_is(terms->values[i], 0))
                TRY(domain_accumulate(ring->context, ring->domain, operation, &terms->values[i],
                                      value_word((int64_t)i)));
        return STATUS_OK;
    }
    LOCAL_ARRAY(uint64_t, reciprocals, operation == DIVIDE ? terms->count : 0);
    if (operation == DIVIDE && !poly_reciprocals(reciprocals, terms->count, ring->word))
        return blame_indices(ring, STATUS_UNABLE, terms->count);
    for (size_t i = 2; i < terms->count; i++)
        terms->words[i] =
            word_mul(operation == DIVIDE ? reciprocals[i] : i, terms->words[i], ring->word);
    return STATUS_OK;
}

static Status copy_without_constant(Coefficients *ring, Terms a, size_t count, Terms *out) {
    return terms_add(ring, out, 1, ADD, terms_slice(a, 1, count - 1));
}

/* The integral of a'/b from 0. */
static Status integrate_quotient(Coefficients *ring, Terms a, Terms b, size_t count, Terms *out) {
    LOCAL_TERMS(slope);
    TRY(copy_without_constant(ring, a, count, &slope));
    TRY(terms_apply_powers(ring, &slope, MULTIPLY));
    TRY(terms_divide(ring, slope, b, count, out));
    return terms_apply_powers(ring, out, DIVIDE);
}

Status terms_log(Coefficients *ring, Terms a, size_t count, Terms *out) {
    return integrate_quotient(ring, a, a, count, out);
}

static Status one_plus_square(Coefficients *ring, Terms a, size_t count, Terms *out) {
    TRY(terms_mul(ring, a, a, count, out));
    return set_constant(ring, out, 1);
}

Status terms_atan(Coefficients *ring, Terms a, size_t count, Terms *out) {
    LOCAL_TERMS(denominator);
    TRY(one_plus_square(ring, a, count, &denominator));
    return integrate_quotient(ring, a, denominator, count, out);
}

Status terms_exp(Coefficients *ring, Terms a, size_t count, Terms *out) {
    if (ring->word) {
        TRY(terms_reserve_words(ring, count, out));
        return blame_indices(
            ring, poly_exp(ring->context, out->words, count, a.words, a.count, ring->word), count);
    }
    if (terms_suit_recurrence(ring, a, count))
        return recurrence_exp(ring, a, count, out);
    /* The correction to y is y (a - log y). */
    const size_t known = (count + 1) / 2;
    LOCAL_TERMS(logarithm);
    LOCAL_TERMS(error);
    TRY(terms_exp(ring, a, known, out));
    TRY(terms_log(ring, *out, count, &logarithm));
    TRY(difference_from(ring, a, logarithm, known, count, &error));
    return terms_correct(ring, out, known, count, *out, error);
}

/* The correction to y is (1 + y^2)(a - atan y). */
static Status tangent(Coefficients *ring, Terms a, size_t count, Terms *out) {
    if (count == 1)
        return STATUS_OK;
    const size_t known = (count + 1) / 2;
    LOCAL_TERMS(slope);
    LOCAL_TERMS(angle);
    LOCAL_TERMS(error);
    TRY(tangent(ring, a, known, out));
    TRY(one_plus_square(ring, *out, count, &slope));
    TRY(integrate_quotient(ring, *out, slope, count, &angle));
    TRY(difference_from(ring, a, angle, known, count, &error));
    return terms_correct(ring, out, known, count, slope, error);
}

/* For a = c x^k, every other term of exp a, with alternating signs. */
static Status circular_of_monomial(Coefficients *ring, Terms a, bool is_sine, size_t count,
                                   Terms *out) {
    const size_t k = terms_stride(terms_slice(a, 0, count));
    LOCAL_TERMS(exponential);
    TRY(terms_exp(ring, a, count, &exponential));
    for (size_t j = is_sine; j * k < count; j += 2)
        TRY(terms_add(ring, out, j * k, j % 4 < 2 ? ADD : SUBTRACT,
                      terms_slice(exponential, j * k, 1)));
    return STATUS_OK;
}

/* With t = tan(a/2), the sine is 2t/(1 + t^2) and the cosine (1 - t^2)/(1 + t^2). */
static Status circular(Coefficients *ring, Terms a, bool is_sine, size_t count, Terms *out) {
    if (terms_nonzero_count(terms_slice(a, 1, count - 1)) == 1)
        return circular_of_monomial(ring, a, is_sine, count, out);
    LOCAL_VALUE(half);
    LOCAL_TERMS(half_angle);
    LOCAL_TERMS(t);
    LOCAL_TERMS(numerator);
    LOCAL_TERMS(denominator);
    TRY(rational_operate(ring->context, DIVIDE, value_word(1), value_word(2), &half));
    TRY(copy_without_constant(ring, a, count, &half_angle));
    TRY(terms_scale(ring, &half_angle, half));
    TRY(tangent(ring, half_angle, count, &t));
    TRY(one_plus_square(ring, t, count, &denominator));
    if (!is_sine) {
        TRY(set_constant(ring, &numerator, 2));
        TRY(terms_add(ring, &numerator, 0, SUBTRACT, denominator));
    } else {
        terms_replace(&numerator, &t);
        TRY(terms_scale(ring, &numerator, value_word(2)));
    }
    return terms_divide(ring, numerator, denominator, count, out);
}

Status terms_sin(Coefficients *ring, Terms a, size_t count, Terms *out) {
    return circular(ring, a, true, count, out);
}

Status terms_cos(Coefficients *ring, Terms a, size_t count, Terms *out) {
    return circular(ring, a, false, count, out);
}

/* For an exponent >= 1. */
static Status power_by_squaring(Coefficients *ring, Terms a, mpz_srcptr exponent, size_t count,
                                Terms *out) {
    if (ring->word) {
        TRY(terms_reserve_words(ring, count, out));
        return poly_power(ring->context, out->words, count, a.words, a.count, exponent, ring->word);
    }
    TRY(terms_copy(ring, terms_slice(a, 0, count), out));
    for (size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit--;) {
        LOCAL_TERMS(square);
        TRY(terms_mul(ring, *out, *out, count, &square));
        terms_clear(out);
        if (mpz_tstbit(exponent, bit))
            TRY(terms_mul(ring, square, a, count, out));
        else
            terms_replace(out, &square);
    }
    return STATUS_OK;
}

/* For any exponent but 0. It divides by the constant term at most. */
static Status integer_power(Coefficients *ring, Terms a, mpz_srcptr exponent, size_t count,
                            Terms *out) {
    if (mpz_sgn(exponent) > 0)
        return power_by_squaring(ring, a, exponent, count, out);
    LOCAL_MPZ(magnitude);
    LOCAL_TERMS(reciprocal);
    mpz_neg(magnitude, exponent);
    TRY(power_by_squaring(ring, a, magnitude, count, &reciprocal));
    return invert(ring, reciprocal, count, out);
}

/* (sqrt a)^numerator, for a[0] = 1. It divides only by 2. */
static Status half_integer_power(Coefficients *ring, Terms a, mpz_srcptr numerator, size_t count,
                                 Terms *out) {
    LOCAL_TERMS(root);
    TRY(terms_reserve_words(ring, count, &root));
    TRY(blame_divisor(
        ring, poly_sqrt(ring->context, root.words, count, a.words, a.count, ring->word), 2));
    return integer_power(ring, root, numerator, count, out);
}

/* For a[0] = 1. */
static Status normal_power_of_words(Coefficients *ring, Terms a, Value exponent, size_t count,
                                    Terms *out) {
    const bool is_half =
        exponent.tag == VALUE_FRACTION && mpz_cmp_ui(mpq_denref(AS_MPQ(exponent)), 2) == 0;
    if (is_half && mpz_cmp_ui(mpq_numref(AS_MPQ(exponent)), 1) == 0)
        return half_integer_power(ring, a, mpq_numref(AS_MPQ(exponent)), count, out);
    uint64_t residue;
    TRY(residue_to_word(ring->context, ring->domain, exponent, &residue));
    TRY(terms_reserve_words(ring, count, out));
    const Status status = poly_power_by_residue(ring->context, out->words, count, a.words, a.count,
                                                residue, ring->word);
    if (status != STATUS_UNABLE || !(is_half || value_is_integer(exponent)))
        return blame_indices(ring, status, count);
    terms_clear(out);
    return (is_half ? half_integer_power : integer_power)(ring, a, mpq_numref(AS_MPQ(exponent)),
                                                          count, out);
}

static Status power_of_words(Coefficients *ring, Terms a, Value exponent, Value leading,
                             size_t count, Terms *out) {
    if (value_is_integer(exponent) && value_sign(exponent) > 0)
        return power_by_squaring(ring, a, AS_MPZ(exponent), count, out);
    uint64_t unit;
    if (!word_invert(a.words[0], ring->word->m, &unit))
        return blame_divisor(ring, STATUS_UNABLE, a.words[0]);
    LOCAL_TERMS(normal);
    TRY(terms_copy(ring, terms_slice(a, 0, count), &normal));
    TRY(terms_scale(ring, &normal, residue_from_word(unit)));
    TRY(normal_power_of_words(ring, normal, exponent, count, out));
    return terms_scale(ring, out, leading);
}

/* The recurrence divides, which residues and bounds may be unable to do. */
static bool squaring_is_better(const Coefficients *ring, Terms a, mpz_srcptr exponent,
                               size_t count) {
    const DomainKind kind = ring->domain->key.kind;
    const Value constant = terms_item(a, 0);
    if (kind == DOMAIN_RESIDUE || kind == DOMAIN_BOUNDS || mpz_cmpabs_ui(exponent, 2) <= 0)
        return true;
    if (mpz_sgn(exponent) > 0 && (!value_is_rational(constant) || number_is(constant, 0)))
        return true;
    return !terms_suit_recurrence(ring, a, count) && mpz_sizeinbase(exponent, 2) < 32;
}

typedef struct {
    Terms base;
    Value exponent;
} ExactPower;

/* The slope of a^r is r x a'/a. The factors are multiplied exactly, since r may have no residue. */
static Status slope_of_power(Coefficients *ring, const void *state, size_t count, Terms *out) {
    const ExactPower *power = state;
    LOCAL_TERMS(top);
    LOCAL_TERMS(bottom);
    for (size_t i = 0; i < power->base.count; i++) {
        LOCAL_VALUE(term);
        LOCAL_VALUE(weight);
        LOCAL_VALUE(product);
        const Value *base = power->base.values;
        TRY(rational_operate(ring->context, DIVIDE, base[i], base[0], &term));
        TRY(rational_operate(ring->context, MULTIPLY, power->exponent, value_word((int64_t)i),
                             &weight));
        TRY(rational_operate(ring->context, MULTIPLY, term, weight, &product));
        TRY(terms_add_number(ring, &top, i, ADD, product));
        TRY(terms_add_number(ring, &bottom, i, ADD, term));
    }
    return terms_divide(ring, top, bottom, count, out);
}

static bool are_exact(Terms a) {
    for (size_t i = 0; i < a.count; i++)
        if (!value_is_rational(a.values[i]))
            return false;
    return true;
}

Status terms_power(Coefficients *ring, Terms a, Value exponent, Value leading, size_t count,
                   Terms *out) {
    if (count == 1)
        return terms_add_number(ring, out, 0, ADD, leading);
    if (ring->word)
        return power_of_words(ring, a, exponent, leading, count, out);
    if (ring->lifts && count >= LIFT_FROM && exponent.tag == VALUE_FRACTION && are_exact(a)) {
        const Status status =
            terms_from_slope(ring, slope_of_power, &(ExactPower){a, exponent}, count, out);
        if (status != STATUS_UNABLE)
            return status == STATUS_OK ? terms_scale(ring, out, leading) : status;
    }
    if (value_is_integer(exponent) && squaring_is_better(ring, a, AS_MPZ(exponent), count))
        return integer_power(ring, a, AS_MPZ(exponent), count, out);
    if (terms_suit_recurrence(ring, a, count))
        return recurrence_power(ring, a, exponent, leading, count, out);
    LOCAL_TERMS(logarithm);
    TRY(terms_log(ring, a, count, &logarithm));
    TRY(terms_scale(ring, &logarithm, exponent));
    TRY(terms_exp(ring, logarithm, count, out));
    return terms_scale(ring, out, leading);
}
