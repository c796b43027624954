#include "plots/page.h"

#include "plots/markup.h"

#include <stdlib.h>

static const char style_sheet[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#1c2024;background:#fff;max-width:62rem;"
    "margin:1.5rem auto;padding:0 1rem;overflow-wrap:anywhere}"
    "h1{font-size:1.5rem}h2{font-size:1.25rem;margin-top:2.2rem}h3{font-size:1rem}"
    ".news{font-size:1.2rem;padding:.8rem 1rem;border-left:.4rem solid #8a929b;background:#f3f4f6}"
    ".good{border-color:#009e73;background:#e8f6f1}"
    "pre{white-space:pre-wrap;background:#f3f4f6;padding:.6rem 1rem}"
    ".table{overflow-x:auto}table{border-collapse:collapse;font-size:.9rem}"
    "th,td{text-align:left;vertical-align:top;padding:.25rem .6rem;border-bottom:1px solid #dde1e5;"
    "overflow-wrap:break-word}"
    ".number{text-align:right;font-variant-numeric:tabular-nums}td.number{white-space:nowrap}"
    ".code{font:.8rem/1.6 ui-monospace,monospace;overflow-wrap:anywhere;min-width:14rem}"
    "figure{margin:.5rem 0}svg{display:block;width:100%;height:auto}"
    ".grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(18rem,1fr))}"
    ".legend{font-size:.9rem}.legend span{display:inline-block;margin-right:1rem}"
    ".legend i{display:inline-block;width:.8em;height:.8em;margin-right:.3em}"
    "summary{cursor:pointer;font-weight:600;padding:.4rem 0}";

static const struct {
    const char *tag, *attributes;
} styles[] = {
    [STYLE_TITLE] = {"h1", ""},
    [STYLE_HEADING] = {"h2", ""},
    [STYLE_SUBHEADING] = {"h3", ""},
    [STYLE_TEXT] = {"p", ""},
    [STYLE_GOOD_NEWS] = {"p", " class=\"news good\""},
    [STYLE_OTHER_NEWS] = {"p", " class=\"news\""},
    [STYLE_COMMAND] = {"pre", ""},
    [STYLE_SUMMARY] = {"summary", ""},
    [STYLE_TEXT_HEADER] = {"th", ""},
    [STYLE_NUMBER_HEADER] = {"th", " class=\"number\""},
    [STYLE_TEXT_CELL] = {"td", ""},
    [STYLE_NUMBER_CELL] = {"td", " class=\"number\""},
    [STYLE_CODE_CELL] = {"td", " class=\"code\""},
};

static const char *const blocks[][2] = {
    [BLOCK_TABLE] = {"<div class=\"table\"><table>", "</table></div>"},
    [BLOCK_ROW] = {"<tr>", "</tr>"},
    [BLOCK_GRID] = {"<div class=\"grid\">", "</div>"},
    [BLOCK_DETAILS] = {"<details>", "</details>"},
};

void page_begin(Page *page, const char *title)
{
    buffer_printf(&page->html,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<style>%s</style>\n<title>",
                  style_sheet);
    markup_escape(&page->html, title, SIZE_MAX);
    buffer_printf(&page->html, "</title>\n</head>\n<body>\n");
    page_put(page, STYLE_TITLE, "%s", title);
}

void page_end(Page *page)
{
    if (page->lacks_charts)
        page_put(page, STYLE_TEXT, "Plots are missing, because %s.", page->chart_error.message);
    buffer_printf(&page->html, "</body>\n</html>\n");
}

void page_open(Page *page, Block block)
{
    buffer_printf(&page->html, "%s\n", blocks[block][0]);
}

void page_close(Page *page, Block block)
{
    buffer_printf(&page->html, "%s\n", blocks[block][1]);
}

void page_put(Page *page, Style style, const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        return;
    buffer_printf(&page->html, "<%s%s>", styles[style].tag, styles[style].attributes);
    markup_escape(&page->html, text, SIZE_MAX);
    buffer_printf(&page->html, "</%s>\n", styles[style].tag);
    free(text);
}

void page_open_table(Page *page, const char *headers)
{
    page_open(page, BLOCK_TABLE);
    page_open(page, BLOCK_ROW);
    while (*headers != '\0') {
        bool is_number = *headers == '#';
        headers += is_number;
        int length = (int)strcspn(headers, "|");
        page_put(page, is_number ? STYLE_NUMBER_HEADER : STYLE_TEXT_HEADER, "%.*s", length,
                 headers);
        headers += length + (headers[length] == '|');
    }
    page_close(page, BLOCK_ROW);
}

void page_legend(Page *page, const Chart *chart)
{
    if (page->lacks_charts || chart_is_empty(chart))
        return;
    buffer_printf(&page->html, "<p class=\"legend\">");
    for (uint32_t i = 0; i < chart->series.count; i++) {
        if (chart->series.items[i]->name == NULL)
            continue;
        buffer_printf(&page->html, "<span><i style=\"background:%s\"></i>", chart_color(chart, i));
        markup_escape(&page->html, chart->series.items[i]->name, SIZE_MAX);
        buffer_printf(&page->html, "</span> ");
    }
    buffer_printf(&page->html, "</p>\n");
}

void page_chart(Page *page, Chart *chart, const char *title)
{
    Buffer svg = {0};
    if (!page->lacks_charts && !chart_is_empty(chart))
        page->lacks_charts = !chart_draw(chart, ++page->charts, &svg, &page->chart_error);
    if (svg.size > 0) {
        buffer_printf(&page->html, "<figure role=\"img\" aria-label=\"");
        markup_escape(&page->html, title, SIZE_MAX);
        buffer_printf(&page->html, "\">%s</figure>\n", buffer_text(&svg));
    }
    buffer_free(&svg);
    arena_destroy(&chart->arena);
}
