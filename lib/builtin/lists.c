/* Functions on whole lists. */
#include "builtin/builtin.h"
#include "domain/compare.h"
#include "domain/deferred.h"
#include "domain/partial_sums.h"
#include "domain/sorting.h"
#include "domain/total.h"
#include "value/text_value.h"

enum { ITEMS_PER_REPORT = 1 << 12 };

static Status check_key_function(const Call *call) {
    if (call->count < 2 ||
        (value_is_on_heap(call->arguments[1]) && call->arguments[1].object->type->apply))
        return STATUS_OK;
    return CALL_FAIL(call, STATUS_UNDEFINED, "f must be a function, but is %s",
                     BRIEF(call->arguments[1]));
}

static Status key_of(Context *context, void *function, Value item, Value *out) {
    return apply_lazily(context, value_object(VALUE_OBJECT, function), item, out);
}

static Status sort_any(const Call *call, Value *out) {
    if (call->count == 1)
        return sort_values(call->context, call->arguments[0], out);
    LOCAL_VALUE(list);
    LOCAL_VALUE(keys);
    TRY(sequence_to_list(call->context, call->arguments[0], &list));
    TRY(value_map(call->context, list, key_of, call->arguments[1].object, &keys));
    return sort_by_keys(call->context, list, keys, out);
}

/** sort(L)
 * sort(L, f)
 * elsewhere: sorted vecsort SortBy
 * topic: lists
 * summary: the items in rising order
 * see: reverse unique tally min argmin
 *
 * Numbers go by size, huge and irrational ones too, without being built. Lists go in dictionary
 * order, as do texts. With a function f, the items go by their keys f(x), each computed once. Equal
 * items keep their order. Integers that fit a word are sorted in linear time.
 *
 * > sort([3, 1/2, -1, 2])
 * [-1, 1/2, 2, 3]
 * > approx(sort([pi, 22/7, e, sqrt(10)]), 4)
 * [2.718, 3.142, 3.143, 3.162]
 * > sort([[2, 1], [1, 5], [1]])
 * [[1], [1, 5], [2, 1]]
 * > sort([3, -1, -2, 1], abs)
 * [-1, 1, -2, 3]
 */
const Builtin builtin_sort = {
    .signature = "s|f", .check = check_key_function, .any = sort_any, .gives = GIVES_LIST};

typedef struct {
    const Call *call;
    int direction; /* the sign of a key's order against the best, if it is better */
    Value best, best_key;
} KeyContest;

static void contest_clear(KeyContest *contest) {
    value_release(contest->best);
    value_release(contest->best_key);
}

static Status keep_better(void *state, Value item) {
    KeyContest *contest = state;
    Context *context = contest->call->context;
    LOCAL_VALUE(key);
    TRY(key_of(context, contest->call->arguments[1].object, item, &key));
    int order = contest->direction;
    if (contest->best.tag != VALUE_NONE)
        TRY(compare_values(context, key, contest->best_key, false, &order));
    if (order != 0 && (order > 0) == (contest->direction > 0)) {
        value_replace(&contest->best, value_retain(item));
        value_replace(&contest->best_key, value_take(&key));
    }
    return STATUS_OK;
}

static Status best_by_key(const Call *call, int direction, Value *out) {
    SCOPED(contest_clear) KeyContest contest = {.call = call, .direction = direction};
    TRY(sequence_afford_walk(call->context, call->arguments[0]));
    TRY(sequence_walk(call->context, call->arguments[0], NULL, keep_better, &contest));
    if (contest.best.tag == VALUE_NONE)
        return CALL_FAIL(call, STATUS_UNDEFINED, "there are no items");
    return value_in(call->context, contest.best, call->domain, out);
}

static Status argmin_any(const Call *call, Value *out) {
    return best_by_key(call, -1, out);
}

/** argmin(S, f)
 * topic: lists
 * summary: the item for which a function is least
 * see: argmax min sort
 *
 * Gives the item, not its index, and the first among equals. It takes constant memory. No items is an
 * error.
 *
 * > argmin([3, -1, -2, 1], abs)
 * -1
 */
