#include "learner/plan/embedded.h"

#define FOLDER "results/reference/plans/"
EMBED(builtin_labels, FOLDER "labels.csv");
EMBED(builtin_scaling, FOLDER "scaling.csv");
EMBED(builtin_cold, FOLDER "cold.model");
EMBED(builtin_warm, FOLDER "warm.model");
EMBED(builtin_hot, FOLDER "hot.model");
