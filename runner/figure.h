/* Figures: a time or a score that the program gives itself, in place of our clock. */
#ifndef RUNNER_FIGURE_H
#define RUNNER_FIGURE_H
#include "runner/launcher.h"

typedef enum FigureKind {
    FIGURE_NONE,
    FIGURE_TIME,  /* Lower is better. */
    FIGURE_SCORE, /* Higher is better. */
    FIGURE_JMH
} FigureKind;

typedef struct Figure {
    FigureKind kind;
    const char *pattern; /* For a time or a score. */
} Figure;

/* Indexed by FigureKind. */
extern const char *const figure_names[];
/* Such as "by the wall". */
const char *figure_source(FigureKind kind);

bool figure_check_pattern(const char *pattern, Error *err);
/* Sets the cost of a run that ended well, and cuts the figures out of its output, since they are
 * no part of its behaviour. `tmp` is the run's own folder, which only JMH needs. */
bool figure_take(Figure figure, const char *tmp, Run *run, Error *err);
#endif
