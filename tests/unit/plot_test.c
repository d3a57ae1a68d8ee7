#include "plot/axis.h"
#include "unit/support.h"

#include <math.h>

enum { MOST_POINTS = 300 };

/* Any magnitude, and any spread down to none. */
static Plot random_plot(uint64_t *seed, PlotPoint *points) {
    const size_t count = 1 + random_below(seed, random_below(seed, 2) ? 4 : MOST_POINTS);
    Plot plot = {
        points, count, random_below(seed, 2), "", .series_count = 1, .series = {{NULL, count}}};
    if (count % 3 == 0) {
        plot.captions[PLOT_TITLE] = plot.captions[PLOT_X_LABEL] = "a caption";
        plot.series[0] = (PlotSeries){"one", 1};
        plot.series[plot.series_count++] = (PlotSeries){"more", count - 1};
    }
    double centre[2], spread[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const double size = pow(10, random_below(seed, 4) ? (double)random_below(seed, 14) - 6
                                                          : (double)random_below(seed, 620) - 322);
        centre[axis] = size * ((double)random_below(seed, 19) - 9);
        spread[axis] = size * pow(10, -(double)random_below(seed, random_below(seed, 2) ? 3 : 20));
    }
    for (size_t i = 0; i < plot.count; i++)
        points[i] = (PlotPoint){centre[0] + spread[0] * (double)random_below(seed, 100),
                                centre[1] + spread[1] * (double)random_below(seed, 100)};
    return plot;
}

static double value_of_label(const char *label, bool is_logarithmic) {
    if (!is_logarithmic)
        return strtod(label, NULL);
    if (strncmp(label, "10^", 3) == 0)
        return strtod(label + 3, NULL);
    char mantissa[sizeof(Tick)] = "";
    const size_t length = strcspn(label, "e");
    memcpy(mantissa, label, length);
    return log10(strtod(mantissa, NULL)) + (label[length] ? strtod(label + length + 1, NULL) : 0);
}

static void check_axis(const Axis *axis, bool is_logarithmic) {
    cr_assert(axis->low < axis->high && axis->count >= 1);
    const double tolerance = (axis->high - axis->low) / 500;
    for (size_t i = 0; i < axis->count; i++) {
        const Tick *tick = &axis->ticks[i];
        cr_assert(tick->at >= axis->low - tolerance && tick->at <= axis->high + tolerance);
        cr_assert(fabs(value_of_label(tick->label, is_logarithmic) - tick->at) <= tolerance,
                  "%s stands at %.17g", tick->label, tick->at);
    }
}

Test(plot, labels_say_where_their_ticks_are) {
    uint64_t seed = 1;
    PlotPoint points[MOST_POINTS];
    for (size_t round = 0; round < test_rounds(5000); round++) {
        const Plot plot = random_plot(&seed, points);
        const Axis across = horizontal_axis(&plot, random_below(&seed, 30));
        const Axis up = vertical_axis(&plot, random_below(&seed, 30));
        check_axis(&across, false);
        check_axis(&up, plot.is_logarithmic);
        const double tolerance = (up.high - up.low) / 500;
        cr_assert(points[0].y >= up.low - tolerance && points[0].y <= up.high + tolerance);
    }
}

Test(plot, text_fits_the_terminal) {
    uint64_t seed = 2;
    PlotPoint points[MOST_POINTS];
    for (size_t round = 0; round < test_rounds(2000); round++) {
        const Plot plot = random_plot(&seed, points);
        const unsigned columns = 40 + (unsigned)random_below(&seed, 200);
        const unsigned rows = 13 + (unsigned)random_below(&seed, 60);
        const bool unicode = round % 2;
        LOCAL_TEXT(text);
        plot_as_text(&text, &plot, columns, rows, unicode);
        unsigned lines = 1, width = 0;
        bool is_ascii = true;
        for (const char *byte = text.bytes; *byte && width < columns; byte++) {
            is_ascii &= (*byte & 0x80) == 0;
            lines += *byte == '\n';
            width = *byte == '\n' ? 0 : width + ((*byte & 0xc0) != 0x80);
        }
        cr_assert(width < columns && lines < rows, "%s", text.bytes);
        cr_assert_eq(is_ascii, !unicode);
    }
}
