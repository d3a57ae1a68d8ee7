/* The real roots of a polynomial, and those modulo a prime. */
#include "domain/deferred.h"
#include "domain/rational.h"
#include "domain/sorting.h"
#include "symbolic/bracket.h"
#include "symbolic/sparse.h"
#include "value/order.h"

#include <math.h>

typedef struct {
    Context *context;
    RootCurve curve;
    Value roots;
    int sign; /* the search is of f(sign x) */
    Status status;
} RootSearch;

static bool goes_on(void *state) {
    RootSearch *search = state;
    search->status = context_progress(search->context, "isolating roots", 0, 0);
    return search->status == STATUS_OK;
}

static void note_root(void *state, mpz_srcptr c, int64_t scale) {
    const RootSearch *search = state;
    Value ends[2];
    for (unsigned i = 0; i < 2; i++) {
        LOCAL_MPQ(end);
        mpz_add_ui(mpq_numref(end), c, i);
        mpz_mul_si(mpq_numref(end), mpq_numref(end), search->sign);
        (scale >= 0 ? mpq_mul_2exp : mpq_div_2exp)(end, end, word_magnitude(scale));
        ends[search->sign > 0 ? i : 1 - i] = value_take_mpq(end);
    }
    list_push(search->roots, deferred_root(search->curve, ends[0], ends[1]));
    value_release(ends[0]);
    value_release(ends[1]);
}

/* For a x + b, or an irreducible a x^2 + b x + c, whose roots are then known as square roots. */
static Status add_simple_roots(Context *context, RootCurve curve, Value roots) {
    Domain exact = domain_exact();
    LOCAL_VALUE(list);
    TRY(polynomial_coefficients(context, &exact, curve.function, curve.symbol, &list));
    const List *terms = value_list(list);
    const size_t degree = terms->count - 1;
    LOCAL_MPQ(centre);
    LOCAL_MPQ(square);
    LOCAL_MPQ(product);
    mpq_div(centre, AS_MPQ(list_at(terms, degree - 1)), AS_MPQ(list_at(terms, degree)));
    mpq_div(centre, centre, AS_MPQ(value_word(-(int64_t)degree)));
    mpq_mul(square, centre, centre);
    mpq_div(product, AS_MPQ(list_at(terms, 0)), AS_MPQ(list_at(terms, degree)));
    mpq_sub(square, square, product);
    LOCAL_VALUE(middle);
    middle = value_take_mpq(centre);
    if (degree == 1)
        list_push(roots, value_take(&middle));
    if (degree == 1 || mpq_sgn(square) < 0)
        return STATUS_OK;
    LOCAL_VALUE(radicand);
    LOCAL_VALUE(half);
    LOCAL_VALUE(radius);
    radicand = value_take_mpq(square);
    TRY(rational_operate(context, DIVIDE, value_word(1), value_word(2), &half));
    radius = deferred_power(radicand, half);
    list_push(roots, deferred_operation(SUBTRACT, middle, radius));
    list_push(roots, deferred_operation(ADD, middle, radius));
    return STATUS_OK;
}

static Status add_real_roots(Context *context, const FlintModule *flint, RootCurve curve,
                             Value roots) {
    const Sparse *terms = &value_polynomial(curve.function)->terms;
    if (terms->powers[0] <= 2)
        return add_simple_roots(context, curve, roots);
    PRIMITIVE_OF(integers, terms);
    RootSearch search = {context, curve, roots, 1, STATUS_OK};
    NOTE_METHOD(context, "Descartes's rule of signs");
    for (; search.sign >= -1; search.sign -= 2) {
        TRY(flint_outcome(context, flint->isolate(&integers.terms, &search, goes_on, note_root)));
        TRY(search.status);
        for (size_t i = 0; i < terms->count; i++)
            if (terms->powers[i] % 2)
                mpz_neg(integers.terms.coefficients[i], integers.terms.coefficients[i]);
    }
    return STATUS_OK;
}

static Status roots_modulo(Context *context, const FlintModule *flint, const Sparse *terms,
                           Value prime, Value roots) {
    PRIMITIVE_OF(integers, terms);
    TRY(reduce_content(context, integers.content, prime));
    if (terms->width == 0)
        return STATUS_OK;
    const double degree = (double)terms->powers[0], bits = value_bits(prime);
    TRY(afford_dense(context, terms, terms));
    TRY(context_afford(context, (Cost){.seconds = degree * bits * (1 + bits / 64) * 1e-6}));
    LOCAL_HARVEST(factors, 1);
    TRY(flint_outcome(context,
                      flint->linear_factors(&integers.terms, AS_MPZ(prime), &factors.sink)));
    for (size_t i = 0; i < factors.count; i++) {
        Value root = value_word(0);
        if (factors.items[i].count > 1)
            TRY(rational_operate(context, SUBTRACT, prime, factors.items[i].coefficients[1],
                                 &root));
        list_push(roots, root);
    }
    return STATUS_OK;
}

Status polynomial_roots(Context *context, Value polynomial, Value prime, Value *out) {
    LOCAL_VALUE(names);
    LOCAL_VALUE(roots);
    LOCAL_VALUE(factors);
    LOCAL_VALUE(symbols);
    const FlintModule *flint = NULL;
    names = names_with((Value){.tag = VALUE_NONE}, polynomial);
    SPARSE_OVER(terms, polynomial, names);
    assert(terms.width <= 1 && terms.count > 0);
    if (terms.width > 0)
        TRY(need_flint(context, "finding the roots of a polynomial", &flint));
    roots = list_new(4);
    if (prime.tag) {
        TRY(roots_modulo(context, flint, &terms, prime, roots));
    } else if (flint) {
        symbols = symbolic_symbols(polynomial);
        TRY(symbolic_factor(context, polynomial, prime, &factors));
        for (size_t i = 0; i < value_list(factors)->count; i++) {
            const RootCurve curve = {list_at(value_list(list_at(value_list(factors), i)), 0),
                                     list_at(value_list(symbols), 0)};
            if (value_is_polynomial(curve.function))
                TRY(add_real_roots(context, flint, curve, roots));
        }
    }
    return sort_values(context, roots, out);
}
