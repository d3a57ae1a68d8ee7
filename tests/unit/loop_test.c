/* Loops over ranges and on threads, against the same loops over lists and on one thread. */
#include "unit/expressions.h"

/* E stands for an expression. Some leaves are near the ends of a word, or are no words at all. */
static const char *const leaves[] = {"k",     "k",    "k",    "k",      "2",    "3",
                                     "7",     "1000", "0",    "(-5)",   "true", "big",
                                     "outer", "half", "2^62", "1000003"};
static const char *const forms[] = {"E + E",
                                    "E - E",
                                    "E * E",
                                    "E * E * E",
                                    "E / E",
                                    "E // E",
                                    "E % E",
                                    "E * E % 1009 * E",
                                    "E mod E",
                                    "E mod big",
                                    "-E",
                                    "E^2",
                                    "E^(E % 70)",
                                    "E^(k % 5 - 1)",
                                    "E < E",
                                    "E == E",
                                    "E <= E != E",
                                    "E and E",
                                    "E or E",
                                    "not E",
                                    "E xor E",
                                    "gcd(E, E)",
                                    "max(E, E)",
                                    "table[E % 5]",
                                    "table[E]",
                                    "if E then E else E",
                                    "x * k - x where x = E"};
static const char *const ranges[] = {"1..7",
                                     "1..8",
                                     "1..129",
                                     "-150..150",
                                     "1..1500",
                                     "900..1 by -7",
                                     "3037000400..3037000600",
                                     "2^63 - 140..2^63 - 1",
                                     "-2^63..-2^63 + 40"};
static const char *const loops[] = {"sum(@)",
                                    "count(@)",
                                    "[@]",
                                    "max(@)",
                                    "all(@)",
                                    "sum(@) mod 1e9+7",
                                    "sum(@) % 720",
                                    "prod(@) mod big",
                                    "(sum(@) / 2) mod 16",
                                    "sum(@) mod 2^64 - 59"};

#define PICK(seed, array) (array)[random_below(seed, sizeof(array) / sizeof *(array))]

static void random_term(uint64_t *seed, unsigned depth, Text *text) {
    text_append(text, "(");
    for (const char *c = depth == 0 ? PICK(seed, leaves) : PICK(seed, forms); *c; c++) {
        if (*c == 'E' && depth > 0)
            random_term(seed, (unsigned)random_below(seed, depth), text);
        else
            text_append_bytes(text, c, 1);
    }
    text_append(text, ")");
}

static void write_loop(const char *loop, const char *item, const char *source, const char *filters,
                       Text *program) {
    const char *place = strchr(loop, '@');
    text_truncate(program, 0);
    text_printf(program, "%.*s%s for k in %s%s%s where outer = 11", (int)(place - loop), loop, item,
                source, filters, place + 1);
}

static void require_same_outcome(Session *fast, const char *program, Session *slow,
                                 const char *plain_program) {
    LOCAL_TEXT(answer);
    LOCAL_TEXT(wanted);
    const int status = run_program(fast, program, &answer);
    cr_assert_eq(status, run_program(slow, plain_program, &wanted), "%s", program);
    cr_assert_str_eq(text_string(&answer), text_string(&wanted), "%s", program);
    if (status != STATUS_OK)
        cr_assert_str_eq(fast->context->failure.message, slow->context->failure.message, "%s",
                         program);
}

Test(loops, ranges_agree_with_lists) {
    LOCAL_SESSION(session);
    LOCAL_SESSION(reference);
    LOCAL_TEXT(item);
    LOCAL_TEXT(filters);
    LOCAL_TEXT(listed);
    LOCAL_TEXT(program);
    LOCAL_TEXT(plain);
    const char *const names = "big = 2^63 - 25; half = 1/2; table = [3, -1, 4, 1, 2^62]";
    cr_assert_eq(run_program(session, names, &item), STATUS_OK);
    cr_assert_eq(run_program(reference, names, &item), STATUS_OK);
    session->context->threads = 1;
    reference->context->shortcuts_off = ~0U;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        text_truncate(&item, 0);
        text_truncate(&filters, 0);
        text_truncate(&listed, 0);
        random_term(&seed, 1 + (unsigned)random_below(&seed, 3), &item);
        while (random_below(&seed, 3) == 0) {
            text_append(&filters, " if ");
            random_term(&seed, 2, &filters);
        }
        const char *range = PICK(&seed, ranges), *loop = PICK(&seed, loops);
        text_printf(&listed, "concat(%s, [])", range);
        write_loop(loop, text_string(&item), range, text_string(&filters), &program);
        write_loop(loop, text_string(&item), text_string(&listed), text_string(&filters), &plain);
        require_same_outcome(session, text_string(&program), reference, text_string(&plain));
    }
}

Test(loops, threads_give_the_result_and_the_first_error_of_one) {
    static const char *const programs[] = {
        "sum(k^2 % 7 for k in 1..1e7)",
        "sum(k^5 // 2 for k in 1..3e5)",
        "sum(1/k for k in 1..2e5) mod 1e9+7",
        "sum(1/k for k in 1..3e4) * 0 + count(isprime(k) for k in 1..1e6)",
        "prod(k^2 + 1 for k in 1..2e5) mod 2^127 - 1",
        "sum(binom(2e5, k)^2 for k in 0..2e5) mod 1e9+7",
        "sum(a*b % 11 for a in 1..2000 for b in 1..a if gcd(a, b) == 1)",
        "f(n) = if n < 2 then n else f(n // 2) + 1; sum(f(k) for k in 1..2e5)",
        "sum(isqrt(800000 - k) + 1 // (k - 800001) for k in 1..1e6)",
        "sum([1, 2][k // 400000] + isqrt(800005 - k) for k in 1..1e6)",
    };
    LOCAL_SESSION(many);
    LOCAL_SESSION(one);
    many->context->threads = 3;
    one->context->threads = 1;
    many->context->shortcuts_off = one->context->shortcuts_off = ~(unsigned)SHORTCUT_THREADS;
    const size_t count = sizeof programs / sizeof *programs;
    size_t split = 0;
    for (size_t i = 0; i < count; i++) {
        many->context->shortcuts_taken = 0;
        require_same_outcome(many, programs[i], one, programs[i]);
        split += many->context->shortcuts_taken == SHORTCUT_THREADS;
    }
    cr_assert_gt(2 * split,
                 count); /* a fast machine ends the shortest before it would split them */
    cr_assert_eq(one->context->shortcuts_taken, 0);
}

Test(loops, an_endless_search_passes_the_end_of_a_word) {
    LOCAL_SESSION(session);
    LOCAL_TEXT(answer);
    cr_assert_eq(run_program(session,
                             "first(k for k in 1.. if k^2 % 1000003 == 4 and k > 2);"
                             "first(k for k in 2^63 - 200.. if k > 2^63 + 4);"
                             "first(k for k in 0.. by -2^40 if k < -2^41)",
                             &answer),
                 STATUS_OK);
    cr_assert_str_eq(text_string(&answer), "1000001\n9223372036854775813\n-3298534883328");
}
