/* The Stirling and Eulerian triangles, and the counts of set partitions that come from them. */
#include "approx/triangles.h"

#include "approx/asymptotics.h"
#include "approx/factorials.h"
#include "approx/peak_sum.h"
#include "builtin/counting.h"
#include "exact/count_sizes.h"
#include "exact/factorial.h"
#include "exact/multiply.h"
#include "modular/set_partitions.h"
#include "modular/triangles.h"

#include <math.h>

enum { INSIDE = -1 };

/* The entry if it is plainly 0 or 1. Else INSIDE, and `k` is the column that the kernels take. */
static int locate(const Call *call, Triangle triangle, mpz_ptr k) {
    mpz_srcptr n = ARGUMENT_MPZ(call, 0), column = ARGUMENT_MPZ(call, 1);
    const int order = mpz_cmp(column, n);
    if (mpz_sgn(column) < 0 || order >= 0)
        return order == 0 && (triangle != EULERIAN || mpz_sgn(n) == 0);
    if (triangle == EULERIAN) {
        mpz_sub(k, n, column);
        mpz_sub_ui(k, k, 1);
    }
    if (triangle != EULERIAN || mpz_cmp(column, k) < 0)
        mpz_set(k, column);
    if (mpz_sgn(k) == 0)
        return triangle == EULERIAN;
    return triangle == STIRLING2 && mpz_cmp_ui(k, 1) == 0 ? 1 : INSIDE;
}

static double entry_bits(const Call *call, Triangle triangle) {
    LOCAL_MPZ(k);
    return locate(call, triangle, k) == INSIDE ? triangle_bits(triangle, ARGUMENT_MPZ(call, 0), k)
                                               : 0;
}

static bool is_negated(const Call *call, bool is_signed) {
    return is_signed && mpz_odd_p(ARGUMENT_MPZ(call, 0)) != mpz_odd_p(ARGUMENT_MPZ(call, 1));
}

static Status entry_exact(const Call *call, Triangle triangle, bool is_signed, Value *out) {
    LOCAL_MPZ(k);
    const int plain = locate(call, triangle, k);
    if (plain != INSIDE)
        return give_word(out, plain);
    LOCAL_MPZ(entry);
    TRY(triangle_entry(call->context, entry, triangle, ARGUMENT_MPZ(call, 0), k));
    if (is_negated(call, is_signed))
        mpz_neg(entry, entry);
    *out = value_take_mpz(entry);
    return STATUS_OK;
}

static Status entry_mod(const Call *call, Triangle triangle, bool is_signed, Modulus *modulus,
                        mpz_ptr residue) {
    LOCAL_MPZ(k);
    const int plain = locate(call, triangle, k);
    if (plain != INSIDE)
        return give_residue(residue, (unsigned)plain);
    TRY(triangle_mod(call->context, modulus, triangle, ARGUMENT_MPZ(call, 0), k, residue));
    if (is_negated(call, is_signed) && mpz_sgn(residue))
        mpz_sub(residue, modulus->m, residue);
    return STATUS_OK;
}

static Status entry_approx(const Call *call, Triangle triangle, bool is_signed, Interval *out) {
    LOCAL_MPZ(k);
    mpz_srcptr n = ARGUMENT_MPZ(call, 0);
    const int plain = locate(call, triangle, k);
    if (plain != INSIDE) {
        interval_set_si(out, plain);
    } else if (triangle == STIRLING1 && mpz_cmp_ui(k, 1) == 0) {
        mpz_sub(k, n, k);
        TRY(interval_factorial_z(call->context, out, k));
    } else {
        TRY(interval_triangle(call->context, out, triangle, n, k,
                              triangle_lone_seconds(call->context, triangle, n, k)));
    }
    if (is_negated(call, is_signed))
        interval_neg(out, out);
    return STATUS_OK;
}

#define TRIANGLE_HOOKS(name, triangle, is_signed)                                                  \
    static double name##_size(const Call *call) {                                                  \
        return entry_bits(call, triangle);                                                         \
    }                                                                                              \
    static Status name##_exact(const Call *call, Value *out) {                                     \
        return entry_exact(call, triangle, is_signed, out);                                        \
    }                                                                                              \
    static Status name##_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {                \
        return entry_mod(call, triangle, is_signed, modulus, residue);                             \
    }                                                                                              \
    static Status name##_approx(const Call *call, Interval *out) {                                 \
        return entry_approx(call, triangle, is_signed, out);                                       \
    }

TRIANGLE_HOOKS(stirling1, STIRLING1, false)
TRIANGLE_HOOKS(stirling1s, STIRLING1, true)
TRIANGLE_HOOKS(stirling2, STIRLING2, false)
TRIANGLE_HOOKS(eulerian, EULERIAN, false)

