#include "modular/milestones.h"

#include "base/rent.h"
#include "modular/range_direct.h"
#include "modular/shifting.h"

#include <math.h>

enum { MIN_STRIDE = 256, MAX_STRIDE = 1 << 19, MAX_MILESTONES = 1 << 21 };

typedef struct {
    uint64_t stride, count;
    uint64_t *factorials; /* of i * stride, for i below count */
    Rent rent;
} Milestones;

static void clear_milestones(void *contents) {
    memory_free(((Milestones *)contents)->factorials);
}

static const CacheType MILESTONES = {sizeof(Milestones), clear_milestones};

/* By Wilson's theorem n! (p-1-n)! = (-1)^(n+1), so only the lower half needs milestones. */
static uint64_t folded(uint64_t n, uint64_t p) {
    return n > p / 2 ? p - 1 - n : n;
}

static Status lay(Context *context, Modulus *prime, Milestones *milestones, uint64_t stride,
                  uint64_t count) {
    NOTE_METHOD(context, "a table of every %lu-th factorial, by sample shifting", stride);
    uint64_t *factorials = memory_array(count, sizeof(uint64_t));
    LOCAL_MPZ(one);
    LOCAL_MPZ(product);
    mpz_set_ui(one, 1);
    const Status status =
        shifting_product(context, prime, one, stride, count - 1, product, factorials + 1);
    if (status != STATUS_OK) {
        memory_free(factorials);
        return status;
    }
    factorials[0] = 1;
    for (uint64_t i = 1; i < count; i++)
        factorials[i] = word_mul(factorials[i - 1], factorials[i], &prime->word);
    if (count > milestones->count)
        modulus_account(context, prime, (count - milestones->count) * sizeof(uint64_t));
    memory_free(milestones->factorials);
    *milestones = (Milestones){stride, count, factorials, {0}};
    return STATUS_OK;
}

static Status reach(Context *context, Modulus *prime, Milestones *milestones, uint64_t n,
                    uint64_t length, double seconds_without) {
    const uint64_t half = prime->word.m / 2, span = n < half / 2 ? 2 * n : half;
    uint64_t stride = MIN_STRIDE;
    while (span / stride >= MAX_MILESTONES)
        stride *= 2;
    if (stride > MAX_STRIDE || length < stride || shifting_prime_bound(stride) >= half)
        return STATUS_UNABLE;
    const uint64_t count = span / stride + 2;
    const Cost cost = shifting_cost(context, prime, stride, (double)span);
    const double bytes = (double)count * sizeof(uint64_t);
    const Price price = {context->on_trial ? INFINITY : seconds_without + cost.seconds, bytes,
                         cost.bytes + bytes};
    if (!rent_buys(context, &milestones->rent, seconds_without, price))
        return STATUS_UNABLE;
    return lay(context, prime, milestones, stride, count);
}

/* Multiplies a fraction by n!, from the nearest milestone. */
static void scale_by_factorial(const Context *context, const WordModulus *mod,
                               const Milestones *milestones, uint64_t n, uint64_t *numerator,
                               uint64_t *denominator) {
    if (folded(n, mod->m) != n) {
        scale_by_factorial(context, mod, milestones, folded(n, mod->m), denominator, numerator);
        *numerator = n % 2 ? *numerator : word_neg(*numerator, mod);
        return;
    }
    const uint64_t index = (n + milestones->stride / 2) / milestones->stride;
    const uint64_t mark = index * milestones->stride;
    if (mark <= n)
        *numerator =
            word_mul(*numerator, direct_range_product_word(context, mod, mark + 1, n - mark), mod);
    else
        *denominator =
            word_mul(*denominator, direct_range_product_word(context, mod, n + 1, mark - n), mod);
    *numerator = word_mul(*numerator, milestones->factorials[index], mod);
}

Status milestone_product(Context *context, Modulus *prime, uint64_t first, uint64_t last,
                         double seconds_without, uint64_t *out) {
    const WordModulus *mod = &prime->word;
    Milestones *milestones = modulus_attachment(prime, &MILESTONES);
    const uint64_t low = folded(first - 1, mod->m), high = folded(last, mod->m);
    const uint64_t farthest = low > high ? low : high;
    if (milestones->count == 0 || farthest >= (milestones->count - 1) * milestones->stride)
        TRY(reach(context, prime, milestones, farthest, last - first, seconds_without));
    if (last - first < milestones->stride)
        return STATUS_UNABLE;
    uint64_t numerator = 1, denominator = 1;
    scale_by_factorial(context, mod, milestones, last, &numerator, &denominator);
    scale_by_factorial(context, mod, milestones, first - 1, &denominator, &numerator);
    word_invert(denominator, mod->m, &denominator);
    *out = word_mul(numerator, denominator, mod);
    return STATUS_OK;
}
