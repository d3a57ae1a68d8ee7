#include "games/heap_table.h"
#include "games/sparse_space.h"
#include "games/split_scan.h"
#include "unit/support.h"
#include "value/list.h"
#include "value/number.h"

static uint16_t *naive_values(const HeapRules *rules, size_t count) {
    uint16_t *values = memory_zeroed(count, sizeof *values);
    LOCAL_ARRAY(size_t, seen_at, 1 << 16);
    for (size_t n = 1; n < count; n++) {
        for (size_t i = 0; i < rules->count && rules->takes[i].amount <= n; i++) {
            const size_t rest = n - rules->takes[i].amount, digit = rules->takes[i].digit;
            if (digit & (rest ? LEAVE_ONE : LEAVE_NONE))
                seen_at[values[rest]] = n;
            for (size_t a = 1; digit & LEAVE_TWO && 2 * a + rules->unequal <= rest; a++)
                seen_at[values[a] ^ values[rest - a]] = n;
        }
        while (seen_at[values[n]] == n)
            values[n]++;
    }
    return values;
}

static Value octal(const char *code) {
    LOCAL_CONTEXT(context);
    Value rules;
    cr_assert_eq(heap_rules_octal(context, code, &rules), STATUS_OK);
    return rules;
}

static Value random_octal(uint64_t *seed, size_t most_digits) {
    char code[16] = "0.";
    code[0] = random_below(seed, 6) ? '0' : '4';
    for (size_t i = random_below(seed, most_digits) + 1; i-- > 0;)
        code[2 + i] = (char)('0' + random_below(seed, 8));
    return octal(code);
}

typedef struct {
    bool masked, by_parity;
} Route;

/* Takes over the rules. The table is extended in uneven steps, on each CPU path. */
static Route check_space(Value rules, size_t count) {
    SCOPED(scoped_memory_free) uint16_t *expected = naive_values(heap_rules(rules), count);
    LOCAL_CONTEXT(context);
    Route route = {0};
    uint64_t work = 0;
    for (int path = 0; path < 2; path++, context->avx2 = false) {
        SparseSpace space;
        sparse_space_init(&space, heap_rules(rules));
        for (size_t size = count % 97; size <= count; size += 97)
            cr_assert_eq(sparse_space_extend(context, &space, size, UINT64_MAX), STATUS_OK);
        cr_assert_arr_eq(space.values, expected, count * sizeof *expected);
        cr_assert(path == 0 || work == space.work);
        work = space.work;
        route = (Route){space.mask != 0, space.by_parity};
        sparse_space_clear(&space);
    }
    value_release(rules);
    return route;
}

Test(heap_table, sparse_games_match_the_mex_loop) {
    cr_assert(check_space(octal("0.6"), 20000).masked);
    cr_assert(check_space(octal("0.354"), 8000).masked);
    cr_assert(check_space(octal("0.56"), 8000).masked);
    cr_assert(check_space(octal("0.104"), 8000).masked);
    cr_assert(check_space(heap_rules_grundy(), 20000).masked);
}

static unsigned naive_value(const HeapRules *rules, const uint16_t *values, size_t n) {
    bool seen[1024] = {false};
    for (size_t i = 0; i < rules->count; i++) {
        const size_t rest = n - rules->takes[i].amount, digit = rules->takes[i].digit;
        seen[values[rest]] |= (digit & LEAVE_ONE) != 0;
        for (size_t a = 1; digit & LEAVE_TWO && 2 * a + rules->unequal <= rest; a++)
            seen[values[a] ^ values[rest - a]] = true;
    }
    unsigned value = 0;
    while (seen[value])
        value++;
    return value;
}

/* Blocks start too late for the mex loop to follow them all the way. So every heap is held against a
 * table that never has a block, and some against the loop too. Takes over the rules. */
static void check_blocks(Value rules) {
    enum { BEFORE_BLOCKS = 30000, COUNT = 115000 };
    LOCAL_CONTEXT(context);
    SparseSpace plain;
    sparse_space_init(&plain, heap_rules(rules));
    cr_assert_eq(sparse_space_extend(context, &plain, BEFORE_BLOCKS, UINT64_MAX), STATUS_OK);
    plain.next_review = SIZE_MAX;
    cr_assert_eq(sparse_space_extend(context, &plain, COUNT, UINT64_MAX), STATUS_OK);
    cr_assert_null(plain.block);
    for (size_t n = BEFORE_BLOCKS; n < COUNT; n += 401)
        cr_assert_eq(plain.values[n], naive_value(heap_rules(rules), plain.values, n));
    uint64_t work = 0;
    for (unsigned path = 0; path < 2; path++, context->avx2 = false) {
        SparseSpace space;
        context->threads = 1 + path;
        sparse_space_init(&space, heap_rules(rules));
        cr_assert_eq(sparse_space_extend(context, &space, COUNT, UINT64_MAX), STATUS_OK);
        cr_assert_not_null(space.block);
        cr_assert(path == 0 || work == space.work);
        work = space.work;
        cr_assert_arr_eq(space.values, plain.values, COUNT * sizeof(uint16_t));
        sparse_space_clear(&space);
    }
    sparse_space_clear(&plain);
    value_release(rules);
}

