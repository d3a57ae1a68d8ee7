/* Generating functions and linear recurrences. */
#include "series/series.h"
#include "builtin/builtin.h"
#include "builtin/series_calculus.h"
#include "domain/deferred.h"
#include "domain/padic_domain.h"
#include "domain/residue.h"
#include "series/dirichlet.h"
#include "series/linear_recurrence.h"
#include "value/bundle.h"

/* Up to this precision, residues are tried in place of p-adic numbers. */
enum { RESIDUE_LIMBS = 4 };

/* Gives a number of the domain, or a list of them. */
typedef Status (*SeriesReader)(const Call *call, Domain *domain, Value *out);

typedef struct {
    Domain *residues;
    const Modulus *power;
} PadicConversion;

static Status residue_to_padic(Context *context, void *state, Value number, Value *out) {
    const PadicConversion *conversion = state;
    if (value_is_rational(number)) {
        *out = value_retain(number);
        return STATUS_OK;
    }
    LOCAL_MPZ(residue);
    TRY(residue_to_mpz(context, conversion->residues, number, residue));
    *out = padic_value_new();
    padic_from_residue(conversion->power, value_padic(*out), residue);
    return STATUS_OK;
}

/* P-adic numbers have no fast product, and the division that called for them often lies outside. */
static Status read_padic(const Call *call, SeriesReader read, Value *out) {
    const Modulus *power = ((const PadicDomain *)call->domain)->power;
    if (mpz_size(power->m) > RESIDUE_LIMBS)
        return read(call, call->domain, out);
    SCOPED(residue_domain_clear)
    ResidueDomain residues = residue_domain(call->context, power->m, 0);
    LOCAL_VALUE(result);
    const Status status = read(call, &residues.domain, &result);
    if (status == STATUS_NOT_UNIT)
        return read(call, call->domain, out);
    TRY(status);
    return map_numbers(call->context, result, &residues.domain, residue_to_padic,
                       &(PadicConversion){&residues.domain, power}, out);
}

static Status read_in_domain(const Call *call, SeriesReader read, Value *out) {
    if (call->domain->key.kind == DOMAIN_PADIC)
        return read_padic(call, read, out);
    /* Factored numbers cannot be added. */
    Domain exact = domain_exact();
    return read(call, call->domain->key.kind == DOMAIN_FACTORED ? &exact : call->domain, out);
}

static Status read_coefficient(const Call *call, Domain *domain, Value *out) {
    return series_coefficient(call->context, domain,
                              &(Expansion){call->arguments[0], builtin_call, call->arguments[1]},
                              ARGUMENT_MPZ(call, 2), out);
}

static Status coeff_any(const Call *call, Value *out) {
    return read_in_domain(call, read_coefficient, out);
}

