#include "terminal/terminal.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a test that fails waits this long. */
enum { PATIENCE_MS = 60000, MAX_ARGUMENTS = 16 };

static char program[PATH_MAX], sources[PATH_MAX], home[] = "/tmp/combi-terminal-XXXXXX";
static Text file_contents;

void home_make(void) {
    const char *chosen = getenv("COMBI");
    cr_assert(realpath(chosen ? chosen : "combi", program), "there is no combi to test");
    const char *tree = getenv("srcdir");
    cr_assert(realpath(tree ? tree : ".", sources));
    cr_assert(mkdtemp(home) && chdir(home) == 0);
    setenv("HOME", home, 1);
    setenv("TERM", "vt100", 1);
    setenv("NO_COLOR", "1", 1);
    setenv("INPUTRC", "/dev/null", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("XDG_STATE_HOME");
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file;
    (void)kind;
    (void)place;
    return remove(path);
}

void home_remove(void) {
    chmod(home, 0700);
    nftw(home, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    text_free(&file_contents);
}

void home_write(const char *path, const char *contents) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        LOCAL_TEXT(folder);
        text_append_bytes(&folder, path, (size_t)(slash - path));
        mkdir(text_string(&folder), 0700);
    }
    FILE *file = fopen(path, "we");
    cr_assert(file && fputs(contents, file) >= 0 && fclose(file) == 0);
}

const char *home_read(const char *path) {
    text_truncate(&file_contents, 0);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    char chunk[4096];
    for (ssize_t count; file >= 0 && (count = read(file, chunk, sizeof chunk)) > 0;)
        text_append_bytes(&file_contents, chunk, (size_t)count);
    if (file >= 0)
        close(file);
    return text_string(&file_contents);
}

const char *home_read_source(const char *path) {
    LOCAL_TEXT(whole);
    text_printf(&whole, "%s/%s", sources, path);
    cr_assert(access(whole.bytes, R_OK) == 0, "there is no %s; set $srcdir", whole.bytes);
    return home_read(whole.bytes);
}

/* Runs combi as a foreground job. When it stops, says so and lets it go on. */
__attribute__((noreturn)) static void be_shell(const char *device, char *const *command) {
    setsid();
    const int terminal = open(device, O_RDWR);
    ioctl(terminal, TIOCSCTTY, 0);
    for (int descriptor = 0; descriptor < 3; descriptor++)
        dup2(terminal, descriptor);
    const pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        signal(SIGTTOU, SIG_IGN);
        tcsetpgrp(terminal, getpid());
        signal(SIGTSTP, SIG_DFL);
        signal(SIGINT, SIG_DFL);
        dprintf(terminal, "job %d\n", (int)getpid());
        execv(program, command);
        _exit(127);
    }
    int status = 0;
    while (waitpid(job, &status, WUNTRACED) > 0 && WIFSTOPPED(status)) {
        dprintf(terminal, "[stopped]\n");
        kill(-job, SIGCONT);
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

Terminal terminal_open(const char *const *arguments) {
    char *command[MAX_ARGUMENTS] = {program};
    for (size_t i = 0; arguments && arguments[i]; i++)
        command[i + 1] = (char *)arguments[i];
    Terminal terminal = {.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)};
    cr_assert(terminal.master >= 0 && grantpt(terminal.master) == 0 &&
              unlockpt(terminal.master) == 0);
    ioctl(terminal.master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 200});
    const char *device = ptsname(terminal.master);
    terminal.shell = fork();
    if (terminal.shell == 0) {
        close(terminal.master);
        be_shell(device, command);
    }
    terminal_await(&terminal, "job ");
    terminal.process = (pid_t)strtol(terminal_await(&terminal, "\n"), NULL, 10);
    return terminal;
}

Terminal terminal_open_repl(const char *const *arguments) {
    Terminal terminal = terminal_open(arguments);
    terminal_await(&terminal, "combi> ");
    return terminal;
}

