/* Binomial coefficients, and falling and rising factorials. */
#include "builtin/falling.h"

#include "builtin/symbolic_call.h"
#include "modular/binomial.h"

/* Only where the result is sure to be past a word: binom(68, 34) is above 2^64. */
static Status binom_mod_pair(Context *context, Modulus *modulus, int64_t n, int64_t k,
                             uint64_t *residue) {
    if (k < 34 || n < k || n - k < 34)
        return STATUS_UNABLE;
    return binomial_mod_word(context, modulus, (uint64_t)n, (uint64_t)k, residue);
}

DEFINE_SHAPED_HOOKS(binom, SHAPE_DIVIDED)

/** binom(n, k)
 * aliases: binomial
 * elsewhere: dbinom tbinom
 * keywords: n choose k, Pascal, lattice paths
 * topic: core
 * summary: the binomial coefficient, for any integer or fraction n
 * see: choose falling multinomial pascal
 *
 * This is `falling(n, k) / k!`, the coefficient of x^k in (1 + x)^n. It is 0 for k < 0, so Pascal's
 * rule holds for all n and k; some systems instead extend it to negative k by symmetry. For a count
 * of subsets, which is 0 for a negative n too, use `choose`. OEIS A007318.
 *
 * Under `mod` it uses Lucas's theorem for a prime, a p-adic factorial for a prime power, and the
 * Chinese remainder theorem to join them. So n and k may have any size if no prime factor of the
 * modulus is far above 10^12. For other moduli the time grows like the square root of the lesser of
 * k and n - k, and the modulus need not be factored. An n too large to build is reduced instead:
 * the result has the period p^(e + floor(log_p k)) in n, modulo p^e. Loops and rows share tables of
 * factorials, so later calls cost far less than the first. Exactly and under `approx`, they step from
 * one value to the next.
 *
 * > binom(10, 3)
 * 120
 * > [binom(-4, 5), binom(1/2, 3), binom(-1, -1)]
 * [-56, 1/16, 0]
 * > binom(1e18, 1e9) mod 2^64
 * 10357543924855472128
 * > binom(2^1e18 - 1, 1000) mod 1e9+7
 * 714578503
 */
const Builtin builtin_binom = {
    .signature = "QZ",
    .symbolic = symbolic_by_formula,
    SHAPED_HOOKS(binom),
    .mod_pair = binom_mod_pair,
    .formula = "binom(n, k) = if k < 0 then 0 else prod(n - i for i in 0..k - 1) / k!"};

DEFINE_SHAPED_HOOKS(choose, SHAPE_DIVIDED | SHAPE_COUNTS)

/** choose(n, k)
 * aliases: C comb combinations nCr
 * keywords: combinations, committee, hands of cards, lottery
 * topic: core
 * summary: the number of ways to choose k things from n
 * see: binom perm multichoose subsets
 *
 * The number of subsets of size k, which is 0 unless 0 <= k <= n. In that range it equals `binom`,
 * and has the same methods and reach.
 *
 * > C(52, 5)
 * 2598960
 * > [choose(-4, 5), choose(4, 5)]
 * [0, 0]
 */
const Builtin builtin_choose = {.signature = "ZZ",
                                .symbolic = symbolic_by_formula,
                                .recipe = "choose(n, k) = binom(n, k)",
                                SHAPED_HOOKS(choose),
                                .mod_pair = binom_mod_pair};

DEFINE_SHAPED_HOOKS(perm, SHAPE_COUNTS)

/** perm(n, k)
 * aliases: P nPr
 * elsewhere: FactorialPower
 * keywords: arrangements, variations, birthday
 * topic: core
 * summary: the number of ways to arrange k things from n
 * see: falling choose permutations
 *
 * The number of sequences of k different things out of n: `n! / (n - k)!`, and 0 unless
 * 0 <= k <= n. In that range it equals `falling`, and has the same methods and reach. OEIS A008279.
 *
 * > P(5, 2)
 * 20
 * > approx(perm(365, 23) / 365^23, 4)
 * 0.4927
 */
const Builtin builtin_perm = {.signature = "ZZ",
                              .symbolic = symbolic_by_formula,
                              .recipe = "perm(n, k) = if k < 0 then 0 else falling(n, k)",
                              SHAPED_HOOKS(perm)};

DEFINE_SHAPED_HOOKS(falling, SHAPE_FALLING)

/** falling(x, k)
 * elsewhere: ff falling_factorial
 * topic: core
 * summary: the falling factorial x (x - 1) ... (x - k + 1)
 * see: rising perm binom stirling1s
 *
 * The product of k factors that fall by 1 from x, which may be negative or a fraction. It is 1 for
 * k = 0. Under `mod` it is one range product, as for `factorial`, and only the residue of x matters.
 *
 * > falling(10, 3)
 * 720
 * > falling(-1/2, 3)
 * -15/8
 * > falling(5, -1)
 * ! 3 negative
 */
const Builtin builtin_falling = {.signature = "QN",
                                 .symbolic = symbolic_by_formula,
                                 SHAPED_HOOKS(falling),
                                 .formula = "falling(x, k) = prod(x - i for i in 0..k - 1)"};

DEFINE_SHAPED_HOOKS(rising, SHAPE_RISING)

/** rising(x, k)
 * elsewhere: rf rising_factorial Pochhammer poch
 * topic: core
 * summary: the rising factorial x (x + 1) ... (x + k - 1)
 * see: falling multichoose stirling1
 *
 * The product of k factors that rise by 1 from x, also called the Pochhammer symbol. It equals
 * `falling(x + k - 1, k)`, and has the same methods and reach.
 *
 * > rising(10, 3)
 * 1320
 * > rising(1/2, 4)
 * 105/16
 */
const Builtin builtin_rising = {.signature = "QN",
                                .symbolic = symbolic_by_formula,
                                SHAPED_HOOKS(rising),
                                .formula = "rising(x, k) = prod(x + i for i in 0..k - 1)"};
