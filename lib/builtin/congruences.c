/* Built-ins for congruences and for the powers that divide a number. */
#include "builtin/builtin.h"
#include "kernel/word.h"

#include "algebra/crt.h"
#include "domain/bounds.h"
#include "domain/deferred.h"
#include "domain/integers.h"
#include "domain/padic_domain.h"
#include "modular/power.h"

#include <math.h>

static Status powmod_any(const Call *call, Value *out) {
    LOCAL_VALUE(power);
    power = deferred_power(call->arguments[0], call->arguments[1]);
    return reduce_value(call->context, power, call->arguments[2], out);
}

static Value powmod_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    (void)count;
    if (words[1] < 0 || words[2] < 1)
        return (Value){.tag = VALUE_NONE};
    const WordModulus mod = word_modulus((uint64_t)words[2]);
    return word_or_none(word_pow(word_from_signed(words[0], &mod), (uint64_t)words[1], &mod));
}

/** powmod(a, e, m)
 * elsewhere: PowerMod modpow modexp
 * keywords: modular exponentiation, RSA
 * topic: modular
 * summary: a to the power e, modulo m
 * see: invmod tower order
 *
 * The same as `a^e mod m`. A negative e needs an inverse of a. An e too large to build is reduced
 * by Euler's theorem, in a way that stays right when a shares a factor with m; that factors m.
 *
 * > powmod(2, 100, 1e9+7)
 * 976371285
 * > powmod(2, -1, 9)
 * 5
 */
const Builtin builtin_powmod = {.signature = "QZp", .any = powmod_any, .on_words = powmod_on_words};

static Status invmod_any(const Call *call, Value *out) {
    if (call_double(call, 1) == 1) {
        *out = value_word(0);
        return STATUS_OK;
    }
    LOCAL_VALUE(reciprocal);
    reciprocal = deferred_operation(DIVIDE, value_word(1), call->arguments[0]);
    return reduce_value(call->context, reciprocal, call->arguments[1], out);
}

/** invmod(a, m)
 * aliases: modinv
 * elsewhere: mod_inverse inverse_mod ModularInverse
 * keywords: modular inverse
 * topic: modular
 * summary: the inverse of a modulo m
 * see: powmod egcd
 *
 * The same as `1/a mod m`: the x from 0 to m-1 for which a x is 1 modulo m. There is none if a
 * shares a factor with m, and the error names that factor. Modulo 1 it is 0, even for 0.
 *
 * > invmod(7, 40)
 * 23
 * > invmod(6, 9)
 * ! 3 factor 3
 */
const Builtin builtin_invmod = {.signature = "Qp", .any = invmod_any};

static Status egcd_exact(const Call *call, Value *out) {
    LOCAL_MPZ(g);
    LOCAL_MPZ(x);
    LOCAL_MPZ(y);
    mpz_gcdext(g, x, y, ARGUMENT_MPZ(call, 0), ARGUMENT_MPZ(call, 1));
    *out = list_pair(value_take_mpz(g), value_take_mpz(x));
    list_push(*out, value_take_mpz(y));
    return STATUS_OK;
}

/** egcd(a, b)
 * elsewhere: gcdext xgcd ExtendedGCD igcdex gcdex bezout
 * keywords: extended Euclid, Bezout, linear Diophantine
 * topic: modular
 * summary: [g, x, y] with a x + b y = g, the greatest common divisor
 * see: gcd invmod crt
 *
 * The extended Euclidean algorithm. g is never negative, and x and y are as small as they can be.
 *
 * > egcd(240, 46)
 * [2, -9, 47]
 */
const Builtin builtin_egcd = {.signature = "zz", .exact = egcd_exact};

/* What the steps for a few small moduli share, kept for the next call. */
enum { MOST_WORD_MODULI = 16 };
typedef struct {
    int64_t modulus, joint, shared; /* its own, that of the steps before, and their gcd */
    uint64_t inverse;               /* of joint / shared, modulo `added` */
    WordModulus added;
} WordCrtStep;

