#include "families/draw.h"
#include "families/family.h"
#include "unit/support.h"
#include "value/number.h"
#include "value/order.h"
#include "value/print.h"
#include "value/value_set.h"

static const FamilyKind *const ITEM_KINDS[] = {&all_subsets_kind,  &subsets_kind,
                                               &multisets_kind,    &tuples_kind,
                                               &permutations_kind, &set_partitions_kind};
static const FamilyKind *const SIZE_KINDS[] = {&partitions_kind, &compositions_kind,
                                               &dyck_words_kind};
enum { ITEM_KIND_COUNT = 6, SIZE_KIND_COUNT = 3 };

/* The definitions, on codes. */
static bool belongs(const FamilyKind *kind, FamilyShape shape, const size_t *digits,
                    size_t length) {
    size_t sum = 0, blocks = 0;
    for (size_t i = 0; i < length; i++) {
        const size_t digit = digits[i];
        sum += digit;
        for (size_t j = 0; j < i; j++)
            if (((kind == &all_subsets_kind || kind == &subsets_kind) && digits[j] >= digit) ||
                (kind == &multisets_kind && digits[j] > digit) ||
                (kind == &permutations_kind && digits[j] == digit) ||
                (kind == &partitions_kind && digits[j] < digit))
                return false;
        if (kind == &dyck_words_kind       ? 2 * sum <= i
            : kind == &set_partitions_kind ? digit > blocks
            : kind->form == FORM_NUMBERS   ? digit == 0
                                           : digit >= shape.n)
            return false;
        blocks += digit == blocks;
    }
    if (kind->form == FORM_NUMBERS)
        return sum == shape.n && (kind != &dyck_words_kind || length == 2 * shape.n);
    return kind == &all_subsets_kind || length == (kind->has_k ? shape.k : shape.n);
}

static Value member_of(const Family *family, const size_t *digits, size_t length) {
    const Value member = list_new(length);
    for (size_t i = 0; i < length; i++) {
        if (family->kind != &set_partitions_kind) {
            list_push(member, value_retain(family_item(family, digits[i])));
            continue;
        }
        Value block = list_new(0);
        for (size_t j = 0; j < length; j++)
            if (digits[j] == i)
                list_push(block, value_retain(family_item(family, j)));
        if (value_list(block)->count)
            list_push(member, value_take(&block));
        value_release(block);
    }
    return member;
}

/* Tries every string of digits in dictionary order, and sorts them into members and others. */
static void try_codes(const Family *family, size_t *digits, size_t length, Value members,
                      Value others) {
    const FamilyKind *kind = family->kind;
    const size_t n = family->shape.n;
    list_push(belongs(kind, family->shape, digits, length) ? members : others,
              member_of(family, digits, length));
    const size_t base = kind == &dyck_words_kind ? 2 : kind->form == FORM_NUMBERS ? n + 1 : n;
    const size_t longest = kind == &dyck_words_kind ? 2 * n : kind->has_k ? family->shape.k : n;
    for (size_t digit = 0; length < longest && digit < base; digit++) {
        digits[length] = digit;
        try_codes(family, digits, length + 1, members, others);
    }
}

/* Keeps some members, and some first entries, which must then stay as they were. */
typedef struct {
    const List *expected;
    size_t count;
    Value kept;
} Walk;

static Status check_member(void *state, Value member) {
    Walk *walk = state;
    cr_assert_lt(walk->count, walk->expected->count);
    const Value expected = list_at(walk->expected, walk->count++);
    cr_assert_eq(value_order(member, expected), 0, "%s, not %s", BRIEF(member), BRIEF(expected));
    if (walk->count % 11 == 0)
        list_push(walk->kept, list_pair(value_retain(member), value_retain(expected)));
    if (walk->count % 7 == 0 && value_list(member)->count)
        list_push(walk->kept, list_pair(value_retain(list_at(value_list(member), 0)),
                                        value_retain(list_at(value_list(expected), 0))));
    return STATUS_OK;
}

