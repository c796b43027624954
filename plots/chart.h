/* Charts, which gnuplot draws as SVG. Any text may be given: gnuplot never sees it. */
#ifndef PLOTS_CHART_H
#define PLOTS_CHART_H
#include "support/arena.h"
#include "support/buffer.h"
#include "support/error.h"
#include "support/words.h"

typedef enum SeriesKind {
    SERIES_LINE,
    SERIES_POINTS,
    SERIES_BARS,     /* From the baseline, with a whisker from `low` to `high`. */
    SERIES_HISTOGRAM /* In grey; beside other series, on a scale of its own that is not shown. */
} SeriesKind;

typedef struct Point {
    double x, y, low, high;
} Point;

typedef struct Series {
    const char *name; /* For the legend; may be NULL. */
    SeriesKind kind;
    double width;      /* Of a bar. */
    VEC(Point) points; /* Those that are not finite are left out. */
} Series;

typedef struct Chart {
    Arena arena;
    const char *x_label, *y_label; /* May be NULL. */
    int width, height;             /* In pixels. */
    double baseline;               /* A horizontal line. */
    Words categories;              /* If any, the names of x = 0, 1 and so on. */
    VEC(Series *) series;
} Chart;

Series *chart_add(Chart *chart, SeriesKind kind, const char *name);
void chart_point(Chart *chart, Series *series, double x, double y);
void chart_add_histogram(Chart *chart, const char *name, const double *values, size_t count,
                         int bins);
bool chart_is_empty(const Chart *chart);
/* As CSS writes it. */
const char *chart_color(const Chart *chart, size_t series);
/* Appends an <svg> element to `out`, or fails and appends nothing. Its ids differ from those of
 * charts with another `number`. */
bool chart_draw(const Chart *chart, unsigned number, Buffer *out, Error *err);
#endif
