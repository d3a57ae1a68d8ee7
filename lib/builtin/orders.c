/* Orders, logarithms and roots modulo m. */
#include "builtin/builtin.h"
#include "domain/reduce.h"
#include "modular/units.h"

/* An argument modulo the last one, which never has to be built. */
static Status residue_of(const Call *call, size_t index, mpz_ptr residue) {
    const Value argument = call->arguments[index], modulus = call->arguments[call->count - 1];
    LOCAL_VALUE(reduced);
    if (argument.tag == VALUE_DEFERRED)
        TRY(reduce_value(call->context, argument, modulus, &reduced));
    mpz_mod(residue, AS_MPZ(argument.tag == VALUE_DEFERRED ? reduced : argument), AS_MPZ(modulus));
    return STATUS_OK;
}

static Status finish(Status status, mpz_ptr result, Value *out) {
    if (status == STATUS_OK)
        *out = value_take_mpz(result);
    return status;
}

static Status order_any(const Call *call, Value *out) {
    LOCAL_MPZ(a);
    LOCAL_MPZ(order);
    TRY(residue_of(call, 0, a));
    const Status status = units_order(call->context, order, a, ARGUMENT_MPZ(call, 1));
    if (status == STATUS_UNDEFINED)
        return CALL_FAIL(call, status, "no power of %s is 1 modulo %s, since they share a factor",
                         BRIEF(call->arguments[0]), BRIEF(call->arguments[1]));
    return finish(status, order, out);
}

/** order(a, m)
 * elsewhere: znorder n_order MultiplicativeOrder
 * keywords: multiplicative order, period of a decimal
 * topic: primes
 * summary: the least k >= 1 with a^k = 1 modulo m
 * see: primroot dlog phi powmod
 *
 * a must be coprime to m, which need not be prime. Modulo 1 every order is 1. PARI/GP writes it
 * `znorder(Mod(a, m))`. `order(10, m)` is the period of the decimal 1/m, OEIS A051626.
 *
 * It factors m, and p - 1 for each of its primes, then takes a few modular powers. A loop over one
 * modulus factors it once.
 *
 * > order(10, 983)
 * 982
 * > order(6, 15)
 * ! 3 share a factor
 */
const Builtin builtin_order = {.signature = "Zp", .any = order_any};

static Status primroot_exact(const Call *call, Value *out) {
    LOCAL_MPZ(root);
    const Status status = units_generator(call->context, root, ARGUMENT_MPZ(call, 0));
    if (status == STATUS_UNDEFINED)
        return CALL_FAIL(
            call, status,
            "%s has no primitive root: only 1, 2, 4, p^k and 2p^k do, for an odd prime p",
            BRIEF(call->arguments[0]));
    return finish(status, root, out);
}

/** primroot(m)
 * elsewhere: znprimroot primitive_root
 * keywords: generator
 * topic: primes
 * summary: the least primitive root modulo m
 * see: order dlog phi
 *
 * The least g >= 0 whose powers give every residue coprime to m. There is one just when m is 1, 2,
 * 4, a power of an odd prime or twice one; `primroot(1)` is 0. `znprimroot` in PARI/GP need not
 * give the least unless m is prime. OEIS A046145.
 *
 * It factors m and p - 1, then tests 2, 3, 4, ... in turn.
 *
 * > primroot(998244353)
 * 3
 * > primroot(8)
 * ! 3 no primitive root
 */
const Builtin builtin_primroot = {.signature = "p", .exact = primroot_exact};

static Status dlog_any(const Call *call, Value *out) {
    LOCAL_MPZ(a);
    LOCAL_MPZ(g);
    LOCAL_MPZ(x);
    TRY(residue_of(call, 0, a));
    TRY(residue_of(call, 1, g));
    const Status status = units_logarithm(call->context, x, a, g, ARGUMENT_MPZ(call, 2));
    if (status == STATUS_UNDEFINED)
        return CALL_FAIL(call, status, "no power of %s is %s modulo %s", BRIEF(call->arguments[1]),
                         BRIEF(call->arguments[0]), BRIEF(call->arguments[2]));
    return finish(status, x, out);
}

