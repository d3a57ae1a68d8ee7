#include "plan/monomials.h"

#include "domain/rational.h"

#include <math.h>
#include <stdlib.h>

enum { GREATEST_COEFFICIENT_BITS = 1 << 14 };

void expanded_clear(Expanded *sum) {
    for (size_t i = 0; i < sum->count; i++)
        value_release(sum->items[i].coefficient);
    memory_free(sum->items);
    *sum = (Expanded){0};
}

static bool may_fail(const ArithmeticTerm *term, const TermMonomial *monomial) {
    for (size_t i = 0; i < term->atom_count; i++)
        if (monomial->powers[i] && term->atoms[i].may_fail)
            return true;
    return false;
}

static Status add_multiple(const ArithmeticTerm *term, Expanded *sum, Value factor,
                           const TermMonomial *monomial) {
    Context *context = term->job->context;
    size_t i = 0;
    while (i < sum->count && (sum->items[i].degree != monomial->degree ||
                              memcmp(sum->items[i].powers, monomial->powers, MOST_ATOMS) != 0))
        i++;
    if (i == MOST_MONOMIALS || abs(monomial->degree) > GREATEST_ATOM_POWER ||
        value_bits(factor) + value_bits(monomial->coefficient) > GREATEST_COEFFICIENT_BITS)
        return STATUS_UNABLE;
    if (i == sum->count) {
        sum->items = memory_reserve(sum->items, &sum->capacity, ++sum->count, sizeof *monomial);
        sum->items[i] = *monomial;
        sum->items[i].coefficient = value_word(0);
    }
    LOCAL_VALUE(product);
    Value total;
    TRY(rational_operate(context, MULTIPLY, factor, monomial->coefficient, &product));
    TRY(rational_operate(context, ADD, sum->items[i].coefficient, product, &total));
    value_replace(&sum->items[i].coefficient, total);
    if (value_sign(total) == 0 && !may_fail(term, monomial))
        sum->items[i] = sum->items[--sum->count];
    return STATUS_OK;
}

Status expanded_add_one(const ArithmeticTerm *term, Expanded *sum, Value coefficient, int degree,
                        size_t atom) {
    TermMonomial monomial = {.coefficient = value_word(1), .degree = degree};
    if (atom < MOST_ATOMS)
        monomial.powers[atom] = 1;
    return add_multiple(term, sum, coefficient, &monomial);
}

Status expanded_add(const ArithmeticTerm *term, Expanded *sum, Value factor, const Expanded *part) {
    for (size_t i = 0; i < part->count; i++)
        TRY(add_multiple(term, sum, factor, &part->items[i]));
    return STATUS_OK;
}

/* What is multiplied by zero must still be evaluated. */
Status expanded_add_product(const ArithmeticTerm *term, Expanded *sum, const Expanded *left,
                            const Expanded *right) {
    if (left->count == 0 || right->count == 0)
        return expanded_add(term, sum, value_word(0), left->count ? left : right);
    for (const TermMonomial *a = left->items; a < left->items + left->count; a++) {
        for (const TermMonomial *b = right->items; b < right->items + right->count; b++) {
            TermMonomial product = {.coefficient = a->coefficient, .degree = a->degree + b->degree};
            for (size_t i = 0; i < term->atom_count; i++) {
                const int power = a->powers[i] + b->powers[i];
                if (power > GREATEST_ATOM_POWER)
                    return STATUS_UNABLE;
                product.powers[i] =
                    (uint8_t)(term->atoms[i].kind == ATOM_PRIME ? power > 0 : power);
            }
            TRY(add_multiple(term, sum, b->coefficient, &product));
        }
    }
    return STATUS_OK;
}

