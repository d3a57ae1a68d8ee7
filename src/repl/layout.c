#include "repl/layout.h"

#include "base/memory.h"

#include <string.h>

enum {
    /* In characters, within a shortened result. */
    LONGEST_NUMBER = 70,
    END_DIGITS = 25,
    LIST_END_LENGTH = 150,
    DEEPEST_SHORTENED = 8,
    MOST_ALIGNED_ROWS = 40,
};

typedef struct {
    const char *start, *end;
} Stretch;

static size_t length_of(Stretch stretch) {
    return (size_t)(stretch.end - stretch.start);
}

/* What has been opened so far. */
typedef struct {
    int depth;
    bool in_text;
} Openings;

static void pass_character(Openings *open, const char *at, const char *start) {
    if (*at == '"' && (at == start || at[-1] != '\\'))
        open->in_text = !open->in_text;
    else if (!open->in_text)
        open->depth +=
            (*at == '[' || *at == '{' || *at == '(') - (*at == ']' || *at == '}' || *at == ')');
}

/* Takes the first item from what stands between brackets. `separator` is ", " or " ". */
static Stretch take_item(Stretch *items, const char *separator) {
    Stretch item = {items->start, items->start};
    for (Openings open = {0};
         item.end < items->end && (open.depth || open.in_text || *item.end != *separator);)
        pass_character(&open, item.end++, item.start);
    items->start = item.end < items->end ? item.end + strlen(separator) : item.end;
    return item;
}

static bool is_bracketed(Stretch stretch) {
    return length_of(stretch) >= 2 && ((stretch.start[0] == '[' && stretch.end[-1] == ']') ||
                                       (stretch.start[0] == '{' && stretch.end[-1] == '}'));
}

