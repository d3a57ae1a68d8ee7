#include "config.h"

#include "allocator.h"
#include "base/module.h"
#include "batch.h"
#include "help.h"
#include "native/native.h"
#include "output.h"
#include "repl/editor.h"
#include "repl/repl.h"
#include "report.h"

#include <mpfr.h>
#include <unistd.h>

/* To free it would only delay the exit. It is static so that a leak checker sees it in use. */
static Session *session;

/* A program that reads the version gets that one line, unless it asks for more. */
static void describe_version(const Options *options, Text *text) {
    text_printf(text, "%s\n", PACKAGE_STRING);
    if (!options->how && !isatty(STDOUT_FILENO))
        return;
    text_printf(text, "gmp %s\nmpfr %s\nreadline %s\n", gmp_version, mpfr_get_version(),
                editor_version());
    module_describe_all(text);
}

static Status inform(Context *context, const Options *options) {
    LOCAL_TEXT(text);
    unsigned rows;
    Page page = {.text = &text, .colour = output_has_colour(STDOUT_FILENO)};
    output_measure(&page.columns, &rows);
    if (options->help_topic)
        TRY(help_on(context, &page, options->help_topic));
    else if (options->help)
        help_usage(&page);
    else if (options->list)
        help_list(&page);
    else
        describe_version(options, &text);
    output_text(&text);
    return STATUS_OK;
}

static bool has_program(const Options *options) {
    for (size_t i = 0; i < options->program_count; i++) {
        if (options->programs[i].kind != PROGRAM_DEFINITION)
            return true;
    }
    return false;
}

static int compute(Options *options) {
    options_apply(options, session->context);
    allocator_set_limit(session->context->limits.bytes);
    session->context->memory_in_use = allocator_in_use;
    native_use(session->context, native_use_wanted());
    if (options->interactive || (!has_program(options) && isatty(STDIN_FILENO)))
        return repl_run(session, options);
    session->digits = (size_t)options->digits;
    if (!has_program(options))
        options->programs[options->program_count++] =
            (Program){.kind = PROGRAM_FILE, .argument = "-"};
    return batch_run(session, options);
}

static int run(char **arguments) {
    SCOPED(options_free) Options options;
    Status status = options_read(session->context, arguments, &options);
    if (status == STATUS_OK && !options.help && !options.list && !options.version)
        return compute(&options);
    if (status == STATUS_OK)
        status = inform(session->context, &options);
    if (status != STATUS_OK)
        report_failure(session->context);
    return status_exit_code(status);
}

int main(int count, char **arguments) {
    allocator_install();
    output_start();
    session = session_new();
    const int status = run(arguments + (count > 0));
    output_finish();
    native_use(session->context, NATIVE_OFF);
    return status;
}
