/* Usage: run-transcripts PATH/TO/combi FILE...
 *
 * In a transcript, a case starts with `> PROGRAM`, which goes to `combi -e`, or with `$ COMMAND`,
 * which bash runs in a scratch home with combi on its PATH and the source tree in $srcdir.
 * The lines below say what must happen:
 *
 *     text         the next line of standard output is exactly this
 *     ~ REGEX      the next line matches this extended regular expression
 *     ! N [REGEX]  the exit status is N, and standard error matches, in any letter case
 *
 * With no `!` line the status must be 0 and standard error empty. Blank lines and lines that start
 * with `#` are skipped, and so is a case that is refused for want of an optional library. */
#include "base/context.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANG_SECONDS = 120, MAX_OUTPUT = 64 << 20 };

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

typedef struct {
    size_t line_number;
    Text head;
    Text lines;  /* that are wanted on standard output */
    Text ending; /* what follows the `!` */
} Case;

typedef struct {
    Text out, err;
    int status; /* negative for a signal */
    bool ran_away;
} Outcome;

typedef struct {
    char home[PATH_MAX];
    unsigned passed, failed;
} Run;

__attribute__((noreturn)) static void give_up(const char *what) {
    perror(what);
    exit(2);
}

static pid_t start(const Run *run, const char *head, int out, int err) {
    const pid_t child = fork();
    if (child < 0)
        give_up("fork");
    if (child > 0)
        return child;
    setsid();
    signal(SIGPIPE, SIG_DFL);
    if (chdir(run->home) == 0 && dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
        dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0) {
        const char *program = head[0] == '>' ? "combi" : "bash";
        execlp(program, program, head[0] == '>' ? "-e" : "-c", head + 2, (char *)NULL);
    }
    _exit(127);
}

/* False if it takes too long or writes too much. */
static bool collect(const int descriptors[2], Text *const texts[2]) {
    struct pollfd pipes[] = {{descriptors[0], POLLIN, 0}, {descriptors[1], POLLIN, 0}};
    const double deadline = context_clock() + HANG_SECONDS;
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (context_clock() > deadline || texts[0]->length + texts[1]->length > MAX_OUTPUT)
            return false;
        if (poll(pipes, 2, 1000) <= 0)
            continue;
        for (int i = 0; i < 2; i++) {
            char chunk[1 << 16];
            const ssize_t count = pipes[i].revents ? read(pipes[i].fd, chunk, sizeof chunk) : -1;
            if (count > 0)
                text_append_bytes(texts[i], chunk, (size_t)count);
            else if (pipes[i].revents)
                pipes[i].fd = -1;
        }
    }
    return true;
}

static void open_pipe(int ends[2]) {
    if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
        give_up("pipe");
}

static Outcome execute(const Run *run, const char *head) {
    int out[2], err[2], status;
    open_pipe(out);
    open_pipe(err);
    const pid_t child = start(run, head, out[1], err[1]);
    close(out[1]);
    close(err[1]);
    Outcome outcome = {0};
    outcome.ran_away = !collect((int[]){out[0], err[0]}, (Text *[]){&outcome.out, &outcome.err});
    if (outcome.ran_away)
        kill(-child, SIGKILL);
    close(out[0]);
    close(err[0]);
    if (waitpid(child, &status, 0) < 0)
        give_up("waitpid");
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return outcome;
}

