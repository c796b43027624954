/* The set-up of timed runs, as facts. All that one store holds must have the same. */
#ifndef CLI_SETUP_H
#define CLI_SETUP_H
#include "cli/command.h"
#include "learner/replay/store.h"

/* In the call's arena. */
StoreFacts setup_describe(Invocation *call, const Workload *workload, const Program *program);
/* Adds what is told but not required: the jar's name and the host. */
void setup_add_origin(Arena *arena, const char *jar, StoreFacts *facts);
bool setup_is_paper(const StoreFacts *facts);
/* Fails unless the store in `folder` has these facts. */
bool setup_require(const char *folder, const StoreFacts *stored, const StoreFact *facts,
                   size_t count, Error *err);
#endif
