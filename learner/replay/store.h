/* The experience store: a replay buffer as an SQLite file. docs/formats.md gives the schema. */
#ifndef LEARNER_REPLAY_STORE_H
#define LEARNER_REPLAY_STORE_H
#include "learner/replay/buffer.h"

/* In the folder of a training or a collection. */
#define STORE_NAME "experience.db"

/* A store with plans must have these, as modifier_bit_list() and features_list() give them. */
#define STORE_BITS_FACT "list of plan bits"
#define STORE_FEATURES_FACT "list of features"

typedef struct Store Store;

/* A fact about how the trials were run, such as the jar's hash. */
typedef struct StoreFact {
    const char *key, *value;
} StoreFact;
typedef VEC(StoreFact) StoreFacts;

/* Wall time, over every sitting of a training, and the part of it in which a JVM ran. */
typedef struct TimeSpent {
    double seconds, jvm_seconds;
} TimeSpent;

/* Creates the file if it is absent. Returns NULL with `err` set for a file that is no store, or
 * is one of another version. One thread uses a store at a time. */
Store *store_open(const char *path, Error *err);
void store_close(Store *store);

/* Fills an empty buffer; `facts` live in its arena. A damaged store is an error. */
bool store_load(Store *store, ReplayBuffer *buffer, StoreFacts *facts, TimeSpent *spent,
                Error *err);
/* Opens, loads and closes the store of a training folder, which must have one. */
bool store_read_folder(const char *folder, ReplayBuffer *buffer, StoreFacts *facts, Error *err);
/* NULL if there is no such fact. */
const char *store_fact(const StoreFacts *facts, const char *key);

/* Each of these is one transaction. */
/* Replaces the facts, sites and methods of a store that holds no trial or run. */
bool store_begin(Store *store, const ReplayBuffer *buffer, const StoreFacts *facts, Error *err);
bool store_add_trial(Store *store, const ReplayBuffer *buffer, const Trial *trial, TimeSpent spent,
                     Error *err);
/* Stores the buffer's last run. */
bool store_add_run(Store *store, const ReplayBuffer *buffer, Error *err);
bool store_set_time(Store *store, TimeSpent spent, Error *err);
#endif
