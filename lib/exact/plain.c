/* The exact back end on plain GMP. */
#include "base/word.h"
#include "exact/decimal.h"
#include "exact/divide.h"
#include "exact/factorial.h"
#include "exact/fibonacci.h"
#include "exact/multiply.h"
#include "exact/product.h"
#include "exact/splitting.h"

#include <math.h>

void big_mul(Context *context, mpz_ptr out, mpz_srcptr a, mpz_srcptr b) {
    (void)context;
    mpz_mul(out, a, b);
}
Cost big_mul_cost(const Context *context, double bits) {
    (void)context;
    return (Cost){bits, bits, bits * 1e-9};
}
Status big_pow(Context *context, mpz_ptr out, mpz_srcptr base, uint64_t exponent) {
    TRY(context_afford(
        context, big_mul_cost(context, (double)exponent * (double)(mpz_sizeinbase(base, 2) - 1))));
    mpz_pow_ui(out, base, exponent);
    return STATUS_OK;
}
void big_divide(Context *context, mpz_ptr quotient, mpz_ptr remainder, mpz_srcptr dividend,
                mpz_srcptr divisor) {
    (void)context;
    LOCAL_MPZ(spare);
    mpz_fdiv_qr(quotient ? quotient : spare, remainder ? remainder : spare, dividend, divisor);
}
void big_sqrt(Context *context, mpz_ptr root, mpz_srcptr n) {
    (void)context;
    mpz_sqrt(root, n);
}
Status decimal_append(Context *context, Text *text, mpz_srcptr number) {
    (void)context;
    const size_t start = text->length;
    text_truncate(
        text,
        start + strlen(mpz_get_str(text_extend(text, mpz_sizeinbase(number, 10) + 2), 10, number)));
    return STATUS_OK;
}
#define PRINTED(call)                                                                              \
    LOCAL_MPZ(out);                                                                                \
    TRY(call);                                                                                     \
    return decimal_append(context, text, out)
