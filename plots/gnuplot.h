/* Running gnuplot, which is a program on the PATH. */
#ifndef PLOTS_GNUPLOT_H
#define PLOTS_GNUPLOT_H
#include "support/buffer.h"
#include "support/error.h"

/* Appends what the script prints to `out`. The user's own gnuplot settings are not read. */
bool gnuplot_run(const Buffer *script, Buffer *out, Error *err);
#endif