/* False if the moduli have no multiple in a word, or on any error. */
static bool crt_of_words(Context *context, const List *residues, const List *moduli, int64_t *x) {
    static const CacheType type = {MOST_WORD_MODULI * sizeof(WordCrtStep), NULL};
    if (!list_is_words(residues) || !list_is_words(moduli) || moduli->count > MOST_WORD_MODULI)
        return false;
    WordCrtStep *steps = context_cache(context, &type);
    int64_t joint = 1;
    *x = 0;
    for (size_t i = 0; i < moduli->count; i++) {
        const int64_t m = moduli->words[i];
        int64_t difference, next;
        if (m <= 0 || __builtin_sub_overflow(residues->words[i], *x, &difference))
            return false;
        if (steps[i].modulus != m || steps[i].joint != joint) {
            const int64_t shared = (int64_t)word_gcd((uint64_t)joint, (uint64_t)m);
            steps[i] = (WordCrtStep){m, joint, shared, 0, word_modulus((uint64_t)(m / shared))};
            word_invert((uint64_t)(joint / shared % (m / shared)), steps[i].added.m,
                        &steps[i].inverse);
        }
        const WordCrtStep *step = &steps[i];
        if (__builtin_mul_overflow(joint, (int64_t)step->added.m, &next) ||
            (step->shared > 1 && difference % step->shared))
            return false;
        difference = step->shared > 1 ? difference / step->shared : difference;
        const uint64_t t = word_mul(word_magnitude(difference), step->inverse, &step->added);
        *x += joint * (int64_t)(difference < 0 ? word_neg(t, &step->added) : t);
        joint = next;
    }
    return true;
}

static Status crt_exact(const Call *call, Value *out) {
    const List *residues = value_list(call->arguments[0]), *moduli = value_list(call->arguments[1]);
    if (residues->count != moduli->count)
        return CALL_FAIL(call, STATUS_UNDEFINED, "there are %zu residues, but %zu moduli",
                         residues->count, moduli->count);
    int64_t word;
    if (crt_of_words(call->context, residues, moduli, &word)) {
        *out = value_word(word);
        return STATUS_OK;
    }
    LOCAL_MPZ(x);
    LOCAL_MPZ(joint_modulus);
    mpz_set_ui(joint_modulus, 1);
    for (size_t i = 0; i < moduli->count; i++) {
        const Value r = value_plain(list_at(residues, i)), m = value_plain(list_at(moduli, i));
        TRY(require_modulus(call->context, m));
        if (!value_is_integer(r))
            return CALL_FAIL(call, STATUS_UNDEFINED, "a residue must be an integer, but is %s",
                             BRIEF(r));
        if (i % 64 == 63)
            TRY(context_progress(call->context, "congruences", (double)i, (double)moduli->count));
        if (!crt_join(x, joint_modulus, AS_MPZ(r), AS_MPZ(m)))
            return CALL_FAIL(call, STATUS_UNDEFINED,
                             "no solution: %s modulo %s contradicts the congruences before it",
                             BRIEF(r), BRIEF(m));
    }
    *out = value_take_mpz(x);
    return STATUS_OK;
}

/** crt(residues, moduli)
 * elsewhere: chinese ChineseRemainder CRT_list solve_congruence
 * keywords: simultaneous congruences
 * topic: modular
 * summary: the least x >= 0 with the given residues: the Chinese remainder theorem
 * see: egcd invmod lcm
 *
 * The moduli need not be coprime, but then the residues must agree on what they share. All
 * solutions differ by multiples of `lcm(moduli)`.
 *
 * > crt([2, 3, 2], [3, 5, 7])
 * 23
 * > crt([1, 3], [4, 6])
 * 9
 * > crt([0, 1], [4, 6])
 * ! 3 no solution
 */
const Builtin builtin_crt = {.signature = "ll", .exact = crt_exact};

/* Beyond this, a tower of 2s or more has an exponent that not even an enclosure can hold. */
enum { TALLEST_ENCLOSED = 7 };

/* Past any chain of totients, height no longer matters. */
static Status tower_height(const Call *call, uint64_t *height) {
    const int64_t tall = INT64_C(1) << 40;
    Bounds bounds;
    bool is_tall = false;
    LOCAL_MPZ(exact);
    TRY(bounds_of(call->context, call->arguments[1], &bounds));
    TRY(integer_at_least(call->context, call->arguments[1], &bounds, tall, &is_tall));
    if (!is_tall)
        TRY(build_integer(call->context, call->arguments[1], exact));
    *height = is_tall ? (uint64_t)tall : mpz_get_ui(exact);
    return STATUS_OK;
}

static Status tower_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    uint64_t height;
    if (mpz_cmp_ui(ARGUMENT_MPZ(call, 0), 2) < 0)
        return STATUS_UNABLE;
    TRY(tower_height(call, &height));
    return modulus_tower(call->context, modulus, residue, ARGUMENT_MPZ(call, 0), height);
}

