/* What the parts of the inliner share, and keep from one build to the next. */
#ifndef INLINER_STATE_H
#define INLINER_STATE_H
#include "inliner/inliner.h"
#include "inliner/legality.h"
#include "inliner/limits.h"
#include "inliner/schedule.h"
#include "optimizer/classfile/writer.h"

#include <pthread.h>

/* A method with calls inlined into it. */
typedef struct Expansion {
    Arena arena;
    uint64_t choice_key; /* Stands for the chosen sites, here and in all that may be copied. */
    uint64_t order_key;  /* Stands for the order of the priorities here. */
    bool crowded;        /* Not all sites fitted, so that order mattered. */
    const Code *code;    /* NULL if nothing was inlined, and then so is `body`. */
    const Body *body;
    Refusal *outcomes; /* By the method's sites. */
    WideningList widenings;
} Expansion;

typedef struct MethodState {
    Arena arena;
    const Body *input; /* After the passes; made on demand, and NULL if the method is kept. */
    bool wants_input;
    bool optimized;      /* The next two are set. */
    const Code *code;    /* After the passes alone; NULL keeps the input's bytes. */
    const char *skipped; /* Why it cannot go through the IR, or NULL. */
    Expansion expansion; /* Counts only while the method has chosen sites. */
} MethodState;

typedef struct ClassMapping {
    Buffer text;
    size_t unmapped;
} ClassMapping;

typedef struct ClassState {
    uint64_t key;
    bool overflows; /* Its new code does not fit its constant pool. */
    uint16_t access_flags;
    uint16_t *field_flags, *method_flags; /* Of the current build; NULL if none is widened. */
    ClassMapping mapping;
} ClassState;

struct Inliner {
    Arena arena;
    const SiteTable *sites;
    const Program *program;
    InlinerOptions options;
    Rules rules;
    Positions *positions;  /* NULL unless a mapping is wanted. */
    MethodState *methods;  /* By ClassMember.id. */
    ClassState *classes;   /* By ProgramClass.id. */
    JarContent **contents; /* By jar and entry. */
    Refusal *survey;
    /* The current build. */
    Arena build_arena;
    const double *priorities;
    bool *chosen; /* By site: wanted, and not ruled out by legality_of_site(). */
    Schedule schedule;
    InlineResult result;
    pthread_mutex_t lock; /* Guards the failure. */
    const ClassMember *failed;
    Error failure;
};

/* The method's expansion in the current build, or NULL if nothing is inlined into it. */
static inline const Expansion *inliner_expansion(const Inliner *inliner, uint32_t method)
{
    const Expansion *expansion = &inliner->methods[method].expansion;
    return inliner->schedule.group[method] != 0 && expansion->code != NULL ? expansion : NULL;
}

/* Stands for everything about an expansion. */
uint64_t expansion_key(const Expansion *expansion);

/* method.c */
/* Sets what the method's state wants and lacks: `input`, and if `needs_code`, `optimized`. */
void method_prepare(Inliner *inliner, const ClassMember *method, bool needs_code);
/* Runs the passes, and sets `*changed` if they gain anything. A failed check fails the build. */
bool method_run_passes(Inliner *inliner, const ClassMember *method, IrFunction *function,
                       bool *changed);

/* expand.c: makes the method's expansion for the current build, unless it has that one already.
 * The inputs of all chosen targets, and the expansions of lower levels, must be ready. */
void expand_method(Inliner *inliner, const ClassMember *method, uint64_t choice_key);

/* classes.c: applies the widenings, and writes and compresses the classes that have changed. */
void classes_update(Inliner *inliner);
/* Writes and compresses one class, with the lines of a mapping if one is wanted. Fails if the new
 * code does not fit. */
bool classes_encode(const Inliner *inliner, const ProgramClass *type, ClassEdits edits,
                    ClassMapping *mapping, JarContent *content, Error *err);
/* The code that the current build gives a method, or NULL for the input's bytes. */
const Code *classes_new_code(const Inliner *inliner, uint32_t method);
#endif
