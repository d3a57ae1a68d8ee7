#include "repl/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t happened;

static void note(int signal_number) {
    (void)signal_number;
    happened = true;
}

void interrupt_catch(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note}, NULL);
}

bool interrupt_happened(void) {
    return happened;
}

void interrupt_clear(void) {
    happened = false;
}

bool interrupt_await(int descriptor) {
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigprocmask(SIG_BLOCK, &held, &usual);
    while (!happened && ppoll(&(struct pollfd){descriptor, POLLIN, 0}, 1, NULL, &usual) < 0 &&
           errno == EINTR) {
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return !happened;
}
