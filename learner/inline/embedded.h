/* The files of the built-in weights. */
#ifndef LEARNER_INLINE_EMBEDDED_H
#define LEARNER_INLINE_EMBEDDED_H
#include "support/embed.h"

extern const Embedded builtin_interpreter, builtin_no_inline, builtin_c1, builtin_tiered;
#endif
