/* The library, through its public header. */
#include "builtin/registry.h"
#include "combi.h"
#include "unit/support.h"

#include <time.h>

static void scoped_combi_free(combi_context **context) {
    combi_free(*context);
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_COMBI(name) SCOPED(scoped_combi_free) combi_context *name = combi_new()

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

Test(api, is_interrupted_from_another_thread) {
    LOCAL_COMBI(combi);
    Errand errand = {.combi = combi, .program = "first(k for k in 1.. if k < 0)"};
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run_errand, &errand), 0);
    while (!errand.is_done) {
        combi_interrupt(combi);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    pthread_join(thread, NULL);
    cr_assert_eq(errand.status, COMBI_REFUSED);
    cr_assert_eq(combi_eval(combi, NULL, "sum(k for k in 1..1e5)"), COMBI_OK);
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
