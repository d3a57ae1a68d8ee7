#include "output.h"

#include "base/status.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 64 << 10,
    /* How many requests for a progress line are passed over after output that the user may see. */
    QUIET_REQUESTS = 5,
    /* How long a dying process waits for a write in another thread. */
    PATIENCE_MS = 200,
};

/* The lock guards all that follows. A signal handler only ever tries it. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static char buffer[BUFFER_BYTES];
static size_t buffered;
static int write_error;
static bool progress_is_shown;
static unsigned quiet_requests;
static bool goes_to_file;
static atomic_int exit_status;

static bool try_lock(void) {
    return !atomic_flag_test_and_set_explicit(&lock, memory_order_acquire);
}

static void take_lock(void) {
    while (!try_lock())
        poll(NULL, 0, 1);
}

static void unlock(void) {
    atomic_flag_clear_explicit(&lock, memory_order_release);
}

bool write_fully(int descriptor, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static void write_to_stderr(const char *string) {
    write_fully(STDERR_FILENO, string, strlen(string));
}

static void erase_progress(void) {
    if (progress_is_shown)
        write_to_stderr("\r\033[K");
    progress_is_shown = false;
}

static void emit(const char *bytes, size_t count) {
    if (count == 0 || write_error)
        return;
    if (!goes_to_file) {
        erase_progress();
        quiet_requests = QUIET_REQUESTS;
    }
    if (write_fully(STDOUT_FILENO, bytes, count))
        return;
    write_error = errno;
    if (write_error == EPIPE)
        _exit(exit_status);
}

static void emit_buffer(void) {
    emit(buffer, buffered);
    buffered = 0;
}

static void unlock_or_exit(void) {
    if (!write_error) {
        unlock();
        return;
    }
    char message[200];
    snprintf(message, sizeof message, "error: cannot write the output: %s\n",
             strerror(write_error));
    erase_progress();
    write_to_stderr(message);
    _exit(STATUS_IO);
}

void output_start(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct stat file;
    goes_to_file = fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode);
}

void output_bytes(const char *bytes, size_t count) {
    take_lock();
    if (count > BUFFER_BYTES - buffered)
        emit_buffer();
    if (count > BUFFER_BYTES) {
        emit(bytes, count);
    } else {
        memcpy(buffer + buffered, bytes, count);
        buffered += count;
    }
    unlock_or_exit();
}

void output_text(const Text *text) {
    output_bytes(text_string(text), text->length);
}

void output_string(const char *string) {
    output_bytes(string, strlen(string));
}

void output_remark(const char *string) {
    take_lock();
    emit_buffer();
    erase_progress();
    write_to_stderr(string);
    unlock_or_exit();
}

void output_flush(void) {
    output_remark("");
}

void output_set_exit_status(int status) {
    exit_status = status;
}

void output_finish(void) {
    output_flush();
    take_lock();
    if (goes_to_file && close(STDOUT_FILENO) != 0 && errno != EINTR)
        write_error = errno;
    unlock_or_exit();
}

bool output_has_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && refusal[0]) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(descriptor);
}

void output_measure(unsigned *columns, unsigned *rows) {
    struct winsize size = {0};
    const bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    *columns = !is_terminal ? 0 : size.ws_col ? size.ws_col : 80;
    *rows = !is_terminal ? 0 : size.ws_row ? size.ws_row : 24;
}

/* A job in the background must not draw over whatever has the terminal now. */
static void draw_progress(const char *line) {
    const pid_t owner = tcgetpgrp(STDERR_FILENO);
    if (owner > 0 && owner != getpgrp())
        return;
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    char drawn[200] = "\r";
    const size_t room = size.ws_col > 0 && size.ws_col < 160 ? size.ws_col - 1U : 160;
    strncat(drawn, line, room);
    strncat(drawn, "\033[K", sizeof drawn - 1 - strlen(drawn));
    write_to_stderr(drawn);
    progress_is_shown = true;
}

void output_tick(const char *progress) {
    if (!try_lock())
        return;
    emit_buffer();
    if (progress && quiet_requests > 0)
        quiet_requests--;
    else if (progress)
        draw_progress(progress);
    unlock();
}

void output_abandon(const char *message, int status) {
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGINT);
    sigdelset(&all, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (atomic_flag_test_and_set(&ending))
        pause();
    exit_status = status;
    for (int waited = 0; waited < PATIENCE_MS; waited++) {
        if (try_lock()) {
            emit_buffer();
            erase_progress();
            break;
        }
        poll(NULL, 0, 1);
    }
    write_to_stderr(message);
    _exit(status);
}