/** stirling1(n, k)
 * elsewhere: stirling_number1
 * keywords: cycles, Stirling number of the first kind
 * topic: counting
 * summary: the number of permutations of n things with k cycles
 * see: stirling1s stirling2 lah rising
 *
 * The unsigned Stirling number of the first kind: the coefficient of x^k in x (x + 1)...(x + n - 1).
 * It is 0 unless 1 <= k <= n, but `stirling1(0, 0)` is 1. PARI/GP and Mathematica give the signed
 * number, which is `stirling1s` here. OEIS A132393.
 *
 * That product is multiplied out in a tree, which is quick for n to 10^4 exactly and 10^6 under `mod`.
 * n may be of any size if n - k is at most a few thousand, or if the modulus is a product of distinct
 * small primes. `approx` takes n to 10^18: by Newton's identities for a small k, and by an integral at
 * a saddle point for a large one.
 *
 * > [stirling1(5, k) for k in 1..5]
 * [24, 50, 35, 10, 1]
 * > stirling1(1e5, 5e4) mod 998244353
 * 574580230
 */
const Builtin builtin_stirling1 = {.signature = "nz",
                                   .bits = stirling1_size,
                                   .exact = stirling1_exact,
                                   .mod = stirling1_mod,
                                   .approx = stirling1_approx};

/** stirling1s(n, k)
 * elsewhere: Stirling1 StirlingS1
 * topic: counting
 * summary: the signed Stirling number of the first kind
 * see: stirling1 stirling2 falling
 *
 * (-1)^(n - k) stirling1(n, k): the coefficient of x^k in x (x - 1)...(x - n + 1). As a matrix it is
 * the inverse of `stirling2`. OEIS A048994.
 *
 * It costs what `stirling1` does.
 *
 * > [stirling1s(4, k) for k in 1..4]
 * [-6, 11, -6, 1]
 */
const Builtin builtin_stirling1s = {.signature = "nz",
                                    .bits = stirling1s_size,
                                    .exact = stirling1s_exact,
                                    .mod = stirling1s_mod,
                                    .approx = stirling1s_approx};

/** stirling2(n, k)
 * elsewhere: StirlingS2 stirling_number2
 * keywords: Stirling number of the second kind, set partitions, balls in boxes
 * topic: counting
 * summary: the number of ways to split n things into k non-empty sets
 * see: bell surjections stirling1 setpartitions
 *
 * The Stirling number of the second kind. It is 0 unless 1 <= k <= n, but `stirling2(0, 0)` is 1.
 * OEIS A048993.
 *
 * It is an alternating sum of k powers, over k!. The exact value is put together from that sum modulo
 * many words, and n = 10^4 is quick. Under `mod` it takes time linear in k, for any n; a prime up to k
 * in the modulus calls for the generating function instead. `approx` takes n to 10^18.
 *
 * > [stirling2(5, k) for k in 1..5]
 * [1, 15, 25, 10, 1]
 * > stirling2(1e6, 5e5) mod 1e9+7
 * 187010066
 */
const Builtin builtin_stirling2 = {.signature = "nz",
                                   .bits = stirling2_size,
                                   .exact = stirling2_exact,
                                   .mod = stirling2_mod,
                                   .approx = stirling2_approx};

/** eulerian(n, k)
 * elsewhere: eulerian_number
 * keywords: descents
 * topic: counting
 * summary: the number of permutations of n things with k ascents
 * see: stirling2 permutations
 *
 * An ascent is a place where the next item is larger, so k runs from 0 to n - 1. It is 0 for any other
 * k, but `eulerian(0, 0)` is 1. OEIS A173018. A008292 counts rising runs, so its k is greater by one.
 *
 * It is an alternating sum of min(k + 1, n - k) powers. The exact value is put together from that sum
 * modulo many words, and n = 10^4 is quick. Under `mod` it takes linear time for any modulus.
 *
 * > [eulerian(5, k) for k in 0..4]
 * [1, 26, 66, 26, 1]
 */
const Builtin builtin_eulerian = {.signature = "nz",
                                  .bits = eulerian_size,
                                  .exact = eulerian_exact,
                                  .mod = eulerian_mod,
                                  .approx = eulerian_approx};

static bool has_surjections(const Call *call) {
    return value_sign(call->arguments[1]) > 0 &&
           value_compare_rationals(call->arguments[1], call->arguments[0]) <= 0;
}

static double surjections_bits(const Call *call) {
    if (!has_surjections(call))
        return 0;
    return entry_bits(call, STIRLING2) + arrangement_bits(0, call_double(call, 1));
}

