/* The library, through its public header. */
#include "builtin/registry.h"
#include "unit/api_support.h"

#include <sched.h>

Test(api, evaluates_text_and_keeps_definitions) {
    LOCAL_COMBI(combi);
    const char *text = NULL;
    cr_assert_eq(combi_eval(combi, &text, "f(n) = n^2; f(3); [k, f(k)] for k in 1..2"), COMBI_OK);
    cr_assert_str_eq(text, "9\n1 1\n2 4");
    cr_assert_eq(combi_eval(combi, &text, "f(4)"), COMBI_OK);
    cr_assert_eq(combi_eval(combi, &text, text), COMBI_OK);
    cr_assert_str_eq(text, "16");
    cr_assert_str_eq(combi_error(combi), "");
}

Test(api, gives_each_status_with_a_reason) {
    LOCAL_COMBI(combi);
    const char *const programs[] = {"check 1 == 2", "1 +* 2", "1/0", "1e12!"};
    for (int i = 0; i < 4; i++) {
        const char *text = NULL;
        cr_assert_eq((int)combi_eval(combi, &text, programs[i]), i + 1);
        cr_assert_null(text);
        cr_assert_str_neq(combi_error(combi), "");
    }
}

Test(api, gives_the_counterexample_as_the_reason) {
    LOCAL_COMBI(combi);
    const char *text = NULL;
    cr_assert_eq(combi_eval(combi, &text, "1; check n < 2 for n in 1..3"), COMBI_CHECK_FAILED);
    cr_assert_str_eq(combi_error(combi), "check failed at n = 2\n  left:  2\n  right: 2");
}

Test(api, refuses_results_without_end) {
    LOCAL_COMBI(combi);
    const char *text = NULL;
    combi_set_max_memory(combi, 4 << 20);
    cr_assert_eq(combi_eval(combi, &text, "10^100 for k in 1.."), COMBI_REFUSED);
    cr_assert_not_null(strstr(combi_error(combi), "memory"));
    cr_assert_eq(combi_eval(combi, NULL, "10^100 for k in 1..50000"), COMBI_OK);
}

Test(api, passes_numbers_both_ways) {
    LOCAL_COMBI(combi);
    LOCAL_MPZ(integer);
    LOCAL_MPQ(fraction);
    mpz_ui_pow_ui(integer, 10, 30);
    mpq_set_si(fraction, -1, 3);
    cr_assert_eq(combi_define_z(combi, "big", integer), COMBI_OK);
    cr_assert_eq(combi_define_q(combi, "third", fraction), COMBI_OK);
    cr_assert_eq(combi_define_z(combi, "a + b", integer), COMBI_USAGE);
    cr_assert_eq(combi_define_z(combi, "mod", integer), COMBI_USAGE);
    cr_assert_eq(combi_eval_q(combi, fraction, "x = big / 1e29; x * third"), COMBI_OK);
    cr_assert_eq(mpq_cmp_si(fraction, -10, 3), 0);
    cr_assert_eq(combi_eval_z(combi, integer, "x + 1"), COMBI_OK);
    cr_assert_eq(combi_eval_z(combi, integer, "third"), COMBI_UNDEFINED);
    cr_assert_eq(combi_eval_z(combi, integer, "pi"), COMBI_UNDEFINED);
    cr_assert_eq(combi_eval_z(combi, integer, "y = 1"), COMBI_USAGE);
    cr_assert_eq(mpz_cmp_ui(integer, 11), 0);
}

