#include "exact/fibonacci.h"

#include "exact/radix.h"
#include "kernel/tuning.h"

static const double LOG2_PHI = 0.6942419136306174;

/* F(k) and F(k - 1). */
typedef struct {
    Natural current, previous;
} Pair;

static void pair_free(Pair *pair) {
    natural_free(&pair->current);
    natural_free(&pair->previous);
}

static void add_small(const Target *target, Natural *x, int term) {
    const uint64_t size = word_magnitude(term);
    if (term < 0)
        limbs_sub(target->radix, x->limbs, x->count, &size, 1);
    else if (x->limbs[0] < DECIMAL_BASE - size) /* no carry in either base */
        x->limbs[0] += size;
    else
        natural_replace(x, natural_sum(target, 1, *x, 1, natural_view(&size, 1)));
    *x = natural_view(x->limbs, x->count);
}

/* From k to 2k + bit, with two squarings:
 * F(2k + 1) = 4 F(k)^2 - F(k - 1)^2 + 2 (-1)^k, and F(2k - 1) = F(k)^2 + F(k - 1)^2. */
static Status double_index(const Target *target, Pair *pair, uint64_t k, bool bit) {
    TRY(natural_multiply(target, &pair->current, pair->current));
    TRY(natural_multiply(target, &pair->previous, pair->previous));
    Pair next = {natural_sum(target, 4, pair->current, -1, pair->previous),
                 natural_sum(target, 1, pair->current, 1, pair->previous)};
    pair_free(pair);
    add_small(target, &next.current, k % 2 ? -2 : 2);
    natural_replace(bit ? &next.previous : &next.current,
                    natural_sum(target, 1, next.current, -1, next.previous));
    *pair = next;
    return STATUS_OK;
}

static Status find_pair(const Target *target, Pair *pair, uint64_t k) {
    if (!target_prefers_gmp(target, 2 * LOG2_PHI * (double)k,
                            crossovers(target->context)->fibonacci_bits)) {
        TRY(find_pair(target, pair, k / 2));
        return double_index(target, pair, k / 2, k % 2);
    }
    LOCAL_MPZ(current);
    LOCAL_MPZ(previous);
    mpz_fib2_ui(current, previous, k);
    pair->current = natural_from_binary(target, natural_view_mpz(current));
    pair->previous = natural_from_binary(target, natural_view_mpz(previous));
    return STATUS_OK;
}

/* The last doubling takes one product. With f = F(k) and g = F(k - 1), so that L(k) = f + 2g:
 *
 *     F(2k) = f L(k)                  F(2k + 1) = (2f + g)(2f - g) + 2 (-1)^k
 *     L(2k) = L(k)^2 - 2 (-1)^k       L(2k + 1) = (3f + g) L(k) - (-1)^k
 */
static Status last_step(const Target *target, Natural *out, Pair *pair, uint64_t n, bool lucas) {
    const Natural f = pair->current, g = pair->previous;
    const bool odd = n % 2;
    *out = odd && !lucas ? natural_sum(target, 2, f, -1, g) : natural_sum(target, 2, g, 1, f);
    LOCAL_NATURAL(other);
    if (odd)
        other = natural_sum(target, lucas ? 3 : 2, f, 1, g);
    TRY(natural_multiply(target, out, odd ? other : lucas ? *out : f));
    if (odd || lucas)
        add_small(target, out, (n / 2 % 2 != lucas ? -1 : 1) * (odd && lucas ? 1 : 2));
    return STATUS_OK;
}

static Status fibonacci(const Target *target, int64_t index, bool lucas) {
    const uint64_t n = word_magnitude(index);
    const bool negative = index < 0 && n % 2 == lucas, binary = target->radix == RADIX_BINARY;
    if (n > 1000)
        TRY(target_afford(target, LOG2_PHI * (double)n, 3));
    if (target_prefers_gmp(target, LOG2_PHI * (double)n,
                           crossovers(target->context)->fibonacci_bits)) {
        LOCAL_MPZ(small);
        mpz_ptr result = binary ? target->number : small;
        (lucas ? mpz_lucnum_ui : mpz_fib_ui)(result, n);
        if (negative)
            mpz_neg(result, result);
        return target_finish_mpz(target, result);
    }
    NOTE_METHOD(target->context, "index doubling%s", binary ? "" : ", built in decimal");
    SCOPED(pair_free) Pair pair = {0};
    TRY(find_pair(target, &pair, n / 2));
    LOCAL_NATURAL(result);
    TRY(last_step(target, &result, &pair, n, lucas));
    pair_free(&pair);
    target_finish(target, result, negative, 0);
    return STATUS_OK;
}

Status big_fibonacci(Context *context, mpz_ptr out, int64_t n) {
    return fibonacci(NUMBER_TARGET(context, out), n, false);
}

Status fibonacci_decimal(Context *context, Text *text, int64_t n) {
    return fibonacci(TEXT_TARGET(context, text), n, false);
}

Status big_lucas(Context *context, mpz_ptr out, int64_t n) {
    return fibonacci(NUMBER_TARGET(context, out), n, true);
}

Status lucas_decimal(Context *context, Text *text, int64_t n) {
    return fibonacci(TEXT_TARGET(context, text), n, true);
}