static Status surjections_exact(const Call *call, Value *out) {
    if (!has_surjections(call))
        return stirling2_exact(call, out);
    LOCAL_VALUE(unordered);
    LOCAL_MPZ(count);
    TRY(stirling2_exact(call, &unordered));
    TRY(big_factorial(call->context, count, mpz_get_ui(ARGUMENT_MPZ(call, 1))));
    big_mul(call->context, count, count, AS_MPZ(unordered));
    *out = value_take_mpz(count);
    return STATUS_OK;
}

static Status surjections_residue(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (!has_surjections(call))
        return stirling2_mod(call, modulus, residue);
    if (is_rough_word(call->context, modulus, call_double(call, 1)))
        return STATUS_UNABLE; /* the formula is as quick, and a loop then shares a row */
    return surjections_mod(call->context, modulus, ARGUMENT_MPZ(call, 0), ARGUMENT_MPZ(call, 1),
                           residue);
}

/** surjections(n, k)
 * keywords: onto functions, inclusion-exclusion
 * topic: counting
 * summary: the number of functions from n things onto k things
 * see: stirling2 fubini
 *
 * k! stirling2(n, k): the ways to put n labelled balls in k labelled boxes and leave none empty. It is
 * 0 unless 1 <= k <= n, but `surjections(0, 0)` is 1. OEIS A131689.
 *
 * It costs what `stirling2` does. Under `mod`, k = 10^8 takes seconds, for any n and any modulus.
 *
 * > surjections(10, 4)
 * 818520
 */
const Builtin builtin_surjections = {
    .signature = "nz",
    .bits = surjections_bits,
    .exact = surjections_exact,
    .mod = surjections_residue,
    .formula = "surjections(n, k) = if k < 0 or k > n then 0 else k!*stirling2(n, k)"};

static double bell_size(const Call *call) {
    return bell_bits(call_double(call, 0));
}

static Status bell_exact(const Call *call, Value *out) {
    return count_exactly(call, big_bell, out);
}

static Status bell_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    return tabled_residue(call->context, &bell_residues, modulus, ARGUMENT_MPZ(call, 0), residue);
}

static Status bell_approx(const Call *call, Interval *out) {
    if (call->arguments[0].tag != VALUE_WORD)
        return STATUS_UNABLE;
    return interval_bell(call->context, out, (uint64_t)call->arguments[0].word,
                         bell_seconds(call->context, call_double(call, 0)));
}

/** bell(n)
 * elsewhere: BellB bell_number
 * keywords: set partitions, equivalence relations
 * topic: counting
 * summary: the number of ways to split n things into non-empty sets
 * see: stirling2 fubini partitions setpartitions
 *
 * The partitions of a set, or its equivalence relations: the sum of `stirling2(n, k)` over k.
 * OEIS A000110.
 *
 * A sum of n powers gives it modulo many words, and those the exact value: n = 3*10^4 takes about a
 * second. Under `mod` that sum takes linear time. A prime up to n in the modulus calls for Touchard's
 * congruence instead, which allows any n. `approx` samples Dobinski's series, for n to 10^18.
 *
 * > [bell(n) for n in 0..7]
 * [1, 1, 2, 5, 15, 52, 203, 877]
 * > bell(1e6) mod 1e9+7
 * 315256660
 * > bell(1e15)
 * ! 4 digits
 */
const Builtin builtin_bell = {.signature = "n",
                              .bits = bell_size,
                              .exact = bell_exact,
                              .mod = bell_mod,
                              .approx = bell_approx};

static double fubini_size(const Call *call) {
    return fubini_bits(call_double(call, 0));
}

static Status fubini_exact(const Call *call, Value *out) {
    return count_exactly(call, big_fubini, out);
}

static Status fubini_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    return tabled_residue(call->context, &fubini_residues, modulus, ARGUMENT_MPZ(call, 0), residue);
}

static Status fubini_approx(const Call *call, Interval *out) {
    return interval_fubini(call->context, out, ARGUMENT_MPZ(call, 0));
}

/** fubini(n)
 * keywords: ordered Bell numbers, weak orders
 * topic: counting
 * summary: the number of rankings of n things with ties allowed
 * see: bell surjections
 *
 * The ordered Bell numbers: the sum of `surjections(n, k)` over k. OEIS A000670.
 *
 * It is found as `bell` is. Under `mod` it takes linear time, and a prime power p^e in the modulus at
 * most p e steps, whatever n is. `approx` takes any n.
 *
 * > [fubini(n) for n in 0..6]
 * [1, 1, 3, 13, 75, 541, 4683]
 */
const Builtin builtin_fubini = {.signature = "n",
                                .bits = fubini_size,
                                .exact = fubini_exact,
                                .mod = fubini_mod,
                                .approx = fubini_approx};
