/* One run of `crossval`, as its stages share it. `plan crossval` uses its suite and its folder. */
#ifndef CLI_CROSSVAL_STATE_H
#define CLI_CROSSVAL_STATE_H
#include "cli/command.h"
#include "learner/inline/model.h"
#include "learner/study/suite.h"
#include "learner/study/table.h"

/* In the study's folder, which it also marks as one. */
#define STUDY_LOCK ".study"
/* The files in a program's folder that the strategies are built from. */
#define CROSS_WEIGHTS "cross-weights.csv"
#define SAME_DECISIONS "same-decisions.csv"
#define BEST_DECISIONS "best-decisions.csv"

typedef struct CrossvalSettings {
    const char *folder, *suite;
    int runs;
} CrossvalSettings;

/* Rows for a command whose settings start with the above. */
/* clang-format off */
#define CROSSVAL_SUITE_OPTIONS \
    {"suite", 0, OPTION_TEXT, offsetof(CrossvalSettings, suite), "FILE", \
     .help = "The programs, as a CSV with the columns name and jar, and optionally args, " \
             "eval_args, main and cp."}, \
    {"runs", 0, OPTION_INTEGER, offsetof(CrossvalSettings, runs), "N", .min = 2, .max = 100000, \
     .help = "Fresh runs of each strategy, by the wall. Default: 30."}
/* clang-format on */

typedef struct Crossval {
    Invocation *call;
    const CrossvalSettings *settings;
    Model start; /* Learned from no program. */
    Suite suite;
    const char **digests; /* By program: of its jar. Equal jars are left out together. */
    StudyTable table;     /* A row for each program of the suite. */
} Crossval;

/* crossval.c */
/* A file of a program's folder, or the folder itself for NULL. */
const char *crossval_path(const Crossval *study, size_t program, const char *name);
/* The study's options with a program's jar, entry point, libraries and arguments, as if another
 * command had been given them. The caller destroys its arena. */
Invocation crossval_invocation(const Crossval *study, size_t program, const Words *args,
                               void *settings);

/* Returns the descriptor that holds its lock, or -1. */
int crossval_open_folder(Arena *arena, const char *folder, Error *err);

/* crossval_suite.c */
/* Sets `suite` and `digests`, and checks what it can before hours are spent. Prints any failure. */
ExitStatus crossval_read_suite(Crossval *study);
/* Whether the model for `left_out` may learn from `program`. */
bool crossval_is_other(const Crossval *study, size_t program, size_t left_out);
/* command_fail(), with the program's name. */
ExitStatus crossval_fail(const Crossval *study, size_t program, Error *err);

/* crossval_learn.c */
/* Trains each program, and then leaves each out. Writes the three files above. */
bool crossval_learn(Crossval *study, Error *err);

/* crossval_measure.c */
/* Builds and times the program's strategies, and fills in its row. Prints any failure. */
ExitStatus crossval_measure(Crossval *study, size_t program);
#endif
