#include "plot/axis.h"

#include <stdint.h>

enum { LEAST_WIDTH = 8, GREATEST_WIDTH = 160, LEAST_HEIGHT = 4, GREATEST_HEIGHT = 30 };
/* The axis, its labels, a note, and the prompts before and after. */
enum { OTHER_ROWS = 5 };

typedef struct {
    const char *upright, *upright_tick, *corner, *level, *level_tick, *point;
} Glyphs;

static const Glyphs ASCII = {"|", "+", "+", "-", "+", "*"};
static const Glyphs UNICODE = {u8"\u2502", u8"\u2524", u8"\u2514",
                               u8"\u2500", u8"\u252c", u8"\u2022"};

static const char MARKS[MOST_PLOT_SERIES + 1] = "*ox+#@%=";

typedef struct {
    Axis across, up;
    size_t width, height, margin;
    const Glyphs *glyphs;
    bool uses_braille;                              /* a cell is then 2 dots by 4, a bit for each */
    bool has_marks;                                 /* a cell is then 1 + the index of a series */
    uint8_t cells[GREATEST_HEIGHT][GREATEST_WIDTH]; /* from the bottom */
} Canvas;

static size_t clamp(size_t room, size_t taken, size_t least, size_t greatest) {
    return room < taken + least ? least : room - taken > greatest ? greatest : room - taken;
}

static void mark_point(Canvas *canvas, PlotPoint point, size_t series) {
    static const uint8_t dots[4][2] = {{0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    if (!canvas->uses_braille) {
        canvas->cells[axis_position(&canvas->up, point.y, canvas->height - 1)]
                     [axis_position(&canvas->across, point.x, canvas->width - 1)] =
            (uint8_t)(1 + series);
        return;
    }
    /* The offsets put a point that is on a tick in the middle of that tick's cell. */
    const size_t x = axis_position(&canvas->across, point.x, 2 * (canvas->width - 1));
    const size_t y = axis_position(&canvas->up, point.y, 4 * (canvas->height - 1)) + 2;
    canvas->cells[y / 4][x / 2] |= dots[y % 4][x % 2];
}

static const Tick *tick_at(const Axis *axis, size_t position, size_t last) {
    for (size_t i = 0; i < axis->count; i++)
        if (axis_position(axis, axis->ticks[i].at, last) == position)
            return &axis->ticks[i];
    return NULL;
}

static void append_row(Text *text, const Canvas *canvas, size_t row) {
    const Tick *tick = tick_at(&canvas->up, row, canvas->height - 1);
    text_printf(text, "%*s %s", (int)canvas->margin, tick ? tick->label : "",
                tick ? canvas->glyphs->upright_tick : canvas->glyphs->upright);
    size_t end = canvas->width;
    while (end > 0 && !canvas->cells[row][end - 1])
        end--;
    for (size_t column = 0; column < end; column++) {
        const unsigned cell = canvas->cells[row][column];
        if (cell && canvas->uses_braille) /* U+2800 + cell */
            text_printf(text, "\xe2%c%c", 0xa0 | cell >> 6, 0x80 | (cell & 0x3f));
        else if (cell && canvas->has_marks)
            text_append_bytes(text, &MARKS[cell - 1], 1);
        else
            text_append(text, cell ? canvas->glyphs->point : " ");
    }
    text_append(text, "\n");
}

static void append_horizontal_axis(Text *text, const Canvas *canvas) {
    text_printf(text, "%*s %s", (int)canvas->margin, "", canvas->glyphs->corner);
    for (size_t column = 0; column < canvas->width; column++)
        text_append(text, tick_at(&canvas->across, column, canvas->width - 1)
                              ? canvas->glyphs->level_tick
                              : canvas->glyphs->level);
    text_append(text, "\n");
    const size_t indent = canvas->margin + 2, limit = indent + canvas->width;
    size_t written = 0;
    for (size_t i = 0; i < canvas->across.count; i++) {
        const Tick *tick = &canvas->across.ticks[i];
        const size_t length = strlen(tick->label);
        const size_t centre = indent + axis_position(&canvas->across, tick->at, canvas->width - 1);
        const size_t start = clamp(centre, length / 2, 0, limit > length ? limit - length : 0);
        if (written > 0 && start <= written)
            continue;
        text_repeat(text, ' ', start - written);
        text_append(text, tick->label);
        written = start + length;
    }
}

static void append_centred(Text *text, const Canvas *canvas, const char *before,
                           const char *caption, const char *after) {
    const size_t spare = clamp(canvas->width, strlen(caption), 0, GREATEST_WIDTH);
    text_printf(text, "%s%*s%s%s", before, (int)(canvas->margin + 2 + spare / 2), "", caption,
                after);
}

void plot_as_text(Text *text, const Plot *plot, unsigned columns, unsigned rows, bool unicode) {
    size_t other_rows = OTHER_ROWS + (plot->series[0].name != NULL);
    for (size_t i = 0; i < PLOT_CAPTIONS; i++)
        other_rows += plot->captions[i] != NULL;
    Canvas canvas = {.height = clamp(rows, other_rows, LEAST_HEIGHT, GREATEST_HEIGHT),
                     .has_marks = plot->series[0].name != NULL,
                     .glyphs = unicode ? &UNICODE : &ASCII};
    canvas.up = vertical_axis(plot, canvas.height / 3);
    /* A whole number of rows to a step keeps the ticks evenly spaced. */
    const size_t steps = canvas.up.count > 1 ? canvas.up.count - 1 : 1;
    if (steps < canvas.height)
        canvas.height -= (canvas.height - 1) % steps;
    canvas.margin = axis_longest_label(&canvas.up);
    canvas.width = clamp(columns, canvas.margin + 3, LEAST_WIDTH, GREATEST_WIDTH);
    canvas.across = horizontal_axis(plot, canvas.width / 8);
    canvas.across = horizontal_axis(plot, canvas.width / (axis_longest_label(&canvas.across) + 6));
    canvas.uses_braille = unicode && !canvas.has_marks && plot->count > canvas.width;

    const PlotPoint *point = plot->points;
    for (size_t series = 0; series < plot->series_count; series++)
        for (size_t i = 0; i < plot->series[series].count; i++)
            mark_point(&canvas, *point++, series);
    if (plot->captions[PLOT_TITLE])
        append_centred(text, &canvas, "", plot->captions[PLOT_TITLE], "\n");
    if (plot->captions[PLOT_Y_LABEL])
        text_printf(text, "%s\n", plot->captions[PLOT_Y_LABEL]);
    for (size_t row = canvas.height; row-- > 0;)
        append_row(text, &canvas, row);
    append_horizontal_axis(text, &canvas);
    if (plot->captions[PLOT_X_LABEL])
        append_centred(text, &canvas, "\n", plot->captions[PLOT_X_LABEL], "");
    for (size_t i = 0; canvas.has_marks && i < plot->series_count; i++)
        text_printf(text, "%s%c %s", i > 0 ? "   " : "\n", MARKS[i], plot->series[i].name);
    if (*plot->note)
        text_printf(text, "\n%s", plot->note);
}