Test(heap_table, blocks_change_no_value) {
    check_blocks(octal("0.6"));
    check_blocks(octal("0.354"));
    check_blocks(octal("0.127"));
    check_blocks(heap_rules_grundy());
}

Test(heap_table, random_codes_match_the_mex_loop) {
    uint64_t seed = 1;
    size_t masked = 0, by_parity = 0;
    const size_t rounds = 150 + test_rounds(50);
    for (size_t round = 0; round < rounds; round++) {
        const Route route = check_space(random_octal(&seed, 5), 1500);
        masked += route.masked;
        by_parity += route.by_parity;
    }
    cr_assert(by_parity > 0 && by_parity < masked && masked < rounds);
}

Test(heap_table, scans_find_the_first_split) {
    LOCAL_CONTEXT(context);
    uint64_t seed = 2;
    uint16_t values[400];
    for (size_t round = 0; round < test_rounds(2000); round++) {
        for (size_t i = 0; i < 400; i++)
            values[i] = (uint16_t)(random_word(&seed) & 0x8187);
        const size_t total = 2 + random_below(&seed, 398), end = total / 2 + 1;
        const size_t start = 1 + random_below(&seed, end - 1);
        const uint16_t wanted = (uint16_t)(random_word(&seed) & 0x8187);
        size_t first = start;
        while (first < end && (values[first] ^ values[total - first]) != wanted)
            first++;
        cr_assert_eq(split_find(false, values, total, start, end, wanted), first);
        cr_assert_eq(split_find(context->avx2, values, total, start, end, wanted), first);
    }
}

/* Takes over the rules. False if the first heaps are not enough to prove a period. */
static bool check_period(Value rules) {
    enum { PROVED_BY = 500, CHECKED = 1500 };
    LOCAL_CONTEXT(context);
    HeapTable *table = heap_table(context, rules);
    cr_assert_eq(heap_table_reach(context, table, value_word(PROVED_BY)), STATUS_OK);
    const Period period = heap_table_period(table);
    SCOPED(scoped_memory_free) uint16_t *values = naive_values(heap_rules(rules), CHECKED);
    value_release(rules);
    if (!period.length)
        return false;
    for (int64_t n = 0; n < CHECKED; n++)
        cr_assert_eq(heap_table_value(table, value_word(n)), values[n]);
    cr_assert(period.start == 0 ||
              values[period.start - 1] != values[period.start - 1 + period.length]);
    for (size_t shorter = 1; shorter < period.length; shorter++)
        cr_assert_arr_neq(values + period.start, values + period.start + shorter,
                          period.length * sizeof *values);
    LOCAL_MPZ(heap);
    LOCAL_VALUE(huge);
    mpz_set_ui(heap, period.length);
    mpz_mul_2exp(heap, heap, 100);
    mpz_add_ui(heap, heap, CHECKED - 1);
    huge = value_take_mpz(heap);
    cr_assert_eq(heap_table_value(table, huge), values[CHECKED - 1]);
    return true;
}

Test(heap_table, proved_periods_are_true_and_least) {
    uint64_t seed = 3;
    size_t proved = 0;
    for (size_t round = 0; round < 100 + test_rounds(200); round++)
        proved += check_period(random_octal(&seed, 4));
    cr_assert_gt(proved, 20);
}

Test(heap_table, subtraction_periods_are_true_and_least) {
    LOCAL_CONTEXT(context);
    for (unsigned set = 0; set < 512; set++) {
        LOCAL_VALUE(amounts);
        amounts = list_new(9);
        for (int64_t amount = 9; amount > 0; amount--)
            if (set >> (amount - 1) & 1)
                list_push(amounts, value_word(amount));
        Value rules;
        cr_assert_eq(heap_rules_subtraction(context, amounts, &rules), STATUS_OK);
        cr_assert(check_period(rules));
    }
}

/* The zeros at the start look like a period of 1 until the large amount comes into play. */
Test(heap_table, a_late_move_delays_the_proof) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(amounts);
    LOCAL_VALUE(rules);
    amounts = list_pair(value_word(1000), value_word(1002));
    cr_assert_eq(heap_rules_subtraction(context, amounts, &rules), STATUS_OK);
    HeapTable *table = heap_table(context, rules);
    cr_assert_eq(heap_table_prove_period(context, table), STATUS_OK);
    cr_assert_eq(heap_table_period(table).length, 2002);
}

Test(heap_table, an_interrupted_table_goes_on) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(rules);
    rules = octal("0.6");
    context->interrupted = true;
    cr_assert_eq(heap_table_reach(context, heap_table(context, rules), value_word(100000)),
                 STATUS_STOPPED);
    context->interrupted = false;
    HeapTable *table = heap_table(context, rules);
    cr_assert_eq(heap_table_reach(context, table, value_word(100000)), STATUS_OK);
    cr_assert_eq(heap_table_value(table, value_word(100000)), 38);
}

Test(heap_table, bad_codes_are_undefined) {
    LOCAL_CONTEXT(context);
    static const char *const codes[] = {"",      ".",    "77",   "1.7", "0.8",
                                        "0.7.7", "0,77", "0.7 ", "00.7"};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        Value rules;
        cr_assert_eq(heap_rules_octal(context, codes[i], &rules), STATUS_UNDEFINED, "%s", codes[i]);
    }
}
