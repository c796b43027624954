/* Asking for plans over named pipes, and answering. docs/plans.md gives the protocol. */
#ifndef LEARNER_PLAN_PIPES_H
#define LEARNER_PLAN_PIPES_H
#include "learner/plan/planner.h"
#include "learner/plan/subjects.h"

/* Sets each subject's modifier as the server in `folder` says. Gives up after `timeout` seconds
 * without an answer. */
bool pipes_ask(const char *folder, double timeout, PlanSubjects subjects, Error *err);

typedef void PipesReady(const char *folder);
/* Makes the folder and its pipes, calls `ready`, and answers until a stop is requested. */
bool pipes_serve(const char *folder, const Planner *planner, PipesReady *ready, Error *err);
#endif
