/* guess, and how its rules are written down. */
#include "exact/guess.h"
#include "builtin/dispatch.h"
#include "exact/decimal.h"

/* A polynomial in n, with integer coefficients. */
typedef struct {
    const BigPoly *coefficients;
    size_t first, stride;
} Polynomial;

static size_t polynomial_length(Polynomial p) {
    size_t length = 0;
    for (size_t j = 0; p.first + j * p.stride < p.coefficients->count; j++)
        if (mpz_sgn(p.coefficients->terms[p.first + j * p.stride]) != 0)
            length = j + 1;
    return length;
}

static mpz_srcptr coefficient_of(Polynomial p, size_t power) {
    return p.coefficients->terms[p.first + power * p.stride];
}

static int leading_sign(Polynomial p) {
    const size_t length = polynomial_length(p);
    return length ? mpz_sgn(coefficient_of(p, length - 1)) : 0;
}

static size_t term_count(Polynomial p) {
    size_t count = 0;
    for (size_t j = polynomial_length(p); j--;)
        count += mpz_sgn(coefficient_of(p, j)) != 0;
    return count;
}

static bool is_unit(Polynomial p) {
    return polynomial_length(p) == 1 && mpz_cmpabs_ui(coefficient_of(p, 0), 1) == 0;
}

static void write_sign(Text *text, int sign, bool is_first) {
    text_append(text, sign > 0 ? (is_first ? "" : " + ") : (is_first ? "-" : " - "));
}

/* Writes p times `sign`, highest power first. */
static Status write_polynomial(Context *context, Text *text, Polynomial p, int sign,
                               bool in_brackets) {
    const size_t length = polynomial_length(p);
    LOCAL_MPZ(magnitude);
    text_append(text, in_brackets ? "(" : "");
    for (size_t j = length; j--;) {
        if (mpz_sgn(coefficient_of(p, j)) == 0)
            continue;
        write_sign(text, sign * mpz_sgn(coefficient_of(p, j)), j + 1 == length);
        mpz_abs(magnitude, coefficient_of(p, j));
        if (j == 0 || mpz_cmp_ui(magnitude, 1) != 0) {
            TRY(decimal_append(context, text, magnitude));
            text_append(text, j > 0 ? "*" : "");
        }
        text_append(text, j > 0 ? "n" : "");
        if (j > 1)
            text_printf(text, "^%zu", j);
    }
    text_append(text, in_brackets ? ")" : "");
    return STATUS_OK;
}

static Polynomial factor_of(const Rule *rule, size_t index) {
    return (Polynomial){&rule->factors, index, rule->order + 1};
}

/* The earlier terms with their factors, all times `sign`. `count` says how many there were. */
static Status write_earlier_terms(Context *context, Text *text, const Rule *rule, int sign,
                                  size_t *count) {
    for (size_t i = 1; i <= rule->order; i++) {
        const Polynomial factor = factor_of(rule, i);
        if (leading_sign(factor) == 0)
            continue;
        write_sign(text, sign * leading_sign(factor), ++*count == 1);
        if (!is_unit(factor)) {
            TRY(write_polynomial(context, text, factor, leading_sign(factor),
                                 term_count(factor) > 1));
            text_append(text, "*");
        }
        text_printf(text, "a(n-%zu)", i);
    }
    return STATUS_OK;
}

/* A rule has earlier terms or an extra polynomial, never both. */
static Status write_general_clause(Context *context, Text *text, const Rule *rule) {
    const Polynomial divisor = factor_of(rule, 0), extra = {&rule->extra, 0, 1};
    const int sign = leading_sign(divisor);
    LOCAL_TEXT(sum);
    size_t count = term_count(extra);
    TRY(count > 0 ? write_polynomial(context, &sum, extra, sign, false)
                  : write_earlier_terms(context, &sum, rule, sign, &count));
    const bool divides = count > 0 && !is_unit(divisor), groups = divides && count > 1;
    text_append(text, groups ? "a(n) = (" : "a(n) = ");
    text_append(text, count > 0 ? text_string(&sum) : "0");
    text_append(text, groups ? ")/" : divides ? "/" : "");
    if (!divides)
        return STATUS_OK;
    const size_t length = polynomial_length(divisor);
    const bool is_bare =
        length == 1 ||
        (term_count(divisor) == 1 && mpz_cmpabs_ui(coefficient_of(divisor, length - 1), 1) == 0);
    return write_polynomial(context, text, divisor, sign, !is_bare);
}

