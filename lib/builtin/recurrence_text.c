#include "builtin/recurrence_text.h"

#include "symbolic/sparse.h"
#include "value/print.h"

static int leading_sign(Value polynomial) {
    return value_sign(value_is_polynomial(polynomial)
                          ? value_polynomial(polynomial)->terms.coefficients[0]
                          : polynomial);
}

/* In brackets if it has one of the signs. */
static Status write_signed(Context *context, Text *text, Value polynomial, int sign,
                           const char *signs) {
    Domain exact = domain_exact();
    LOCAL_VALUE(shown);
    LOCAL_TEXT(own);
    TRY(domain_operate(context, &exact, MULTIPLY, polynomial, value_word(sign), &shown));
    TRY(value_print(context, shown, PRINT_PLAIN, &own));
    text_printf(text, strpbrk(own.bytes, signs) ? "(%s)" : "%s", own.bytes);
    return STATUS_OK;
}

static bool is_unit(Value polynomial) {
    return number_is(polynomial, 1) || number_is(polynomial, -1);
}

Status write_recurrence(Context *context, Text *text, const char *name, Value n, const Value *p,
                        size_t order, Value extra) {
    const int sign = leading_sign(p[0]);
    LOCAL_TEXT(sum);
    size_t count = 0;
    for (size_t i = 1; i <= order; i++) {
        const int own = leading_sign(p[i]);
        if (own == 0)
            continue;
        text_append(&sum, sign * own > 0 ? (count ? " + " : "") : (count ? " - " : "-"));
        count++;
        if (!is_unit(p[i])) {
            TRY(write_signed(context, &sum, p[i], own, " "));
            text_append(&sum, "*");
        }
        text_printf(&sum, "%s(%s-%zu)", name, symbol_name(n), i);
    }
    const bool divides = !is_unit(p[0]) && (count > 0 || !number_is(extra, 0));
    if (count == 0)
        TRY(write_signed(context, &sum, extra, sign, divides ? " " : ""));
    text_printf(text, divides && count > 1 ? "%s(%s) = (%s)" : "%s(%s) = %s", name, symbol_name(n),
                sum.bytes);
    if (!divides)
        return STATUS_OK;
    text_append(text, "/");
    return write_signed(context, text, p[0], sign, " *");
}
