/* The store's tables for method plans, which it has only once plans are collected in it. Each
 * function is part of a transaction of store.c. */
#ifndef LEARNER_REPLAY_STORE_PLANS_H
#define LEARNER_REPLAY_STORE_PLANS_H
#include "learner/replay/database.h"
#include "learner/replay/store.h"

void store_plans_load(Database *database, ReplayBuffer *buffer, const StoreFacts *facts);
void store_plans_begin(Database *database, const ReplayBuffer *buffer);
void store_plans_add_run(Database *database, const ReplayBuffer *buffer);
#endif
