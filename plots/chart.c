#include "plots/chart.h"

#include "plots/gnuplot.h"
#include "plots/markup.h"

#include <math.h>
#include <stdlib.h>

/* The script names each text by this mark and a number, and the SVG gets the text afterwards. */
#define TEXT_MARK "TEXT"

enum {
    X_LABEL,
    Y_LABEL,
    FIRST_CATEGORY,
    PIXELS_PER_CHARACTER = 7
};

Series *chart_add(Chart *chart, SeriesKind kind, const char *name)
{
    Series *series = ARENA_NEW(&chart->arena, Series);
    *series = (Series){.name = name, .kind = kind};
    VEC_PUSH(&chart->arena, chart->series, series);
    return series;
}

void chart_point(Chart *chart, Series *series, double x, double y)
{
    VEC_PUSH(&chart->arena, series->points, (Point){x, y, y, y});
}

void chart_add_histogram(Chart *chart, const char *name, const double *values, size_t count,
                         int bins)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = isfinite(values[i]) ? fmin(least, values[i]) : least;
        most = isfinite(values[i]) ? fmax(most, values[i]) : most;
    }
    Series *series = chart_add(chart, SERIES_HISTOGRAM, name);
    series->width = (most > least ? most - least : 1) / (bins - 1);
    for (int i = 0; i < bins; i++)
        chart_point(chart, series, least + i * series->width, 0);
    for (size_t i = 0; i < count; i++) {
        double bin = round((values[i] - least) / series->width);
        if (bin >= 0 && bin < bins)
            series->points.items[(int)bin].y++;
    }
}

static bool is_finite(Point point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.low) && isfinite(point.high);
}

static bool has_points(const Series *series)
{
    for (uint32_t i = 0; i < series->points.count; i++) {
        if (is_finite(series->points.items[i]))
            return true;
    }
    return false;
}

bool chart_is_empty(const Chart *chart)
{
    for (uint32_t i = 0; i < chart->series.count; i++) {
        if (has_points(chart->series.items[i]))
            return false;
    }
    return true;
}

const char *chart_color(const Chart *chart, size_t series)
{
    /* The first seven are Okabe and Ito's, which the colour-blind can tell apart. */
    static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7",
                                         "#56b4e9", "#777777", "#8c6d31", "#7b4fd0", "#9aa700"};
    if (chart->series.items[series]->kind == SERIES_HISTOGRAM)
        return "#cfd4da";
    size_t earlier = 0;
    for (size_t i = 0; i < series; i++)
        earlier += chart->series.items[i]->kind != SERIES_HISTOGRAM;
    return colors[earlier % COUNT_OF(colors)];
}

/* The range is ours to set: gnuplot refuses one that is empty. */
static void write_range(Buffer *script, const char *axis, double least, double most)
{
    double margin = most - least > 1e-9 * fabs(most) ? (most - least) / 25 : fabs(most) / 50 + 0.5;
    buffer_printf(script, "set %srange [%.9g:%.9g]\n", axis, least - margin, most + margin);
}

static void write_ranges(const Chart *chart, Buffer *script)
{
    double left = INFINITY;
    double right = -INFINITY;
    double bottom = chart->baseline;
    double top = chart->baseline;
    for (uint32_t i = 0; i < chart->series.count; i++) {
        const Series *series = chart->series.items[i];
        bool has_own_scale = series->kind == SERIES_HISTOGRAM && chart->series.count > 1;
        for (uint32_t k = 0; k < series->points.count; k++) {
            Point point = series->points.items[k];
            if (!is_finite(point))
                continue;
            left = fmin(left, point.x - series->width / 2);
            right = fmax(right, point.x + series->width / 2);
            bottom = has_own_scale ? bottom : fmin(bottom, fmin(point.y, point.low));
            top = has_own_scale ? top : fmax(top, fmax(point.y, point.high));
        }
    }
    if (chart->categories.count > 0)
        buffer_printf(script, "set xrange [-0.5:%u.5]\n", chart->categories.count - 1);
    else
        write_range(script, "x", left, right);
    write_range(script, "y", bottom, top);
}

static void write_frame(const Chart *chart, Buffer *script)
{
    buffer_printf(script,
                  "set terminal svg size %d,%d dynamic noenhanced font 'sans-serif,12'\n"
                  "unset key\nset border 3 lc rgb '#666666'\nset tics nomirror out scale 0.5\n"
                  "set grid ytics lt 1 lc rgb '#eeeeee'\nset style fill solid noborder\n"
                  "set y2range [0:*]\n"
                  "set arrow from graph 0, first %.9g to graph 1, first %.9g nohead front "
                  "lc rgb '#666666'\n",
                  chart->width, chart->height, chart->baseline, chart->baseline);
    if (chart->x_label != NULL)
        buffer_printf(script, "set xlabel '" TEXT_MARK "%d'\n", X_LABEL);
    if (chart->y_label != NULL)
        buffer_printf(script, "set ylabel '" TEXT_MARK "%d'\n", Y_LABEL);
    for (uint32_t i = 0; i < chart->categories.count; i++)
        buffer_printf(script, "set xtics %s('" TEXT_MARK "%u' %u)\n", i > 0 ? "add " : "",
                      FIRST_CATEGORY + i, i);
    write_ranges(chart, script);
}

