#include "report.h"

#include "output.h"
#include "syntax/diagnostic.h"

#include <time.h>
#include <unistd.h>

static void report(Diagnostic diagnostic) {
    const Source *source = diagnostic.span.source;
    diagnostic.colour = output_has_colour(STDERR_FILENO);
    diagnostic.omits_place = source && strcmp(source->name, PROMPT_SOURCE) == 0;
    LOCAL_TEXT(text);
    diagnostic_write(&diagnostic, &text);
    output_remark(text_string(&text));
}

void report_failure(const Context *context) {
    const Failure *failure = &context->failure;
    report((Diagnostic){.span = failure->span, .message = failure->message, .hint = failure->hint});
}

void report_warning(void *unused, Span span, const char *message) {
    (void)unused;
    report((Diagnostic){.span = span, .message = message, .is_warning = true});
}

Status fail_on_file(Context *context, const char *verb, const char *path, int error) {
    return FAIL(context, STATUS_IO, "cannot %s %.300s: %s", verb, path, strerror(error));
}

Stopwatch stopwatch_start(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (Stopwatch){context_clock(), (double)used.tv_sec + 1e-9 * (double)used.tv_nsec};
}

void report_time(Stopwatch since) {
    const Stopwatch now = stopwatch_start();
    const double wall = now.wall - since.wall, scale = wall < 1 ? 1000 : 1;
    const char *unit = wall < 1 ? "ms" : "s";
    LOCAL_TEXT(text);
    text_printf(&text, "time: %.2f %s (processor: %.2f %s)\n", scale * wall, unit,
                scale * (now.processor - since.processor), unit);
    output_remark(text_string(&text));
}
