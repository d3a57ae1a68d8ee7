#include "config.h"

#include "api/handle.h"

#include "approx/mpfr_scope.h"
#include "value/number.h"

#include <math.h>

const char *combi_version(void) {
    return PACKAGE_VERSION;
}

combi_context *combi_new(void) {
    combi_context *handle = memory_zeroed(1, sizeof *handle);
    handle->session = session_new();
    handle->default_limits = handle->session->context->limits;
    handle->default_threads = handle->session->context->threads;
    return handle;
}

void combi_free(combi_context *context) {
    if (!context)
        return;
    session_free(context->session);
    text_free(&context->result);
    text_free(&context->error);
    memory_free(context);
}

const char *combi_error(const combi_context *context) {
    return text_string(&context->error);
}

void combi_set_threads(combi_context *context, unsigned threads) {
    context->session->context->threads = threads == 0            ? context->default_threads
                                         : threads < MAX_THREADS ? threads
                                                                 : MAX_THREADS;
}

void combi_set_max_digits(combi_context *context, size_t digits) {
    context->session->context->limits.digits =
        digits ? (double)digits : context->default_limits.digits;
}

void combi_set_max_memory(combi_context *context, size_t bytes) {
    context->session->context->limits.bytes = bytes ? (double)bytes : context->default_limits.bytes;
}

void combi_set_timeout(combi_context *context, double seconds) {
    context->timeout = seconds;
    context->session->context->limits.seconds = fmax(seconds, context->default_limits.seconds);
}

void combi_interrupt(combi_context *context) {
    context->session->context->interrupted = true;
}

combi_status handle_run(combi_context *handle, Status (*work)(combi_context *handle, void *state),
                        void *state) {
    /* The next call may come from another thread, and MPFR's caches belong to this one. */
    MPFR_SCOPE(NULL);
    Context *context = handle->session->context;
    context->interrupted = false;
    context->deadline = handle->timeout > 0 ? context_clock() + handle->timeout : 0;
    const Status status = work(handle, state);
    text_truncate(&handle->error, 0);
    if (status != STATUS_OK)
        text_append(&handle->error, context->failure.message);
    return (combi_status)status_exit_code(status);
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
