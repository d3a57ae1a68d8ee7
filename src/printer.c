#include "printer.h"

#include "output.h"
#include "progress.h"
#include "report.h"
#include "ticker.h"
#include "value/print.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_KEPT_LINE = 1 << 20 };

void printer_free(Printer *printer) {
    text_free(&printer->line);
}

static Status print_result(void *state, ResultKind kind, Value value) {
    Printer *printer = state;
    if (kind == RESULT_CHECK_PASSED && printer->options->quiet)
        return STATUS_OK;
    const PrintStyle style = printer->options->json     ? PRINT_JSON
                             : printer->options->fields ? PRINT_LINES
                             : kind == RESULT_ITEM      ? PRINT_FIELDS
                                                        : PRINT_PLAIN;
    Text *line = &printer->line;
    text_truncate(line, 0);
    const Status status = value_print(printer->context, value, style, line);
    if (status == STATUS_OK && line->length < MAX_KEPT_LINE) {
        *text_extend(line, 1) = '\n';
        output_text(line);
        return STATUS_OK;
    }
    /* To make room for one more byte might take half as much memory again. */
    if (status == STATUS_OK) {
        output_text(line);
        output_string("\n");
    }
    text_free(line);
    return status;
}

Receiver printer_receiver(Printer *printer) {
    return (Receiver){printer, print_result, .prints_only = true};
}

static void write_directly(void *unused, const char *bytes, size_t count) {
    (void)unused;
    output_bytes(bytes, count);
}

void host_connect(Context *context, const Options *options) {
    const char *terminal = getenv("TERM");
    const bool shows_progress =
        !options->quiet && !(terminal && strcmp(terminal, "dumb") == 0) && isatty(STDERR_FILENO);
    Host *host = &context->host;
    host->warn = report_warning;
    host->write = write_directly;
    host->progress = shows_progress ? progress_report : NULL;
    output_measure(&host->columns, &host->rows);
}

void host_start_clock(Context *context, const Options *options) {
    context->deadline = options->timeout > 0 ? context_clock() + options->timeout : 0;
    ticker_start(context->deadline, context->host.progress != NULL);
}