static void check_walk(Context *context, Value family, const List *members) {
    LOCAL_VALUE(kept);
    kept = list_new(0);
    Walk walk = {members, 0, kept};
    cr_assert_eq(sequence_walk(context, family, NULL, check_member, &walk), STATUS_OK);
    cr_assert_eq(walk.count, members->count);
    for (size_t i = 0; i < value_list(kept)->count; i++) {
        const List *pair = value_list(list_at(value_list(kept), i));
        cr_assert_eq(value_order(list_at(pair, 0), list_at(pair, 1)), 0);
    }
}

/* Takes over the family. */
static void check_family(Context *context, Value family) {
    LOCAL_VALUE(members);
    LOCAL_VALUE(others);
    LOCAL_MPZ(number);
    members = list_new(0);
    others = list_new(0);
    size_t digits[16];
    try_codes(value_family(family), digits, 0, members, others);
    const List *expected = value_list(members);
    check_walk(context, family, expected);
    cr_assert_eq(sequence_length(context, family, number), STATUS_OK);
    cr_assert_eq(mpz_cmp_ui(number, expected->count), 0);

    SCOPED(value_set_clear) ValueSet distinct = {0};
    LOCAL_ARRAY(size_t, first_index, expected->count);
    bool found;
    for (size_t i = 0; i < expected->count; i++) {
        LOCAL_VALUE(member);
        mpz_set_ui(number, i);
        cr_assert_eq(sequence_item(context, family, number, &member), STATUS_OK);
        cr_assert_eq(value_order(member, list_at(expected, i)), 0);
        const size_t known = distinct.count, index = value_set_add(&distinct, member);
        first_index[index] = index == known ? i : first_index[index];
        cr_assert_eq(family_rank(context, value_family(family), member, &found, number), STATUS_OK);
        cr_assert(found && mpz_cmp_ui(number, first_index[index]) == 0);
    }
    for (size_t i = 0; i < value_list(others)->count; i++) {
        const Value other = list_at(value_list(others), i);
        cr_assert_eq(family_rank(context, value_family(family), other, &found, NULL), STATUS_OK);
        cr_assert_eq(found, value_set_find(&distinct, other) < distinct.count);
    }
    value_release(family);
}

/* A falling range, distinct words, repeated words, or lists. */
static Value make_items(int style, int64_t n) {
    if (style == 0 && n > 0)
        return range_new(value_word(3 * n), value_word(1), value_word(-3));
    const Value items = list_new((size_t)n);
    for (int64_t i = 0; i < n; i++)
        list_push(items, style == 3   ? list_pair(value_word(i % 3), value_word(0))
                         : style == 2 ? value_word(i % 2)
                                      : value_word(i * 3 % 7));
    return items;
}

Test(families, choices_match_their_definitions) {
    LOCAL_CONTEXT(context);
    for (size_t kind = 0; kind < ITEM_KIND_COUNT; kind++)
        for (int style = 0; style < 4; style++)
            for (size_t n = 0; n <= 5; n++)
                for (size_t k = 0; k <= (ITEM_KINDS[kind]->has_k ? 5 - (style > 0) : 0); k++) {
                    LOCAL_VALUE(items);
                    items = make_items(style, (int64_t)n);
                    check_family(context, family_of_items(ITEM_KINDS[kind], items, k));
                }
}

/* Long gaps between positions are crossed by bisection. */
Test(families, sparse_subsets) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(items);
    items = make_items(0, 24);
    check_family(context, family_of_items(&subsets_kind, items, 3));
    check_family(context, family_of_items(&multisets_kind, items, 2));
}

Test(families, sums_and_words_match_their_definitions) {
    LOCAL_CONTEXT(context);
    for (size_t kind = 0; kind < SIZE_KIND_COUNT; kind++)
        for (size_t n = 0; n <= 5; n++)
            check_family(context, family_of_size(SIZE_KINDS[kind], n));
}

typedef struct {
    Context *context;
    Value family;
    unsigned long index;
} Ranking;

