#include "builtin/falling.h"

#include "domain/compare.h"
#include "domain/deferred.h"
#include "domain/factored.h"
#include "domain/integers.h"
#include "domain/interval_domain.h"
#include "domain/rational.h"
#include "domain/residue.h"

#include "approx/factorials.h"
#include "exact/count_sizes.h"
#include "exact/factorial.h"
#include "exact/fraction_falling.h"
#include "modular/binomial.h"

#include <math.h>

/* Up to this many factors, the formula is a good way round what the hooks cannot do. */
static const double FORMULA_REACH = 1e7;

/* A call, as falling(top, count) or binom(top, count). Either may be deferred. */
typedef struct {
    Value top, count;
    bool is_zero; /* if not, the count is not negative */
    bool negated;
} FallingRun;

static void product_clear(FallingRun *product) {
    value_release(product->top);
    value_release(product->count);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_PRODUCT(name) SCOPED(product_clear) FallingRun name = {.is_zero = false}

static bool is_deferred(Value value) {
    return value.tag == VALUE_DEFERRED;
}

static Status is_less(Context *context, Value left, Value right, bool *less) {
    int order = 0;
    if (is_deferred(left) || is_deferred(right))
        TRY(compare_values(context, left, right, false, &order));
    else
        order = value_compare_rationals(left, right);
    *less = order < 0;
    return STATUS_OK;
}

Status build_capped(Context *context, Value integer, mpz_srcptr cap, mpz_ptr out) {
    LOCAL_VALUE(bound);
    bound = value_from_mpz(cap);
    bool is_below = false;
    TRY(is_less(context, integer, bound, &is_below));
    if (is_below)
        return build_integer(context, integer, out);
    mpz_set(out, cap);
    return STATUS_OK;
}

/* *left = *left op right, which waits if either does. */
static Status combine(Context *context, Operation operation, Value *left, Value right) {
    Value result;
    if (is_deferred(*left) || is_deferred(right))
        result = deferred_operation(operation, *left, right);
    else
        TRY(rational_operate(context, operation, *left, right, &result));
    value_replace(left, result);
    return STATUS_OK;
}

static Status read_product(const Call *call, unsigned shape, FallingRun *product) {
    Context *context = call->context;
    product->top = value_retain(call->arguments[0]);
    product->count = value_retain(call->arguments[1]);
    TRY(is_less(context, product->count, value_word(0), &product->is_zero));
    if (shape & SHAPE_RISING) {
        TRY(combine(context, ADD, &product->top, product->count));
        TRY(combine(context, SUBTRACT, &product->top, value_word(1)));
    }
    const bool is_natural = value_is_integer(product->top) && value_sign(product->top) >= 0;
    if (product->is_zero || !(is_natural || shape & SHAPE_COUNTS))
        return STATUS_OK;
    return is_less(context, product->top, product->count, &product->is_zero);
}

/* For an integer top: makes it positive, and a binomial's count the shorter of its two sides. */
static void normalise(FallingRun *product, unsigned shape) {
    LOCAL_MPZ(top);
    LOCAL_MPZ(rest);
    mpz_srcptr count = AS_MPZ(product->count);
    mpz_set(top, AS_MPZ(product->top));
    if (mpz_sgn(top) < 0) {
        mpz_com(top, top);
        mpz_add(top, top, count);
        product->negated = mpz_odd_p(count);
    }
    mpz_sub(rest, top, count);
    if (shape & SHAPE_DIVIDED && mpz_cmp(rest, count) < 0)
        value_replace(&product->count, value_take_mpz(rest));
    value_replace(&product->top, value_take_mpz(top));
}

/* Whether the arguments are words with 0 <= k <= x, as nearly all are. */
static bool is_plain(const Call *call, unsigned shape, uint64_t *x, uint64_t *k) {
    const Value top = call->arguments[0], count = call->arguments[1];
    if (top.tag != VALUE_WORD || count.tag != VALUE_WORD || count.word < 0 ||
        top.word < count.word || shape & SHAPE_RISING)
        return false;
    *x = (uint64_t)top.word;
    *k = (uint64_t)count.word;
    return true;
}

static Quotient plain_quotient(unsigned shape, uint64_t x, uint64_t k) {
    return (Quotient){x, x - k, shape & SHAPE_DIVIDED ? k : 0};
}

static double natural_bits(unsigned shape, double rest, double k) {
    return shape & SHAPE_DIVIDED ? selection_bits(rest, k) : arrangement_bits(rest, k);
}

/* From above. Each factor brings the denominator into both parts of the result; in a binomial, the
 * primes of the denominator cannot cancel from k!, which adds at most as much again. */
static double fraction_bits(unsigned shape, mpq_srcptr x, double k) {
    const double denominator = (double)mpz_sizeinbase(mpq_denref(x), 2);
    const double excess = (double)mpz_sizeinbase(mpq_numref(x), 2) - denominator + 1;
    const double magnitude = excess > 900 ? k * excess : natural_bits(shape, fabs(mpq_get_d(x)), k);
    const double scale = denominator > 900 ? denominator : log2(mpz_get_d(mpq_denref(x)));
    return magnitude + k * scale * (shape & SHAPE_DIVIDED ? 4 : 2);
}

double shaped_bits(const Call *call, unsigned shape) {
    uint64_t x, k;
    if (is_plain(call, shape, &x, &k))
        return natural_bits(shape, (double)(x - k), (double)k);
    LOCAL_PRODUCT(product);
    if (read_product(call, shape, &product) != STATUS_OK)
        return INFINITY;
    if (product.is_zero || value_sign(product.count) == 0)
        return 0;
    if (!value_is_integer(product.top))
        return fraction_bits(shape, AS_MPQ(product.top), value_to_double(product.count));
    normalise(&product, shape);
    const double count = value_to_double(product.count);
    if (value_bits(product.top) > 900)
        return count * value_bits(product.top) -
               (shape & SHAPE_DIVIDED && count < 1e250 ? arrangement_bits(0, count) : 0);
    LOCAL_MPZ(rest);
    mpz_sub(rest, AS_MPZ(product.top), AS_MPZ(product.count));
    return natural_bits(shape, mpz_get_d(rest), count);
}

/* False if the result, or a step on the way, does not fit a word. */
static bool small_product(unsigned shape, uint64_t x, uint64_t k, uint64_t *result) {
    const bool divided = shape & SHAPE_DIVIDED;
    k = divided && x - k < k ? x - k : k;
    uint64_t product = 1;
    for (uint64_t i = 1; i <= k; i++) {
        const uint128_t next = (uint128_t)product * (x - k + i);
        const uint64_t divisor = divided ? i : 1;
        if (next >> 64 >= divisor)
            return false;
        product = next >> 64 ? (uint64_t)(next / divisor) : (uint64_t)next / divisor;
    }
    *result = product;
    return true;
}

static Status read_built_product(const Call *call, unsigned shape, FallingRun *product,
                                 uint64_t *count) {
    TRY(read_product(call, shape, product));
    if (product->is_zero)
        return STATUS_OK;
    if (value_is_integer(product->top) && value_sign(product->count) > 0)
        normalise(product, shape);
    if (product->count.tag != VALUE_WORD)
        return context_afford(call->context, (Cost){.bits = INFINITY});
    *count = (uint64_t)product->count.word;
    return STATUS_OK;
}

/* Sees a zero for which an argument need not be built. */
Status shaped_any(const Call *call, unsigned shape, Value *out) {
    if (!domain_is_exact(call->domain) ||
        !(is_deferred(call->arguments[1]) ||
          (is_deferred(call->arguments[0]) && shape & SHAPE_COUNTS)))
        return STATUS_UNABLE;
    LOCAL_PRODUCT(product);
    TRY(read_product(call, shape, &product));
    if (!product.is_zero)
        return STATUS_UNABLE;
    *out = value_word(0);
    return STATUS_OK;
}

Status shaped_exact(const Call *call, unsigned shape, Value *out) {
    uint64_t x, k = 0, word;
    if (is_plain(call, shape, &x, &k)) {
        if (small_product(shape, x, k, &word)) {
            *out = value_unsigned(word);
            return STATUS_OK;
        }
        LOCAL_MPZ(result);
        TRY(shared_quotient(call->context, result, plain_quotient(shape, x, k)));
        *out = value_take_mpz(result);
        return STATUS_OK;
    }
    LOCAL_PRODUCT(product);
    TRY(read_built_product(call, shape, &product, &k));
    if (product.is_zero || k == 0) {
        *out = value_word(product.is_zero ? 0 : product.negated ? -1 : 1);
    } else if (value_is_integer(product.top)) {
        LOCAL_MPZ(result);
        TRY((shape & SHAPE_DIVIDED ? big_binomial : big_falling)(call->context, result,
                                                                 AS_MPZ(product.top), k));
        if (product.negated)
            mpz_neg(result, result);
        *out = value_take_mpz(result);
    } else {
        LOCAL_MPQ(result);
        TRY((shape & SHAPE_DIVIDED ? fraction_binomial : fraction_falling)(call->context, result,
                                                                           AS_MPQ(product.top), k));
        *out = value_take_mpq(result);
    }
    return STATUS_OK;
}

Status shaped_decimal(const Call *call, unsigned shape, Text *text) {
    LOCAL_PRODUCT(product);
    uint64_t k = 0;
    TRY(read_built_product(call, shape, &product, &k));
    if (product.is_zero || !value_is_integer(product.top))
        return STATUS_UNABLE;
    const size_t length = text->length;
    if (product.negated)
        text_append(text, "-");
    const Status status = (shape & SHAPE_DIVIDED ? binomial_decimal : falling_decimal)(
        call->context, text, AS_MPZ(product.top), k);
    if (status != STATUS_OK)
        text_truncate(text, length);
    return status;
}

typedef struct {
    Context *context;
    Value value;
} Top;

static Status reduce_top(const void *state, mpz_srcptr m, mpz_ptr residue) {
    const Top *top = state;
    if (value_is_integer(top->value)) {
        mpz_mod(residue, AS_MPZ(top->value), m);
        return STATUS_OK;
    }
    LOCAL_VALUE(modulus);
    LOCAL_VALUE(result);
    modulus = value_from_mpz(m);
    TRY(try_reduce_value(top->context, top->value, modulus, &result));
    mpz_set(residue, AS_MPZ(result));
    return STATUS_OK;
}

/* Names the factor to blame for a fraction with no residue, so that only it goes the p-adic way. */
static Status check_denominator(const Call *call, const Modulus *modulus, Value top) {
    if (top.tag != VALUE_FRACTION || call->domain->key.kind != DOMAIN_RESIDUE)
        return STATUS_OK;
    LOCAL_MPZ(shared);
    mpz_gcd(shared, mpq_denref(AS_MPQ(top)), modulus->m);
    return mpz_cmp_ui(shared, 1) == 0 ? STATUS_OK
                                      : residue_not_unit(call->context, call->domain, shared);
}

Status shaped_mod(const Call *call, unsigned shape, Modulus *modulus, mpz_ptr residue) {
    Context *context = call->context;
    uint64_t x, k;
    if (is_plain(call, shape, &x, &k))
        return (shape & SHAPE_DIVIDED ? binomial_mod : falling_mod)(
            context, modulus, WORD_AS_MPZ(x), WORD_AS_MPZ(k), residue);
    LOCAL_PRODUCT(product);
    TRY(read_product(call, shape, &product));
    if (product.is_zero) {
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    TRY(check_denominator(call, modulus, product.top));
    const Top top = {context, product.top};
    LOCAL_MPZ(count);
    if (shape & SHAPE_DIVIDED) {
        TRY(build_integer(context, product.count, count));
        if (value_is_integer(product.top))
            return binomial_mod(context, modulus, AS_MPZ(product.top), count, residue);
        return binomial_mod_of(context, modulus, (Reducible){reduce_top, &top}, count, residue);
    }
    LOCAL_MPZ(reduced);
    TRY(reduce_top(&top, modulus->m, reduced));
    TRY(build_capped(context, product.count, modulus->m, count));
    return falling_mod(context, modulus, reduced, count, residue);
}

Status shaped_padic(const Call *call, unsigned shape, Modulus *power, Padic *out) {
    Context *context = call->context;
    const bool divided = shape & SHAPE_DIVIDED;
    LOCAL_PRODUCT(product);
    TRY(read_product(call, shape, &product));
    if (product.is_zero) {
        padic_set_zero(out);
        return STATUS_OK;
    }
    LOCAL_MPZ(count);
    TRY(build_integer(context, product.count, count));
    if (is_deferred(product.top)) {
        const Reducible top = {reduce_top, &(Top){context, product.top}};
        const Status status =
            (divided ? binomial_padic_of : falling_padic_of)(context, power, top, count, out);
        /* With p in its denominator, the top has to be built. */
        if (status != STATUS_NOT_UNIT)
            return status;
    }
    LOCAL_VALUE(top);
    TRY(value_exact(context, product.top, &top));
    return (divided ? binomial_padic : falling_padic)(context, power, AS_MPQ(top), count, out);
}

Status shaped_approx(const Call *call, unsigned shape, Interval *out) {
    Context *context = call->context;
    const bool divided = shape & SHAPE_DIVIDED;
    uint64_t x, k;
    if (is_plain(call, shape, &x, &k))
        return interval_shared_quotient(context, out, plain_quotient(shape, x, k));
    LOCAL_PRODUCT(product);
    TRY(read_product(call, shape, &product));
    if (product.is_zero) {
        interval_set_si(out, 0);
        return STATUS_OK;
    }
    if (!is_deferred(product.top) && !is_deferred(product.count))
        return (divided ? interval_binomial_q : interval_falling_q)(
            context, out, AS_MPQ(product.top), AS_MPZ(product.count));
    /* The result's relative error is that of the top times the count. */
    const double factors = call_double(call, 1);
    const mpfr_prec_t precision = interval_precision(out) + guard_bits(log2(factors + 2), 1024);
    LOCAL_INTERVAL(top, precision);
    LOCAL_INTERVAL(count, precision);
    TRY(enclose_value(context, product.top, top));
    TRY(enclose_value(context, product.count, count));
    TRY((divided ? interval_binomial : interval_falling)(context, out, top, count));
    return interval_is_unknown(out) && factors <= FORMULA_REACH ? STATUS_UNABLE : STATUS_OK;
}

Status shaped_factored(const Call *call, unsigned shape, Value *out) {
    LOCAL_PRODUCT(product);
    TRY(read_product(call, shape, &product));
    if (product.is_zero)
        *out = value_word(0);
    else if (!value_is_integer(product.top) || !value_is_integer(product.count))
        return STATUS_UNABLE;
    else
        *out = (shape & SHAPE_DIVIDED ? factored_binomial : factored_falling)(
            AS_MPZ(product.top), AS_MPZ(product.count));
    return STATUS_OK;
}
