/* Noticing that a jar was rebuilt while it was being timed. */
#ifndef RUNNER_STAMP_H
#define RUNNER_STAMP_H
#include "runner/workload.h"

typedef VEC(struct Stamp) Stamps;

/* Borrows the paths of the subject's jars. */
Stamps stamps_take(Arena *arena, const Subject *subject);
/* Fails if one has since been written, replaced or removed. */
bool stamps_check(Stamps stamps, Error *err);
#endif