static Status check_rank(void *state, Value member) {
    Ranking *ranking = state;
    LOCAL_MPZ(rank);
    LOCAL_VALUE(indexed);
    bool found;
    TRY(family_rank(ranking->context, value_family(ranking->family), member, &found, rank));
    cr_assert(found && mpz_cmp_ui(rank, ranking->index++) == 0);
    TRY(sequence_item(ranking->context, ranking->family, rank, &indexed));
    cr_assert_eq(value_order(indexed, member), 0);
    return ranking->index < 1500 ? STATUS_OK : STATUS_DONE;
}

static Value any_family(size_t kind, size_t n, size_t k) {
    if (kind >= ITEM_KIND_COUNT)
        return family_of_size(SIZE_KINDS[kind - ITEM_KIND_COUNT], n);
    LOCAL_VALUE(items);
    items = range_new(value_word(1), value_word((int64_t)n), value_word(1));
    return family_of_items(ITEM_KINDS[kind], items, k);
}

Test(families, ranks_follow_the_walk) {
    LOCAL_CONTEXT(context);
    for (size_t kind = 0; kind < ITEM_KIND_COUNT + SIZE_KIND_COUNT; kind++)
        for (size_t n = 7; n <= 21; n += 14) {
            Ranking ranking = {context, any_family(kind, n, 5), 0};
            const Status status =
                sequence_walk(context, ranking.family, NULL, check_rank, &ranking);
            cr_assert(status == STATUS_OK || status == STATUS_DONE);
            value_release(ranking.family);
        }
}

static void check_random_index(Context *context, Value family, uint64_t seed) {
    LOCAL_MPZ(length);
    LOCAL_MPZ(index);
    LOCAL_MPZ(rank);
    LOCAL_VALUE(member);
    LOCAL_VALUE(last);
    bool found;
    cr_assert_eq(sequence_length(context, family, length), STATUS_OK);
    mpz_set_ui(rank, seed);
    draw_below(index, length, rank);
    cr_assert_eq(sequence_item(context, family, index, &member), STATUS_OK);
    cr_assert_eq(family_rank(context, value_family(family), member, &found, rank), STATUS_OK);
    cr_assert(found && mpz_cmp(rank, index) == 0);
    mpz_sub_ui(index, length, 1);
    cr_assert_eq(sequence_item(context, family, index, &last), STATUS_OK);
    cr_assert_eq(family_rank(context, value_family(family), last, &found, rank), STATUS_OK);
    cr_assert(found && mpz_cmp(rank, index) == 0);
    cr_assert(value_family(family)->kind == &set_partitions_kind || value_order(member, last) <= 0);
    value_release(family);
}

Test(families, rank_undoes_a_huge_index) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(20); round++)
        for (size_t kind = 0; kind < ITEM_KIND_COUNT + SIZE_KIND_COUNT; kind++) {
            const size_t n = 1 + random_below(&seed, 300), k = random_below(&seed, n + 1);
            check_random_index(context, any_family(kind, n, k), seed);
            if (kind < ITEM_KIND_COUNT && ITEM_KINDS[kind]->has_k)
                check_random_index(context, any_family(kind, INT64_MAX, k % 20), seed);
        }
}

Test(families, draws_are_even) {
    enum { BOUND = 5, DRAWS = 50000 };
    LOCAL_MPZ(bound);
    LOCAL_MPZ(seed);
    LOCAL_MPZ(draw);
    for (size_t shift = 0; shift <= 126; shift += 63) {
        int counts[BOUND] = {0};
        mpz_set_ui(bound, BOUND);
        mpz_mul_2exp(bound, bound, shift);
        for (long i = 0; i < DRAWS; i++) {
            mpz_set_si(seed, i - DRAWS / 2);
            draw_below(draw, bound, seed);
            mpz_fdiv_q_2exp(draw, draw, shift);
            cr_assert_lt(mpz_cmp_ui(draw, BOUND), 0);
            counts[mpz_get_ui(draw)]++;
        }
        /* The standard deviation is 90. */
        for (size_t i = 0; i < BOUND; i++)
            cr_assert_lt(abs(counts[i] - DRAWS / BOUND), 400);
    }
}
