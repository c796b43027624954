/* crossval.csv: each strategy's speedup on each program of a study. */
#ifndef LEARNER_STUDY_TABLE_H
#define LEARNER_STUDY_TABLE_H
#include "runner/jvm.h"
#include "runner/statistics.h"

typedef enum Strategy {
    STRATEGY_ORIGINAL,
    STRATEGY_PASSES_ONLY,
    STRATEGY_HEURISTIC,
    STRATEGY_FULLY_INLINED,
    STRATEGY_LEARNED_CROSS,
    STRATEGY_LEARNED_SAME,
    STRATEGY_BEST_ENCOUNTERED,
    STRATEGY_CROSS_NO_PROFILE,
    STRATEGY_COUNT
} Strategy;

/* The names of their columns. */
extern const char *const strategy_names[STRATEGY_COUNT];

/* The estimate and the seconds are NaN if the strategy's jar failed. */
typedef struct StudyCell {
    Estimate estimate;
    double seconds;     /* The geometric mean. */
    double code_growth; /* Bytecode out over in. */
} StudyCell;

typedef struct StudyRow {
    const char *program;
    uint64_t trials, runs;
    uint64_t recoveries; /* In its own training, and with --paper in those that leave it out. */
    StudyCell cells[STRATEGY_COUNT];
} StudyRow;

typedef struct StudyTable {
    Target target;
    bool whole_program, paper;
    VEC(StudyRow) rows;
} StudyTable;

/* Everything lives in `arena`. Errors name the file and the line. */
bool study_load(Arena *arena, const char *path, StudyTable *table, Error *err);
bool study_save(const char *path, const StudyTable *table, Error *err);
/* The geometric mean over the programs; NaN if it failed on any. The interval is for the noise of
 * timing these programs, and says nothing about others. */
Estimate study_mean(const StudyTable *table, Strategy strategy);
/* Where a study keeps a program's files. Any name gives a folder of its own, inside the study. */
const char *study_program_folder(Arena *arena, const char *study, const char *program);
#endif
