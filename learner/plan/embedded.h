/* The files of the built-in plan model. */
#ifndef LEARNER_PLAN_EMBEDDED_H
#define LEARNER_PLAN_EMBEDDED_H
#include "support/embed.h"

extern const Embedded builtin_labels, builtin_scaling, builtin_cold, builtin_warm, builtin_hot;
#endif
