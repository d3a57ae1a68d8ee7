#include "repl/display.h"

#include "domain/rounding.h"
#include "output.h"
#include "syntax/character.h"
#include "value/number.h"

enum {
    /* In characters: a dozen lines for a result, and a few for an item or a table's row. */
    LONGEST_RESULT = 1000,
    LONGEST_ITEM = 300,
    LONGEST_ROUNDED = 12000, /* whoever asks for so many digits wants to see them */
    /* Within a shortened result. */
    LONGEST_NUMBER = 70,
    END_DIGITS = 25,
    LIST_END_LENGTH = 150,
    DECIMAL_DIGITS = 20,
};

static void start_note(const Display *display, Text *line) {
    text_append(line, display->colour ? "\033[2m" : "");
}

static void end_note(const Display *display, Text *line) {
    text_append(line, display->colour ? "\033[0m" : "");
}

static void append_note(const Display *display, const char *note, Text *line) {
    start_note(display, line);
    text_append(line, note);
    end_note(display, line);
}

static void append_grouped(size_t count, Text *text) {
    if (count >= 1000)
        append_grouped(count / 1000, text);
    text_printf(text, count >= 1000 ? ",%03zu" : "%zu", count % 1000);
}

static void append_count(size_t count, const char *noun, Text *text) {
    text_append(text, " (");
    append_grouped(count, text);
    text_printf(text, " %s)", noun);
}

/* The length of the number or word that starts here, short of any exponent; 1 for anything else. */
static size_t measure_number(const char *at, size_t *digits) {
    static const char decimal[] = "0123456789";
    const size_t whole = strspn(at, decimal);
    if (whole > 0 && at[whole] == '.') {
        *digits = whole + strspn(at + whole + 1, decimal);
        return *digits + 1;
    }
    const size_t length = strspn(at, "0123456789abcdefghijklmnopqrstuvwxyz");
    const bool has_prefix = at[0] == '0' && (at[1] == 'x' || at[1] == 'b');
    const bool is_exponent = at[0] == 'e' && 1 + strspn(at + 1, decimal) == length;
    *digits = is_exponent ? 0 : has_prefix ? length - 2 : length;
    return *digits > 0 ? length : 1;
}

/* Every long number keeps its ends, and says how long it is. `end` is not within one. */
static void shorten_numbers(const char *at, const char *end, Text *line) {
    for (size_t length, digits; at < end; at += length) {
        length = measure_number(at, &digits);
        if (length <= LONGEST_NUMBER) {
            text_append_bytes(line, at, length);
        } else {
            text_printf(line, "%.*s...%.*s", END_DIGITS, at, END_DIGITS, at + length - END_DIGITS);
            append_count(digits, "digits", line);
        }
    }
}

/* Keeps the first and last items of a list that is written with spaces between them. */
static void shorten_list(const Text *text, size_t items, Text *line) {
    const char *start = text->bytes, *end = start + text->length;
    const char *head_end = memchr(start + LIST_END_LENGTH, ' ', text->length - LIST_END_LENGTH);
    const char *tail = end - LIST_END_LENGTH - 1;
    while (tail > start && *tail != ' ')
        tail--;
    if (!head_end || tail <= head_end) {
        shorten_numbers(start, end, line);
        return;
    }
    shorten_numbers(start, head_end, line);
    text_append(line, head_end[-1] == ',' ? " ...," : " ...");
    shorten_numbers(tail, end, line);
    append_count(items, "items", line);
}

static void shorten(const Display *display, ResultKind kind, Value value, Text *text) {
    const bool is_rounded = value.tag == VALUE_FORMATTED && strchr(text->bytes, '.');
    const size_t longest = kind == RESULT_ITEM || display->term ? LONGEST_ITEM
                           : is_rounded                         ? LONGEST_ROUNDED
                                                                : LONGEST_RESULT;
    if (display->whole || text->length <= longest || value_is_picture(value) ||
        value.tag == VALUE_TEXT)
        return;
    Text line = {0};
    LOCAL_MPZ(items);
    if (value_is_sequence(value) && sequence_length(display->context, value, items) == STATUS_OK)
        shorten_list(text, mpz_get_ui(items), &line);
    else
        shorten_numbers(text->bytes, text->bytes + text->length, &line);
    text_free(text);
    *text = line;
}

/* Drops the zeros that end a decimal which is exact. */
static Status append_decimal(const Display *display, Value fraction, Text *line) {
    LOCAL_VALUE(rounded);
    TRY(approximate_value(display->context, fraction, DECIMAL_DIGITS, &rounded));
    const Value plain = value_plain(rounded);
    const bool is_exact = value_is_rational(plain) && value_compare_rationals(plain, fraction) == 0;
    const char *form = value_form(rounded), *exponent = form + strcspn(form, "e"), *end = exponent;
    while (is_exact && end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    text_append(line, "  ");
    start_note(display, line);
    text_printf(line, "%s %.*s%s", is_exact ? "=" : "~", (int)(end - form), form, exponent);
    end_note(display, line);
    return STATUS_OK;
}

static void start_line(const Display *display, Text *line) {
    if (!display->term)
        return;
    start_note(display, line);
    text_printf(line, "n = %-4u", display->term);
    end_note(display, line);
}

static Status show_result(void *state, ResultKind kind, Value value) {
    const Display *display = state;
    if (kind == RESULT_CHECK_PASSED && display->quiet)
        return STATUS_OK;
    LOCAL_TEXT(text);
    LOCAL_TEXT(before);
    LOCAL_TEXT(after);
    TRY(value_print(display->context, value, kind == RESULT_ITEM ? PRINT_FIELDS : PRINT_PLAIN,
                    &text));
    shorten(display, kind, value, &text);
    start_line(display, &before);
    if (display->term && strchr(text_string(&text), '\n'))
        text_append(&before, "\n");
    if (display->is_approximate) {
        text_append(&before, "~ ");
        append_note(display, "  (approximate: too large to build)", &after);
    } else if (value.tag == VALUE_FRACTION && !display->whole) {
        TRY(append_decimal(display, value, &after));
    }
    if (display->colour && (kind == RESULT_CHECK_PASSED || kind == RESULT_COUNTEREXAMPLE)) {
        text_append(&before, kind == RESULT_CHECK_PASSED ? "\033[32m" : "\033[31m");
        text_append(&after, "\033[0m");
    }
    text_append(&after, "\n");
    output_text(&before);
    output_text(&text);
    output_text(&after);
    return STATUS_OK;
}

Receiver display_receiver(Display *display) {
    return (Receiver){display, show_result, .prints_only = true};
}

void display_failed_term(const Display *display) {
    const char *message = display->context->failure.message;
    LOCAL_TEXT(line);
    start_line(display, &line);
    start_note(display, &line);
    text_append(&line, "(");
    characters_escape(&line, message, strlen(message));
    text_append(&line, ")");
    end_note(display, &line);
    text_append(&line, "\n");
    output_text(&line);
}
