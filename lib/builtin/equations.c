/* Solutions of equations in integers, and two more functions of a modulus. */
#include "builtin/builtin.h"
#include "domain/integers.h"
#include "modular/all_roots.h"
#include "modular/fibonacci.h"

static Status rootsmod_any(const Call *call, Value *out) {
    LOCAL_INTEGERS(roots);
    LOCAL_MPZ(a);
    TRY(integer_residue(call->context, call->arguments[0], ARGUMENT_MPZ(call, 2), a));
    TRY(all_roots(call->context, &roots, a, ARGUMENT_MPZ(call, 1), ARGUMENT_MPZ(call, 2)));
    *out = list_new(roots.count);
    for (size_t i = 0; i < roots.count; i++)
        list_push(*out, value_take_mpz(roots.items[i]));
    return STATUS_OK;
}

/** rootsmod(a, k, m)
 * elsewhere: nthroot_mod PowerModList
 * keywords: modular roots
 * topic: primes
 * summary: every x from 0 to m-1 with x^k = a modulo m
 * see: sqrtmod dlog powmod
 *
 * They ascend, and the list may be empty. k >= 0, m need not be prime, and a need not be coprime to it.
 *
 * It factors m. Modulo each prime power, one root comes from logarithms in the subgroups whose orders
 * share a prime with k, and the rest from a root of unity.
 *
 * > rootsmod(11, 4, 14)
 * [3, 11]
 * > rootsmod(1, 3, 1e9+9)
 * [1, 115381398, 884618610]
 * > rootsmod(2, 3, 7)
 * []
 */
const Builtin builtin_rootsmod = {.signature = "Znp", .any = rootsmod_any};

static Status twosquares_exact(const Call *call, Value *out) {
    mpz_srcptr n = ARGUMENT_MPZ(call, 0);
    LOCAL_INTEGERS(sides);
    LOCAL_MPZ(other);
    if (mpz_sgn(n) > 0)
        TRY(all_two_squares(call->context, &sides, n));
    else
        integers_extend(&sides, mpz_sgn(n) == 0);
    *out = list_new(sides.count);
    for (size_t i = 0; i < sides.count; i++) {
        mpz_set(other, n);
        mpz_submul(other, sides.items[i], sides.items[i]);
        mpz_sqrt(other, other);
        list_push(*out, list_pair(value_take_mpz(sides.items[i]), value_take_mpz(other)));
    }
    return STATUS_OK;
}

/** twosquares(n)
 * elsewhere: PowersRepresentations
 * keywords: sum of two squares, Gaussian integers
 * topic: primes
 * summary: every [a, b] with a^2 + b^2 = n and 0 <= a <= b
 * see: sqrtmod pell factor
 *
 * They ascend, and the list may be empty. Its length is OEIS A000161.
 *
 * It factors n, splits each prime 4j + 1 into Gaussian integers by Cornacchia's method, and
 * multiplies those in every way.
 *
 * > twosquares(325)
 * [[1, 18], [6, 17], [10, 15]]
 * > twosquares(21)
 * []
 */
const Builtin builtin_twosquares = {.signature = "z", .exact = twosquares_exact};

static Status kronecker_exact(const Call *call, Value *out) {
    *out = value_word(mpz_kronecker(ARGUMENT_MPZ(call, 0), ARGUMENT_MPZ(call, 1)));
    return STATUS_OK;
}

/** kronecker(a, n)
 * elsewhere: KroneckerSymbol
 * topic: primes
 * summary: the Kronecker symbol (a/n)
 * see: jacobi sqrtmod
 *
 * `jacobi`, extended to every integer n so that it stays multiplicative in n. (a/2) is 0 for an even
 * a, 1 if a is 1 or 7 modulo 8, and else -1. (a/-1) is -1 for a negative a, and else 1. (a/0) is 1 if
 * a is 1 or -1, and else 0.
 *
 * It costs what a gcd does.
 *
 * > kronecker(5, 8)
 * -1
 * > [kronecker(-4, n) for n in 1..8]
 * [1, 0, -1, 0, 1, 0, -1, 0]
 */
const Builtin builtin_kronecker = {.signature = "zz", .exact = kronecker_exact};

static Status pisano_exact(const Call *call, Value *out) {
    LOCAL_MPZ(period);
    TRY(fibonacci_least_period(call->context, ARGUMENT_MPZ(call, 0), period));
    *out = value_take_mpz(period);
    return STATUS_OK;
}

/** pisano(m)
 * keywords: period of the Fibonacci numbers
 * topic: primes
 * summary: the period of the Fibonacci numbers modulo m
 * see: fib order
 *
 * For positive m. It is at most 6m. OEIS A001175.
 *
 * It factors m, and p - 1 or p + 1 for each of its primes.
 *
 * > [pisano(m) for m in 1..10]
 * [1, 3, 8, 6, 20, 24, 16, 12, 24, 60]
 * > pisano(1e9+7)
 * 2000000016
 */
const Builtin builtin_pisano = {.signature = "p", .exact = pisano_exact};