static Stretch inside(Stretch stretch) {
    return (Stretch){stretch.start + 1, stretch.end - 1};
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

static void shorten_numbers(Stretch stretch, Text *out) {
    size_t length, digits;
    for (const char *at = stretch.start; at < stretch.end; at += length) {
        length = measure_number(at, &digits);
        if (length <= LONGEST_NUMBER) {
            text_append_bytes(out, at, length);
        } else {
            text_printf(out, "%.*s...%.*s", END_DIGITS, at, END_DIGITS, at + length - END_DIGITS);
            append_count(digits, "digits", out);
        }
    }
}

static void shorten_value(Stretch value, unsigned depth, Text *out);

/* Keeps whole items, as far as they reach into the first and the last `reach` characters. Gives the
 * number of items, or 0 if all are kept. */
static size_t shorten_items(Stretch items, const char *separator, size_t reach, unsigned depth,
                            Text *out) {
    size_t count = 0, dropped = 0;
    for (Stretch rest = items; rest.start < rest.end; count++) {
        const Stretch item = take_item(&rest, separator);
        const bool is_kept =
            (size_t)(item.start - items.start) < reach || (size_t)(items.end - item.end) < reach;
        if (is_kept || dropped++ == 0)
            text_append(out, count > 0 ? separator : "");
        if (is_kept)
            shorten_value(item, depth + 1, out);
        else if (dropped == 1)
            text_append(out, "...");
    }
    return dropped > 0 ? count : 0;
}

static void shorten_value(Stretch value, unsigned depth, Text *out) {
    /* The value of a map's entry is shortened by itself. */
    Stretch rest = value;
    const Stretch key = depth > 0 ? take_item(&rest, ": ") : value;
    if (key.end < value.end) {
        shorten_numbers((Stretch){key.start, rest.start}, out);
        value = rest;
    }
    const size_t reach = depth == 0 ? LIST_END_LENGTH : LIST_END_LENGTH / 4;
    if (!is_bracketed(value) || length_of(value) <= 3 * reach || depth == DEEPEST_SHORTENED) {
        shorten_numbers(value, out);
        return;
    }
    text_append_bytes(out, value.start, 1);
    const size_t count = shorten_items(inside(value), ", ", reach, depth, out);
    text_append_bytes(out, value.end - 1, 1);
    if (count > 0)
        append_count(count, "items", out);
}

void layout_shorten(const Text *text, bool is_fields, Text *out) {
    const Stretch whole = {text->bytes, text->bytes + text->length};
    const size_t count = is_fields ? shorten_items(whole, " ", LIST_END_LENGTH, 0, out) : 0;
    if (count > 0)
        append_count(count, "items", out);
    if (!is_fields)
        shorten_value(whole, 0, out);
}

/* The number of cells of a row that holds no list, or else 0. Widens the columns to fit them. */
static size_t measure_row(Stretch row, size_t *widths, size_t most) {
    if (!is_bracketed(row) || row.start[0] != '[')
        return 0;
    size_t count = 0;
    for (Stretch rest = inside(row); rest.start < rest.end; count++) {
        const Stretch cell = take_item(&rest, ", ");
        if (count == most || is_bracketed(cell))
            return 0;
        widths[count] = length_of(cell) > widths[count] ? length_of(cell) : widths[count];
    }
    return count;
}

/* Each row of a triangle is longer than the last, or each is shorter. A list of pairs is no matrix. */
static bool measure_table(Stretch rows, size_t *widths, size_t columns) {
    size_t count = 0, previous = 0;
    bool grows = true, shrinks = true, stays = true;
    for (; rows.start < rows.end; count++) {
        const size_t cells = measure_row(take_item(&rows, ", "), widths, columns);
        if (cells == 0 || count == MOST_ALIGNED_ROWS)
            return false;
        grows &= count == 0 || cells > previous;
        shrinks &= count == 0 || cells < previous;
        stays &= count == 0 || cells == previous;
        previous = cells;
    }
    size_t width = strlen("[[]]") - strlen(", ");
    for (size_t i = 0; i < columns && widths[i] > 0; i++)
        width += widths[i] + strlen(", ");
    return width <= columns && (stays ? count >= 2 && (previous > 2 || previous == count)
                                      : count > 2 && (grows || shrinks));
}

bool layout_align(const Text *text, size_t columns, Text *out) {
    const Stretch whole = {text->bytes, text->bytes + text->length};
    SCOPED(scoped_memory_free) size_t *widths = memory_zeroed(columns + 1, sizeof *widths);
    if (!is_bracketed(whole) || whole.start[0] != '[' ||
        !measure_table(inside(whole), widths, columns))
        return false;
    for (Stretch rows = inside(whole); rows.start < rows.end;) {
        text_append(out, rows.start == whole.start + 1 ? "[[" : ",\n [");
        Stretch cells = inside(take_item(&rows, ", "));
        for (size_t i = 0; cells.start < cells.end; i++) {
            const Stretch cell = take_item(&cells, ", ");
            text_append(out, i > 0 ? ", " : "");
            text_repeat(out, ' ', widths[i] - length_of(cell));
            text_append_bytes(out, cell.start, length_of(cell));
        }
        text_append(out, "]");
    }
    text_append(out, "]");
    return true;
}

/* A line of a sum ends in its sign, so that the lines can be pasted back. */
static bool may_break_at(const char *space) {
    return *space == ' ' && space[-1] != ':' &&
           !(space[1] && strchr("+-", space[1]) && space[2] == ' ');
}

void layout_wrap(Text *text, size_t columns) {
    char *line = text->bytes, *best = NULL;
    int best_depth = 0;
    Openings open = {0};
    for (char *at = line; at < text->bytes + text->length; at++) {
        pass_character(&open, at, text->bytes);
        const bool is_early = best && (size_t)(best - line) < columns / 3;
        if (at > line && !open.in_text && may_break_at(at) &&
            (!best || is_early || open.depth <= best_depth)) {
            best = at;
            best_depth = open.depth;
        }
        if (*at == '\n' || (best && (size_t)(at - line) >= columns)) {
            /* What follows the break is gone over again, for the next one. */
            if (*at != '\n')
                open = (Openings){best_depth, false}, at = best;
            *at = '\n';
            line = at + 1;
            best = NULL;
        }
    }
}
