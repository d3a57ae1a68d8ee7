#include "../../src/row.h"
#include "unit/support.h"
#include "value/list.h"
#include "value/print.h"

typedef struct {
    const char *line;
    uint32_t separator;
    const char *wanted; /* the list, or a part of the message and hint */
} Sample;

static void check_samples(const Sample *samples, size_t count, Status wanted_status) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(fields);
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        const RowFormat format = {sample->separator, .line_number = 2, .is_first = true};
        const Status status =
            row_read(context, &format, sample->line, strlen(sample->line), &fields, NULL);
        LOCAL_TEXT(got);
        if (status == STATUS_OK)
            cr_assert_eq(value_print(context, fields, PRINT_PLAIN, &got), STATUS_OK);
        else
            text_printf(&got, "%s; %s", context->failure.message, context->failure.hint);
        cr_expect(status == wanted_status && strstr(text_string(&got), sample->wanted),
                  "%s gave %s", sample->line, text_string(&got));
    }
}

Test(row, reads_numbers) {
    static const Sample samples[] = {
        {" 5\t -2  +3 ", 0, "[5, -2, 3]"},
        {"9223372036854775808 -9223372036854775808", 0,
         "[9223372036854775808, -9223372036854775808]"},
        {"1.5E+03 0.25 -1/3 0xff 1_000 007 TRUE", 0, "[1500, 1/4, -1/3, 255, 1000, 7, true]"},
        {"\ufeff\"5\" '6' \" 7 \" “8”", 0, "[5, 6, 7, 8]"},
        {"−１２\u00a034", 0, "[-12, 34]"},
        {"5 , \"2\",3", ',', "[5, 2, 3]"},
        {"5;2;;\"\"; ", ';', "[5, 2]"},
        {"5\t 2", '\t', "[5, 2]"},
        {"5-2", '-', "[5, 2]"},
        {"5¦2", 0xa6, "[5, 2]"},
        {",,", ',', "[]"},
        {"  # 1 2", 0, "[]"},
        {"#really?", 0, "[]"},
        {"# NOTE!", ',', "[]"},
        {"#!", 0, "[]"},
        {"", 0, "[]"},
    };
    check_samples(samples, sizeof samples / sizeof *samples, STATUS_OK);
}

Test(row, refuses_all_else) {
    static const Sample samples[] = {
        {"1,000", 0, "-F ','"},
        {"-1,000,000", 0, "one number has no commas"},
        {"1,5;2,5", ';', "`1,5`; one number has no commas"},
        {"5,apples", ',', "`apples`; a column of text"},
        {"#SPILL!,2", ',', "#SPILL!"},
        {"#¡VALOR!", 0, "not a number"},
        {"5;2", ',', "-F ';'"},
        {"n k", 0, "--skip 2"},
        {"\"1,5\",2", ',', "field 1"},
        {"1 000;2", ';', "field 1"},
        {"1\u202f000 2", 0, "field 1"},
        {"5,,2", ',', "field 2 of line 2 is empty"},
        {"\t2", '\t', "empty"},
        {"1 9^9", 0, "field 2"},
        {"1+1", 0, "not a number"},
        {"1/0", 0, "not a number"},
        {"1/2/3", 0, "not a number"},
        {"-", 0, "not a number"},
        {"\"5", 0, "not a number"},
        {"\"5\"6", 0, "not a number"},
        {"50%", 0, "not a number"},
        {"#N/A 2", 0, "#N/A"},
        {"1 #2", 0, "field 2"},
        {"1\xa0", 0, "UTF-8"},
        {"\xff\xfe", 0, "UTF-16"},
    };
    check_samples(samples, sizeof samples / sizeof *samples, STATUS_USAGE);
}

Test(row, refuses_a_huge_number) {
    check_samples(&(Sample){"1e1000000000000", 0, "digits"}, 1, STATUS_TOO_LARGE);
}

Test(row, leaves_a_list_that_is_held_elsewhere) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(fields);
    LOCAL_VALUE(kept);
    cr_assert_eq(row_read(context, &(RowFormat){0}, "1 2", 3, &fields, NULL), STATUS_OK);
    kept = value_retain(fields);
    cr_assert_eq(row_read(context, &(RowFormat){0}, "3", 1, &fields, NULL), STATUS_OK);
    cr_expect_str_eq(BRIEF(kept), "[1, 2]");
    cr_expect_str_eq(BRIEF(fields), "[3]");
}

/* A plus sign sends a field down the general route. */
Test(row, short_numbers_read_as_any_other) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(fields);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(5000); round++) {
        char digits[24] = "";
        const size_t length = 1 + random_below(&seed, 21);
        for (size_t i = 0; i < length; i++)
            digits[i] = "0001234567899"[random_below(&seed, 13)];
        if (length > 2 && round % 4)
            digits[1 + random_below(&seed, length - 2)] = '.';
        LOCAL_TEXT(line);
        text_printf(&line, "%s +%s -%s \"-%s\"", digits, digits, digits, digits);
        cr_assert_eq(row_read(context, &(RowFormat){0}, line.bytes, line.length, &fields, NULL),
                     STATUS_OK);
        for (size_t i = 0; i < 4; i += 2) {
            const Value quick = list_at(value_list(fields), i);
            cr_assert_str_eq(BRIEF(quick), BRIEF(list_at(value_list(fields), i + 1)));
        }
    }
}