/** coeff(E, x, n)
 * elsewhere: polcoef polcoeff Coefficient SeriesCoefficient
 * keywords: generating function, coins, change
 * topic: series
 * summary: the coefficient of x^n in a power series
 * see: series linrec guess
 *
 * Reads the expression E as a power series in x, which may be any name. E may use `+ - * / ^`,
 * roots, `exp`, `log`, the circular and hyperbolic functions, `revert`, `deriv`, `integral`, `subst`, `sum`, `prod` and your own
 * functions. Parts without x may use anything, and declared symbols go into the coefficients. If any part has an
 * irrational coefficient, as `log(2 + x)` has, a list of them is of real numbers.
 *
 * E may have a pole at 0, and n may be negative. A root takes the branch that is right for small
 * positive x. `coeff` may be nested, for several variables: the inner one is expanded first. A loop
 * that asks for one coefficient after another shares one expansion.
 *
 * A sum or a product may be endless, if its formula shows that the terms start at ever higher powers,
 * or that the factors tend to 1; a run of zero terms shows nothing. A function of your own that needs
 * its own value is an equation, which is solved as iteration from 0 would, in time n log^2 n. It is
 * refused unless each coefficient follows from earlier ones. combi-language(7) has more on both.
 *
 * Under `mod` the coefficients are residues throughout. A product, quotient, root, `exp` or `log` of
 * n terms takes time n log n, which reaches 10^6 terms for a prime below 2^64. Where a step divides
 * by a factor of the modulus, as `exp` does modulo a prime below n, the answer is still right, but
 * dense series take time n^2. Two kinds stay fast for every modulus if their terms are integers: a
 * root of a polynomial, and a long product of sparse factors such as 1/(1 - x^k).
 *
 * One sparse factor takes linear time. If E is a rational function of degree d, the time is
 * d log d log n, so n may be 10^18 or more. A short sum of powers of binomials, such as
 * (1 - sqrt(1 - 4x))/(2x), reaches as far as `binom` does.
 *
 * > coeff(prod(1/(1 - x^c) for c in [1, 2, 5, 10, 20, 50, 100, 200]), x, 200)
 * 73682
 * > coeff(x/(1 - x - x^2), x, 1e18) mod 1e9+7
 * 209783453
 * > 10! * coeff(exp(exp(x) - 1), x, 10)
 * 115975
 * > coeff(coeff(1/(1 - x - y), x, 3), y, 2)
 * 10
 * > coeff((x + 1 + 1/x)^10, x, 0)
 * 8953
 * > coeff(prod(1/(1 - x^k) for k in 1..), x, 100)
 * 190569292
 * > T(x) = 1 + x*T(x)^3; coeff(T(x), x, 5)
 * 273
 */
const Builtin builtin_coeff = {
    .signature = "ebz", .series = coeff_any, .any = coeff_any, .fractional = true};

static Status read_series(const Call *call, Domain *domain, Value *out) {
    int64_t count;
    TRY(call_word(call, 2, &count));
    return series_list(call->context, domain,
                       &(Expansion){call->arguments[0], builtin_call, call->arguments[1]},
                       (size_t)count, out);
}

static Status series_any(const Call *call, Value *out) {
    return read_in_domain(call, read_series, out);
}

/** series(E, x, n)
 * elsewhere: taylor CoefficientList Ser
 * keywords: generating function, Taylor expansion
 * topic: series
 * summary: the first n coefficients of a power series
 * see: coeff guess
 *
 * The list of the coefficients of x^0 to x^(n-1) in E. It costs about as much as the last of them
 * alone, unless E is a rational function. The page of `coeff` says what E may hold, but
 * here a pole at 0 is an error.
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

static Status read_egf(const Call *call, Domain *domain, Value *out) {
    LOCAL_VALUE(terms);
    LOCAL_VALUE(factorial);
    LOCAL_VALUE(counts);
    TRY(read_series(call, domain, &terms));
    factorial = value_word(1);
    counts = list_new(value_list(terms)->count);
    for (size_t k = 0; k < value_list(terms)->count; k++) {
        Value count;
        if (k % 256 == 255)
            TRY(context_progress(call->context, "terms", (double)k, call_double(call, 2)));
        if (k > 0)
            TRY(domain_accumulate(call->context, domain, MULTIPLY, &factorial,
                                  value_word((int64_t)k)));
        TRY(domain_operate(call->context, domain, MULTIPLY, list_at(value_list(terms), k),
                           factorial, &count));
        TRY(list_append(call->context, counts, count));
    }
    *out = value_take(&counts);
    return STATUS_OK;
}

static Status egf_any(const Call *call, Value *out) {
    return read_in_domain(call, read_egf, out);
}

/** egf(E, x, n)
 * elsewhere: serlaplace
 * keywords: exponential generating function, labelled structures
 * topic: series
 * summary: the first n counts of an exponential generating function
 * see: series coeff
 *
 * The list of k! times the coefficient of x^k in E, for k from 0 to n-1. The page of `coeff` says
 * what E may hold.
 *
 * > egf(exp(exp(x) - 1), x, 7)
 * [1, 1, 2, 5, 15, 52, 203]
 * > egf(log(sum(2^binom(k, 2)*x^k/k! for k in 0..)), x, 7)
 * [0, 1, 1, 4, 38, 728, 26704]
 */
