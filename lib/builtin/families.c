/* Families of combinatorial objects, and the questions that are answered by counting them. */
#include "builtin/structures.h"
#include "domain/compare.h"
#include "families/draw.h"

/* `counter` is what to write for the number of members alone. */
static Status choose_from_items(const Call *call, const FamilyKind *kind, const char *counter,
                                Value *out) {
    Domain exact = domain_exact();
    LOCAL_VALUE(given);
    TRY(value_in(call->context, call->arguments[0], &exact, &given));
    if (!value_is_sequence(given)) {
        const Status status = CALL_FAIL(call, STATUS_UNDEFINED,
                                        "L must be a list or a range, but is %s", BRIEF(given));
        context_hint(call->context, "write 1..n for n things, or %s for the count alone", counter);
        return status;
    }
    size_t k = 0;
    const bool distinct = kind != &multisets_kind && kind != &tuples_kind;
    if (call->count > 1 && distinct && call->arguments[1].tag != VALUE_WORD)
        k = SIZE_MAX;
    else if (call->count > 1)
        TRY(size_argument(call, 1, &k));
    LOCAL_VALUE(items);
    TRY(items_to_choose(call, given, &items));
    if (call->count == 1) {
        LOCAL_MPZ(length);
        TRY(sequence_length(call->context, items, length));
        k = mpz_get_ui(length);
    }
    const Value family = family_of_items(kind, items, k);
    if (given.tag == VALUE_TEXT)
        family_join_as_text(family);
    return give_family(call, family, size_by_recipe, out);
}

static Status make_of_size(const Call *call, const FamilyKind *kind, Value *out) {
    size_t n;
    TRY(size_argument(call, 0, &n));
    const size_t k = call->count == 1                       ? 0
                     : call->arguments[1].tag == VALUE_WORD ? (size_t)call->arguments[1].word
                                                            : SIZE_MAX;
    return give_family(call, family_of_shape(kind, (FamilyShape){n, k, NULL}), size_by_recipe, out);
}

static Status subsets_any(const Call *call, Value *out) {
    return call->count > 1 ? choose_from_items(call, &subsets_kind, "choose(n, k)", out)
                           : choose_from_items(call, &all_subsets_kind, "2^n", out);
}

/** subsets(L)
 * subsets(L, k)
 * elsewhere: powerset forsubset
 * keywords: power set, combinations
 * topic: families
 * summary: the subsets of a list, or those with k items
 * see: multisets submultisets permutations choose rank sample len
 *
 * A family: a list that is never built. `for` walks it in constant memory, while `len`, `F[i]`, `in`,
 * `rank` and `sample` work by counting, however many members it has. Under `mod` and `approx`, `len`
 * does not build the count. A family over a text has texts as members.
 *
 * Each member keeps the order of L, and the members come in lexicographic order of position. Without
 * k that puts a subset just before those that extend it, and not in order of size. Items count by
 * position, so repeated items give repeated members. A range of integers is never listed, and may be
 * of any length below 2^63.
 *
 * > subsets(1..3)
 * [[], [1], [1, 2], [1, 2, 3], [1, 3], [2], [2, 3], [3]]
 * > count(sum(s) == 15 for s in subsets(1..9, 3))
 * 8
 * > subsets(1..1e9, 3)[10^18]
 * [3, 8, 27]
 */
const Builtin builtin_subsets = {.signature = "X|n",
                                 .any = subsets_any,
                                 .recipe = "subsets(n) = 2^n; subsets(n, k) = choose(n, k)"};

static Status permutations_any(const Call *call, Value *out) {
    return choose_from_items(call, &permutations_kind, call->count > 1 ? "perm(n, k)" : "n!", out);
}

/** permutations(L)
 * permutations(L, k)
 * elsewhere: forperm Arrangements
 * topic: families
 * summary: the orders of a list, or of k of its items
 * see: subsets anagrams tuples perm cycles rank sample
 *
 * A family, like `subsets`, in lexicographic order of position. Items count by position, so repeated
 * items give repeated members: `anagrams` has none. For the number of arrangements alone, use `perm`.
 *
 * Indexing and ranking go through the factorial number system, in time that is close to linear in
 * the length of the rank.
 *
 * > permutations(1..3, 2)
 * [[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]
 * > permutations(0..9)[999999]
 * [2, 7, 8, 3, 9, 1, 5, 4, 6, 0]
 * > permutations(5, 2)
 * ! 3 or perm
 */
const Builtin builtin_permutations = {
    .signature = "X|n", .any = permutations_any, .recipe = "permutations(n, k) = perm(n, k)"};

static Status multisets_any(const Call *call, Value *out) {
    return choose_from_items(call, &multisets_kind, "multichoose(n, k)", out);
}

/** multisets(L, k)
 * elsewhere: combinations_with_replacement
 * topic: families
 * summary: the choices of k items from a list, with repetition and without order
 * see: subsets tuples multichoose
 *
 * A family, like `subsets`. Each member keeps the order of L, and the members come in lexicographic
 * order of position. These are also called combinations with replacement.
 *
 * > multisets(1..3, 2)
 * [[1, 1], [1, 2], [1, 3], [2, 2], [2, 3], [3, 3]]
 */