/** dlog(a, g, m)
 * elsewhere: znlog discrete_log
 * keywords: discrete logarithm
 * topic: primes
 * summary: the least x >= 0 with g^x = a modulo m
 * see: order primroot powmod
 *
 * The discrete logarithm. m need not be prime, nor g a primitive root or even coprime to m. It is
 * undefined if no power of g is a. PARI/GP writes it `znlog(a, Mod(g, m))`.
 *
 * The Pohlig-Hellman method leaves one problem for each prime q in the order of g, and Pollard's
 * rho solves that in about sqrt(q) steps. Index calculus takes over where it is faster: a second or so
 * for any q if the primes of m are below 2^90, and a minute near 2^110. A loop over one prime modulus
 * shares its tables, and below 10^12 or so then takes under a microsecond a call.
 *
 * > dlog(2, 5, 1e9+7)
 * 381838282
 * > dlog(0, 6, 72)
 * 3
 * > dlog(3, 2, 7)
 * ! 3 no power of 2
 */
const Builtin builtin_dlog = {.signature = "ZZp", .any = dlog_any};

static Status sqrtmod_any(const Call *call, Value *out) {
    LOCAL_MPZ(a);
    LOCAL_MPZ(root);
    TRY(residue_of(call, 0, a));
    const Status status = units_square_root(call->context, root, a, ARGUMENT_MPZ(call, 1));
    if (status == STATUS_UNDEFINED)
        return CALL_FAIL(call, status, "%s is not a square modulo %s", BRIEF(call->arguments[0]),
                         BRIEF(call->arguments[1]));
    return finish(status, root, out);
}

/** sqrtmod(a, m)
 * elsewhere: modsqrt
 * keywords: modular square root, Tonelli-Shanks, quadratic residue
 * topic: primes
 * summary: the least x >= 0 with x^2 = a modulo m
 * see: rootsmod jacobi dlog isqrt
 *
 * Undefined if there is none. Modulo a prime p the only other root is p - x. m may be composite
 * too, and a need not be coprime to it.
 *
 * A root modulo each prime of m costs a few modular powers, and Newton's method lifts it.
 * With k primes in m, up to 2^k roots are compared.
 *
 * > sqrtmod(2, 1e9+7)
 * 59713600
 * > sqrtmod(-1, 5^10)
 * 3626068
 * > sqrtmod(3, 7)
 * ! 3 not a square
 */
const Builtin builtin_sqrtmod = {.signature = "Zp", .any = sqrtmod_any};

static Status jacobi_any(const Call *call, Value *out) {
    if (!mpz_tstbit(ARGUMENT_MPZ(call, 1), 0))
        return CALL_FAIL(call, STATUS_UNDEFINED, "n must be odd, but is %s",
                         BRIEF(call->arguments[1]));
    LOCAL_MPZ(a);
    TRY(residue_of(call, 0, a));
    *out = value_word(mpz_jacobi(a, ARGUMENT_MPZ(call, 1)));
    return STATUS_OK;
}

/** jacobi(a, n)
 * elsewhere: JacobiSymbol legendre_symbol
 * keywords: Legendre symbol, quadratic residue
 * topic: primes
 * summary: the Jacobi symbol (a/n)
 * see: kronecker sqrtmod isprime
 *
 * n must be odd and positive. For a prime n it is the Legendre symbol: 0 if n divides a, 1 if a is
 * some other square modulo n, and -1 if it is no square. For other n it is the product of those
 * over the primes of n, so that 1 does not prove a square. `kronecker` extends it to all n.
 *
 * Quadratic reciprocity gives it for the price of a gcd, with no factoring.
 *
 * > jacobi(1001, 9907)
 * -1
 * > [jacobi(a, 7) for a in 0..6]
 * [0, 1, 1, -1, 1, -1, -1]
 */
const Builtin builtin_jacobi = {.signature = "Zp", .any = jacobi_any};
