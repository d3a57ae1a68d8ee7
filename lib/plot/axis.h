/* The range of an axis, and round numbers to mark along it. */
#ifndef COMBI_PLOT_AXIS_H
#define COMBI_PLOT_AXIS_H

#include "plot/plot.h"

enum { MAX_TICKS = 16 };

typedef struct {
    double at;
    char label[48];
} Tick;

typedef struct {
    double low, high;
    size_t count;
    Tick ticks[MAX_TICKS];
} Axis;

/* `most` is the number of steps between ticks that there is room for. */
Axis horizontal_axis(const Plot *plot, size_t most);
/* This one begins and ends at a tick, unless it spans less than a power of ten in a logplot. */
Axis vertical_axis(const Plot *plot, size_t most);

/* The nearest of the positions 0 to `last`. */
size_t axis_position(const Axis *axis, double coordinate, size_t last);
size_t axis_longest_label(const Axis *axis);

#endif
