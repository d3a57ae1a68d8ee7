#include "value/print.h"

#include "exact/decimal.h"
#include "value/list.h"
#include "value/number.h"

#include <math.h>
#include <stdio.h>

static void print_word(int64_t word, Text *text) {
    char digits[20];
    char *const end = digits + sizeof digits, *start = end;
    uint64_t rest = word < 0 ? -(uint64_t)word : (uint64_t)word;
    for (; rest >= 100; rest /= 100) { /* each division waits for the last, so they go in pairs */
        const uint8_t pair = (uint8_t)(rest % 100);
        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (word < 0)
        *--start = '-';
    text_append_bytes(text, start, (size_t)(end - start));
}

static Status print_bare(Context *context, Value value, Text *text) {
    switch (value.tag) {
    case VALUE_WORD:
        print_word(value.word, text);
        return STATUS_OK;
    case VALUE_BIG:
        return decimal_append(context, text, AS_MPZ(value));
    case VALUE_FRACTION:
        TRY(decimal_append(context, text, mpq_numref(AS_MPQ(value))));
        text_append(text, "/");
        return decimal_append(context, text, mpq_denref(AS_MPQ(value)));
    case VALUE_FORMATTED:
        text_append(text, value_form(value));
        return STATUS_OK;
    default:
        if (value_is_on_heap(value) && value.object->type->print)
            return value.object->type->print(context, value.object, text);
        return FAIL(context, STATUS_USAGE, "%s serves only as an argument", value_noun(value));
    }
}

static Status print_json_string(Context *context, Value value, Text *text) {
    text_append(text, "\"");
    if (value.tag != VALUE_OBJECT) {
        TRY(print_bare(context, value, text));
    } else {
        LOCAL_TEXT(bare);
        TRY(print_bare(context, value, &bare));
        for (const char *next = text_string(&bare); *next; next++) {
            if (*next == '"' || *next == '\\' || *next == '\n')
                text_printf(text, "\\%c", *next == '\n' ? 'n' : *next);
            else if ((unsigned char)*next < ' ')
                text_printf(text, "\\u%04x", (unsigned)*next);
            else
                text_append_bytes(text, next, 1);
        }
    }
    text_append(text, "\"");
    return STATUS_OK;
}

typedef struct {
    Context *context;
    PrintStyle style;
    Text *text;
    bool is_first;
} Printer;

static Status print_item(void *state, Value item) {
    Printer *printer = state;
    if (!printer->is_first)
        text_append(printer->text, printer->style == PRINT_FIELDS ? " " : ", ");
    printer->is_first = false;
    /* Lists that share their parts can be far longer as text than they are in memory. */
    if ((double)printer->text->length > printer->context->limits.bytes / 2)
        return FAIL_WITH_HINT(printer->context, STATUS_REFUSED, "--max-memory sets the limit",
                              "the printed list is too long for the memory limit");
    return value_print(printer->context, item,
                       printer->style == PRINT_JSON ? PRINT_JSON : PRINT_PLAIN, printer->text);
}

Status value_print(Context *context, Value value, PrintStyle style, Text *text) {
    if (value.tag == VALUE_TRUTH) {
        text_append(text, value.word ? "true" : "false");
        return STATUS_OK;
    }
    if (!value_is_sequence(value) || value.object->type->print)
        return style == PRINT_JSON ? print_json_string(context, value, text)
                                   : print_bare(context, value, text);
    TRY(sequence_require_end(context, value));
    if (style != PRINT_FIELDS)
        text_append(text, "[");
    TRY(sequence_walk(context, value, NULL, print_item, &(Printer){context, style, text, true}));
    if (style != PRINT_FIELDS)
        text_append(text, "]");
    return STATUS_OK;
}

enum { BRIEF_BITS = 208, BRIEF_LIST_LENGTH = 36 };

const char *mpz_brief(mpz_srcptr number, Brief *brief) {
    if (mpz_sizeinbase(number, 2) <= BRIEF_BITS)
        return mpz_get_str(brief->string, 10, number);
    long exponent;
    const double fraction = mpz_get_d_2exp(&exponent, number);
    const double digits = log10(fabs(fraction)) + (double)exponent * (M_LN2 / M_LN10);
    const double power = floor(digits + 1e-4);
    snprintf(brief->string, sizeof brief->string, "about %.2fe%.0f",
             copysign(pow(10, digits - power), fraction), power);
    return brief->string;
}

static void describe(Value value, Text *text) {
    if (value.tag == VALUE_TRUTH) {
        text_append(text, value.word ? "true" : "false");
    } else if (value_is_rational(value)) {
        mpq_srcptr number = AS_MPQ(value);
        text_append(text, BRIEF_MPZ(mpq_numref(number)));
        if (value.tag == VALUE_FRACTION)
            text_printf(text, "/%s", BRIEF_MPZ(mpq_denref(number)));
    } else if (value.tag == VALUE_FORMATTED || value.tag == VALUE_TEXT) {
        const bool is_text = value.tag == VALUE_TEXT;
        text_printf(text, is_text ? "\"%.80s\"" : "%.80s",
                    is_text ? value_string(value) : value_form(value));
    } else if (value.tag == VALUE_LIST) {
        const List *list = value_list(value);
        text_append(text, "[");
        for (size_t i = 0; i < list->count; i++) {
            text_append(text, i > 0 ? ", " : "");
            if (text->length > BRIEF_LIST_LENGTH) {
                text_append(text, "...");
                break;
            }
            describe(list_at(list, i), text);
        }
        text_append(text, "]");
    } else {
        text_append(text, value_noun(value));
    }
}

const char *value_brief(Value value, Brief *brief) {
    LOCAL_TEXT(text);
    describe(value, &text);
    const int room = (int)sizeof brief->string - 4;
    snprintf(brief->string, sizeof brief->string, "%.*s%s", room, text_string(&text),
             text.length > (size_t)room ? "..." : "");
    return brief->string;
}
