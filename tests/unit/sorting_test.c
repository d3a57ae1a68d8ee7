#include "domain/deferred.h"
#include "domain/sorting.h"
#include "unit/support.h"
#include "value/bundle.h"
#include "value/list.h"
#include "value/order.h"

/* Small words, any words, numbers that doubles cannot tell apart, or pairs. */
static Value random_item(uint64_t *seed, size_t style) {
    const int64_t small = (int64_t)random_below(seed, 40) - 20;
    if (style < 2)
        return value_word(style ? (int64_t)random_word(seed) : small);
    if (style == 3)
        return list_pair(value_word(small / 4), value_word((int64_t)random_below(seed, 3)));
    LOCAL_MPQ(number);
    mpz_ui_pow_ui(mpq_numref(number), 2, 600 * random_below(seed, 3));
    mpz_add_ui(mpq_numref(number), mpq_numref(number), random_below(seed, 5));
    mpz_ui_pow_ui(mpq_denref(number), 3, 400 * random_below(seed, 3));
    mpq_canonicalize(number);
    if (small < 0)
        mpq_neg(number, number);
    return value_take_mpq(number);
}

static int by_order(const void *left, const void *right) {
    return value_order(*(const Value *)left, *(const Value *)right);
}

static void check_result(Context *context, Status (*function)(Context *, Value, Value *),
                         Value given, Value expected) {
    LOCAL_VALUE(result);
    LOCAL_VALUE(exact);
    cr_assert_eq(function(context, given, &result), STATUS_OK);
    cr_assert_eq(value_exact(context, result, &exact), STATUS_OK);
    cr_assert_eq(value_order(exact, expected), 0);
}

/* `given` has the same items as `exact`, but may hold them deferred. */
static void check_list(Context *context, Value exact, Value given) {
    const List *items = value_list(exact);
    LOCAL_VALUE(sorted);
    LOCAL_VALUE(distinct);
    LOCAL_VALUE(tally);
    LOCAL_ITEMS(rising, exact);
    qsort(rising, items->count, sizeof(Value), by_order);
    sorted = list_of(rising, items->count);
    distinct = list_new(0);
    tally = list_new(0);
    for (size_t i = 0, run = 1; i < items->count; i++, run++) {
        size_t first = 0;
        while (value_order(list_at(items, first), list_at(items, i)) != 0)
            first++;
        if (first == i)
            list_push(distinct, value_retain(list_at(items, i)));
        if (i + 1 == items->count || value_order(rising[i], rising[i + 1]) != 0) {
            list_push(tally, list_pair(value_retain(rising[i]), value_word((int64_t)run)));
            run = 0;
        }
    }
    check_result(context, sort_values, given, sorted);
    check_result(context, distinct_values, given, distinct);
    check_result(context, tally_values, given, tally);
}

Test(sorting, matches_plain_loops) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(200); round++) {
        const size_t style = round % 4, count = round < 12 ? round / 4 : random_below(&seed, 260);
        LOCAL_VALUE(exact);
        LOCAL_VALUE(mixed);
        exact = list_new(count);
        mixed = list_new(count);
        for (size_t i = 0; i < count; i++) {
            const Value item = random_item(&seed, style);
            list_push(exact, item);
            list_push(mixed, style < 3 && random_below(&seed, 2)
                                 ? deferred_operation(ADD, item, value_word(0))
                                 : value_retain(item));
        }
        check_list(context, exact, exact);
        check_list(context, exact, mixed);
    }
}
