/* An HTML page that needs no other file, and runs no script. All text given to it is escaped. */
#ifndef PLOTS_PAGE_H
#define PLOTS_PAGE_H
#include "plots/chart.h"

/* Empty when zeroed. The caller frees `html`. */
typedef struct Page {
    Buffer html;
    unsigned charts;
    bool lacks_charts; /* gnuplot has failed, for this reason, and is not tried again. */
    Error chart_error;
} Page;

/* The rows of the style sheet. */
typedef enum Style {
    STYLE_TITLE,
    STYLE_HEADING,
    STYLE_SUBHEADING,
    STYLE_TEXT,
    STYLE_GOOD_NEWS,
    STYLE_OTHER_NEWS,
    STYLE_COMMAND,
    STYLE_SUMMARY, /* First in a BLOCK_DETAILS. */
    STYLE_TEXT_HEADER,
    STYLE_NUMBER_HEADER,
    STYLE_TEXT_CELL,
    STYLE_NUMBER_CELL,
    STYLE_CODE_CELL
} Style;

typedef enum Block {
    BLOCK_TABLE,
    BLOCK_ROW,
    BLOCK_GRID, /* Of small charts. */
    BLOCK_DETAILS
} Block;

void page_begin(Page *page, const char *title);
void page_end(Page *page);
void page_open(Page *page, Block block);
void page_close(Page *page, Block block);
void page_put(Page *page, Style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Opens a table with a row of our own headers, given as "a|#b", where # marks a column of numbers.
 */
void page_open_table(Page *page, const char *headers);
/* Names the chart's series, in their colours. */
void page_legend(Page *page, const Chart *chart);
/* Draws the chart unless it is empty, and frees it. `title` is for those who cannot see it. */
void page_chart(Page *page, Chart *chart, const char *title);
#endif
