/* Built-ins that make one value of a whole sequence. */
#include "builtin/structures.h"
#include "summatory/summatory.h"
#include "value/prime_range.h"

static Status sum_prime_range(const Call *call, Value *out) {
    Value low, high;
    if (call->builtin->total != TOTAL_SUM || !prime_range_ends(call->arguments[0], &low, &high) ||
        low.tag != VALUE_WORD || high.tag != VALUE_WORD)
        return STATUS_UNABLE;
    LOCAL_MPZ(sum);
    TRY(sum_of_primes(call->context, (uint64_t)low.word, (uint64_t)high.word, sum));
    *out = value_take_mpz(sum);
    return STATUS_OK;
}

Status total_hook(const Call *call, Value *out) {
    const Status status = sum_prime_range(call, out);
    if (status != STATUS_UNABLE)
        return status;
    if (call->builtin->total == TOTAL_COUNT && value_family(call->arguments[0]))
        return length_in_domain(call, call->arguments[0], out);
    return total_of(call->context, call->domain, call->builtin->total, call->arguments[0], out);
}

/** sum(items)
 * elsewhere: Total vecsum fsum
 * topic: core
 * summary: the sum of a generator, a list or a range
 * see: prod count mean cumsum powersum
 *
 * The sum of no items is 0. A generator is walked in constant memory, and a long one is split over
 * threads, with the same result and the same first error as on one. Under `mod` and `approx` no
 * term is built exactly unless it is small.
 *
 * Sums of polynomials, powers, `fib`, remainders, binomials, factorials, primes and multiplicative
 * functions do not take each turn, and the range may be huge or endless: see FAST FORMS in combi-language(7).
 *
 * > sum(k^2 for k in 1..10)
 * 385
 * > sum(k*(k+1)/2 for k in 1..1e12)
 * 166666666667166666666667000000000000
 * > sum(k^k for k in 1..1000) mod 1e10
 * 9110846700
 */
const Builtin builtin_sum = {.signature = "S", TOTAL_HOOKS(TOTAL_SUM), .carries = ARGUMENT_1};

/** prod(items)
 * aliases: product
 * elsewhere: vecprod
 * topic: core
 * summary: the product of a generator, a list or a range
 * see: sum factorial falling
 *
 * The product of no items is 1. Long exact products are multiplied in a balanced tree. A zero does
 * not end the product early, so an undefined factor after it is still an error.
 *
 * > prod(1 - 1/k^2 for k in 2..100)
 * 101/200
 * > prod(2^k - 1 for k in 1..1e5) mod 1e9+7
 * 173261770
 */
const Builtin builtin_prod = {.signature = "S", TOTAL_HOOKS(TOTAL_PRODUCT), .carries = ARGUMENT_1};

/** count(items)
 * topic: core
 * summary: how many items are not false
 * see: len sum any
 *
 * Every number counts, 0 too, so a condition may stand either as the item or after `if`. Ranges,
 * primes and families are counted without walking them.
 *
 * > count(gcd(k, 12) == 1 for k in 1..12)
 * 4
 * > count(k for k in 0..12 if k % 3 == 0)
 * 5
 */
const Builtin builtin_count = {.signature = "s", TOTAL_HOOKS(TOTAL_COUNT)};

static Status len_any(const Call *call, Value *out) {
    return length_in_domain(call, call->arguments[0], out);
}

/** len(items)
 * aliases: length
 * elsewhere: size cardinality Card
 * topic: core
 * summary: the number of items of a list, a range or a family
 * see: count ndigits
 *
 * Unlike `count`, it counts `false` too. Ranges and families are not walked, and under `mod` or
 * `approx` the size of a family is not built.
 *
 * > len([3, false, 4])
 * 3
 * > len(1..1e20 by 7)
 * 14285714285714285715
 */
const Builtin builtin_len = {.signature = "s", .any = len_any, .measures = ARGUMENT_1};

static Value min_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    int64_t best = words[0];
    for (size_t i = 1; i < count; i++)
        best = words[i] < best ? words[i] : best;
    return value_word(best);
}

/** min(a, b, ...)
 * min(items)
 * elsewhere: vecmin minimum
 * topic: core
 * summary: the least of some numbers or lists
 * see: max sort first
 *
 * Lists compare in dictionary order, so the least `[score, x]` tells which x has the least score.
 * Huge and irrational numbers are compared without building them. No items is an error.
 *
 * > min(3, 1/2, 2)
 * 1/2
 * > min([abs(k^2 - 200), k] for k in 1..100)
 * [4, 14]
 */
const Builtin builtin_min = {
    .signature = "...", TOTAL_HOOKS(TOTAL_MIN), .on_words = min_on_words, .continuous = true};

static Value max_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    int64_t best = words[0];
    for (size_t i = 1; i < count; i++)
        best = words[i] > best ? words[i] : best;
    return value_word(best);
}

/** max(a, b, ...)
 * max(items)
 * elsewhere: vecmax maximum
 * topic: core
 * summary: the greatest of some numbers or lists
 * see: min sort
 *
 * Lists compare in dictionary order, so the greatest `[score, x]` tells which x has the best score.
 * Huge and irrational numbers are compared without building them. No items is an error.
 *
 * > max(binom(10, k) for k in 0..10)
 * 252
 * > max(1e9!, 2^1e10) mod 1e9+7
 * 698611116
 */
const Builtin builtin_max = {
    .signature = "...", TOTAL_HOOKS(TOTAL_MAX), .on_words = max_on_words, .continuous = true};

/** first(items)
 * elsewhere: next SelectFirst
 * keywords: search, find, smallest
 * topic: core
 * summary: the first item; with a condition, a search
 * see: any min
 *
 * A generator runs only as far as its first item, so its range needs no end. No items is an error.
 *
 * > first(n for n in 1.. if perm(365, n)/365^n < 1/2)
 * 23
 * > first(n for n in 1..9 if n^2 == 2)
 * ! 3 no items
 */
const Builtin builtin_first = {.signature = "s", TOTAL_HOOKS(TOTAL_FIRST), .carries = ARGUMENT_1};

/** any(items)
 * elsewhere: AnyTrue exists
 * topic: core
 * summary: whether some item is true
 * see: all count first
 *
 * It stops at the first true item. A number is true unless it is 0. For no items it is false.
 *
 * > any(k^2 == 1369 for k in 1..100)
 * true
 */
const Builtin builtin_any = {.signature = "s", TOTAL_HOOKS(TOTAL_ANY)};

/** all(items)
 * elsewhere: AllTrue forall
 * topic: core
 * summary: whether every item is true
 * see: any count
 *
 * It stops at the first false item. A number is true unless it is 0. For no items it is true. The
 * `check` statement also shows the item that fails.
 *
 * > all(binom(13, k) mod 13 == 0 for k in 1..12)
 * true
 */
const Builtin builtin_all = {.signature = "s", TOTAL_HOOKS(TOTAL_ALL)};
