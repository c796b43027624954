/* Suite files: the programs of a study, a row each. */
#ifndef LEARNER_STUDY_SUITE_H
#define LEARNER_STUDY_SUITE_H
#include "support/shell.h"

typedef struct SuiteProgram {
    const char *name, *jar;
    Words args;
    Words eval_args;                     /* The same as `args` if the file gives none. */
    const char *main_class, *class_path; /* NULL if the file gives none. */
} SuiteProgram;

typedef VEC(SuiteProgram) Suite;

/* Fills `suite`, in `arena` and by name, so that the order of the rows does not matter. Relative
 * paths are taken from the file's folder. Every error names the path and the line. */
bool suite_load(Arena *arena, const char *path, Suite *suite, Error *err);
/* By name. */
void suite_sort(Suite *suite);
#endif
