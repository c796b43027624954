/* rounds.csv: the wall times of one program's strategies. A round runs each of them once. */
#ifndef LEARNER_STUDY_ROUNDS_H
#define LEARNER_STUDY_ROUNDS_H
#include "learner/study/table.h"

enum {
    ROUNDS_MOST_COLUMNS = 16
};

typedef struct StudyRound {
    double seconds[ROUNDS_MOST_COLUMNS]; /* NaN for a strategy that has failed. */
} StudyRound;

typedef struct StudyRounds {
    const char *inputs;       /* A hash of all that the jars and the runs depend on. */
    const char *const *names; /* Of the columns. The first never fails. */
    size_t columns;
    double *code_growth; /* By column, or NULL. */
    VEC(StudyRound) list;
} StudyRounds;

/* Gives empty `rounds` those of the file, unless it is absent, has other `inputs` or holds a
 * failure. */
bool rounds_load(Arena *arena, const char *path, StudyRounds *rounds, Error *err);
bool rounds_save(const char *path, const StudyRounds *rounds, Error *err);
/* How many times larger `base` is than `column`, and the latter's geometric mean. Takes two rounds.
 */
StudyCell rounds_compare(const StudyRounds *rounds, size_t base, size_t column);
/* Sets the row's cells and runs from the rounds, of which there are at least two. */
void rounds_summarize(const StudyRounds *rounds, StudyRow *row);
#endif
