/* HotSpot's part of the plans: a file of directives, one of commands, and the flags that load them.
 */
#ifndef LEARNER_PLAN_JIT_H
#define LEARNER_PLAN_JIT_H
#include "learner/plan/subjects.h"
#include "support/buffer.h"

#define JIT_DIRECTIVES_SUFFIX ".directives"
#define JIT_COMMANDS_SUFFIX ".commands"
#define JIT_FLAGS_SUFFIX ".jvmargs"

typedef struct JitFiles {
    Buffer directives, commands;       /* Never empty. */
    bool has_directives, has_commands; /* Whether they change anything. */
    bool is_c1_only;                   /* The flags switch C2 off. */
} JitFiles;

/* For the subjects that are jitted. All other methods get `usual`, and so do cold ones whose
 * names HotSpot's patterns cannot spell. */
JitFiles jit_compose(PlanSubjects subjects, Modifier usual);
/* Whether `usual` keeps methods from C2, and too little is left for it to pay. While it is on, C1's
 * code collects a profile even for methods that it may not compile. */
bool jit_needs_no_c2(PlanSubjects subjects, Modifier usual);
/* As jit_compose, but in that case C2 is switched off. */
JitFiles jit_compose_plans(PlanSubjects subjects, Modifier usual);
void jit_free(JitFiles *files);
/* The commonest JIT bits among the cold subjects that are jitted. */
Modifier jit_usual_bits(PlanSubjects subjects);
/* The flags that load the files, if those are at `stem` with their suffixes. */
ArgumentList jit_flags(Arena *arena, const JitFiles *files, const char *stem);
/* Writes the files there, for a run that is about to start, and gives those flags. Frees them. */
bool jit_place(Arena *arena, JitFiles *files, const char *stem, ArgumentList *flags, Error *err);
/* Appends the flags as both `java @FILE` and -XX:VMOptionsFile read them. Fails for a flag that
 * they would read differently. */
bool jit_quote_flags(ArgumentList flags, Buffer *out, Error *err);
#endif