const Builtin builtin_multisets = {
    .signature = "Xn", .any = multisets_any, .recipe = "multisets(n, k) = multichoose(n, k)"};

static Status tuples_any(const Call *call, Value *out) {
    return choose_from_items(call, &tuples_kind, "n^k", out);
}

/** tuples(L, k)
 * keywords: Cartesian power, strings
 * topic: families
 * summary: the lists of k items from a list, with repetition
 * see: subsets multisets permutations cartesian words
 *
 * A family, like `subsets`: the k-th Cartesian power of L, in lexicographic order of position, so
 * that the last item changes fastest.
 *
 * > tuples([0, 1], 2)
 * [[0, 0], [0, 1], [1, 0], [1, 1]]
 * > mean(sum(t) - min(t) for t in tuples(1..6, 4))
 * 15869/1296
 */
const Builtin builtin_tuples = {
    .signature = "Xn", .any = tuples_any, .recipe = "tuples(n, k) = n^k"};

static Status setpartitions_any(const Call *call, Value *out) {
    return call->count > 1 ? choose_from_items(call, &k_set_partitions_kind, "stirling2(n, k)", out)
                           : choose_from_items(call, &set_partitions_kind, "bell(n)", out);
}

/** setpartitions(L)
 * setpartitions(L, k)
 * elsewhere: multiset_partitions
 * topic: families
 * summary: the ways to divide a list into blocks, or into exactly k
 * see: subsets intpartitions bell stirling2
 *
 * A family, like `subsets`. A member is a list of non-empty blocks. Each block keeps the order of L,
 * and the blocks are in order of their first items; only that form counts for `in` and `rank`. The
 * members come in lexicographic order of their growth strings, which give the block of each item.
 *
 * Indexing and ranking take about n^2 additions for n items, or n k.
 *
 * > setpartitions(1..3)
 * [[[1, 2, 3]], [[1, 2], [3]], [[1, 3], [2]], [[1], [2, 3]], [[1], [2], [3]]]
 * > setpartitions("abc", 2)
 * [["ab", "c"], ["ac", "b"], ["a", "bc"]]
 */
const Builtin builtin_setpartitions = {
    .signature = "X|n",
    .any = setpartitions_any,
    .recipe = "setpartitions(n) = bell(n); setpartitions(n, k) = stirling2(n, k)"};

static Status intpartitions_exact(const Call *call, Value *out) {
    return make_of_size(call, call->count > 1 ? &k_partitions_kind : &partitions_kind, out);
}

/** intpartitions(n)
 * intpartitions(n, k)
 * elsewhere: IntegerPartitions forpart
 * topic: families
 * summary: the ways to write n as a sum of positive integers, without order
 * see: partitionsinto compositions setpartitions partitions subsets
 *
 * A family, like `subsets`. The parts descend within a member, and the members come in lexicographic
 * order, from n ones up to `[n]`; many systems list them the other way round. The one partition of 0
 * is `[]`. With k there are exactly k parts.
 *
 * Indexing and ranking take about n additions for each unit of the largest part, and with k at most
 * n k^2 log n.
 *
 * > intpartitions(4)
 * [[1, 1, 1, 1], [2, 1, 1], [2, 2], [3, 1], [4]]
 * > rank(intpartitions(100), [100])
 * 190569291
 * > intpartitions(6, 3)
 * [[2, 2, 2], [3, 2, 1], [4, 1, 1]]
 */
const Builtin builtin_intpartitions = {
    .signature = "n|n",
    .exact = intpartitions_exact,
    .recipe = "intpartitions(n) = partitions(n); intpartitions(n, k) = partitions(n, k)"};

static Status compositions_exact(const Call *call, Value *out) {
    return make_of_size(call, call->count > 1 ? &k_compositions_kind : &compositions_kind, out);
}

/** compositions(n)
 * compositions(n, k)
 * topic: families
 * summary: the ways to write n as a sum of positive integers, in order
 * see: intpartitions boundedsums subsets
 *
 * A family, like `subsets`, in lexicographic order. There are 2^(n-1) members, and the one composition
 * of 0 is `[]`. With k there are exactly k parts; for parts that may be 0, see `boundedsums`.
 *
 * > compositions(3)
 * [[1, 1, 1], [1, 2], [2, 1], [3]]
 * > compositions(4, 2)
 * [[1, 3], [2, 2], [3, 1]]
 */
const Builtin builtin_compositions = {.signature = "n|n",
                                      .exact = compositions_exact,
                                      .recipe = "compositions(n) = 2^max(n - 1, 0); "
                                                "compositions(n, k) = multichoose(k, n - k)"};

static Status dyckwords_exact(const Call *call, Value *out) {
    return make_of_size(call, &dyck_words_kind, out);
}

/** dyckwords(n)
 * keywords: balanced brackets, parentheses
 * topic: families
 * summary: the paths of n steps up and n down that never go below the start
 * see: catalan subsets
 *
 * A family, like `subsets`. A word is a list with 1 for up and 0 for down, or for an opening and a
 * closing bracket. The words come in lexicographic order, so the zigzag is first.
 *
 * > dyckwords(2)
 * [[1, 0, 1, 0], [1, 1, 0, 0]]
 * > len(dyckwords(20))
 * 6564120420
 */