/* The rule was found for the terms times `scale`, which matters only to its extra polynomial. */
static void remove_scale(Rule *rule, mpz_srcptr scale) {
    if (rule->extra.count == 0)
        return;
    mpz_ptr divisor = rule->factors.terms[0];
    LOCAL_MPZ(shared);
    mpz_mul(divisor, divisor, scale);
    mpz_set(shared, divisor);
    for (size_t j = 0; j < rule->extra.count; j++)
        mpz_gcd(shared, shared, rule->extra.terms[j]);
    mpz_divexact(divisor, divisor, shared);
    for (size_t j = 0; j < rule->extra.count; j++)
        mpz_divexact(rule->extra.terms[j], rule->extra.terms[j], shared);
}

static Status clear_denominators(const Call *call, const List *list, BigPoly *terms,
                                 mpz_ptr scale) {
    mpz_set_ui(scale, 1);
    for (size_t i = 0; i < list->count; i++) {
        const Value item = value_plain(list_at(list, i));
        if (!value_is_rational(item))
            return CALL_FAIL(call, STATUS_UNDEFINED, "each term must be a number, but one is %s",
                             value_noun(item));
        mpz_lcm(scale, scale, mpq_denref(AS_MPQ(item)));
    }
    const double bytes = (double)list->count * (double)mpz_sizeinbase(scale, 2) / 8;
    TRY(context_afford(call->context, (Cost){.bytes = bytes}));
    for (size_t i = 0; i < list->count; i++) {
        mpq_srcptr item = AS_MPQ(value_plain(list_at(list, i)));
        mpz_divexact(terms->terms[i], scale, mpq_denref(item));
        mpz_mul(terms->terms[i], terms->terms[i], mpq_numref(item));
    }
    return STATUS_OK;
}

static Status guess_exact(const Call *call, Value *out) {
    Context *const context = call->context;
    const List *list = value_list(call->arguments[0]);
    LOCAL_BIG_POLY(terms, list->count);
    LOCAL_MPZ(scale);
    SCOPED(rule_clear) Rule rule = {0};
    TRY(clear_denominators(call, list, &terms, scale));
    TRY(guess_rule(context, &terms, &rule));
    NOTE_METHOD(context, "a rule of order %zu, confirmed by %zu spare terms", rule.order,
                rule.spare);
    remove_scale(&rule, scale);
    LOCAL_TEXT(text);
    for (size_t n = 0; n < list->count; n++) {
        if (rule_determines(&rule, n))
            continue;
        text_printf(&text, "a(%zu) = ", n);
        TRY(value_print(context, value_plain(list_at(list, n)), PRINT_PLAIN, &text));
        text_append(&text, "\n");
    }
    TRY(write_general_clause(context, &text, &rule));
    *out = context->formulas->define(&text);
    return STATUS_OK;
}

/** guess(L)
 * elsewhere: FindSequenceFunction FindLinearRecurrence find_linear_recurrence
 * keywords: next term, recurrence, Berlekamp-Massey, OEIS
 * topic: series
 * summary: a rule for a sequence, from its first terms
 * see: linrec coeff diffs
 *
 * Prints a definition of `a(n)` that gives the list from n = 0 on, and can be pasted back as input.
 * The result is also that function: `a = guess(L); a(20)`.
 * The terms may be integers or fractions. It tries a polynomial in n, then a linear recurrence with
 * constant coefficients, then one whose coefficients are polynomials in n.
 *
 * Any list fits some rule, so a rule counts only if the last terms were not needed to find it, and
 * confirm it: two of them, or three for polynomial coefficients. Otherwise the status is 4. A polynomial of
 * degree d thus takes d + 3 terms, and a recurrence of order r with constant coefficients 2r + 2.
 * The rule holds exactly for every term given. For later ones it is a guess, and not a proof.
 *
 * The search covers polynomials to degree 999, constant coefficients to order 9999, and polynomial
 * coefficients to order 20 with up to about 280 numbers in all.
 *
 * > guess([0, 1, 5, 14, 30, 55])
 * a(n) = (2*n^3 + 3*n^2 + n)/6
 * > guess([1, 3, 11, 41, 153, 571])
 * a(0) = 1
 * a(1) = 3
 * a(n) = 4*a(n-1) - a(n-2)
 * > guess([1, 1, 2, 5, 14, 42, 132, 429])
 * a(0) = 1
 * a(n) = (4*n - 2)*a(n-1)/(n + 1)
 * > f = guess([1, 1, 2, 3, 5, 8]); f(10); f(1e18 - 1) mod 1e9+7
 * 89
 * 209783453
 * > guess([2, 3, 5, 7, 11, 13, 17, 19])
 * ! 4 no polynomial
 */
const Builtin builtin_guess = {.signature = "l", .exact = guess_exact};
