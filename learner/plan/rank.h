/* Ranking: from the records of many runs to a data set for each level. */
#ifndef LEARNER_PLAN_RANK_H
#define LEARNER_PLAN_RANK_H
#include "learner/plan/cost.h"

enum {
    RANK_MOST_LABELS = 64
};

typedef enum SelectionKind {
    SELECT_NEAR_BEST, /* At most three, within 95% of the best. */
    SELECT_TOP,       /* `amount` of them. */
    SELECT_PERCENT    /* `amount` percent of the modifiers tried, and at least one. */
} SelectionKind;

typedef struct Selection {
    SelectionKind kind;
    double amount;
} Selection;

typedef struct Instance {
    const Features *features;
    int label;
} Instance;

/* What turns features into an SVM's input, and its answer into a modifier. */
typedef struct Coding {
    Features least, most;
    VEC(Modifier) labels; /* Label 1 is the first, and the null modifier. */
} Coding;

typedef struct DataSize {
    size_t instances, classes, vectors;
} DataSize;

typedef struct DataSet {
    Coding coding;
    VEC(Instance) instances;
    DataSize merged, ranked;
} DataSet;

typedef struct Ranking {
    Goal goal;
    DataSet levels[LEVEL_COUNT];
} Ranking;

/* Reads best, top:N or percent:M. */
bool rank_parse_selection(const char *text, Selection *selection, Error *err);
/* Borrows features from the buffers, whose order does not matter. */
Ranking rank_records(Arena *arena, const ReplayBuffer *const *buffers, size_t count, Goal goal,
                     Selection selection);
/* Deals each level's labels out again at random, so that features say nothing about them. */
void rank_shuffle(Ranking *ranking, uint64_t seed);
/* From 0 to 1, also for a value beyond those that were seen. */
double rank_scale(const Coding *coding, const Features *features, Feature feature);
#endif
