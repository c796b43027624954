/* What runs inside a JVM. */
#ifndef RUNNER_PROBE_EMBEDDED_H
#define RUNNER_PROBE_EMBEDDED_H
#include "support/embed.h"

extern const Embedded probe_jar;     /* The Java files of this folder. */
extern const Embedded recording_jar; /* recording/ */
extern const Embedded timer_library; /* native/ */
#endif
