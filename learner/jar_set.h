/* A version of each of a program's jars, on its way to being run. */
#ifndef LEARNER_JAR_SET_H
#define LEARNER_JAR_SET_H
#include "inliner/inliner.h"
#include "runner/workload.h"

typedef struct JarSet {
    const Program *program;
    Buffer *jars; /* Like Program.jars. */
} JarSet;

/* With empty buffers. Free it with jar_set_free(). */
JarSet jar_set_create(const Program *program);
void jar_set_free(JarSet *set);
/* These two fill it: with the input, and with the inliner's last build. */
void jar_set_copy_input(JarSet *set);
bool jar_set_write_build(JarSet *set, const Inliner *inliner, Error *err);

/* Where jar `index` lies when the set is in `folder`. Creates the folders on the way, and returns
 * NULL if it cannot. */
const char *jar_set_path(Arena *arena, const Program *program, size_t index, const char *folder,
                         Error *err);
/* Writes the jars there as scratch files, and names them in `subject`. */
bool jar_set_place(Arena *arena, const JarSet *set, const char *folder, Subject *subject,
                   Error *err);
/* The same for the program's input. */
bool jar_set_place_input(Arena *arena, const Program *program, const char *folder, Subject *subject,
                         Error *err);
/* Whether the subject's jars hold just the program's input. */
bool jar_set_is_input(const Program *program, const Subject *subject);
#endif
