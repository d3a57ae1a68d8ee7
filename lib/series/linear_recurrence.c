#include "series/linear_recurrence.h"

#include "series/terms.h"

static Status add_numbers(Coefficients *numbers, Poly *total, size_t offset, Operation operation,
                          const Value *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        LOCAL_VALUE(number);
        TRY(number_in(numbers->ring.context, items[i], numbers->domain, &number));
        TRY(terms_add_number(numbers, total, offset + i, operation, number));
    }
    return STATUS_OK;
}

/* The generating function times 1 - c[0] x - c[1] x^2 - ... has no terms past the given ones. */
Status linear_recurrence_term(Context *context, Domain *domain, const LinearRecurrence *recurrence,
                              mpz_srcptr n, Value *out) {
    assert(mpz_sgn(n) >= 0 && recurrence->given_count >= recurrence->order);
    Coefficients numbers = coefficients_fast(context, domain);
    LOCAL_TERMS(given);
    LOCAL_TERMS(numerator);
    LOCAL_TERMS(denominator);
    TRY(terms_add_number(&numbers, &denominator, 0, ADD, value_word(1)));
    TRY(add_numbers(&numbers, &denominator, 1, SUBTRACT, recurrence->coefficients,
                    recurrence->order));
    TRY(add_numbers(&numbers, &given, 0, ADD, recurrence->given, recurrence->given_count));
    if (mpz_cmp_ui(n, given.count) < 0) {
        *out = value_retain(terms_item(given, mpz_get_ui(n)));
        return STATUS_OK;
    }
    TRY(terms_mul(&numbers, given, denominator, given.count, &numerator));
    return terms_quotient_term(&numbers, numerator, denominator, n, out);
}
