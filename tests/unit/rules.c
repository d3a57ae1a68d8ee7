#include "unit/rules.h"

enum { MOST_DEPTH = 5, BACK_ENDS = 3 };

static const char *const usual_moduli[] = {
    "M: 1000000007 | 998244353 | 720 | 1024 | 7 | (2^64 - 59) | (10^30)", NULL};
static const char BAR[] = " | ";

static void expand(uint64_t *seed, const char *const *grammar, char letter, unsigned depth,
                   Text *text) {
    const char *const *row = grammar;
    while (*row && **row != letter)
        row++;
    cr_assert(*row || depth == 0, "the grammar has no row for @%c", letter);
    const char *choice = *row ? *row + strlen("T: ") : "";
    uint64_t seen = 1;
    for (const char *bar = choice; depth < MOST_DEPTH && (bar = strstr(bar, BAR));) {
        bar += strlen(BAR);
        if (random_below(seed, ++seen) == 0)
            choice = bar;
    }
    for (const char *c = choice; *c && strncmp(c, BAR, strlen(BAR)) != 0; c++) {
        if (*c == '@')
            expand(seed, grammar, *++c, depth + 1, text);
        else
            text_append_bytes(text, c, 1);
    }
}

void random_program(uint64_t *seed, const char *const *grammar, char letter, Text *text) {
    expand(seed, grammar, letter, 0, text);
}

/* Gives whether the shortcut was taken on the way to a value. */
static bool compare_once(const RuleTest *test, Session *fast, Session *plain, const char *program) {
    LOCAL_TEXT(answer);
    LOCAL_TEXT(wanted);
    session_forget(fast, NULL);
    session_forget(plain, NULL);
    fast->context->shortcuts_taken = 0;
    const int status = run_program(fast, program, &answer);
    const int wanted_status = run_program(plain, program, &wanted);
    const char *message = status == STATUS_OK ? "" : fast->context->failure.message;
    const char *wanted_message = wanted_status == STATUS_OK ? "" : plain->context->failure.message;
    /* Routes differ in which part of a shared factor they come upon. */
    const char *factor = strstr(message, "shares the factor");
    if (status != wanted_status || strcmp(text_string(&answer), text_string(&wanted)) != 0 ||
        (factor ? strncmp(message, wanted_message, (size_t)(factor - message))
                : strcmp(message, wanted_message)) != 0)
        cr_assert_fail("%s\n  gave status %d: %.200s%s\n  and not status %d: %.200s%s", program,
                       status, text_string(&answer), message, wanted_status, text_string(&wanted),
                       wanted_message);
    return status == STATUS_OK && fast->context->shortcuts_taken & test->shortcut;
}

void compare_with_plain_route(RuleTest test) {
    compare_when_forced(test, 0);
}

void compare_when_forced(RuleTest test, unsigned forced) {
    LOCAL_SESSION(fast);
    LOCAL_SESSION(plain);
    plain->context->shortcuts_off = ~test.spared;
    fast->context->shortcuts_forced = forced;
    uint64_t seed = test.shortcut;
    const size_t rounds = test_rounds(test.rounds);
    size_t taken[BACK_ENDS] = {0};
    for (size_t round = 0; round < rounds; round++) {
        LOCAL_TEXT(definitions);
        LOCAL_TEXT(expression);
        LOCAL_TEXT(modulus);
        random_program(&seed, test.grammar, 'D', &definitions);
        random_program(&seed, test.grammar, 'E', &expression);
        random_program(&seed, test.grammar, 'M', &modulus);
        if (modulus.length == 0)
            random_program(&seed, usual_moduli, 'M', &modulus);
        for (size_t i = 0; i < BACK_ENDS; i++) {
            LOCAL_TEXT(program);
            text_printf(&program, "%s%s%s(%s)%s%s", text_string(&definitions),
                        definitions.length > 0 ? "; " : "", 1 << i == IN_APPROX ? "approx" : "",
                        text_string(&expression), 1 << i == IN_MOD ? " mod " : "",
                        1 << i == IN_MOD ? text_string(&modulus) : "");
            taken[i] += compare_once(&test, fast, plain, text_string(&program));
        }
    }
    cr_assert_eq(plain->context->shortcuts_taken & ~test.spared, 0, "a shortcut has no switch");
    for (size_t i = 0; i < BACK_ENDS; i++)
        cr_assert(!(test.runs_in >> i & 1) || 10 * taken[i] >= rounds,
                  "in back end %zu, only %zu of %zu programs took it", i, taken[i], rounds);
}
