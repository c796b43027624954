/* A plan model: an SVM for each level, and the folder that holds them. */
#ifndef LEARNER_PLAN_PLANNER_H
#define LEARNER_PLAN_PLANNER_H
#include "learner/plan/coding.h"
#include "learner/plan/svm.h"
#include "support/file.h"

#define PLANNER_BUILTIN "builtin"

typedef struct Planner {
    Codings codings;
    Svm svms[LEVEL_COUNT];
    const char *digest; /* Of its files, if it was loaded. */
} Planner;

Planner planner_train(Arena *arena, const Ranking *ranking, double cost);
Modifier planner_predict(const Planner *planner, Level level, const Features *features);
/* Both create the folder, and replace their files in it all at once. */
bool planner_save(const char *folder, const Planner *planner, Error *err);
/* What LIBLINEAR's tools train on, the codings, and the records of the buffers with these names. */
bool planner_export(const char *folder, const Ranking *ranking, const ReplayBuffer *const *buffers,
                    const char *const *names, size_t count, Error *err);
/* `source` is a folder, or PLANNER_BUILTIN. */
bool planner_load(Arena *arena, const char *source, Planner *planner, Error *err);
#endif
