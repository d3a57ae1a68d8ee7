#include "config.h"

#include "api/handle.h"

#include "native/native.h"
#include "value/number.h"

#include <math.h>

static const double SECONDS_BETWEEN_REPORTS = 0.05;

const char *combi_version(void) {
    return PACKAGE_VERSION;
}

static void open_session(void *state) {
    combi_context *handle = state;
    handle->session = session_new();
    handle->session->context->host.state = handle;
    handle->default_limits = handle->session->context->limits;
    handle->default_threads = handle->session->context->threads;
}

combi_context *combi_new(void) {
    combi_context *handle = memory_zeroed(1, sizeof *handle);
    environment_run(&handle->host, open_session, handle);
    return handle;
}

static void close_session(void *state) {
    combi_context *handle = state;
    programs_disown(handle);
    session_free(handle->session);
}

void combi_free(combi_context *context) {
    if (!context)
        return;
    environment_run(&context->host, close_session, context);
    text_free(&context->result);
    text_free(&context->error);
    text_free(&context->hint);
    memory_free(context);
}

const char *combi_error(const combi_context *context) {
    return text_string(&context->error);
}

const char *combi_error_hint(const combi_context *context) {
    return text_string(&context->hint);
}

size_t combi_error_line(const combi_context *context) {
    return context->error_line;
}

size_t combi_error_column(const combi_context *context) {
    return context->error_column;
}

void combi_set_threads(combi_context *context, unsigned threads) {
    context->settings.threads = threads < MAX_THREADS ? threads : MAX_THREADS;
}

void combi_set_max_digits(combi_context *context, size_t digits) {
    context->settings.digits = digits;
}

void combi_set_max_memory(combi_context *context, size_t bytes) {
    context->settings.bytes = bytes;
}

void combi_set_timeout(combi_context *context, double seconds) {
    context->settings.timeout = seconds;
}

void combi_set_native(combi_context *context, int is_on) {
    context->settings.is_native = is_on;
}

void combi_set_progress(combi_context *context, combi_progress callback, void *data) {
    context->settings.progress = callback;
    context->settings.progress_data = data;
}

void combi_interrupt(combi_context *context) {
    context->session->context->interrupted = true;
}

void combi_clear_interrupt(combi_context *context) {
    context->session->context->interrupted = false;
}

/* The callback runs in the host's environment, and what it changes there stays changed. */
static void report_progress(void *state, const char *task, double done, double total) {
    combi_context *handle = state;
    const Settings *settings = &handle->settings;
    if (!pthread_equal(pthread_self(), handle->caller) || !settings->progress ||
        context_clock() < handle->next_report)
        return;
    /* Volatile, or the arithmetic might be put off until the host's traps are set. */
    const volatile double share = total > 0 ? fmin(fmax(done, 0), total) : done;
    const Environment own = environment_get();
    environment_set(&handle->host);
    const int verdict = settings->progress(settings->progress_data, task, share, total);
    handle->host = environment_get();
    environment_set(&own);
    handle->next_report = context_clock() + SECONDS_BETWEEN_REPORTS;
    if (verdict != 0)
        handle->session->context->interrupted = handle->callback_said_stop = true;
}

static void apply_settings(const combi_context *handle, Context *context) {
    const Settings *settings = &handle->settings;
    const Limits *defaults = &handle->default_limits;
    context->threads = settings->threads ? settings->threads : handle->default_threads;
    context->limits.digits = settings->digits ? (double)settings->digits : defaults->digits;
    context->limits.bytes = settings->bytes ? (double)settings->bytes : defaults->bytes;
    context->limits.seconds = fmax(settings->timeout, defaults->seconds);
    context->deadline = settings->timeout > 0 ? context_clock() + settings->timeout : 0;
    native_use(context, settings->is_native ? native_use_wanted() : NATIVE_OFF);
    context->host.progress = settings->progress ? report_progress : NULL;
}

typedef struct {
    combi_context *handle;
    Work work;
    void *state;
    bool computes;
    combi_status status;
} Entrance;

static void perform(void *state) {
    Entrance *entrance = state;
    combi_context *handle = entrance->handle;
    Context *context = handle->session->context;
    apply_settings(handle, context);
    handle->error_line = handle->error_column = 0;
    const Status status = entrance->computes && context->interrupted
                              ? STATUS_STOPPED
                              : entrance->work(handle, entrance->state);
    entrance->status = (combi_status)status_exit_code(status);
    /* An interrupt is used up only by a call that reports it. */
    if (entrance->status == COMBI_REFUSED && atomic_exchange(&context->interrupted, false))
        context_describe(context, "interrupted");
    else if (handle->callback_said_stop)
        context->interrupted = false;
    text_truncate(&handle->error, 0);
    text_truncate(&handle->hint, 0);
    if (status != STATUS_OK) {
        text_append(&handle->error, context->failure.message);
        text_append(&handle->hint, context->failure.hint);
    }
}

static combi_status enter(Entrance entrance) {
    combi_context *handle = entrance.handle;
    /* The callback has called back in, while the evaluator is half way. */
    if (handle->is_busy) {
        text_truncate(&handle->error, 0);
        text_append(&handle->error, "the context is in the middle of another call");
        return COMBI_USAGE;
    }
    handle->is_busy = true;
    handle->callback_said_stop = false;
    handle->caller = pthread_self();
    handle->next_report = 0;
    environment_run(&handle->host, perform, &entrance);
    handle->is_busy = false;
    return entrance.status;
}

combi_status handle_run(combi_context *handle, Work work, void *state) {
    return enter((Entrance){handle, work, state, .computes = true});
}

combi_status handle_prepare(combi_context *handle, Work work, void *state) {
    return enter((Entrance){handle, work, state, .computes = false});
}

Status export_integer(Context *context, Value value, mpz_ptr integer) {
    if (!value_is_integer(value_plain(value)))
        return FAIL(context, STATUS_UNDEFINED, "the result is %s, not an integer",
                    value_noun(value_plain(value)));
    mpz_set(integer, AS_MPZ(value_plain(value)));
    return STATUS_OK;
}

Status export_rational(Context *context, Value value, mpq_ptr rational) {
    if (!value_is_rational(value_plain(value)))
        return FAIL(context, STATUS_UNDEFINED, "the result is %s, not a number", value_noun(value));
    mpq_set(rational, AS_MPQ(value_plain(value)));
    return STATUS_OK;
}
