#include "repl/worker.h"

#include "output.h"
#include "repl/interrupt.h"
#include "repl/service.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

/* After Ctrl-C, how long the worker has to stop by itself and so keep its caches. */
enum { GRACE_MS = 30 };

static void disconnect(Worker *worker) {
    close(worker->channel);
    worker->process = 0;
    value_clear(&worker->source);
}

/* Does not wait: to take down gigabytes of memory can last longer than Ctrl-C may. */
void worker_stop(Worker *worker) {
    if (!worker->process)
        return;
    kill(worker->process, SIGKILL);
    disconnect(worker);
}

static Status start(Worker *worker) {
    Context *context = worker->session->context;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return FAIL(context, STATUS_REFUSED, "cannot start a worker: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    errno = EMFILE; /* if the channel is one that cannot be waited for */
    const pid_t parent = getpid(), child = ends[0] < FD_SETSIZE ? fork() : -1;
    if (child == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        close(ends[0]);
        if (getppid() == parent)
            service_run(worker->session, worker->options, ends[1]);
        _exit(0);
    }
    const int error = errno;
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return FAIL(context, STATUS_REFUSED, "cannot start a worker: %s", strerror(error));
    }
    worker->process = child;
    worker->channel = ends[0];
    return STATUS_OK;
}

static bool has_spoken(const Worker *worker, int milliseconds) {
    return poll(&(struct pollfd){worker->channel, POLLIN, 0}, 1, milliseconds) > 0;
}

/* An idle worker says nothing, so one that seems to has died. */
static Status ensure_running(Worker *worker) {
    if (worker->process && has_spoken(worker, 0))
        worker_stop(worker);
    if (worker->process)
        return STATUS_OK;
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }
    return start(worker);
}

static bool share_source(Worker *worker, Source *source) {
    if (worker->source.tag != VALUE_NONE && worker->source.object == &source->object)
        return true;
    value_replace(&worker->source, value_retain(value_object(VALUE_OBJECT, source)));
    LOCAL_TEXT(payload);
    text_append_bytes(&payload, source->name, strlen(source->name) + 1);
    text_append_bytes(&payload, source->text, source->length);
    return channel_send(worker->channel, &(Message){MESSAGE_SOURCE, .length = payload.length},
                        payload.bytes);
}

static bool answer_question(Worker *worker, const char *prompt) {
    const Host *host = &worker->session->context->host;
    LOCAL_TEXT(line);
    const bool answered = host->read_line(host->state, prompt, &line);
    const Message answer = {MESSAGE_ANSWER, answered ? STATUS_OK : STATUS_STOPPED,
                            .length = line.length};
    return channel_send(worker->channel, &answer, line.bytes);
}

/* A worker that ran out of memory or time, or could not write, has said all that is needed. */
static Status examine_death(Worker *worker) {
    int ending = 0;
    while (waitpid(worker->process, &ending, 0) < 0 && errno == EINTR) {
    }
    disconnect(worker);
    const int exit_status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
    if (exit_status == STATUS_REFUSED || exit_status == STATUS_IO)
        return (Status)exit_status;
    Context *context = worker->session->context;
    const int signal_number = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
    context_describe(context, "the worker process %s",
                     signal_number == SIGKILL ? "was killed, perhaps for lack of memory"
                     : signal_number          ? "was ended by a signal"
                                              : "has ended");
    context_hint(context, "every definition is kept");
    if (isatty(STDERR_FILENO))
        output_remark("\r\033[K");
    report_failure(context);
    return STATUS_REFUSED;
}

static Message await_end(Worker *worker, Text *payload) {
    for (Message message;;) {
        if (!interrupt_await(worker->channel) && !has_spoken(worker, GRACE_MS)) {
            worker_stop(worker);
            return (Message){MESSAGE_DONE, .status = STATUS_STOPPED};
        }
        if (!channel_receive(worker->channel, &message, payload) ||
            (message.kind == MESSAGE_QUESTION && !answer_question(worker, text_string(payload))))
            return (Message){MESSAGE_DONE, .status = examine_death(worker)};
        if (message.kind == MESSAGE_DONE)
            return message;
    }
}

Message worker_perform(Worker *worker, Source *source, Message request, Text *value) {
    output_flush();
    const Status status = ensure_running(worker);
    if (status != STATUS_OK) {
        report_failure(worker->session->context);
        return (Message){MESSAGE_DONE, .status = status};
    }
    request.digits = worker->session->digits;
    if (!share_source(worker, source) || !channel_send(worker->channel, &request, NULL))
        return (Message){MESSAGE_DONE, .status = examine_death(worker)};
    return await_end(worker, value);
}

void worker_notify(Worker *worker, MessageKind kind, const char *payload) {
    if (worker->process &&
        !channel_send(worker->channel, &(Message){kind, .length = strlen(payload)}, payload))
        worker_stop(worker);
}