Test(api, calls_kernels_in_all_three_ways) {
    LOCAL_COMBI(combi);
    LOCAL_MPZ(n);
    LOCAL_MPZ(k);
    LOCAL_MPZ(modulus);
    LOCAL_MPZ(found);
    LOCAL_MPZ(wanted);
    LOCAL_MPQ(fraction);
    const char *text = NULL;
    mpz_set_ui(n, 300);
    mpz_set_ui(k, 7);
    mpz_set_ui(modulus, 1009);
    mpz_fac_ui(wanted, 300);
    cr_assert(combi_factorial(combi, found, n) == COMBI_OK && mpz_cmp(found, wanted) == 0);
    cr_assert(combi_factorial_mod(combi, found, n, modulus) == COMBI_OK &&
              mpz_congruent_p(found, wanted, modulus));
    cr_assert(combi_factorial_approx(combi, &text, n, 4) == COMBI_OK &&
              strcmp(text, "3.061e614") == 0);
    mpz_bin_uiui(wanted, 300, 7);
    cr_assert(combi_binomial(combi, found, n, k) == COMBI_OK && mpz_cmp(found, wanted) == 0);
    cr_assert(combi_binomial_mod(combi, found, n, k, modulus) == COMBI_OK &&
              mpz_congruent_p(found, wanted, modulus));
    cr_assert(combi_binomial_approx(combi, &text, n, k, 3) == COMBI_OK &&
              strcmp(text, "4.04e13") == 0);
    mpz_set_ui(n, 4);
    cr_assert(combi_w(combi, found, n, k) == COMBI_OK && mpz_cmp_ui(found, 30240000) == 0);
    cr_assert(combi_w_mod(combi, found, n, k, modulus) == COMBI_OK &&
              mpz_cmp_ui(found, 30240000 % 1009) == 0);
    cr_assert(combi_w_approx(combi, &text, n, k, 2) == COMBI_OK && strcmp(text, "3.0e7") == 0);
    cr_assert(combi_call(combi, fraction, "harmonic", (const mpz_srcptr[]){n}, 1) == COMBI_OK &&
              mpq_cmp_ui(fraction, 25, 12) == 0);
    cr_assert_eq(combi_call(combi, fraction, "nothing", NULL, 0), COMBI_USAGE);
    cr_assert_eq(combi_call(combi, fraction, "binom", NULL, 0), COMBI_USAGE);
    mpz_set_ui(modulus, 0);
    cr_assert_eq(combi_factorial_mod(combi, found, n, modulus), COMBI_UNDEFINED);
}

Test(api, calls_every_function_as_a_program_would) {
    LOCAL_COMBI(combi);
    LOCAL_MPZ(three);
    LOCAL_MPQ(called);
    LOCAL_MPQ(evaluated);
    mpz_set_ui(three, 3);
    const mpz_srcptr arguments[] = {three, three, three};
    static const char *const written[] = {"3", "3, 3", "3, 3, 3"};
    for (size_t i = 0; i < registry_name_count; i++) {
        for (size_t count = 1; count <= 3; count++) {
            const char *name = registry_names[i].name, *text = NULL;
            LOCAL_TEXT(program);
            LOCAL_MPZ(residue);
            text_printf(&program, "%s(%s)", name, written[count - 1]);
            const combi_status status = combi_call(combi, called, name, arguments, count);
            cr_expect(status == combi_eval_q(combi, evaluated, program.bytes) &&
                          (status != COMBI_OK || mpq_equal(called, evaluated)),
                      "%s", program.bytes);
            const combi_status reduced =
                combi_call_mod(combi, residue, name, arguments, count, three);
            const combi_status rounded = combi_call_approx(combi, &text, name, arguments, count, 5);
            cr_expect(status != COMBI_OK || (reduced != COMBI_USAGE && rounded == COMBI_OK), "%s",
                      program.bytes);
        }
    }
}

Test(api, heeds_its_limits_until_they_are_reset) {
    LOCAL_COMBI(combi);
    combi_set_max_digits(combi, 100);
    cr_assert_eq(combi_eval(combi, NULL, "100!"), COMBI_REFUSED);
    combi_set_max_digits(combi, 0);
    cr_assert_eq(combi_eval(combi, NULL, "100!"), COMBI_OK);
    combi_set_max_memory(combi, 8 << 20);
    cr_assert_eq(combi_eval(combi, NULL, "[k for k in 1..1e6]"), COMBI_REFUSED);
    combi_set_timeout(combi, 0.01);
    cr_assert_eq(combi_eval(combi, NULL, "first(k for k in 1.. if k < 0)"), COMBI_REFUSED);
    cr_assert_not_null(strstr(combi_error(combi), "time"));
}

typedef struct {
    combi_context *combi;
    const char *program, *text;
    combi_status status;
    atomic_bool is_done;
} Errand;

static void *run_errand(void *state) {
    Errand *errand = state;
    errand->status = combi_eval(errand->combi, &errand->text, errand->program);
    errand->is_done = true;
    return NULL;
}

static int note_beginning(void *has_begun, const char *task, double done, double total) {
    (void)task, (void)done, (void)total;
    *(atomic_bool *)has_begun = true;
    return 0;
}

