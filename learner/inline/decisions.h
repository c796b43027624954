/* decisions.csv: whether to inline each of one program's sites, and the set-up it was timed in. */
#ifndef LEARNER_INLINE_DECISIONS_H
#define LEARNER_INLINE_DECISIONS_H
#include "callsite-attrs/sites.h"
#include "learner/inline/verdict.h"
#include "runner/workload.h"

enum {
    DECISIONS_VERSION = 1
};

typedef struct Decision {
    const char *site;
    double priority;   /* As inliner_build() takes it: 0 keeps the call. */
    double offset;     /* For the reader only; never loaded. */
    bool is_benchmark; /* Set on loading; see benchmark_rows.h. */
} Decision;

typedef struct DecisionSetup {
    Target target;
    bool whole_program;
    double max_growth;      /* In percent; 0 is no limit. */
    const char *class_path; /* May be NULL. */
    ArgumentList excludes;
    Verdict verdict;
} DecisionSetup;

typedef struct Decisions {
    bool has_setup; /* Training writes one; a file made by hand needs none. */
    DecisionSetup setup;
    const Program *program; /* For saving: the one that they are for, or NULL. */
    VEC(Decision) rows;     /* No site is there twice. */
} Decisions;

/* Everything lives in `arena`. Errors name the file and the line. */
bool decisions_load(Arena *arena, const char *path, Decisions *decisions, Error *err);
bool decisions_save(const char *path, const Decisions *decisions, Error *err);
/* Overwrites the priorities of the sites that have a row. Returns how many rows match no site,
 * and sets `*rows` to how many count. */
size_t decisions_impose(const Decisions *decisions, SiteTable *sites, double *priorities,
                        size_t *rows);
#endif
