/* One training, as its stages share it. Each stage fails with `err` set. */
#ifndef CLI_TRAIN_STATE_H
#define CLI_TRAIN_STATE_H
#include "cli/command.h"
#include "learner/inline/experiment.h"
#include "learner/inline/race.h"
#include "learner/inline/search.h"
#include "learner/profile/profile.h"
#include "learner/replay/store.h"

enum {
    TRAIN_MAX_FINALISTS = 5,
    SUMMARY_VERSION = 1
};

typedef struct TrainSettings {
    const char *folder, *weights;
    int confirm_runs;
    bool check_ir;
} TrainSettings;

typedef struct Training {
    Invocation *call;
    Arena *arena;
    TrainSettings *settings;
    LearnerSettings learning;
    bool is_for_study; /* It ends with the search. */
    HarnessOptions options;
    Harness *harness;
    Program *program;
    PolicyInput input;

    int lock; /* A descriptor, or -1. */
    Store *store;
    StoreFacts facts;
    ReplayBuffer buffer;
    TimeSpent earlier; /* In earlier sittings. */
    double start;

    Experiment experiment;
    Learner learner;
    uint32_t earlier_trials;
    double search_start, search_seconds, best_speedup;
    bool bug_reported; /* In this sitting. */
    bool gave_up;      /* Too many trials in a row failed. */

    const Beliefs *beliefs;
    Finalist finalists[TRAIN_MAX_FINALISTS];
    Race race;
    const Finalist *winner; /* NULL if every finalist failed. */
    Comparison wall;
    Verdict verdict;
    size_t sites_inlined;
} Training;

/* train_search.c */
/* Applies what --paper implies, and gives the weights that the learner starts from by default.
 * Prints any bad usage. */
ExitStatus train_settle_options(Invocation *call, Model *start);
/* `call` has the jars as its operands, and TrainSettings with a folder. */
Training train_create(Invocation *call, const Model *start);
/* Loads the program and the folder's trials. Runs nothing. */
bool train_open(Training *training, Error *err);
/* Runs the trials that are missing, and sets `beliefs`. */
bool train_search(Training *training, Error *err);
void train_release(Training *training);

/* train_outcomes.c */
/* Writes outcomes.csv at `path`, for a build with these priorities. */
bool train_write_outcomes(Training *training, const double *priorities, const char *path,
                          Error *err);

/* train_folder.c */
/* A file of the training folder. */
const char *train_path(const Training *training, const char *name);
/* What the optimized program is called there: a jar, or a folder of several. */
const char *train_result_name(const Training *training);
/* Locks the folder and loads its trials, which must come from the same set-up. */
bool train_open_folder(Training *training, Error *err);
/* Stores the set-up and the sites, before the first trial. */
bool train_begin_store(Training *training, Error *err);
void train_close_folder(Training *training);
/* --cp with absolute paths, or NULL. */
const char *train_class_path(Arena *arena, const Training *training);
TimeSpent train_time_spent(const Training *training);

/* train_finish.c */
/* About how long train_finish() takes after so many trials. */
double train_finish_seconds(const Training *training, uint32_t trials);
/* Races the finalists, and times the winner by the wall. */
bool train_finish(Training *training, Error *err);

/* train_bug.c */
/* Warns that `what` failed, and leaves the decisions that show it. */
void train_report_bug(Training *training, const char *what, const char *failure,
                      const double *priorities);

/* train_output.c */
/* `inline-learn apply` on the trained jar and JVM, with `options`, quoted for a shell. */
const char *train_apply_command(const Training *training, const char *const *options, size_t count);
bool train_write_trials(const Training *training, Error *err);
/* Writes the folder's files, and prints the summary. */
bool train_write_results(Training *training, Error *err);
#endif
