#include "plot/axis.h"

#include <stdint.h>

/* In tenths of a pixel, so that every coordinate is an integer and no locale can spoil it. */
enum {
    WIDTH = 7200,
    HEIGHT = 4400,
    BORDER = 240,
    LINE_HEIGHT = 220,
    FONT_SIZE = 130,
    LETTER_WIDTH = 84, /* from above */
    GAP = 90,
    DOT_SPACING = 10, /* points closer than this are drawn once */
};
enum { MOST_JOINED_POINTS = 100 };

typedef struct {
    Axis across, up;
    size_t left, right, top, bottom;
} PlotFrame;

static size_t x_of(const PlotFrame *frame, double x) {
    return frame->left + axis_position(&frame->across, x, frame->right - frame->left);
}

static size_t y_of(const PlotFrame *frame, double y) {
    return frame->bottom - axis_position(&frame->up, y, frame->bottom - frame->top);
}

static void append_axes(Text *text, const PlotFrame *frame) {
    text_append(text, "<path stroke=\"#e2e5e9\" stroke-width=\"10\" d=\"");
    for (size_t i = 0; i < frame->up.count; i++)
        text_printf(text, "M%zu %zuH%zu", frame->left, y_of(frame, frame->up.ticks[i].at),
                    frame->right);
    for (size_t i = 0; i < frame->across.count; i++)
        text_printf(text, "M%zu %zuV%zu", x_of(frame, frame->across.ticks[i].at), frame->top,
                    frame->bottom);
    text_printf(text,
                "\"/>\n<path fill=\"none\" stroke=\"#57606a\" stroke-width=\"10\" d=\"M%zu "
                "%zuV%zuH%zu\"/>\n",
                frame->left, frame->top, frame->bottom, frame->right);
    for (size_t i = 0; i < frame->up.count; i++)
        text_printf(text, "<text x=\"%zu\" y=\"%zu\" text-anchor=\"end\">%s</text>\n",
                    frame->left - GAP, y_of(frame, frame->up.ticks[i].at) + FONT_SIZE / 3,
                    frame->up.ticks[i].label);
    for (size_t i = 0; i < frame->across.count; i++)
        text_printf(text, "<text x=\"%zu\" y=\"%zu\" text-anchor=\"middle\">%s</text>\n",
                    x_of(frame, frame->across.ticks[i].at), frame->bottom + LINE_HEIGHT,
                    frame->across.ticks[i].label);
}

static bool is_short_sequence(const Plot *plot) {
    if (plot->count < 2 || plot->count > MOST_JOINED_POINTS)
        return false;
    for (size_t i = 1; i < plot->count; i++)
        if (plot->points[i].x <= plot->points[i - 1].x)
            return false;
    return true;
}

static void append_line(Text *text, const PlotFrame *frame, const Plot *plot) {
    text_append(text, "<path fill=\"none\" stroke=\"#9ec3ea\" stroke-width=\"15\" "
                      "stroke-linejoin=\"round\" d=\"");
    for (size_t i = 0; i < plot->count; i++)
        text_printf(text, "%c%zu %zu", i ? 'L' : 'M', x_of(frame, plot->points[i].x),
                    y_of(frame, plot->points[i].y));
    text_append(text, "\"/>\n");
}

/* Each dot is the round cap of a line with next to no length. */
static void append_dots(Text *text, const PlotFrame *frame, const Plot *plot) {
    enum { COLUMNS = WIDTH / DOT_SPACING + 1, ROWS = HEIGHT / DOT_SPACING + 1 };
    LOCAL_ARRAY(bool, is_drawn, COLUMNS *ROWS);
    const int diameter = plot->count <= MOST_JOINED_POINTS ? 64 : plot->count <= 2000 ? 34 : 18;
    text_printf(text, "<path stroke=\"#1660b0\" stroke-width=\"%d\" stroke-linecap=\"round\" d=\"",
                diameter);
    for (size_t i = 0; i < plot->count; i++) {
        const size_t x = x_of(frame, plot->points[i].x), y = y_of(frame, plot->points[i].y);
        bool *drawn = &is_drawn[y / DOT_SPACING * COLUMNS + x / DOT_SPACING];
        if (!*drawn)
            text_printf(text, "M%zu %zuh1", x, y);
        *drawn = true;
    }
    text_append(text, "\"/>\n");
}

void plot_as_svg(Text *text, const Plot *plot) {
    PlotFrame frame = {
        .up = vertical_axis(plot, 8), .across = horizontal_axis(plot, 10), .top = BORDER};
    frame.across =
        horizontal_axis(plot, WIDTH / LETTER_WIDTH / (axis_longest_label(&frame.across) + 6));
    const size_t overhang = LETTER_WIDTH * axis_longest_label(&frame.across) / 2;
    const size_t labels = LETTER_WIDTH * axis_longest_label(&frame.up) + GAP;
    frame.left = BORDER / 2 + (labels > overhang ? labels : overhang);
    frame.right = WIDTH - BORDER / 2 - overhang;
    frame.bottom = HEIGHT - BORDER / 2 - LINE_HEIGHT * (*plot->note ? 2 : 1);

    text_printf(
        text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"%d\" fill=\"#24292f\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH / 10, HEIGHT / 10, WIDTH, HEIGHT, FONT_SIZE);
    append_axes(text, &frame);
    if (is_short_sequence(plot))
        append_line(text, &frame, plot);
    append_dots(text, &frame, plot);
    if (*plot->note)
        text_printf(text, "<text x=\"%zu\" y=\"%d\">%s</text>\n", frame.left, HEIGHT - BORDER / 2,
                    plot->note);
    text_append(text, "</svg>");
}
