/* Polynomials and rational functions as the text that would give them again. */
#include "symbolic/sparse.h"

#include "value/print.h"

#include <inttypes.h>

static Status print_term(Context *context, const PolynomialValue *self, size_t index, Text *text) {
    LOCAL_TEXT(number);
    TRY(value_print(context, self->terms.coefficients[index], PRINT_PLAIN, &number));
    const bool is_negative = number.bytes[0] == '-';
    const char *magnitude = number.bytes + is_negative;
    text_append(text, index == 0 ? (is_negative ? "-" : "") : is_negative ? " - " : " + ");
    const size_t start = text->length;
    if (strcmp(magnitude, "1") != 0)
        text_append(text, magnitude);
    for (size_t j = 0; j < self->terms.width; j++) {
        const uint64_t power = sparse_powers(&self->terms, index)[j];
        if (power == 0)
            continue;
        text_append(text, text->length > start ? "*" : "");
        text_append(text, value_string(list_at(value_list(self->names), j)));
        if (power > 1)
            text_printf(text, "^%" PRIu64, power);
    }
    text_append(text, text->length > start ? "" : "1");
    return STATUS_OK;
}

Status polynomial_print(Context *context, const Object *object, Text *text) {
    const PolynomialValue *self = (const PolynomialValue *)object;
    for (size_t i = 0; i < self->terms.count; i++) {
        TRY(sparse_poll(context, i, self->terms.count));
        TRY(print_term(context, self, i, text));
    }
    return STATUS_OK;
}

static Status print_part(Context *context, Value part, bool is_divisor, Text *text) {
    const Sparse *terms = value_is_polynomial(part) ? &value_polynomial(part)->terms : NULL;
    const bool needs_brackets =
        terms && (terms->count > 1 ||
                  (is_divisor && (terms->width > 1 || !number_is(terms->coefficients[0], 1))));
    text_append(text, needs_brackets ? "(" : "");
    TRY(value_print(context, part, PRINT_PLAIN, text));
    text_append(text, needs_brackets ? ")" : "");
    return STATUS_OK;
}

Status fraction_print(Context *context, Value top, Value bottom, Text *text) {
    TRY(print_part(context, top, false, text));
    text_append(text, "/");
    return print_part(context, bottom, true, text);
}