Test(api, is_interrupted_from_another_thread) {
    LOCAL_COMBI(combi);
    Errand errand = {.combi = combi, .program = ENDLESS};
    atomic_bool has_begun = false;
    combi_set_progress(combi, note_beginning, &has_begun);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run_errand, &errand), 0);
    while (!has_begun && !errand.is_done)
        sched_yield();
    combi_interrupt(combi);
    pthread_join(thread, NULL);
    cr_assert_eq(errand.status, COMBI_REFUSED);
    cr_assert_str_eq(combi_error(combi), "interrupted");
    cr_assert_eq(combi_eval(combi, NULL, "sum(k for k in 1..1e5)"), COMBI_OK);
}

Test(api, keeps_an_early_interrupt_for_one_call) {
    LOCAL_COMBI(combi);
    LOCAL_MPZ(n);
    combi_program *parsed = NULL;
    combi_interrupt(combi);
    cr_assert_eq(combi_define_z(combi, "n", n), COMBI_OK);
    cr_assert_eq(combi_parse(combi, &parsed, "n + 1"), COMBI_OK);
    cr_assert_eq(combi_run_z(combi, n, parsed), COMBI_REFUSED);
    cr_assert_str_eq(combi_error(combi), "interrupted");
    cr_assert(combi_run_z(combi, n, parsed) == COMBI_OK && mpz_cmp_ui(n, 1) == 0);
    combi_interrupt(combi);
    cr_assert_eq(combi_factorial(combi, n, n), COMBI_REFUSED);
    combi_interrupt(combi);
    combi_clear_interrupt(combi);
    cr_assert_str_eq(results_of(combi, "2 + 2"), "4");
    combi_program_free(parsed);
}

typedef struct {
    combi_context *combi;
    pthread_t caller;
    unsigned calls, faults;
} Watcher;

static int stop_at_second_report(void *data, const char *task, double done, double total) {
    Watcher *watcher = data;
    watcher->faults += !task[0] || done < 0 || (total > 0 && done > total) ||
                       !pthread_equal(pthread_self(), watcher->caller) ||
                       combi_eval(watcher->combi, NULL, "1") != COMBI_USAGE;
    return ++watcher->calls >= 2;
}

Test(api, reports_progress_and_stops_when_told) {
    static const char *const programs[] = {ENDLESS, "sum(gcd(k, k*k + 6) for k in 1..1e10)",
                                           "1e13! mod 2^61-1"};
    LOCAL_COMBI(combi);
    combi_set_threads(combi, 3);
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        Watcher watcher = {combi, pthread_self(), 0, 0};
        combi_set_progress(combi, stop_at_second_report, &watcher);
        cr_assert_str_eq(results_of(combi, programs[i]), "interrupted");
        combi_set_progress(combi, NULL, NULL);
        cr_assert_str_eq(results_of(combi, "sum(gcd(k, 6) for k in 1..6e4)"), "150000");
        cr_assert(watcher.calls == 2 && watcher.faults == 0, "%s", programs[i]);
    }
}

Test(api, places_an_error_in_the_program_of_the_call) {
    static const struct {
        const char *program;
        size_t line, column;
    } cases[] = {{"1\n2 × 3 +* 4", 2, 8},
                 {"1\r\n\r\n  3 + nothing", 3, 7},
                 {"g(n) = 5 + nothing\ng(1)", 1, 12},
                 {"1\n  earlier(0) + 1", 2, 3},
                 {"2 + 2", 0, 0}};
    LOCAL_COMBI(combi);
    LOCAL_MPZ(n);
    cr_assert_eq(combi_eval(combi, NULL, "\n\n\n\nearlier(n) = 1/n"), COMBI_OK);
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        const char *program = cases[i / 2].program;
        i % 2 ? combi_eval(combi, NULL, program) : combi_eval_z(combi, n, program);
        cr_expect(combi_error_line(combi) == cases[i / 2].line &&
                      combi_error_column(combi) == cases[i / 2].column,
                  "%s: %zu:%zu", program, combi_error_line(combi), combi_error_column(combi));
    }
    mpz_set_ui(n, 1000000000000);
    cr_assert_eq(combi_factorial(combi, n, n), COMBI_REFUSED);
    cr_assert(strstr(combi_error_hint(combi), "approx") && combi_error_line(combi) == 0);
    cr_assert_eq(combi_eval(combi, NULL, "1"), COMBI_OK);
    cr_assert_str_eq(combi_error_hint(combi), "");
}

