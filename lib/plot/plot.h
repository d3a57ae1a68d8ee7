/* Pictures of points, for a terminal or as SVG. */
#ifndef COMBI_PLOT_PLOT_H
#define COMBI_PLOT_PLOT_H

#include "base/text.h"

#include <stdbool.h>

typedef struct {
    double x, y;
} PlotPoint;

/* Coordinates are at most this in magnitude, so that their differences are finite. */
static const double PLOT_LIMIT = 1e300;

enum { MOST_PLOT_SERIES = 8 };
enum { PLOT_TITLE, PLOT_X_LABEL, PLOT_Y_LABEL, PLOT_CAPTIONS };

typedef struct {
    const char *name; /* NULL if it is the only one, and has none */
    size_t count;     /* of the points, which follow those of the one before */
} PlotSeries;

typedef struct {
    const PlotPoint *points;
    size_t count;                        /* at least 1 */
    bool is_logarithmic;                 /* each y is a log10 */
    const char *note;                    /* a line to go below; may be empty */
    const char *captions[PLOT_CAPTIONS]; /* each may be NULL */
    size_t series_count;
    PlotSeries series[MOST_PLOT_SERIES];
} Plot;

/* The picture fits that many columns and rows, within reason. Without `unicode` it is ASCII. */
void plot_as_text(Text *text, const Plot *plot, unsigned columns, unsigned rows, bool unicode);
void plot_as_svg(Text *text, const Plot *plot);

#endif