const Builtin builtin_argmin = {.signature = "sf", .check = check_key_function, .any = argmin_any};

static Status argmax_any(const Call *call, Value *out) {
    return best_by_key(call, 1, out);
}

/** argmax(S, f)
 * topic: lists
 * summary: the item for which a function is greatest
 * see: argmin max sort
 *
 * Gives the item, not its index, and the first among equals. It takes constant memory. No items is an
 * error.
 *
 * > argmax(1..100, numdiv)
 * 60
 */
const Builtin builtin_argmax = {.signature = "sf", .check = check_key_function, .any = argmax_any};

static Status unique_any(const Call *call, Value *out) {
    return distinct_values(call->context, call->arguments[0], out);
}

/** unique(L)
 * elsewhere: DeleteDuplicates distinct
 * keywords: duplicates
 * topic: lists
 * summary: the items without repeats
 * see: tally sort
 *
 * Keeps the first occurrence of each item, in the order of L, whether or not the repeats are
 * neighbours. A generator is not stored: the memory goes by the number of distinct items.
 *
 * > unique([3, 1, 3, 2, 1])
 * [3, 1, 2]
 * > len(unique(a*b for a in 1..100 for b in 1..100))
 * 2906
 */
const Builtin builtin_unique = {.signature = "s", .any = unique_any, .gives = GIVES_LIST};

static Status tally_any(const Call *call, Value *out) {
    return tally_values(call->context, call->arguments[0], out);
}

/** tally(L)
 * elsewhere: Counts
 * keywords: histogram, frequency, distribution
 * topic: lists
 * summary: how often each item occurs, as sorted [value, count] pairs
 * see: unique sort count
 *
 * The pairs are in rising order of value. A generator is not stored: the memory goes by the number
 * of distinct items.
 *
 * > tally([3, 1, 3, 3])
 * [[1, 1], [3, 3]]
 * > tally(sum(t) for t in tuples([0, 1], 3))
 * [[0, 1], [1, 3], [2, 3], [3, 1]]
 */
const Builtin builtin_tally = {.signature = "s", .any = tally_any, .gives = GIVES_LIST};

static Status reverse_any(const Call *call, Value *out) {
    TRY(sequence_collect(call->context, call->arguments[0], NULL, out));
    list_reverse(*out);
    if (call->arguments[0].tag == VALUE_TEXT)
        value_replace(out, text_join(*out));
    return STATUS_OK;
}

/** reverse(L)
 * elsewhere: reversed Vecrev
 * keywords: palindrome
 * topic: lists
 * summary: the items from last to first
 * see: sort concat
 *
 * The result is a list, also for a range, a generator or a family; a text gives a text. Lists within L
 * stay as they are.
 *
 * > reverse(1..4)
 * [4, 3, 2, 1]
 */
const Builtin builtin_reverse = {.signature = "s", .any = reverse_any, .carries = ARGUMENT_1};

typedef struct {
    Total total;
    int64_t count;
} Average;

static void average_clear(Average *average) {
    total_clear(&average->total);
}

static Status add_to_average(void *state, Value item) {
    Average *average = state;
    average->count++;
    return total_visit(&average->total, item);
}

static Status sum_and_count(const Call *call, Value *sum, Value *count) {
    const Value sequence = call->arguments[0];
    TRY(sequence_require_end(call->context, sequence));
    if (sequence.object->type->sequence->length) {
        LOCAL_MPZ(length);
        TRY(sequence_length(call->context, sequence, length));
        *count = value_take_mpz(length);
        return total_of(call->context, call->domain, TOTAL_SUM, sequence, sum);
    }
    SCOPED(average_clear) Average average;
    average.count = 0;
    total_start(&average.total, call->context, call->domain, TOTAL_SUM);
    TRY(sequence_walk(call->context, sequence, call->domain, add_to_average, &average));
    *count = value_word(average.count);
    return total_finish(&average.total, sum);
}