Test(api, gives_json) {
    LOCAL_COMBI(combi);
    const char *json = NULL;
    cr_assert_eq(combi_eval_json(combi, &json, "2^64; [1/2, [true]]; [k] for k in 1..2"), COMBI_OK);
    cr_assert_str_eq(json, "[\"18446744073709551616\", [\"1/2\", [true]], [\"1\"], [\"2\"]]");
    cr_assert_eq(combi_eval_json(combi, &json, "x = 1"), COMBI_OK);
    cr_assert_str_eq(json, "[]");
    json = NULL;
    cr_assert_eq(combi_eval_json(combi, &json, "1; check 1 == 2"), COMBI_CHECK_FAILED);
    cr_assert(!json && strncmp(combi_error(combi), "check failed", 12) == 0);
}

Test(api, runs_a_parsed_program_as_it_would_the_text) {
    static const char *const programs[] = {
        "binom(2n, n)/(n + 1)", "f(n) mod 7; total = total + n; total",
        "g(0) = n; g(k) = 2g(k - 1); g(70)", "sum(fib(k) for k in 1..n); 1/(n - 2)", ""};
    static const char *const changes[] = {"n = 1; total = 0", "n = 2; f(k) = k!",
                                          "n = 30; f(k) = 3^k", "binom(a, b) = a - b; fib(k) = k",
                                          "n = 1/2"};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        LOCAL_COMBI(plain);
        LOCAL_COMBI(combi);
        LOCAL_MPQ(wanted);
        LOCAL_MPQ(found);
        combi_program *parsed = NULL;
        cr_assert_eq(combi_parse(combi, &parsed, programs[i]), COMBI_OK);
        for (size_t j = 0; j < sizeof changes / sizeof *changes; j++) {
            const char *texts[2] = {"", ""};
            cr_assert_eq(combi_eval(plain, NULL, changes[j]), COMBI_OK);
            cr_assert_eq(combi_eval(combi, NULL, changes[j]), COMBI_OK);
            cr_assert_eq(combi_eval_q(plain, wanted, programs[i]),
                         combi_run_q(combi, found, parsed));
            cr_assert(mpq_equal(wanted, found), "%s after %s", programs[i], changes[j]);
            cr_assert_eq(j % 2 ? combi_eval(plain, texts, programs[i])
                               : combi_eval_json(plain, texts, programs[i]),
                         j % 2 ? combi_run(combi, texts + 1, parsed)
                               : combi_run_json(combi, texts + 1, parsed));
            cr_assert_str_eq(texts[0], texts[1]);
            cr_assert_str_eq(combi_error(plain), combi_error(combi));
        }
        combi_program_free(parsed);
    }
}

Test(api, ties_a_parsed_program_to_its_context) {
    LOCAL_COMBI(other);
    combi_context *combi = combi_new();
    combi_program *parsed[3] = {NULL};
    cr_assert_eq(combi_parse(combi, parsed, "x = 1\n2 +"), COMBI_USAGE);
    cr_assert(!parsed[0] && combi_error_line(combi) == 2);
    cr_assert_eq(combi_run(combi, NULL, parsed[0]), COMBI_USAGE);
    for (size_t i = 0; i < 3; i++)
        cr_assert_eq(combi_parse(combi, &parsed[i], "f(k) = k + 1"), COMBI_OK);
    cr_assert_eq(combi_run(other, NULL, parsed[1]), COMBI_USAGE);
    cr_assert_eq(combi_run(combi, NULL, parsed[1]), COMBI_OK);
    combi_program_free(parsed[1]);
    cr_assert_str_eq(results_of(combi, "f(2)"), "3");
    combi_free(combi);
    cr_assert_eq(combi_run(other, NULL, parsed[0]), COMBI_USAGE);
    combi_program_free(parsed[0]);
    combi_program_free(parsed[2]);
    combi_program_free(NULL);
}

Test(api, runs_separate_contexts_at_once) {
    enum { COUNT = 4 };
    Errand errands[COUNT];
    pthread_t threads[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        errands[i] =
            (Errand){.combi = combi_new(), .program = "W(1e7) mod 1e9+7; approx(1e18!, 11); pi"};
        cr_assert_eq(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
    }
    for (size_t i = 0; i < COUNT; i++) {
        pthread_join(threads[i], NULL);
        cr_assert_eq(errands[i].status, COMBI_OK);
        cr_assert_str_eq(errands[i].text,
                         "253223948\n5.5970735673e17565705518096748181\n3.1415926535897932385");
        combi_free(errands[i].combi);
    }
}
