/* Partitions of an integer. */
#include "exact/partitions.h"

#include "approx/asymptotics.h"
#include "builtin/counting.h"
#include "exact/count_sizes.h"
#include "modular/partitions.h"

#include <math.h>

/* Taking 1 from each of k parts leaves a partition of n - k into at most k. */
typedef struct {
    enum { NONE, ONE, ALL, BOUNDED } kind;
    mpz_t n;
    uint64_t k; /* if BOUNDED; UINT64_MAX stands for more */
} Problem;

static void problem_clear(Problem *problem) {
    mpz_clear(problem->n);
}

static void pose(const Call *call, Problem *problem) {
    mpz_srcptr k = ARGUMENT_MPZ(call, 1);
    mpz_init(problem->n);
    mpz_sub(problem->n, ARGUMENT_MPZ(call, 0), k);
    problem->k = mpz_fits_ulong_p(k) ? mpz_get_ui(k) : UINT64_MAX;
    if (mpz_sgn(k) < 0 || mpz_sgn(problem->n) < 0)
        problem->kind = NONE;
    else if (mpz_cmp(problem->n, k) <= 0)
        problem->kind = ALL;
    else
        problem->kind = problem->k > 1 ? BOUNDED : problem->k == 1 ? ONE : NONE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCAL_PROBLEM(name, call)                                                                  \
    SCOPED(problem_clear) Problem name;                                                            \
    pose(call, &name)
/* NOLINTEND(bugprone-macro-parentheses) */

static double partitions_bits(const Call *call) {
    if (call->count == 1)
        return partition_bits(call_double(call, 0));
    LOCAL_PROBLEM(problem, call);
    const double n = rough_value(problem.n);
    if (problem.kind != BOUNDED)
        return problem.kind == ALL ? partition_bits(n) : 0;
    return isinf(n) ? (call_double(call, 1) - 1) * value_bits(call->arguments[0])
                    : bounded_partition_bits(n, call_double(call, 1));
}

static Status partitions_exact(const Call *call, Value *out) {
    if (call->count == 1)
        return value_sign(call->arguments[0]) < 0 ? give_word(out, 0)
                                                  : count_exactly(call, big_partitions, out);
    LOCAL_PROBLEM(problem, call);
    if (problem.kind <= ONE)
        return give_word(out, problem.kind == ONE);
    LOCAL_MPZ(count);
    TRY(big_bounded_partitions(call->context, count, problem.n, problem.k));
    *out = value_take_mpz(count);
    return STATUS_OK;
}

static Status tabled_or_zero(const Call *call, const ResidueSequence *sequence, Modulus *modulus,
                             mpz_ptr residue) {
    mpz_srcptr n = ARGUMENT_MPZ(call, 0);
    return mpz_sgn(n) < 0 ? give_residue(residue, 0)
                          : tabled_residue(call->context, sequence, modulus, n, residue);
}

static Status partitions_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    if (call->count == 1)
        return tabled_or_zero(call, &partition_residues, modulus, residue);
    LOCAL_PROBLEM(problem, call);
    if (problem.kind <= ONE)
        return give_residue(residue, problem.kind == ONE);
    return bounded_partitions_mod(call->context, modulus, problem.n, problem.k, residue);
}

static Status partitions_approx(const Call *call, Interval *out) {
    if (value_sign(call->arguments[0]) < 0)
        return STATUS_UNABLE;
    if (call->count == 1)
        return interval_partitions(call->context, out, ARGUMENT_MPZ(call, 0));
    LOCAL_PROBLEM(problem, call);
    return problem.kind == ALL ? interval_partitions(call->context, out, problem.n) : STATUS_UNABLE;
}

/** partitions(n)
 * partitions(n, k)
 * aliases: numbpart
 * elsewhere: PartitionsP npartitions number_of_partitions
 * keywords: integer partitions, Hardy-Ramanujan
 * topic: counting
 * summary: the number of ways to write n as a sum of positive integers
 * see: distinctparts intpartitions bell
 *
 * The order of the parts does not count. `partitions(0)` is 1, and it is 0 for negative n.
 * OEIS A000041. With k, it counts the partitions into exactly k parts, A008284; for at most k parts
 * use `partitions(n + k, k)`. `intpartitions` lists them, as `partitions` does in PARI/GP.
 *
 * A lone value comes from the Hardy-Ramanujan-Rademacher series, in time near sqrt(n), and 10^10 takes
 * under a second. A loop over n shares one table, which under `mod` reaches 10^7 in seconds. `approx`
 * takes any n. With k it takes about n min(k, sqrt(n)) additions, or k^3 log n if that is fewer, and
 * `approx` is no quicker than the exact value unless k is at least n/2.
 *
 * > partitions(100)
 * 190569292
 * > [partitions(10, k) for k in 1..10]
 * [1, 5, 8, 9, 7, 5, 3, 2, 1, 1]
 * > first(n for n in 1.. if partitions(n) mod 1e6 == 0)
 * 55374
 * > approx(partitions(1e15), 11)
 * 1.3655377299e35228030
 */
const Builtin builtin_partitions = {.signature = "z|z",
                                    .bits = partitions_bits,
                                    .exact = partitions_exact,
                                    .mod = partitions_mod,
                                    .approx = partitions_approx};

static double distinctparts_bits(const Call *call) {
    return distinct_partition_bits(call_double(call, 0));
}

static Status distinctparts_exact(const Call *call, Value *out) {
    return value_sign(call->arguments[0]) < 0 ? give_word(out, 0)
                                              : count_exactly(call, big_distinct_partitions, out);
}

static Status distinctparts_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    return tabled_or_zero(call, &distinct_partition_residues, modulus, residue);
}

static Status distinctparts_approx(const Call *call, Interval *out) {
    if (value_sign(call->arguments[0]) < 0)
        return STATUS_UNABLE;
    return interval_distinct_partitions(call->context, out, ARGUMENT_MPZ(call, 0));
}

/** distinctparts(n)
 * elsewhere: PartitionsQ
 * topic: counting
 * summary: the number of ways to write n as a sum of distinct positive integers
 * see: partitions
 *
 * It equals the number of partitions of n into odd parts. `distinctparts(0)` is 1, and it is 0 for
 * negative n. For exactly k distinct parts use `partitions(n - binom(k, 2), k)`. OEIS A000009.
 *
 * A lone value is a sum of about sqrt(n) values of `partitions`, and 10^6 takes about a second. A loop
 * shares one table, which under `mod` reaches 10^7 in seconds. `approx` takes any n.
 *
 * > [distinctparts(n) for n in 0..9]
 * [1, 1, 1, 2, 2, 3, 4, 5, 6, 8]
 */
const Builtin builtin_distinctparts = {.signature = "z",
                                       .bits = distinctparts_bits,
                                       .exact = distinctparts_exact,
                                       .mod = distinctparts_mod,
                                       .approx = distinctparts_approx};