static void write_data(const Series *series, uint32_t index, Buffer *script)
{
    buffer_printf(script, "$s%u << END\n", index);
    for (uint32_t i = 0; i < series->points.count; i++) {
        Point point = series->points.items[i];
        if (is_finite(point))
            buffer_printf(script, "%.9g %.9g %.9g %.9g\n", point.x, point.y, point.low, point.high);
    }
    buffer_printf(script, "END\n");
}

static void write_plot(const Chart *chart, uint32_t index, Buffer *script)
{
    const Series *series = chart->series.items[index];
    buffer_printf(script, "$s%u using ", index);
    if (series->kind == SERIES_LINE)
        buffer_printf(script, "1:2 with lines lw 2");
    else if (series->kind == SERIES_POINTS)
        buffer_printf(script, "1:2 with points pt 7 ps 0.5");
    else if (series->kind == SERIES_HISTOGRAM)
        buffer_printf(script, "1:2:(%.9g) %s with boxes", series->width * 0.9,
                      chart->series.count > 1 ? "axes x1y2" : "");
    else
        buffer_printf(script, "1:2:($1-%.9g):($1+%.9g):(%.9g):2 with boxxyerror", series->width / 2,
                      series->width / 2, chart->baseline);
    buffer_printf(script, " lc rgb '%s'", chart_color(chart, index));
    if (series->kind == SERIES_BARS)
        buffer_printf(script, ", $s%u using 1:3:(0):($4-$3) with vectors nohead lc rgb 'black'",
                      index);
}

static void write_script(const Chart *chart, Buffer *script)
{
    write_frame(chart, script);
    for (uint32_t i = 0; i < chart->series.count; i++)
        write_data(chart->series.items[i], i, script);
    const char *lead = "plot ";
    for (uint32_t i = 0; i < chart->series.count; i++) {
        if (!has_points(chart->series.items[i]))
            continue;
        buffer_printf(script, "%s", lead);
        write_plot(chart, i, script);
        lead = ", ";
    }
    buffer_printf(script, "\n");
}

static void append_text(const Chart *chart, unsigned long number, Buffer *out)
{
    const char *label = number == X_LABEL ? chart->x_label : chart->y_label;
    if (number < FIRST_CATEGORY && label != NULL)
        markup_escape(out, label, SIZE_MAX);
    else if (number - FIRST_CATEGORY < chart->categories.count)
        markup_escape(out, chart->categories.items[number - FIRST_CATEGORY],
                      (size_t)chart->width / chart->categories.count / PIXELS_PER_CHARACTER);
}

static size_t match(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return strlen(starts[i]);
    }
    return 0;
}

/* Puts in the texts and the ids' prefix. Titles go: they would show gnuplot's names as tooltips. */
static void finish_svg(const Chart *chart, unsigned number, const char *svg, Buffer *out)
{
    static const char *const before_id[] = {" id=\"", " id='", "href='#", "href=\"#", "url(#"};
    while (*svg != '\0') {
        size_t length = match(svg, before_id, COUNT_OF(before_id));
        char *end =
            strncmp(svg, "<title>", strlen("<title>")) == 0 ? strstr(svg, "</title>") : NULL;
        if (end != NULL) {
            svg = end + strlen("</title>");
        } else if (length > 0) {
            buffer_printf(out, "%.*schart%u-", (int)length, svg, number);
            svg += length;
        } else if (strncmp(svg, TEXT_MARK, strlen(TEXT_MARK)) == 0) {
            append_text(chart, strtoul(svg + strlen(TEXT_MARK), &end, 10), out);
            svg = end;
        } else {
            buffer_append(out, svg++, 1);
        }
    }
}

bool chart_draw(const Chart *chart, unsigned number, Buffer *out, Error *err)
{
    Buffer script = {0};
    Buffer drawn = {0};
    write_script(chart, &script);
    bool ok = gnuplot_run(&script, &drawn, err);
    const char *svg = strstr(buffer_text(&drawn), "<svg");
    if (ok && svg != NULL && strstr(svg, "</svg>") != NULL)
        finish_svg(chart, number, svg, out);
    else if (ok)
        ok = error_set(err, "gnuplot drew no SVG");
    buffer_free(&script);
    buffer_free(&drawn);
    return ok;
}
