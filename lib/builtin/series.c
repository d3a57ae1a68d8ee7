/* Generating functions and linear recurrences. */
#include "builtin/builtin.h"
#include "domain/linear_recurrence.h"
#include "domain/series_domain.h"

/* Factored numbers cannot be added, so they are left to the exact value. */
static Domain *working_domain(const Call *call, Domain *exact) {
    *exact = domain_exact();
    return call->domain->key.kind == DOMAIN_FACTORED ? exact : call->domain;
}

static Status coeff_any(const Call *call, Value *out) {
    Domain exact;
    return series_coefficient(call->context, working_domain(call, &exact),
                              &(Expansion){call->arguments[0], builtin_call}, ARGUMENT_MPZ(call, 2),
                              out);
}

/** coeff(E, x, n)
 * topic: series
 * summary: the coefficient of x^n in a power series
 * see: series linrec guess
 *
 * Reads the expression E as a power series in x, which may be any name. E may use `+ - * / ^`,
 * `sqrt`, `root`, `exp`, `log`, `sin`, `cos`, `tan`, `atan`, `sum`, `prod` and your own functions.
 * Parts without x may use anything. The coefficient is 0 for a negative n.
 *
 * Division by x is allowed where it cancels; a pole that is left at 0 is an error. A root takes the
 * branch that is right for small positive x. `coeff` may be nested, for several variables: the
 * inner one is expanded first.
 *
 * Under `mod` the coefficients are residues throughout. A product, quotient, root, `exp` or `log` of
 * n terms takes time n log n, which reaches 10^6 terms for a prime below 2^64. Where a step divides
 * by a factor of the modulus, as `exp` does modulo a prime below n, the answer is still right, but
 * dense series take time n^2. A sparse factor such as 1/(1 - x^k) takes linear time. If E is a
 * rational function of degree d, the time is d log d log n, so n may be 10^18 or more.
 *
 * > coeff(prod(1/(1 - x^c) for c in [1, 2, 5, 10, 20, 50, 100, 200]), x, 200)
 * 73682
 * > coeff(x/(1 - x - x^2), x, 1e18) mod 1e9+7
 * 209783453
 * > 10! * coeff(exp(exp(x) - 1), x, 10)
 * 115975
 * > coeff(coeff(1/(1 - x - y), x, 3), y, 2)
 * 10
 * > coeff(1/x, x, 3)
 * ! 3 pole
 */
const Builtin builtin_coeff = {
    .signature = "ebz", .series = coeff_any, .any = coeff_any, .fractional = true};

static Status series_any(const Call *call, Value *out) {
    int64_t count;
    Domain exact;
    TRY(call_word(call, 2, &count));
    return series_list(call->context, working_domain(call, &exact),
                       &(Expansion){call->arguments[0], builtin_call}, (size_t)count, out);
}

/** series(E, x, n)
 * topic: series
 * summary: the first n coefficients of a power series
 * see: coeff guess
 *
 * The list of the coefficients of x^0 to x^(n-1) in E. It costs about as much as the last of them
 * alone, unless E is a rational function. The page of `coeff` says what E may hold.
 *
 * > series((1 - sqrt(1 - 4x))/(2x), x, 7)
 * [1, 1, 2, 5, 14, 42, 132]
 * > series(x/(exp(x) - 1), x, 5)
 * [1, -1/2, 1/12, 0, -1/720]
 * > series((1 + x)^(10^18), x, 4) mod 1e9+7
 * [1, 49, 1176, 18424]
 */
const Builtin builtin_series = {
    .signature = "ebn", .series = series_any, .any = series_any, .fractional = true};

static Status linrec_any(const Call *call, Value *out) {
    LOCAL_VALUE(coefficients);
    LOCAL_VALUE(given);
    TRY(sequence_to_list(call->context, call->arguments[0], &coefficients));
    TRY(sequence_to_list(call->context, call->arguments[1], &given));
    const List *c = value_list(coefficients), *a = value_list(given);
    if (a->count < c->count)
        return CALL_FAIL(call, STATUS_UNDEFINED,
                         "a recurrence of order %zu needs as many first terms, but has %zu",
                         c->count, a->count);
    Domain exact;
    return linear_recurrence_term(call->context, working_domain(call, &exact),
                                  &(LinearRecurrence){c->items, c->count, a->items, a->count},
                                  ARGUMENT_MPZ(call, 2), out);
}

/** linrec(c, a, n)
 * topic: series
 * summary: term n of a linear recurrence with constant coefficients
 * see: coeff guess fib
 *
 * The list `a` holds a(0), a(1), ..., and each later term is
 *
 *     a(n) = c[0] a(n-1) + c[1] a(n-2) + ...
 *
 * `a` must be at least as long as `c`. If it is longer, the rule starts only after its last item.
 *
 * The method of Bostan and Mori takes log2 n steps, each a product of polynomials of the order's
 * length; it works exactly, under `mod` for any modulus, and under `approx`. A definition of your
 * own takes the same route if it is such a recurrence, with or without a polynomial in n added.
 *
 * > linrec([1, 1], [0, 1], 100)
 * 354224848179261915075
 * > linrec([1, 1, 1, 1, 1, 1], [1, 1, 2, 4, 8, 16], 1e18) mod 1e9+7
 * 106021903
 * > f(0) = 0; f(1) = 1; f(n) = f(n-1) + f(n-2); f(1e18) mod 1e9+7
 * 209783453
 */
const Builtin builtin_linrec = {
    .signature = "ssn", .series = linrec_any, .any = linrec_any, .fractional = true};
