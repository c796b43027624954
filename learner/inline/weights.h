/* weights.csv: a model as a file. */
#ifndef LEARNER_INLINE_WEIGHTS_H
#define LEARNER_INLINE_WEIGHTS_H
#include "learner/inline/model.h"
#include "support/csv.h"

/* Every term must be there exactly once. Errors name the file and the line. */
bool weights_load(const char *path, Model *model, Error *err);
/* Those fitted on the benchmarks, so a study of the inlining learner must never see them. */
bool weights_builtin(Target target, Model *model, Error *err);
/* The weights read back exactly. */
bool weights_save(const char *path, const Model *model, Error *err);
/* A short hash of the numbers, and not of a file, which a spreadsheet may have saved again. */
const char *weights_digest(Arena *arena, const Model *model);
/* Reads a file's `# target:` line. */
bool weights_read_target(const CsvFile *file, Target *target, Error *err);
#endif
