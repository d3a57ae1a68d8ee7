#include "repl/interrupt.h"

#include <errno.h>
#include <stddef.h>
#include <sys/select.h>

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

bool await_input(int descriptor, const sigset_t *mask) {
    fd_set descriptors;
    FD_ZERO(&descriptors);
    FD_SET(descriptor, &descriptors);
    return pselect(descriptor + 1, &descriptors, NULL, NULL, NULL, mask) >= 0 || errno != EINTR;
}

sigset_t interrupt_hold(void) {
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigprocmask(SIG_BLOCK, &held, &usual);
    return usual;
}

bool interrupt_await(int descriptor) {
    const sigset_t usual = interrupt_hold();
    while (!happened && !await_input(descriptor, &usual)) {
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return !happened;
}