static void erase_all(Text *text, const char *noise) {
    const size_t length = strlen(noise);
    for (char *at = text->bytes; (at = strstr(at, noise)); text->length -= length)
        memmove(at, at + length, strlen(at + length) + 1);
}

/* False once nobody has the terminal open. */
static bool read_more(Terminal *terminal) {
    char chunk[4096];
    const bool ready = poll(&(struct pollfd){terminal->master, POLLIN, 0}, 1, PATIENCE_MS) > 0;
    const ssize_t count = ready ? read(terminal->master, chunk, sizeof chunk) : 0;
    if (count <= 0)
        return false;
    for (ssize_t i = 0; i < count; i++) {
        if (chunk[i] != '\r' && chunk[i] != '\0')
            text_append_bytes(&terminal->screen, &chunk[i], 1);
    }
    text_extend(&terminal->screen, 0);
    erase_all(&terminal->screen, "\033[?2004h"); /* bracketed paste, on and off */
    erase_all(&terminal->screen, "\033[?2004l");
    return true;
}

const char *terminal_await(Terminal *terminal, const char *text) {
    Text *screen = &terminal->screen;
    const char *found;
    while (!(found = strstr(text_string(screen), text)))
        cr_assert(read_more(terminal), "no `%s` in:\n%.2000s", text, text_string(screen));
    const size_t length = (size_t)(found - screen->bytes) + strlen(text);
    text_truncate(&terminal->passed, 0);
    text_append_bytes(&terminal->passed, screen->bytes, length);
    memmove(screen->bytes, screen->bytes + length, screen->length - length);
    text_truncate(screen, screen->length - length);
    return text_string(&terminal->passed);
}

void terminal_type(Terminal *terminal, const char *keys) {
    cr_assert_eq(write(terminal->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

const char *terminal_enter(Terminal *terminal, const char *line) {
    LOCAL_TEXT(keys);
    text_printf(&keys, "%s\r", line);
    terminal_type(terminal, keys.bytes);
    terminal_await(terminal, "\n");
    LOCAL_TEXT(output);
    for (;;) {
        text_append(&output, terminal_await(terminal, "> "));
        const char *newline = strrchr(output.bytes, '\n');
        const char *last_line = newline ? newline + 1 : output.bytes;
        if (strncmp(last_line, "combi", strlen("combi")) == 0) {
            text_truncate(&terminal->passed, 0);
            text_append_bytes(&terminal->passed, output.bytes, (size_t)(last_line - output.bytes));
            return text_string(&terminal->passed);
        }
    }
}

int terminal_finish(Terminal *terminal) {
    while (read_more(terminal)) {
    }
    close(terminal->master);
    int status;
    cr_assert_eq(waitpid(terminal->shell, &status, 0), terminal->shell);
    text_free(&terminal->screen);
    text_free(&terminal->passed);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void terminal_close(Terminal *terminal) {
    terminal_type(terminal, "\004");
    cr_expect_eq(terminal_finish(terminal), 0);
}

/* 0 for a process that has ended. */
static pid_t parent_of(long process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/stat", process);
    const char *after_name = strrchr(home_read(path), ')');
    return after_name && after_name[2] != 'Z' ? (pid_t)strtol(after_name + 3, NULL, 10) : 0;
}

pid_t terminal_worker(const Terminal *terminal) {
    DIR *processes = opendir("/proc");
    pid_t worker = 0;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        const long process = strtol(entry->d_name, NULL, 10);
        if (process > 0 && parent_of(process) == terminal->process)
            worker = (pid_t)process;
    }
    if (processes)
        closedir(processes);
    return worker;
}

void terminal_await_death(pid_t process) {
    for (int waited = 0; parent_of(process) != 0; waited++) {
        cr_assert(waited < PATIENCE_MS, "process %d lives on", (int)process);
        poll(NULL, 0, 1);
    }
}
