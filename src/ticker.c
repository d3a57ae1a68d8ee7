#include "ticker.h"

#include "base/context.h"
#include "output.h"
#include "progress.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>

enum { TICK_MICROSECONDS = 25000, TICKS_PER_DRAWING = 4 };

/* The evaluator gets this long to notice the deadline itself, since it can say where it was. */
static const double GRACE_SECONDS = 0.1;
static const double SECONDS_BEFORE_PROGRESS = 1;

static _Atomic double deadline, started;
static atomic_bool running, draws, paused;
static atomic_uint ticks;

static void tick(int signal_number) {
    (void)signal_number;
    const int saved_errno = errno;
    const double now = context_clock();
    if (deadline > 0 && now > deadline + GRACE_SECONDS)
        output_abandon("error: the time limit was reached\n", STATUS_REFUSED);
    char line[PROGRESS_LINE_SIZE];
    const bool due = draws && !paused && now - started >= SECONDS_BEFORE_PROGRESS &&
                     ticks++ % TICKS_PER_DRAWING == 0;
    output_tick(due && progress_describe(now, now - started, line) ? line : NULL);
    errno = saved_errno;
}

static void set_timer(bool on) {
    const struct timeval period = {0, on ? TICK_MICROSECONDS : 0};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

void ticker_start(double new_deadline, bool shows_progress) {
    deadline = new_deadline;
    draws = shows_progress;
    started = context_clock();
    running = true;
    progress_reset();
    /* A tick may block on a full pipe, and the deadline must still be kept. */
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART | SA_NODEFER},
              NULL);
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    set_timer(true);
}

void ticker_stop(void) {
    set_timer(false);
    running = draws = false;
    deadline = 0;
    output_flush();
}

void ticker_pause(void) {
    paused = true;
    if (running && deadline == 0)
        set_timer(false);
    output_flush();
}

void ticker_resume(void) {
    started = context_clock();
    paused = false;
    if (running && deadline == 0)
        set_timer(true);
}
