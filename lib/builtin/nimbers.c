/* The minimum excludant, and the arithmetic of nimbers. */
#include "builtin/builtin.h"
#include "games/nimber.h"

/* Small items are bits. The others are kept until the count is known, since the mex is no larger. */
typedef struct {
    const Call *call;
    uint64_t small;
    uint64_t *others;
    size_t count, capacity;
} Excluded;

static void excluded_clear(Excluded *excluded) {
    memory_free(excluded->others);
}

static Status exclude(void *state, Value item) {
    Excluded *excluded = state;
    Context *context = excluded->call->context;
    if (item.tag != VALUE_WORD || item.word < 0) {
        LOCAL_VALUE(exact);
        TRY(value_exact(context, item, &exact));
        item = value_plain(exact);
        if (!value_is_integer(item) || value_sign(item) < 0)
            return CALL_FAIL(excluded->call, STATUS_UNDEFINED,
                             "each item must be an integer that is not negative, but one is %s",
                             BRIEF(item));
        if (item.tag != VALUE_WORD)
            return STATUS_OK;
    }
    if (item.word < 64) {
        excluded->small |= (uint64_t)1 << item.word;
        return STATUS_OK;
    }
    if (excluded->count == excluded->capacity) {
        TRY(list_afford(context, (double)excluded->count));
        excluded->others = memory_reserve(excluded->others, &excluded->capacity,
                                          excluded->count + 16, sizeof(uint64_t));
    }
    excluded->others[excluded->count++] = (uint64_t)item.word - 64;
    return STATUS_OK;
}

static Status mex_exact(const Call *call, Value *out) {
    TRY(sequence_afford_walk(call->context, call->arguments[0]));
    SCOPED(excluded_clear) Excluded excluded = {.call = call};
    TRY(sequence_walk(call->context, call->arguments[0], NULL, exclude, &excluded));
    if (~excluded.small) {
        *out = value_word(__builtin_ctzll(~excluded.small));
        return STATUS_OK;
    }
    LOCAL_ARRAY(bool, seen, excluded.count + 1);
    for (size_t i = 0; i < excluded.count; i++)
        if (excluded.others[i] < excluded.count)
            seen[excluded.others[i]] = true;
    int64_t missing = 0;
    while (seen[missing])
        missing++;
    *out = value_word(64 + missing);
    return STATUS_OK;
}

/** mex(items...)
 * topic: games
 * summary: the least integer from 0 up that is not among the items
 * see: grundy game xor
 *
 * The minimum excludant. The items are integers, 0 or more, given as arguments or as one list,
 * range or generator. The Grundy value of a position is the mex of the values that it can move to.
 *
 * > mex(0, 1, 3)
 * 2
 * > mex()
 * 0
 * > g(n) = mex(g(n - s) for s in [1, 3, 4] if s <= n); [g(n) for n in 0..7]
 * [0, 1, 0, 1, 2, 3, 2, 0]
 */
const Builtin builtin_mex = {.signature = "...", .exact = mex_exact};

static Status nimmul_exact(const Call *call, Value *out) {
    LOCAL_MPZ(product);
    TRY(nimber_multiply(call->context, product, ARGUMENT_MPZ(call, 0), ARGUMENT_MPZ(call, 1)));
    *out = value_take_mpz(product);
    return STATUS_OK;
}

/** nimmul(a, b)
 * topic: games
 * summary: the product of two nimbers
 * see: niminv xor mex
 *
 * With xor as addition, this product makes the integers from 0 up a field (OEIS A051775). Those
 * below 2^2^k are a subfield for each k. It is the Grundy value of a coin at (a, b) in Turning
 * Corners. The numbers may be of any size: n bits take about n^1.6 log n steps.
 *
 * > nimmul(8, 8)
 * 13
 * > nimmul(2^64, 2^64) == 2^64 + 2^63
 * true
 */
const Builtin builtin_nimmul = {.signature = "nn", .exact = nimmul_exact};

static Status niminv_exact(const Call *call, Value *out) {
    LOCAL_MPZ(inverse);
    TRY(nimber_invert(call->context, inverse, ARGUMENT_MPZ(call, 0)));
    *out = value_take_mpz(inverse);
    return STATUS_OK;
}

/** niminv(a)
 * topic: games
 * summary: the inverse of a nimber
 * see: nimmul
 *
 * The b with `nimmul(a, b)` equal to 1 (OEIS A051917), for a positive integer a of any size. It costs
 * about two products.
 *
 * > niminv(4)
 * 15
 * > niminv(0)
 * ! 3 positive
 */
const Builtin builtin_niminv = {.signature = "p", .exact = niminv_exact};
