/* Any line gives numbers or a clear error, and the numbers read back the same once printed. The
 * first byte picks the separator, and whether texts are read. */
#include "fuzz/fuzz.h"

#include "row.h"
#include "syntax/parser.h"
#include "value/order.h"
#include "value/print.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t separators[] = {0, ',', ';', '\t', ' ', '|', 0x3001, ':'};
    static Context *context;
    if (!context)
        context = context_new();
    context->limits.digits = 3000;
    if (size == 0 || memchr(data + 1, '\n', size - 1))
        return 0;
    const RowFormat format = {separators[data[0] % 8], 1, .is_first = data[0] & 8,
                              .file = data[0] & 16 ? "file" : NULL};
    const char *line = (const char *)data + 1;
    LOCAL_VALUE(fields);
    if (row_read(context, &format, line, size - 1, &fields, NULL) != STATUS_OK) {
        Source *source = source_new("stdin", line, size - 1, 1);
        HOLD_OBJECT(held, source);
        context->failure.span.source = source;
        require_clear_failure(&context->failure);
        return 0;
    }
    if (format.file)
        return 0;
    LOCAL_TEXT(printed);
    LOCAL_VALUE(again);
    context->limits.digits = 1e5;
    REQUIRE(value_print(context, fields, PRINT_FIELDS, &printed) == STATUS_OK, "not printed");
    const Status status = row_read(context, &(RowFormat){.line_number = 1}, text_string(&printed),
                                   printed.length, &again, NULL);
    REQUIRE(status == STATUS_OK && value_order(fields, again) == 0, "%s does not read back",
            text_string(&printed));
    return 0;
}