const Builtin builtin_dyckwords = {
    .signature = "n", .exact = dyckwords_exact, .recipe = "dyckwords(n) = catalan(n)"};

typedef struct {
    Context *context;
    Value wanted;
    uint64_t passed;
} Finder;

static Status stop_at_match(void *state, Value item) {
    Finder *finder = state;
    int order;
    TRY(compare_values(finder->context, item, finder->wanted, true, &order));
    finder->passed += order != 0;
    return order ? STATUS_OK : STATUS_DONE;
}

static bool rank_in_range(const Range *range, Value wanted, mpz_ptr rank) {
    if (!value_is_rational(wanted))
        return false;
    LOCAL_MPQ(steps);
    mpq_sub(steps, AS_MPQ(wanted), AS_MPQ(range->first));
    mpq_div(steps, steps, AS_MPQ(range->step));
    mpz_set(rank, mpq_numref(steps));
    return mpz_cmp_ui(mpq_denref(steps), 1) == 0 && mpz_sgn(rank) >= 0 &&
           (range->count.tag == VALUE_NONE || mpz_cmp(rank, AS_MPZ(range->count)) < 0);
}

static Status find_rank(Context *context, Value sequence, Value wanted, bool *found, mpz_ptr rank) {
    if (value_family(sequence) || value_range(sequence)) {
        LOCAL_VALUE(exact);
        TRY(value_exact(context, wanted, &exact));
        if (value_family(sequence))
            return family_rank(context, value_family(sequence), exact, found, rank);
        *found = rank_in_range(value_range(sequence), value_plain(exact), rank);
        return STATUS_OK;
    }
    Finder finder = {context, wanted, 0};
    const Status status = sequence_walk(context, sequence, NULL, stop_at_match, &finder);
    *found = status == STATUS_DONE;
    mpz_set_ui(rank, finder.passed);
    return *found ? STATUS_OK : status;
}

static Status rank_any(const Call *call, Value *out) {
    if (call->count == 1)
        return builtin_call(call->context, call->domain, "matrank", call->arguments, 1, out);
    bool found;
    LOCAL_MPZ(rank);
    TRY(find_rank(call->context, call->arguments[0], call->arguments[1], &found, rank));
    if (!found)
        return CALL_FAIL(call, STATUS_UNDEFINED, "%s is not a member", BRIEF(call->arguments[1]));
    *out = value_take_mpz(rank);
    return STATUS_OK;
}

/** rank(F, x)
 * rank(A)
 * elsewhere: index Position permtonum
 * keywords: unrank, lexicographic
 * topic: families
 * summary: the index of a member in a family or a list
 * see: sample subsets permutations len
 *
 * The least i with `F[i] == x`, counting from 0. In a family or a range it is found by counting, and
 * in a list or a generator by a search. It is an error if x is not a member: `x in F` tells.
 * With one argument it is `matrank`.
 *
 * > rank(permutations(1..4), [4, 3, 2, 1])
 * 23
 * > F = subsets(1..1000, 500); rank(F, F[10^200]) == 10^200
 * true
 * > rank(subsets(1..4), [2, 1])
 * ! 3 not a member
 */
const Builtin builtin_rank = {.signature = "s|X", .any = rank_any};

static Status sample_any(const Call *call, Value *out) {
    Context *context = call->context;
    LOCAL_VALUE(sequence);
    if (call->arguments[0].object->type->sequence->item)
        sequence = value_retain(call->arguments[0]);
    else
        TRY(sequence_to_list(context, call->arguments[0], &sequence));
    LOCAL_MPZ(length);
    TRY(sequence_length(context, sequence, length));
    if (mpz_sgn(length) == 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "F is empty, so there is nothing to draw");
    LOCAL_MPZ(index);
    draw_below(index, length, ARGUMENT_MPZ(call, 1));
    LOCAL_VALUE(item);
    TRY(value_family(sequence)
            ? family_draw(context, value_family(sequence), index, &item)
            : sequence.object->type->sequence->item(context, sequence.object, index, &item));
    return value_in(context, item, call->domain, out);
}

/** sample(F, seed)
 * elsewhere: random RandomChoice choice randint shuffle
 * keywords: random
 * topic: families
 * summary: a member of a family or a list, drawn uniformly at random
 * see: rank subsets permutations
 *
 * The seed is any integer, and the same seed gives the same member on every machine. Use a range of
 * seeds for many draws. An index is drawn with the SplitMix64 generator, which is not fit for secrets,
 * and the member is found by counting. So a sample of `permutations(L)` shuffles L.
 *
 * > sample(subsets(1..49, 6), 1)
 * [3, 21, 31, 35, 41, 42]
 * > [sample(1..6, seed) for seed in 1..8]
 * [3, 2, 2, 4, 1, 5, 3, 2]
 */
const Builtin builtin_sample = {.signature = "sz", .any = sample_any, .fractional = true};
