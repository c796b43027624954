/* Experiments on a real program: from decisions to a jar, and from the jar to its times. */
#ifndef LEARNER_INLINE_EXPERIMENT_H
#define LEARNER_INLINE_EXPERIMENT_H
#include "learner/inline/decisions.h"
#include "learner/inline/policy.h"
#include "learner/replay/buffer.h"
#include "runner/harness.h"

#include <pthread.h>

typedef struct Experiment {
    PolicyInput input;
    Harness *harness;
    const ReplayBuffer *buffer;
    size_t *indices; /* By site of the buffer: its index in the program. */
    pthread_mutex_t lock;
    int solo_runs; /* See experiment_run_alone(). */
    double solo_reference;
} Experiment;

/* Has the prepared harness time a copy of `input` that lies beside the trials, so that a slower
 * disk or a class-data archive under the original cannot pass for a gain or a loss. */
bool experiment_copy_original(Arena *arena, const Program *input, Harness *harness, Error *err);
/* Fills an empty buffer with the sites to explore: those that ran and can be inlined. */
bool experiment_select_sites(const PolicyInput *input, ReplayBuffer *buffer, Error *err);
/* Borrows all that it is given. Fails if the program lacks one of the buffer's sites. */
bool experiment_start(Arena *arena, Experiment *experiment, const PolicyInput *input,
                      const ReplayBuffer *buffer, Harness *harness, Error *err);
/* From now on a trial is `runs` runs by the wall with no original between, as in the paper. */
void experiment_run_alone(Experiment *experiment, int runs);

/* A set of the buffer's sites, as inliner_build() takes it. */
double *experiment_priorities(Arena *arena, const Experiment *experiment, const uint64_t *chosen);
/* A row for each site that ran or is chosen. `offsets` is by site of the buffer, or NULL. */
Decisions experiment_decisions(Arena *arena, const Experiment *experiment, const double *priorities,
                               const double *offsets);
/* Writes a worker's jars, in the harness's folder and under the input's names. `inlined` may be
 * NULL. A build that fails is OUTCOME_CRASHED. Workers may call this and the next two at once. */
Outcome experiment_build(Arena *arena, Experiment *experiment, int worker, const double *priorities,
                         uint64_t *inlined, Subject *subject, Error *err);
Outcome experiment_measure(Experiment *experiment, int worker, const double *priorities,
                           uint64_t *inlined, Measurement *measurement, Error *err);
/* As Search.measure. */
bool experiment_run_trial(Experiment *experiment, int worker, Arena *arena, Trial *trial,
                          Error *err);
#endif