const Builtin builtin_egf = {
    .signature = "ebn", .series = egf_any, .any = egf_any, .fractional = true};

static Status revert_any(const Call *call, Value *out) {
    (void)out;
    return variable_is_no_number(call->context);
}

/** revert(E, x)
 * elsewhere: serreverse InverseSeries reversion
 * keywords: Lagrange inversion
 * topic: series
 * summary: the compositional inverse of a power series
 * see: series egf lambertw
 *
 * The series R in x for which E, with R put for x, is x. E must start with a multiple of x. The method
 * of Kinoshita and Li takes time n log^2 n for n terms, for any modulus that is prime to that multiple.
 *
 * > series(revert(x - x^2, x), x, 7)
 * [0, 1, 1, 2, 5, 14, 42]
 * > egf(revert(x*exp(-x), x), x, 6)
 * [0, 1, 2, 9, 64, 625]
 */
const Builtin builtin_revert = {.signature = "eb",
                                .series = revert_series,
                                .follows_variable = true,
                                .any = revert_any,
                                .fractional = true};

static Status read_dirichlet(const Call *call, Domain *domain, Value *out) {
    int64_t count;
    TRY(call_word(call, 2, &count));
    TRY(list_afford(call->context, 8 * (double)count));
    LOCAL_VALUE(variable);
    LOCAL_VALUE(series);
    variable = dirichlet_variable((size_t)count);
    TRY(apply_lazily(call->context, call->arguments[0], variable, &series));
    return dirichlet_coefficients(call->context, domain, series, (size_t)count, out);
}

static Status dirichlet_any(const Call *call, Value *out) {
    return read_in_domain(call, read_dirichlet, out);
}

/** dirichlet(E, s, n)
 * elsewhere: direuler
 * topic: series
 * summary: the first n coefficients of a Dirichlet series
 * see: convolve mobiustransform zeta
 *
 * The list a(1), ..., a(n) for which E is the sum of a(k)/k^s. E is made with `+ - * / ^`, finite sums
 * and products, and your own functions, from zeta(a*s + b) and from powers such as 2^(1 - s). Each
 * product or quotient takes time n log n.
 *
 * > dirichlet(zeta(s - 1)/zeta(s), s, 10)
 * [1, 1, 2, 2, 4, 2, 6, 4, 6, 4]
 * > dirichlet((1 - 2^-s)*zeta(s)^2/zeta(2s), s, 9)
 * [1, 1, 2, 0, 2, 2, 2, 0, 2]
 */
const Builtin builtin_dirichlet = {.signature = "ebp", .any = dirichlet_any, .fractional = true};

static Status read_term(const Call *call, Domain *domain, Value *out) {
    const List *c = value_list(call->arguments[0]), *a = value_list(call->arguments[1]);
    LOCAL_ITEMS(coefficients, call->arguments[0]);
    LOCAL_ITEMS(terms, call->arguments[1]);
    return linear_recurrence_term(call->context, domain,
                                  &(LinearRecurrence){coefficients, c->count, terms, a->count},
                                  ARGUMENT_MPZ(call, 2), out);
}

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
    const Status shared = shared_recurrence_term(call->context, call->domain, coefficients, given,
                                                 call->arguments[2], out);
    if (shared != STATUS_UNABLE)
        return shared;
    /* A generator can be walked only once, and the reader may run twice. */
    Call listed = *call;
    const Value arguments[] = {coefficients, given, call->arguments[2]};
    listed.arguments = arguments;
    return read_in_domain(&listed, read_term, out);
}

/** linrec(c, a, n)
 * elsewhere: LinearRecurrence
 * keywords: Kitamasa, Bostan-Mori, tribonacci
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
 * length; it works exactly, under `mod` for any modulus, and under `approx`. Modulo a word, calls for
 * consecutive n share their work, however far out they start.
 *
 * A definition of your own takes the same route: see FAST FORMS in combi-language(7).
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
