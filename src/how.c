#include "how.h"

#include "output.h"
#include "syntax/character.h"
#include "syntax/unparse.h"

/* A loop may name a method on each turn, with other figures each time. */
enum { MAX_NOTES = 64, MAX_NOTES_PER_PART = 8 };

typedef struct {
    Span span; /* only compared: its source may be gone */
    Quote part;
    char method[200];
    size_t times;
} Note;

static Note notes[MAX_NOTES];
static size_t note_count, notes_left_out;

void how_report_reading(const Statement *statement) {
    LOCAL_TEXT(reading);
    LOCAL_TEXT(line);
    statement_unparse(statement, &reading);
    text_append(&line, "read as: ");
    characters_escape(&line, text_string(&reading), reading.length);
    text_append(&line, "\n");
    output_remark(text_string(&line));
}

static void note_method(void *unused, Span span, const char *method) {
    (void)unused;
    size_t of_this_part = 0;
    for (Note *note = notes; note < notes + note_count; note++) {
        if (note->span.source != span.source || note->span.start != span.start ||
            note->span.end != span.end)
            continue;
        if (strncmp(note->method, method, sizeof note->method - 1) == 0) {
            note->times++;
            return;
        }
        of_this_part++;
    }
    if (note_count == MAX_NOTES || of_this_part == MAX_NOTES_PER_PART) {
        notes_left_out++;
        return;
    }
    Note *note = &notes[note_count++];
    *note = (Note){.span = span, .times = 1};
    strncat(note->method, method, sizeof note->method - 1);
    if (span.source)
        characters_quote(span.source->text + span.start, span.end - span.start, &note->part);
}

void how_start(Context *context) {
    note_count = notes_left_out = 0;
    context->host.method = note_method;
}

void how_finish(Context *context) {
    context->host.method = NULL;
    LOCAL_TEXT(text);
    for (const Note *note = notes; note < notes + note_count; note++) {
        const char *part = note->part.string;
        text_append(&text, "  ");
        characters_escape(&text, part, strlen(part));
        text_printf(&text, "%s%s", part[0] ? ": " : "", note->method);
        if (note->times > 1)
            text_printf(&text, " (%zu times)", note->times);
        text_append(&text, "\n");
    }
    if (notes_left_out > 0)
        text_printf(&text, "  and %zu more steps\n", notes_left_out);
    output_remark(text_string(&text));
}
