#include "learner/inline/embedded.h"

#define FOLDER "results/reference/"
EMBED(builtin_interpreter, FOLDER "weights-interpreter.csv");
EMBED(builtin_no_inline, FOLDER "weights-no-inline.csv");
EMBED(builtin_c1, FOLDER "weights-c1.csv");
EMBED(builtin_tiered, FOLDER "weights-tiered.csv");
