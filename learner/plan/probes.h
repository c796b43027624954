/* Putting the timer's probes into methods: at the entry, at each return, and in a last handler. */
#ifndef LEARNER_PLAN_PROBES_H
#define LEARNER_PLAN_PROBES_H
#include "optimizer/program/program.h"

/* Not a constructor, since no one handler may cover both sides of its `super(...)`. */
bool probes_may_time(const ClassMember *method);
/* Replaces the jar at `path`, which is a build of the program's one jar, by one in which `methods`
 * are timed, numbered in their order. A method with no room for probes is left as it is. */
bool probes_insert(const Program *program, const char *path, const ClassMember *const *methods,
                   size_t count, Error *err);
#endif
