/* Any bytes give statements or clear errors, and a statement's bracketed form reads back the same. */
#include "fuzz/fuzz.h"

#include "syntax/parser.h"
#include "syntax/unparse.h"

/* A literal such as 1.5 is shown as (3/2), which reads back as a division. */
static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* Brackets that make a name of a keyword, as in `do { (break) }`, are not shown. */
static bool has_keyword_as_name(const SymbolTable *symbols) {
    static const char *const words[] = {"do", "while", "break", "continue", "return"};
    for (size_t i = 0; i < symbols->capacity; i++) {
        for (size_t j = 0; symbols->slots[i] && j < sizeof words / sizeof *words; j++) {
            if (strcmp(symbols->slots[i]->name, words[j]) == 0)
                return true;
        }
    }
    return false;
}

static void require_round_trip(Context *context, SymbolTable *symbols, const Statement *statement) {
    LOCAL_TEXT(first);
    LOCAL_TEXT(second);
    statement_unparse(statement, &first);
    /* What is long is cut short, a repeated `_` gets a name that cannot be typed, and a generator
     * between two `where`s gets brackets, which make it a list. */
    const char *shown = text_string(&first);
    if (strstr(shown, "...") || strstr(shown, "about ") || strstr(shown, "_ ") ||
        (strstr(shown, " for ") && strstr(shown, ") where ")) ||
        (strchr(shown, '{') && has_keyword_as_name(symbols)))
        return;
    Cursor cursor = {.source = source_new("again", text_string(&first), first.length, 1)};
    HOLD_OBJECT(source, cursor.source);
    Statement *again = NULL;
    REQUIRE(parse_statement(context, symbols, &cursor, &again) == STATUS_OK && again, "%s: %s",
            text_string(&first), context->failure.message);
    HOLD_OBJECT(held, again);
    statement_unparse(again, &second);
    REQUIRE(same_but_for_spaces(text_string(&first), text_string(&second)), "%s reads back as %s",
            text_string(&first), text_string(&second));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Context *context;
    if (!context)
        context = context_new();
    context->limits.digits = 3000;
    SCOPED(symbol_table_free) SymbolTable symbols = {0};
    Cursor cursor = {.source = source_new("input", (const char *)data, size, 1)};
    HOLD_OBJECT(source, cursor.source);
    for (;;) {
        const size_t offset = cursor.offset;
        Statement *statement = NULL;
        if (parse_statement(context, &symbols, &cursor, &statement) != STATUS_OK) {
            require_clear_failure(&context->failure);
        } else if (statement) {
            HOLD_OBJECT(held, statement);
            require_round_trip(context, &symbols, statement);
        } else {
            return 0;
        }
        REQUIRE(cursor.offset > offset, "the parser stands still at byte %zu", offset);
    }
}
