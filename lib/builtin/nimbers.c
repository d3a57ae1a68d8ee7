/* The minimum excludant, and the arithmetic of nimbers. */
#include "builtin/builtin.h"
#include "games/nimber.h"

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
const Builtin builtin_mex = {.signature = "...", TOTAL_HOOKS(TOTAL_MEX)};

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
