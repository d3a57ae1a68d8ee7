#include "native/compilation.h"

#include "base/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void compilation_start(Compilation *self) {
    const char *problem = module_start("gccjit", NULL, &self->compiler, &self->socket);
    self->owner = getpid();
    if (problem)
        snprintf(self->reply.problem, sizeof self->reply.problem, "%s", problem);
}

/* False if the compiler has gone. */
static bool count_bytes(ssize_t count, size_t *total) {
    *total += count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static bool exchange(Compilation *self, bool waits) {
    const ListingHeader header = {(uint32_t)self->listing.count,
                                  (uint32_t)self->listing.name_count + 1};
    const size_t size = sizeof header + self->listing.count * sizeof(Instruction),
                 sent = self->sent;
    if (poll(&(struct pollfd){self->socket, sent < size ? POLLOUT : POLLIN, 0}, 1, -waits) <= 0)
        return true;
    if (sent == size)
        return count_bytes(recv(self->socket, (char *)&self->reply + self->received,
                                sizeof self->reply - self->received, MSG_DONTWAIT),
                           &self->received);
    const bool is_header = sent < sizeof header;
    const char *next = is_header
                           ? (const char *)&header + sent
                           : (const char *)self->listing.instructions + (sent - sizeof header);
    return count_bytes(send(self->socket, next, (is_header ? sizeof header : size) - sent,
                            MSG_DONTWAIT | MSG_NOSIGNAL),
                       &self->sent);
}

bool compilation_step(Compilation *self, bool waits, void **library) {
    CompilerReply *reply = &self->reply;
    *library = NULL;
    if (self->owner != getpid())
        return true;
    while (self->compiler && self->received < sizeof *reply) {
        const size_t before = self->sent + self->received;
        if (!exchange(self, waits)) {
            snprintf(reply->problem, sizeof reply->problem, "the compiler died, or did not load");
            return true;
        }
        if (!waits && self->sent + self->received == before)
            return false;
    }
    if (!reply->problem[0] && !(*library = dlopen(reply->library, RTLD_NOW | RTLD_LOCAL)))
        snprintf(reply->problem, sizeof reply->problem,
                 "programs cannot be loaded from the temporary folder: see TMPDIR");
    return true;
}

/* The signal ends a compiler that is still loading. One that has made files ignores it. */
void compilation_clear(Compilation *self) {
    if (self->compiler && self->owner != getpid()) {
        close(self->socket);
    } else if (self->compiler) {
        if (waitpid(self->compiler, NULL, WNOHANG) == 0)
            kill(self->compiler, SIGTERM);
        shutdown(self->socket, SHUT_RDWR);
        close(self->socket);
        while (waitpid(self->compiler, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    listing_clear(&self->listing);
    *self = (Compilation){0};
}