/* `\d` stands for a digit, as it does in most other dialects. */
static bool matches(const char *pattern, const char *subject, int flags) {
    LOCAL_TEXT(posix);
    for (size_t size; *pattern; pattern += size) {
        size = pattern[0] == '\\' && pattern[1] ? 2 : 1;
        if (size == 2 && pattern[1] == 'd')
            text_append(&posix, "[0-9]");
        else
            text_append_bytes(&posix, pattern, size);
    }
    regex_t regex;
    if (regcomp(&regex, text_string(&posix), REG_EXTENDED | REG_NOSUB | flags) != 0)
        return false;
    const bool found = regexec(&regex, subject, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static bool take_line(const char **rest, Text *line) {
    const size_t length = strcspn(*rest, "\n");
    const bool exists = **rest;
    text_truncate(line, 0);
    text_append_bytes(line, *rest, length);
    *rest += length + ((*rest)[length] == '\n');
    return exists;
}

static bool output_matches(const char *wanted, const char *got) {
    LOCAL_TEXT(wanted_line);
    LOCAL_TEXT(got_line);
    while (take_line(&wanted, &wanted_line)) {
        const char *line = text_string(&wanted_line);
        if (!take_line(&got, &got_line) ||
            !(strncmp(line, "~ ", 2) == 0 ? matches(line + 2, text_string(&got_line), 0)
                                          : strcmp(line, text_string(&got_line)) == 0))
            return false;
    }
    return !*got;
}

/* The program, as a diagnostic echoes it, is no part of the message. */
static bool message_matches(const char *pattern, const char *err, const char *program) {
    LOCAL_TEXT(message);
    for (const char *echo; *program && (echo = strstr(err, program)); err = echo + strlen(program))
        text_append_bytes(&message, err, (size_t)(echo - err));
    text_append(&message, err);
    return matches(pattern, text_string(&message), REG_ICASE);
}

/* NULL if there is none. */
static const char *find_fault(const Case *test, const Outcome *outcome) {
    char *pattern;
    const long status = strtol(text_string(&test->ending), &pattern, 10);
    if (outcome->ran_away)
        return "it does not end";
    if (outcome->status != status)
        return "wrong status";
    if (test->ending.length == 0 && outcome->err.length > 0)
        return "standard error is not empty";
    if (*pattern &&
        !message_matches(pattern + 1, text_string(&outcome->err), text_string(&test->head) + 2))
        return "wrong message";
    return output_matches(text_string(&test->lines), text_string(&outcome->out)) ? NULL
                                                                                 : "wrong output";
}

static void show(const char *label, const Text *text) {
    if (text->length > 0)
        printf("  %s:\n%.600s%s", label, text->bytes,
               text->length > 600 || text->bytes[text->length - 1] != '\n' ? "\n" : "");
}

/* By the hints of module_refuse. A module that was built and does not load is a fault. */
static bool misses_package(const Text *said) {
    return strstr(text_string(said), "install it, and build combi again") ||
           (getenv("COMBI_LIBRARIES") && strstr(text_string(said), "=none has turned it off"));
}

static void judge(Run *run, const char *path, const Case *test) {
    const char *head = text_string(&test->head);
    /* A sanitizer reserves terabytes of addresses as it starts. */
    if (SANITIZED && strstr(head, "ulimit -v")) {
        printf("%s:%zu: skipped under a sanitizer\n", path, test->line_number);
        return;
    }
    Outcome outcome = execute(run, head);
    const char *fault = find_fault(test, &outcome);
    const bool lacks_library =
        fault && (misses_package(&outcome.err) || misses_package(&outcome.out));
    run->passed += !fault;
    run->failed += fault && !lacks_library;
    if (lacks_library) {
        printf("%s:%zu: skipped, since a library is missing\n", path, test->line_number);
    } else if (fault) {
        printf("%s:%zu: %s\n%.300s\n  ended with %s %d\n", path, test->line_number, fault, head,
               outcome.status < 0 ? "signal" : "status", abs(outcome.status));
        show("wanted", &test->lines);
        show("wanted status and message", &test->ending);
        show("standard output", &outcome.out);
        show("standard error", &outcome.err);
        fflush(stdout);
    }
    text_free(&outcome.out);
    text_free(&outcome.err);
}

static void finish_case(Run *run, const char *path, Case *test) {
    if (test->head.length > 0) {
        judge(run, path, test);
    } else if (test->lines.length + test->ending.length > 0) {
        printf("%s: there is output before the first case\n", path);
        run->failed++;
    }
    text_free(&test->head);
    text_free(&test->lines);
    text_free(&test->ending);
}

static void run_file(Run *run, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        printf("%s: %s\n", path, strerror(errno));
        run->failed++;
        return;
    }
    Case test = {0};
    char *line = NULL;
    for (size_t capacity = 0, number = 1; getline(&line, &capacity, file) >= 0; number++) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "> ", 2) == 0 || strncmp(line, "$ ", 2) == 0) {
            finish_case(run, path, &test);
            test.line_number = number;
            text_append(&test.head, line);
        } else if (strncmp(line, "! ", 2) == 0) {
            text_append(&test.ending, line + 2);
        } else if (line[0] && line[0] != '#') {
            text_printf(&test.lines, "%s\n", line);
        }
    }
    finish_case(run, path, &test);
    free(line);
    fclose(file);
}

static void set_up(Run *run, const char *combi) {
    char program[PATH_MAX], sources[PATH_MAX];
    const char *temporary = getenv("TMPDIR"), *path = getenv("PATH"), *srcdir = getenv("srcdir");
    if (!realpath(combi, program) || access(program, X_OK) != 0)
        give_up(combi);
    if (realpath(srcdir ? srcdir : ".", sources))
        setenv("srcdir", sources, 1);
    snprintf(run->home, sizeof run->home, "%s/combi-test-XXXXXX",
             temporary && temporary[0] == '/' ? temporary : "/tmp");
    if (!mkdtemp(run->home))
        give_up(run->home);
    LOCAL_TEXT(link);
    text_printf(&link, "%s/combi", run->home);
    if (symlink(program, text_string(&link)) != 0)
        give_up("symlink");
    LOCAL_TEXT(search);
    text_printf(&search, "%s:%s", run->home, path ? path : "/usr/bin:/bin");
    setenv("PATH", text_string(&search), 1);
    setenv("HOME", run->home, 1);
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

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("Usage: run-transcripts PATH/TO/combi FILE...\n", stderr);
        return 2;
    }
    Run run = {0};
    set_up(&run, arguments[1]);
    for (int i = 2; i < count; i++)
        run_file(&run, arguments[i]);
    nftw(run.home, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%u passed, %u failed\n", run.passed, run.failed);
    return run.failed > 0 || run.passed == 0;
}
