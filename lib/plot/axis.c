#include "plot/axis.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Below this relative spread, doubles cannot keep ticks apart. */
static const double LEAST_SPREAD = 1e-12, LEAST_RANGE = 1e-300;
static const double SLACK = 1e-9; /* of a step: what rounding errors may add */

/* multiple * 10^exponent */
typedef struct {
    int64_t multiple;
    int exponent;
    double size;
} TickStep;

static TickStep step_for(double range, size_t most, bool is_whole) {
    const double least = fmax(range / (double)most, is_whole ? 1 : 0);
    for (int exponent = (int)floor(log10(least));; exponent++)
        for (int64_t multiple = 1; multiple <= 5; multiple = multiple * 5 / 2) {
            const double size = (double)multiple * pow(10, exponent);
            if (size >= least * (1 - SLACK))
                return (TickStep){multiple, exponent, size};
        }
}

/* digits * 10^exponent. Integers keep this free of the locale and of rounding errors. */
static void append_decimal(Text *text, int64_t digits, int exponent, bool is_scientific) {
    char figures[24];
    int length = snprintf(figures, sizeof figures, "%" PRId64, digits < 0 ? -digits : digits);
    text_append(text, digits < 0 ? "-" : "");
    if (digits == 0) {
        text_append(text, "0");
    } else if (is_scientific) {
        const int leading = exponent + length - 1;
        while (figures[length - 1] == '0')
            figures[--length] = '\0';
        text_printf(text, "%c%s%se%d", figures[0], length > 1 ? "." : "", figures + 1, leading);
    } else if (exponent >= 0) {
        text_append(text, figures);
        text_repeat(text, '0', (size_t)exponent);
    } else if (length > -exponent) {
        text_printf(text, "%.*s.%s", length + exponent, figures, figures + length + exponent);
    } else {
        text_append(text, "0.");
        text_repeat(text, '0', (size_t)(-exponent - length));
        text_append(text, figures);
    }
}

static void add_tick(Axis *axis, double at, const Text *label) {
    if (axis->count == MAX_TICKS)
        return;
    Tick *tick = &axis->ticks[axis->count++];
    tick->at = at;
    snprintf(tick->label, sizeof tick->label, "%s", text_string(label));
}

/* With `as_powers`, each coordinate is a log10, and is labelled with its power of ten. */
static void mark_steps(Axis *axis, TickStep step, bool as_powers) {
    const double extent = fmax(fabs(axis->low), fabs(axis->high));
    const bool is_scientific = (extent >= 1e7 && step.exponent >= 5) || extent < 1e-4;
    const int64_t last = (int64_t)floor(axis->high / step.size + SLACK);
    for (int64_t i = (int64_t)ceil(axis->low / step.size - SLACK); i <= last; i++) {
        LOCAL_TEXT(label);
        if (as_powers && i != 0)
            text_append(&label, is_scientific || step.exponent < 0 ? "10^" : "1e");
        append_decimal(&label, as_powers && i == 0 ? 1 : i * step.multiple,
                       step.exponent * !(as_powers && i == 0), is_scientific && i != 0);
        add_tick(axis, (double)i * step.size, &label);
    }
}

/* The least range that holds one coordinate of all points, and is not empty. */
static Axis range_of(const Plot *plot, bool is_vertical, bool *is_whole) {
    Axis axis = {.low = INFINITY, .high = -INFINITY};
    *is_whole = true;
    for (size_t i = 0; i < plot->count; i++) {
        const double coordinate = is_vertical ? plot->points[i].y : plot->points[i].x;
        axis.low = fmin(axis.low, coordinate);
        axis.high = fmax(axis.high, coordinate);
        *is_whole = *is_whole && coordinate == floor(coordinate);
    }
    const double extent = fmax(fabs(axis.low), fabs(axis.high));
    if (axis.high - axis.low < fmax(LEAST_SPREAD * extent, LEAST_RANGE)) {
        const bool is_tiny = extent < LEAST_RANGE;
        const double margin = is_tiny || (*is_whole && extent < 1e6) ? 1 : extent / 10;
        axis.low -= margin;
        axis.high += margin;
    }
    return axis;
}

/* A step is at most 5/2 of what was asked, so with three there is always a tick. */
static size_t usable(size_t most) {
    return most < 3 ? 3 : most > MAX_TICKS - 4 ? MAX_TICKS - 4 : most;
}

Axis horizontal_axis(const Plot *plot, size_t most) {
    bool is_whole;
    Axis axis = range_of(plot, false, &is_whole);
    mark_steps(&axis, step_for(axis.high - axis.low, usable(most), is_whole), false);
    return axis;
}

/* Round values at their logarithms, for a range in which powers of ten are too few. */
static void mark_within_decade(Axis *axis, size_t most) {
    const double decade = floor(axis->low);
    const double low = pow(10, axis->low - decade), high = pow(10, axis->high - decade);
    const TickStep step = step_for(high - low, most, false);
    const int64_t last = (int64_t)floor(high / step.size + SLACK);
    for (int64_t i = (int64_t)ceil(low / step.size - SLACK); i <= last; i++) {
        LOCAL_TEXT(label);
        append_decimal(&label, i * step.multiple, step.exponent + (int)decade,
                       decade < -4 || decade > 5);
        add_tick(axis, decade + log10((double)i * step.size), &label);
    }
}

Axis vertical_axis(const Plot *plot, size_t most) {
    bool is_whole;
    Axis axis = range_of(plot, true, &is_whole);
    const double range = axis.high - axis.low;
    if (plot->is_logarithmic && range < 1 && range > 1e-9 && fabs(axis.low) < 1e6) {
        mark_within_decade(&axis, usable(most));
        return axis;
    }
    const TickStep step =
        step_for(range, usable(most), is_whole || (plot->is_logarithmic && range >= 1));
    axis.low = floor(axis.low / step.size + SLACK) * step.size;
    axis.high = ceil(axis.high / step.size - SLACK) * step.size;
    mark_steps(&axis, step, plot->is_logarithmic);
    return axis;
}

size_t axis_position(const Axis *axis, double coordinate, size_t last) {
    const double fraction = (coordinate - axis->low) / (axis->high - axis->low);
    return (size_t)lround(fmin(fmax(fraction, 0), 1) * (double)last);
}

size_t axis_longest_label(const Axis *axis) {
    size_t longest = 0;
    for (size_t i = 0; i < axis->count; i++)
        if (strlen(axis->ticks[i].label) > longest)
            longest = strlen(axis->ticks[i].label);
    return longest;
}
