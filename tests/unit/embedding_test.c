/* The library inside a host that has changed its floating-point state or its locale, or forks. */
#include "base/environment.h"
#include "base/threads.h"
#include "unit/api_support.h"

#include <float.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
enum { FLUSH_TO_ZERO = 0x8040 };
#endif

enum { HANG_SECONDS = 100 };

static void upset_floats(int rounding, bool traps) {
    fesetround(rounding);
    feclearexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO);
#endif
#ifdef __GLIBC__
    if (traps)
        feenableexcept(FE_ALL_EXCEPT);
#endif
    if (!traps)
        feraiseexcept(FE_DIVBYZERO);
}

/* All of the state, in one number. */
static uint64_t float_state(void) {
    uint64_t state = (uint64_t)fegetround() << 32 | (uint64_t)fetestexcept(FE_ALL_EXCEPT) << 16;
#ifdef __x86_64__
    state |= _mm_getcsr();
#endif
    return state;
}

static bool floats_are_standard(void) {
    const volatile double least = DBL_MIN, tiny = 0x1p-60;
    const volatile double half = least / 2;
    return half * 2 == least && 1 + tiny == 1 && 1 - tiny == 1;
}

Test(embedding, any_floating_point_state_gives_the_same_answers_and_is_kept) {
    static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    LOCAL_MPZ(n);
    mpz_set_ui(n, 10);
    for (unsigned i = 0; i < 8; i++) {
        upset_floats(roundings[i / 2], i % 2);
        const uint64_t before = float_state();
        combi_context *combi = combi_new();
        combi_program *parsed = NULL;
        const char *text = "";
        combi_set_threads(combi, 1 + i % 3);
        combi_set_max_digits(combi, SIZE_MAX);
        combi_set_max_memory(combi, SIZE_MAX);
        combi_set_timeout(combi, 1e4);
        combi_factorial(combi, n, n);
        combi_define_z(combi, "n", n);
        combi_parse(combi, &parsed, "W(3e8) mod 1e9+7; approx(1e18!, 11); primepi(1e11); n");
        combi_run(combi, &text, parsed);
        LOCAL_TEXT(results);
        text_append(&results, text);
        combi_program_free(parsed);
        combi_free(combi);
        const uint64_t after = float_state();
        fesetenv(FE_DFL_ENV);
        cr_expect_eq(after, before);
        cr_expect_str_eq(results.bytes,
                         "527777637\n5.5970735673e17565705518096748181\n4118054813\n3628800");
        mpz_set_ui(n, 10);
    }
}

typedef struct {
    uint64_t floats;
    unsigned calls, faults;
} Meddler;

static int meddle(void *data, const char *task, double done, double total) {
    (void)task, (void)done, (void)total;
    Meddler *meddler = data;
    meddler->calls++;
    meddler->faults += float_state() != meddler->floats || mpfr_get_emax() != 99 ||
                       uselocale((locale_t)0) != LC_GLOBAL_LOCALE;
    upset_floats(FE_UPWARD, true);
    meddler->floats = float_state();
    return 0;
}

Test(embedding, a_callback_runs_in_the_state_of_the_host) {
    LOCAL_COMBI(combi);
    mpfr_set_emax(99);
    upset_floats(FE_DOWNWARD, false);
    Meddler meddler = {.floats = float_state()};
    combi_set_progress(combi, meddle, &meddler);
    const char *text = results_of(
        combi, "sum(gcd(k, k*k + 6) for k in 1..6e5); W(3e8) mod 1e9+7; approx(100!, 3)");
    const uint64_t after = float_state();
    fesetenv(FE_DFL_ENV);
    cr_assert_str_eq(text, "1500000\n527777637\n9.33e157");
    cr_assert(meddler.calls > 0 && meddler.faults == 0);
    cr_assert(after == meddler.floats && mpfr_get_emax() == 99);
}

typedef struct {
    pthread_t caller;
    atomic_uint arrived, standard;
} Meeting;

/* The two tasks wait for each other, so that one of them is on a worker. */
static void look_at_floats(void *state, size_t index) {
    (void)index;
    Meeting *meeting = state;
    meeting->arrived++;
    while (meeting->arrived < 2)
        sched_yield();
    if (!pthread_equal(pthread_self(), meeting->caller))
        meeting->standard += floats_are_standard();
}

Test(embedding, a_worker_does_not_inherit_the_floating_point_state) {
    LOCAL_CONTEXT(context);
    context->threads = 2;
    Meeting meeting = {.caller = pthread_self()};
    upset_floats(FE_UPWARD, false);
    parallel_for(context, 2, look_at_floats, &meeting);
    fesetenv(FE_DFL_ENV);
    cr_assert_eq(meeting.standard, 1);
}

Test(embedding, a_decimal_comma_stays_with_the_host) {
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        cr_skip_test("the locale de_DE.UTF-8 is not installed");
    LOCAL_COMBI(combi);
    cr_assert_not_null(strstr(results_of(combi, "1e12!"), "1.16e+13"));
    cr_assert_str_eq(localeconv()->decimal_point, ",");
}

/* Each of these starts threads, and primepi those of OpenMP. */
Test(embedding, a_forked_child_goes_on_with_the_context) {
    static const char program[] = "primepi(1e13); 1e10! mod 2^61-1 > 0";
    LOCAL_COMBI(combi);
    combi_set_threads(combi, 2);
    cr_assert_str_eq(results_of(combi, program), "346065536839\ntrue");
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        const char *found = results_of(combi, "primepi(2e13); 2e10! mod 2^61-1 > 0");
        _exit(strcmp(found, "675895909271\ntrue") != 0);
    }
    int ending = -1;
    cr_assert(waitpid(child, &ending, 0) == child && ending == 0, "it ended with %#x", ending);
}
