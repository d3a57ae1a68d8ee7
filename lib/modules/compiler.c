/* The program that compiles one listing. It is apart from combi because libgccjit is large, and may
 * end its process; and it is not a fork, which would copy each page that combi then writes.
 * A child compiles, and this process removes the files whatever becomes of the child or of combi. */
#include "modules/gccjit.h"

#include <ftw.h>
#include <libgccjit.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool receive(void *bytes, size_t count) {
    return recv(STDIN_FILENO, bytes, count, MSG_WAITALL) == (ssize_t)count;
}

/* Gives what went wrong, or "". The assembler and the linker inherit the pipe, so it closes when the
 * last of them has ended. */
static const char *compile_in_child(ListingHeader header, const Instruction *instructions,
                                    const char *library) {
    int ends[2], status = 0;
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        return "the compiler could not be started";
    setpgid(child, child);
    if (child == 0)
        _exit(!compile_listing(header, instructions, library));
    close(ends[1]);
    struct pollfd waits[] = {{ends[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    poll(waits, 2, -1);
    if (!waits[0].revents)
        kill(-child, SIGKILL);
    poll(waits, 1, -1);
    waitpid(child, &status, 0);
    return status == 0         ? ""
           : WIFEXITED(status) ? "the compiler failed: it needs `as` and `ld`, from binutils"
                               : "the compiler died";
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static void serve(ListingHeader header, const Instruction *instructions) {
    const char *base = getenv("TMPDIR");
    CompilerReply reply = {{0}, {0}};
    char folder[sizeof reply.library - 16];
    snprintf(folder, sizeof folder, "%s/combi-XXXXXX", base && *base ? base : "/tmp");
    /* Until now there was nothing to remove, and combi may end this process with a signal. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    const bool has_folder = mkdtemp(folder) && setenv("TMPDIR", folder, true) == 0;
    snprintf(reply.library, sizeof reply.library, "%s/code.so", folder);
    snprintf(reply.problem, sizeof reply.problem, "%s",
             has_folder ? compile_in_child(header, instructions, reply.library)
                        : "the temporary folder cannot be written: see TMPDIR");
    if (send(STDIN_FILENO, &reply, sizeof reply, 0) > 0)
        receive(&reply, 1);
    if (has_folder)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* With an argument, it says its version. */
int main(int count, char **arguments) {
    (void)arguments;
    if (count > 1)
        return dprintf(STDIN_FILENO, "%d.%d", gcc_jit_version_major(), gcc_jit_version_minor()) < 0;
    signal(SIGCHLD, SIG_DFL);
    ListingHeader header;
    if (!receive(&header, sizeof header))
        return 1;
    Instruction *instructions = calloc(header.instructions, sizeof *instructions);
    if (instructions && receive(instructions, header.instructions * sizeof *instructions))
        serve(header, instructions);
    free(instructions);
    return 0;
}
