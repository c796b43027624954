/* labels.csv and scaling.csv: the codings of all levels, as exports and models hold them. */
#ifndef LEARNER_PLAN_CODING_H
#define LEARNER_PLAN_CODING_H
#include "learner/plan/rank.h"
#include "support/buffer.h"

#define CODING_LABELS "labels.csv"
#define CODING_SCALING "scaling.csv"

typedef struct Codings {
    Goal goal;
    Coding levels[LEVEL_COUNT];
} Codings;

Codings coding_of(const Ranking *ranking);
/* The caller frees both texts. */
Buffer coding_write_labels(const Codings *codings);
Buffer coding_write_scaling(const Codings *codings);
/* Each fills its part of zeroed `codings`. They refuse another list of bits or features. */
bool coding_read_labels(Arena *arena, const char *path, const Buffer *text, Codings *codings,
                        Error *err);
bool coding_read_scaling(Arena *arena, const char *path, const Buffer *text, Codings *codings,
                         Error *err);
#endif