Status power_decimal(Context *context, Text *text, mpz_srcptr base, uint64_t exponent) {
    PRINTED(big_pow(context, out, base, exponent));
}
Status split_sum(Context *context, mpz_ptr p, mpz_ptr q, mpz_ptr t, SplitTerm term,
                 const void *state, uint64_t first, uint64_t end) {
    LOCAL_MPZ(p1);
    LOCAL_MPZ(p2);
    LOCAL_MPZ(q2);
    LOCAL_MPZ(t2);
    if (end <= first) {
        mpz_set_ui(p1, 1);
        mpz_set_ui(q, 1);
        mpz_set_ui(t, 0);
    } else if (end - first == 1) {
        term(state, first, p1, q, t);
    } else {
        const uint64_t middle = first + (end - first) / 2;
        TRY(split_sum(context, p1, q, t, term, state, first, middle));
        TRY(split_sum(context, p2, q2, t2, term, state, middle, end));
        mpz_mul(t, t, q2);
        mpz_addmul(t, p1, t2);
        mpz_mul(q, q, q2);
        mpz_mul(p1, p1, p2);
    }
    if (p)
        mpz_swap(p, p1);
    return STATUS_OK;
}
Status product_of_words(Context *context, mpz_ptr out, const uint64_t *words, size_t count) {
    if (count < 2) {
        mpz_set_ui(out, count ? words[0] : 1);
        return STATUS_OK;
    }
    LOCAL_MPZ(right);
    TRY(product_of_words(context, out, words, count / 2));
    TRY(product_of_words(context, right, words + count / 2, count - count / 2));
    mpz_mul(out, out, right);
    return STATUS_OK;
}
Status product_of_numbers(Context *context, mpz_ptr out, mpz_srcptr factors, size_t count) {
    if (count < 2) {
        if (count)
            mpz_set(out, factors);
        else
            mpz_set_ui(out, 1);
        return STATUS_OK;
    }
    LOCAL_MPZ(left);
    LOCAL_MPZ(right);
    TRY(product_of_numbers(context, left, factors, count / 2));
    TRY(product_of_numbers(context, right, factors + count / 2, count - count / 2));
    mpz_mul(out, left, right);
    return STATUS_OK;
}
Status product_of_powers(Context *context, mpz_ptr out, const WordPower *powers, size_t count) {
    if (count < 2) {
        mpz_set_ui(out, count ? powers->base : 1);
        return big_pow(context, out, out, count ? powers->exponent : 1);
    }
    LOCAL_MPZ(right);
    TRY(product_of_powers(context, out, powers, count / 2));
    TRY(product_of_powers(context, right, powers + count / 2, count - count / 2));
    mpz_mul(out, out, right);
    return STATUS_OK;
}
Status product_of_progression(Context *context, mpz_ptr out, mpz_srcptr first, mpz_srcptr step,
                              uint64_t count) {
    if (count < 2) {
        if (count)
            mpz_set(out, first);
        else
            mpz_set_ui(out, 1);
        return STATUS_OK;
    }
    TRY(context_afford(context, (Cost){.bits = (double)count * log2((double)count)}));
    LOCAL_MPZ(left);
    LOCAL_MPZ(right);
    mpz_set(right, first);
    mpz_addmul_ui(right, step, count / 2);
    TRY(product_of_progression(context, left, first, step, count / 2));
    TRY(product_of_progression(context, right, right, step, count - count / 2));
    mpz_mul(out, left, right);
    return STATUS_OK;
}
Status big_factorial(Context *context, mpz_ptr out, uint64_t n) {
    TRY(context_afford(context, (Cost){.bits = (double)n * log2((double)n + 1)}));
    mpz_fac_ui(out, n);
    return STATUS_OK;
}
Status big_double_factorial(Context *context, mpz_ptr out, uint64_t n) {
    TRY(context_afford(context, (Cost){.bits = (double)n * log2((double)n + 1) / 2}));
    mpz_2fac_ui(out, n);
    return STATUS_OK;
}
Status big_falling(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    LOCAL_MPZ(step);
    mpz_set_si(step, -1);
    return product_of_progression(context, out, n, step, k);
}
Status big_binomial(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    TRY(context_afford(context, (Cost){.bits = (double)k}));
    if (mpz_fits_ulong_p(n))
        mpz_bin_uiui(out, mpz_get_ui(n), k);
    else
        mpz_bin_ui(out, n, k);
    return STATUS_OK;
}
Status big_factorial_ratio(Context *context, mpz_ptr out, const FactorialPower *terms,
                           size_t count) {
    LOCAL_MPZ(below);
    LOCAL_MPZ(factor);
    mpz_set_ui(out, 1);
    mpz_set_ui(below, 1);
    for (size_t i = 0; i < count; i++) {
        mpz_ptr side = terms[i].exponent < 0 ? below : out;
        TRY(big_factorial(context, factor, terms[i].n));
        TRY(big_pow(context, factor, factor, word_magnitude(terms[i].exponent)));
        mpz_mul(side, side, factor);
    }
    mpz_divexact(out, out, below);
    return STATUS_OK;
}
Status big_fibonacci(Context *context, mpz_ptr out, int64_t n) {
    TRY(context_afford(context, (Cost){.bits = 0.7 * fabs((double)n)}));
    mpz_fib_ui(out, word_magnitude(n));
    if (n < 0 && n % 2 == 0)
        mpz_neg(out, out);
    return STATUS_OK;
}
Status big_lucas(Context *context, mpz_ptr out, int64_t n) {
    TRY(context_afford(context, (Cost){.bits = 0.7 * fabs((double)n)}));
    mpz_lucnum_ui(out, word_magnitude(n));
    if (n < 0 && n % 2 != 0)
        mpz_neg(out, out);
    return STATUS_OK;
}
Status factorial_decimal(Context *context, Text *text, uint64_t n) {
    PRINTED(big_factorial(context, out, n));
}
Status double_factorial_decimal(Context *context, Text *text, uint64_t n) {
    PRINTED(big_double_factorial(context, out, n));
}
Status falling_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k) {
    PRINTED(big_falling(context, out, n, k));
}
Status binomial_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k) {
    PRINTED(big_binomial(context, out, n, k));
}
Status factorial_ratio_decimal(Context *context, Text *text, const FactorialPower *terms,
                               size_t count) {
    PRINTED(big_factorial_ratio(context, out, terms, count));
}
Status fibonacci_decimal(Context *context, Text *text, int64_t n) {
    PRINTED(big_fibonacci(context, out, n));
}
Status lucas_decimal(Context *context, Text *text, int64_t n) {
    PRINTED(big_lucas(context, out, n));
}