Status expanded_power(const ArithmeticTerm *term, Expanded *out, const Expanded *base,
                      int64_t exponent) {
    if (exponent < 0 || exponent > GREATEST_ATOM_POWER)
        return STATUS_UNABLE;
    TRY(expanded_add_one(term, out, value_word(1), 0, MOST_ATOMS));
    if (exponent == 0)
        return expanded_add(term, out, value_word(0), base);
    for (; exponent > 0; exponent--) {
        SCOPED(expanded_clear) Expanded lower = *out;
        *out = (Expanded){0};
        TRY(expanded_add_product(term, out, &lower, base));
    }
    return STATUS_OK;
}

bool monomial_has_atoms(const TermMonomial *monomial) {
    static const uint8_t none[MOST_ATOMS];
    return memcmp(monomial->powers, none, MOST_ATOMS) != 0;
}

bool expanded_are_polynomial(const Expanded *sum, int degree) {
    for (size_t i = 0; i < sum->count; i++)
        if (monomial_has_atoms(&sum->items[i]) || sum->items[i].degree < 0 ||
            sum->items[i].degree > degree)
            return false;
    return true;
}

bool expanded_are_integral(const Expanded *sum) {
    for (size_t i = 0; i < sum->count; i++)
        if (!value_is_integer(sum->items[i].coefficient))
            return false;
    return true;
}

Value expanded_coefficient(const Expanded *sum, int degree) {
    for (size_t i = 0; i < sum->count; i++)
        if (sum->items[i].degree == degree && !monomial_has_atoms(&sum->items[i]))
            return sum->items[i].coefficient;
    return value_word(0);
}

DegreeRange expanded_degrees(const Expanded *sum) {
    DegreeRange range = {0, 0};
    for (size_t i = 0; i < sum->count; i++) {
        const int degree = sum->items[i].degree;
        range.low = i == 0 || degree < range.low ? degree : range.low;
        range.high = i == 0 || degree > range.high ? degree : range.high;
    }
    return range;
}

/* Long division. By Cauchy's bound, a root of the divisor is below 1 plus the sum of the magnitudes of
 * the lower coefficients over the leading one. */
Status expanded_divide(const ArithmeticTerm *term, Expanded *out, const Expanded *top,
                       const Expanded *bottom, uint64_t *from) {
    if (bottom->count == 0 || !expanded_are_polynomial(bottom, GREATEST_ATOM_POWER))
        return STATUS_UNABLE;
    const int degree = expanded_degrees(bottom).high, least = expanded_degrees(top).low;
    const Value leading = expanded_coefficient(bottom, degree);
    LOCAL_VALUE(inverse);
    LOCAL_EXPANDED(scale);
    LOCAL_EXPANDED(rest);
    TRY(rational_operate(term->job->context, DIVIDE, value_word(1), leading, &inverse));
    TRY(expanded_add_one(term, &scale, inverse, -degree, MOST_ATOMS));
    double bound = 0;
    for (size_t i = 0; degree > 0 && i < bottom->count; i++)
        bound += fabs(value_to_double(bottom->items[i].coefficient) / value_to_double(leading));
    if (!(bound < 1e6))
        return STATUS_UNABLE;
    *from = word_max(*from, bottom->count == 1 ? degree > 0 : (uint64_t)bound + 2);
    if (bottom->count == 1)
        return expanded_add_product(term, out, top, &scale);
    if (!expanded_are_polynomial(top, GREATEST_ATOM_POWER))
        return STATUS_UNABLE;
    TRY(expanded_add(term, &rest, value_word(1), top));
    while (rest.count > 0) {
        const int high = expanded_degrees(&rest).high;
        if (high < least)
            return STATUS_UNABLE;
        LOCAL_EXPANDED(head);
        LOCAL_EXPANDED(step);
        LOCAL_EXPANDED(taken);
        TRY(expanded_add_one(term, &head, expanded_coefficient(&rest, high), high, MOST_ATOMS));
        TRY(expanded_add_product(term, &step, &head, &scale));
        TRY(expanded_add_product(term, &taken, &step, bottom));
        TRY(expanded_add(term, out, value_word(1), &step));
        TRY(expanded_add(term, &rest, value_word(-1), &taken));
    }
    return STATUS_OK;
}
