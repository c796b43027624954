/* What the inliner's passes make of a method of tests/fixtures/receivers. */
#ifndef TESTS_UNIT_PASSES_INLINING_H
#define TESTS_UNIT_PASSES_INLINING_H
#include "optimizer/passes/pipeline.h"

/* The method's text, without the numbers of sites and lines. */
typedef struct InliningTexts {
    const char *before, *after;
} InliningTexts;

/* `id` is the method's. Every call is chosen but those of constructors, and receivers are guessed.
 */
InliningTexts inlining_run(Arena *arena, const char *id, PassSet enabled);
#endif
