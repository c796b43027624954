/* plan-crossval.csv: each strategy's start-up, compile time and throughput on each program. */
#ifndef LEARNER_STUDY_PLAN_TABLE_H
#define LEARNER_STUDY_PLAN_TABLE_H
#include "runner/statistics.h"
#include "support/arena.h"
#include "support/error.h"

#define PLAN_TABLE_NAME "plan-crossval.csv"

typedef enum PlanMeasure {
    MEASURE_STARTUP,
    MEASURE_COMPILE_TIME, /* In the runs of the last. */
    MEASURE_THROUGHPUT,
    MEASURE_COUNT
} PlanMeasure;

typedef enum PlanStrategy {
    PLANS_NULL,
    PLANS_LEARNED,  /* Aimed at what is measured. */
    PLANS_SHUFFLED, /* The same, from shuffled labels. */
    PLANS_ORIGINAL,
    PLANS_C1_ONLY,
    PLANS_HOT_C2,
    PLANS_FOR_STARTUP, /* Aimed there, though throughput is measured. */
    PLANS_STRATEGY_COUNT
} PlanStrategy;

extern const char *const plan_measure_names[MEASURE_COUNT];
extern const char *const plan_strategy_names[PLANS_STRATEGY_COUNT];

/* The ratio is to the null plan: a speedup, but for compile time a share. NaN if there is none. */
typedef struct PlanCell {
    Estimate ratio;
    double seconds; /* The geometric mean. */
    uint64_t runs;
} PlanCell;

typedef struct PlanRow {
    const char *program;
    PlanCell cells[MEASURE_COUNT][PLANS_STRATEGY_COUNT];
} PlanRow;

typedef VEC(PlanRow) PlanTable;

/* Whether a study takes this measure of this strategy. */
bool plan_table_has(PlanMeasure measure, PlanStrategy strategy);
/* With no figures. */
PlanRow plan_table_blank_row(const char *program);
/* The geometric mean over the programs; NaN if any lacks the figure. */
Estimate plan_table_mean(const PlanTable *table, PlanMeasure measure, PlanStrategy strategy);
bool plan_table_save(const char *path, const PlanTable *table, Error *err);
bool plan_table_load(Arena *arena, const char *path, PlanTable *table, Error *err);
#endif