static Status tower_any(const Call *call, Value *out) {
    const Value base = call->arguments[0];
    if (mpz_cmp_ui(AS_MPZ(base), 2) < 0) {
        LOCAL_MPZ(parity);
        TRY(integer_residue(call->context, call->arguments[1], AS_MPZ(value_word(2)), parity));
        *out = value_word(base.word == 1 || mpz_sgn(parity) == 0);
        return STATUS_OK;
    }
    uint64_t height;
    TRY(tower_height(call, &height));
    if (height > TALLEST_ENCLOSED && call->domain->key.kind == DOMAIN_BOUNDS) {
        *out = bounded_value((Bounds){0x1p1000, INFINITY, 1});
        return STATUS_OK;
    }
    if (height > TALLEST_ENCLOSED)
        return FAIL_WITH_HINT(call->context, STATUS_TOO_LARGE, "ask for it with `mod`",
                              "even the number of digits of this tower is too large to write");
    LOCAL_VALUE(tower);
    for (tower = value_word(1); height > 0; height--)
        value_replace(&tower, deferred_power(base, tower));
    return value_in(call->context, tower, call->domain, out);
}

/** tower(a, h)
 * keywords: tetration, Knuth, Graham
 * topic: modular
 * summary: the power tower a^a^...^a, h high
 * see: powmod
 *
 * Tetration. `tower(a, 0)` is 1. Under `mod` the height may be anything: each level is reduced
 * modulo the totient of the one below, and that chain reaches 1 within twice the bit length of the
 * modulus. Each modulus in it is factored.
 *
 * > tower(2, 4)
 * 65536
 * > tower(3, 1e100) mod 1e10
 * 2464195387
 */
const Builtin builtin_tower = {.signature = "nN", .mod = tower_mod, .any = tower_any};

static Status prime_valuation(Context *context, Value number, mpz_srcptr prime, mpz_ptr valuation) {
    const Status status = padic_valuation(context, number, prime, valuation);
    if (!status_gives_way(status))
        return status;
    const Failure reason = context->failure;
    LOCAL_VALUE(built);
    const Status building = value_exact(context, number, &built);
    if (building != STATUS_TOO_LARGE)
        return building == STATUS_OK ? padic_valuation(context, built, prime, valuation) : building;
    context->failure = reason;
    return STATUS_REFUSED;
}

static Status valuation_in_base(const Call *call, Value base, Value *out) {
    Context *context = call->context;
    const Value number = value_plain(call->arguments[0]);
    if (mpz_cmp_ui(AS_MPZ(base), 2) < 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "the base must be at least 2, but is %s",
                         BRIEF(base));
    LOCAL_MPZ(least);
    LOCAL_MPZ(valuation);
    if (value_is_integer(number) && value_sign(number) != 0) {
        *out = value_unsigned(mpz_remove(least, AS_MPZ(number), AS_MPZ(base)));
        return STATUS_OK;
    }
    LOCAL_MODULUS(factors, modulus_acquire(context, AS_MPZ(base)));
    TRY(modulus_factor(context, factors));
    for (size_t i = 0; i < factors->part_count; i++) {
        const Status status = prime_valuation(context, number, factors->parts[i]->prime, valuation);
        TRY(status == STATUS_IRRATIONAL
                ? CALL_FAIL(call, STATUS_UNDEFINED, "a real number has no valuation")
                : status);
        mpz_fdiv_q_ui(valuation, valuation, factors->parts[i]->exponent);
        if (i == 0 || mpz_cmp(valuation, least) < 0)
            mpz_swap(least, valuation);
    }
    *out = value_take_mpz(least);
    return STATUS_OK;
}

static Status valuation_any(const Call *call, Value *out) {
    return valuation_in_base(call, call->arguments[1], out);
}

/** valuation(x, p)
 * elsewhere: IntegerExponent multiplicity
 * keywords: p-adic, Legendre, Kummer
 * topic: modular
 * summary: the exponent of the highest power of p that divides x
 * see: trailingzeros factor
 *
 * x is not built: factorials count by Legendre's formula, and sums are worked out p-adically to as
 * many digits as it takes. It is negative for a fraction with p in its denominator, and undefined
 * for 0. For a composite p it is the greatest k for which x/p^k has none of p's primes in its
 * denominator.
 *
 * > valuation(1e12!, 5)
 * 249999999997
 * > valuation(3^1e18 - 1, 2)
 * 20
 * > valuation(5/8, 2)
 * -3
 */
const Builtin builtin_valuation = {.signature = "Qz", .any = valuation_any};

static Status trailingzeros_any(const Call *call, Value *out) {
    return valuation_in_base(call, call->count > 1 ? call->arguments[1] : value_word(10), out);
}

/** trailingzeros(n)
 * trailingzeros(n, b)
 * topic: modular
 * summary: how many zeros end the integer n, in base 10 or b
 * see: valuation ndigits
 *
 * The same as `valuation(n, b)`, so n is not built, and 0 is an error.
 *
 * > trailingzeros(1e18!)
 * 249999999999999995
 * > trailingzeros(100!, 16)
 * 24
 */
const Builtin builtin_trailingzeros = {.signature = "Z|z", .any = trailingzeros_any};
