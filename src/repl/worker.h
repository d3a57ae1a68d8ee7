/* The process that computes for the REPL. Neither Ctrl-C nor a lack of memory can be handled inside
 * GMP, so the REPL only records definitions, and stays small and single-threaded. The worker is a
 * fork of it that can be killed at any time and forked again. Only caches are lost. */
#ifndef COMBI_REPL_WORKER_H
#define COMBI_REPL_WORKER_H

#include "eval/session.h"
#include "options.h"
#include "repl/channel.h"

#include <sys/types.h>

/* Starts as {session, options}. */
typedef struct {
    Session *session;
    const Options *options;
    pid_t process; /* 0 if there is none */
    int channel;
    Value source; /* of which the process has a copy */
} Worker;

/* Sends a MESSAGE_RUN or MESSAGE_EVALUATE, and waits for the end. A failure has been reported by
 * then. The worker's questions go to the session's host. */
Message worker_perform(Worker *worker, Source *source, Message request, Text *value);
/* Repeats a change that has been made to the session. */
void worker_notify(Worker *worker, MessageKind kind, const char *payload);
void worker_stop(Worker *worker);

#endif
