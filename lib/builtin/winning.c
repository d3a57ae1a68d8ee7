/* The count of winning Nim positions. */
#include "builtin/falling.h"

#include "domain/integers.h"

#include "exact/count_sizes.h"
#include "exact/winning.h"
#include "modular/winning.h"

#include <math.h>

static Value pile_count(const Call *call) {
    return call->arguments[call->count - 1];
}

/* Nearly all of the falling(2^n - 1, k) positions are wins. */
static double winning_bits(const Call *call) {
    if (winning_is_zero(ARGUMENT_MPZ(call, 0), AS_MPZ(pile_count(call))))
        return 0;
    const double n = call_double(call, 0), k = call_double(call, call->count - 1);
    return n > 900 ? n * k : arrangement_bits(fmax(0, exp2(n) - 1 - k), k);
}

static Status winning_exact(const Call *call, Value *out) {
    LOCAL_MPZ(result);
    if (!winning_is_zero(ARGUMENT_MPZ(call, 0), AS_MPZ(pile_count(call)))) {
        int64_t n, k;
        TRY(call_word(call, 0, &n));
        TRY(call_word(call, call->count - 1, &k));
        TRY(big_winning(call->context, result, (uint64_t)n, (uint64_t)k));
    }
    *out = value_take_mpz(result);
    return STATUS_OK;
}

/* The formula needs 2^n only as a residue, so it takes over where n cannot be built. */
static Status build_or_pass(const Call *call, Value integer, mpz_ptr out) {
    const Status status = build_integer(call->context, integer, out);
    return status == STATUS_TOO_LARGE ? STATUS_UNABLE : status;
}

static Status winning_mod_hook(const Call *call, Modulus *modulus, mpz_ptr residue) {
    LOCAL_MPZ(n);
    LOCAL_MPZ(k);
    TRY(build_capped(call->context, pile_count(call), modulus->m, k));
    if (mpz_cmp(k, modulus->m) == 0) { /* k! divides the result */
        mpz_set_ui(residue, 0);
        return STATUS_OK;
    }
    TRY(build_or_pass(call, call->arguments[0], n));
    return winning_mod(call->context, modulus, n, k, residue);
}

static Status winning_padic_hook(const Call *call, Modulus *power, Padic *out) {
    LOCAL_MPZ(n);
    LOCAL_MPZ(k);
    TRY(build_or_pass(call, call->arguments[0], n));
    TRY(build_or_pass(call, pile_count(call), k));
    return winning_padic(call->context, power, n, k, out);
}

/** W(n)
 * W(n, k)
 * topic: core
 * summary: the number of Nim positions with distinct piles that the first player wins
 * see: nim binom falling
 *
 * Counts the ordered lists of k different piles, each from 1 to 2^n - 1, whose nim-sum is not 0.
 * Without k there are n piles. With N = 2^n and h = floor(k/2), a character sum over GF(2)^n gives,
 * for n >= 1:
 *
 *     W(n, k) = k! (N-1)/N (binom(N-1, k) - (-1)^ceil(k/2) binom(N/2-1, h))
 *
 * `W(0)` is 0. Under `mod` this is three range products, each in time about sqrt(k) log k, and n may
 * have any size. Any modulus will do, even ones included.
 *
 * > [W(n) for n in 0..5]
 * [0, 1, 6, 168, 30240, 19764360]
 * > W(4, 7)
 * 30240000
 * > W(1e7) mod 1e9+7
 * 253223948
 * > approx(W(100), 12)
 * 1.99506311688e3010
 */
const Builtin builtin_W = {
    .signature = "N|N",
    .bits = winning_bits,
    .exact = winning_exact,
    .mod = winning_mod_hook,
    .padic = winning_padic_hook,
    .formula = "W(n) = W(n, n); "
               "W(n, k) = if n == 0 or k == 0 then 0 else k! * (2^n - 1) / 2^n * "
               "(binom(2^n - 1, k) - (-1)^((k + 1) // 2) * binom(2^(n - 1) - 1, k // 2))"};
