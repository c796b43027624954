#include "runner/probe/embedded.h"

EMBED(probe_jar, PROBE_DIR "/probe.jar");
EMBED(recording_jar, PROBE_DIR "/recording.jar");
EMBED(timer_library, PROBE_DIR "/timer.so");