static Status mean_any(const Call *call, Value *out) {
    LOCAL_VALUE(sum);
    LOCAL_VALUE(count);
    TRY(sum_and_count(call, &sum, &count));
    if (value_sign(count) == 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "L is empty, so it has no mean");
    return domain_operate(call->context, call->domain, DIVIDE, sum, count, out);
}

/** mean(L)
 * elsewhere: average avg
 * keywords: average, expected value, expectation
 * topic: lists
 * summary: the sum of the items over their number
 * see: sum tally cumsum
 *
 * The arithmetic mean, exact like any other value. `true` and `false` count as 1 and 0, so the mean of
 * a condition is its probability. A generator takes constant memory, and under `mod` or `approx` the
 * items are never built.
 *
 * > mean([1, 2, 4])
 * 7/3
 * > mean(sum(t) == 7 for t in tuples(1..6, 2))
 * 1/6
 * > mean([2^1e18, 3^1e18]) mod 101
 * 1
 * > mean([])
 * ! 3 empty
 */
const Builtin builtin_mean = {
    .signature = "S", .any = mean_any, .carries = ARGUMENT_1, .fractional = true};

/* An exact list keeps its huge and irrational items waiting, so they must not be asked for yet. */
static Status terms_of(const Call *call, Value *out) {
    if (call->arguments[0].tag == VALUE_LIST || domain_is_exact(call->domain))
        return sequence_to_list(call->context, call->arguments[0], out);
    return sequence_collect(call->context, call->arguments[0], call->domain, out);
}

static Status cumsum_any(const Call *call, Value *out) {
    LOCAL_VALUE(terms);
    TRY(terms_of(call, &terms));
    return partial_sums(call->context, call->domain, terms, out);
}

/** cumsum(L)
 * elsewhere: Accumulate
 * keywords: prefix sums, partial sums
 * topic: lists
 * summary: the running totals of a list
 * see: diffs sum
 *
 * Item i is the sum of `L[0]` to `L[i]`, so the result is as long as L. Under `mod` or `approx` the
 * totals are never built.
 *
 * > cumsum(1..5)
 * [1, 3, 6, 10, 15]
 * > cumsum([2^1e18, 1, 1]) mod 1000
 * [376, 377, 378]
 */
const Builtin builtin_cumsum = {.signature = "S",
                                .any = cumsum_any,
                                .carries = ARGUMENT_1,
                                .gives = GIVES_LIST,
                                .fractional = true};

static Status diffs_any(const Call *call, Value *out) {
    LOCAL_VALUE(terms);
    TRY(terms_of(call, &terms));
    const List *given = value_list(terms);
    LOCAL_VALUE(list);
    list = list_new(given->count);
    for (size_t i = 1; i < given->count; i++) {
        if (i % ITEMS_PER_REPORT == 0)
            TRY(context_progress(call->context, "items", (double)i, (double)given->count));
        const Value later = list_at(given, i), earlier = list_at(given, i - 1);
        Value difference;
        if (domain_is_exact(call->domain) &&
            (later.tag == VALUE_DEFERRED || earlier.tag == VALUE_DEFERRED))
            difference = deferred_operation(SUBTRACT, later, earlier);
        else
            TRY(domain_operate(call->context, call->domain, SUBTRACT, later, earlier, &difference));
        list_push(list, difference);
    }
    *out = value_take(&list);
    return STATUS_OK;
}

/** diffs(L)
 * elsewhere: Differences
 * keywords: finite differences
 * topic: lists
 * summary: the differences between neighbouring items
 * see: cumsum guess
 *
 * Item i is `L[i+1] - L[i]`, so the result is one shorter than L, and empty if L is. Taking the
 * differences d times makes the values of a polynomial of degree d constant.
 *
 * > diffs([1, 4, 9, 16])
 * [3, 5, 7]
 * > diffs(diffs(diffs(n^3 for n in 0..6)))
 * [6, 6, 6, 6]
 */
const Builtin builtin_diffs = {.signature = "S",
                               .any = diffs_any,
                               .carries = ARGUMENT_1,
                               .gives = GIVES_LIST,
                               .fractional = true};
