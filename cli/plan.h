/* What the `plan` commands share. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H
#include "cli/crossval_state.h"
#include "learner/plan/planner.h"
#include "learner/plan/queue.h"
#include "learner/study/plan_table.h"

typedef struct PlanSettings {
    CrossvalSettings
        study; /* First, for crossval_read_suite(). Its folder is every command's -o. */
    int trials, length;
    PlanSearch search;
    Goal goal;
    const char *select;
    double cost;
    int iterations;
} PlanSettings;

extern const PlanSettings plan_defaults;

/* Rows that several commands' tables have. */
/* clang-format off */
#define PLAN_FIELD(name) offsetof(PlanSettings, name)
#define PLAN_COLLECT_OPTIONS \
    {"trials", 0, OPTION_INTEGER, PLAN_FIELD(trials), "N", .min = 1, .max = 100000, \
     .help = "How many runs a program has in all, earlier ones included. Default: 200."}, \
    {"search", 0, OPTION_CHOICE, PLAN_FIELD(search), .choices = plan_search_names, \
     .help = "Set each bit by a coin, or ever more often up to a quarter of the time, or take " \
             "turns at both (the default)."}, \
    {"search-length", 0, OPTION_INTEGER, PLAN_FIELD(length), "L", .min = 1, .max = 1000000, \
     .help = "Over how many modifiers the progressive search rises, if --trials has room for " \
             "that many. Default: 2000."}
#define PLAN_SELECT_OPTION \
    {"select", 0, OPTION_TEXT, PLAN_FIELD(select), "best|top:N|percent:M", \
     .help = "Which modifiers of a feature vector to learn. Default: at most three, within 95% " \
             "of the best."}
#define PLAN_COST_OPTION \
    {"svm-cost", 0, OPTION_NUMBER, PLAN_FIELD(cost), "C", .min = 1e-6, .max = 1e6, \
     .help = "The SVM's cost of a misclassification. Default: 10."}
/* clang-format on */

/* plan_collect.c */
/* Runs what is missing of the trials of the call's jar in `folder`. Fills the empty `buffer`, which
 * the caller frees either way. */
bool plan_collect(Invocation *call, const char *folder, ReplayBuffer *buffer, Error *err);

/* plan_train.c */
/* Prints any bad usage. */
ExitStatus plan_read_selection(const Invocation *call, Selection *selection);

/* plan_measure.c */
/* The models that a study leaves in a program's folder, which are learned without it. */
const char *plan_model_path(const Crossval *study, size_t program, Goal goal, bool is_shuffled);
/* Builds and times the program's strategies, and adds its rows. Prints any failure. */
ExitStatus plan_measure(const Crossval *study, size_t program, PlanTable *table);
#endif
