/* Text inside HTML and SVG. */
#ifndef PLOTS_MARKUP_H
#define PLOTS_MARKUP_H
#include "support/buffer.h"

/* Appends `text` so that it stays text, in an element or a quoted attribute. Control characters and
 * bytes that are not UTF-8 become U+FFFD. Past `most` characters, an ellipsis stands for the rest.
 */
void markup_escape(Buffer *out, const char *text, size_t most);
#endif
