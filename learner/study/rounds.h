/* rounds.csv: the wall times of one program's strategies. A round runs each of them once. */
#ifndef LEARNER_STUDY_ROUNDS_H
#define LEARNER_STUDY_ROUNDS_H
#include "learner/study/table.h"

typedef struct StudyRound {
    double seconds[STRATEGY_COUNT]; /* NaN for a strategy that has failed. */
} StudyRound;

typedef struct StudyRounds {
    const char *inputs; /* A hash of all that the jars and the runs depend on. */
    double code_growth[STRATEGY_COUNT];
    VEC(StudyRound) list;
} StudyRounds;

/* Gives empty `rounds` those of the file, unless it is absent, has other `inputs` or holds a
 * failure. */
bool rounds_load(Arena *arena, const char *path, StudyRounds *rounds, Error *err);
bool rounds_save(const char *path, const StudyRounds *rounds, Error *err);
/* Sets the row's cells and runs from the rounds, of which there are at least two. */
void rounds_summarize(const StudyRounds *rounds, StudyRow *row);
#endif
