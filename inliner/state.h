/* What the parts of the inliner share, and keep from one build to the next. */
#ifndef INLINER_STATE_H
#define INLINER_STATE_H
#include "inliner/inliner.h"
#include "inliner/legality.h"
#include "inliner/limits.h"
#include "inliner/schedule.h"
#include "optimizer/classfile/writer.h"

#include <pthread.h>
#include <stdatomic.h>

typedef VEC(uint32_t) SiteIndices;

typedef enum Choice {
    CHOICE_NONE,
    CHOICE_CHOSEN,
    CHOICE_FORBIDDEN
} Choice;

typedef enum Doubt {
    DOUBT_CROSSES_LIMIT = 1,
    DOUBT_NEEDLESS_GUARD = 2
} Doubt;

/* See reliance.h. */
typedef struct Reliance {
    uint64_t answer;
    uint32_t index; /* Of a site, or else of a callee. */
    bool is_site;
} Reliance;

/* A method with calls inlined into it. */
typedef struct Expansion {
    Arena arena;
    const Reliance *reliances;
    uint32_t reliance_count;
    uint64_t own_key;   /* Stands for the choices here. */
    uint64_t key;       /* And for the reliances too. */
    uint64_t order_key; /* Stands for the order of the priorities here. */
    bool crowded;       /* Not all sites fitted, so that order mattered. */
    const Code *code;   /* NULL if nothing was inlined, and then so is `body`. */
    const Body *body;
    Refusal *outcomes; /* By the method's sites. */
    /* Sites of any method that were inlined here for a reason that they lack in their own. */
    SiteIndices also_inlined;
    WideningList widenings;
} Expansion;

typedef struct MethodState {
    pthread_mutex_t lock; /* Guards the making of all but the expansion. */
    Arena arena;
    const Body *input; /* After the passes; made on demand, and NULL if the method is kept. */
    bool has_input;
    bool oversteps;      /* Set when it is first lifted; see legality_oversteps(). */
    bool wants_input;    /* A chosen site is sure to need it. */
    bool optimized;      /* The next two are set. */
    const Code *code;    /* After the passes alone; NULL keeps the input's bytes. */
    const char *skipped; /* Why it cannot go through the IR, or NULL. */
    atomic_uint passes_used;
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
    uint8_t *doubts;   /* Doubt bits, by site. */
    size_t code_bytes; /* Of the input. */
    /* The current build. */
    Arena build_arena;
    const double *priorities;
    uint8_t *choices;   /* A Choice for each site. */
    Refusal *outcomes;  /* By site, as far as they are known before anything is inlined. */
    SiteIndices ranked; /* The chosen sites; by priority if growth is limited. */
    bool spares_idle;   /* The passes leave idle methods alone, until their room is needed. */
    bool keeps_lengths; /* The last resort against growth: the passes may lengthen no method. */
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

/* Whether the current build does without what the passes alone make of the method. */
static inline bool inliner_spares(const Inliner *inliner, uint32_t method)
{
    return inliner->spares_idle && inliner->sites->methods[method].is_idle;
}

/* Stands for everything about an expansion. */
uint64_t expansion_key(const Expansion *expansion);

/* method.c. Any thread may call these, for any method. */
/* Sets what is needed of the method's state and is not there yet: `input`, and `code`. */
void method_prepare(Inliner *inliner, const ClassMember *method, bool needs_input, bool needs_code);
/* NULL if the method is kept. */
const Body *method_input(Inliner *inliner, const ClassMember *method);
PassSet method_disabled_passes(const Inliner *inliner, const ClassMember *method);
bool method_allows(const Inliner *inliner, const ClassMember *method, InliningPass pass);
/* Runs the passes, and sets `*changed` if they gain anything. A failed check fails the build. */
bool method_run_passes(Inliner *inliner, const ClassMember *method, IrFunction *function,
                       bool *changed);
/* The same for passes_finish(). */
bool method_finish(Inliner *inliner, const ClassMember *method, IrFunction *function,
                   bool *changed);

/* survey.c: sets the method's part of `survey`, which is by site, as inliner_survey() does. */
void survey_method(Inliner *inliner, const ClassMember *method, Refusal *survey);

/* doubts.c */
void doubts_find(Inliner *inliner);
/* limits_for_jit(), unless the build has chosen a site that is known to cross it. */
uint32_t doubts_size_limit(const Inliner *inliner, const ClassMember *method);

/* choices.c */
/* Sets `choices`, `outcomes` and `ranked` from the priorities. */
void choices_make(Inliner *inliner);
/* If a build with these outcomes and this size has grown too much, drops the last of its chosen
 * sites and returns true. */
bool choices_shrink(Inliner *inliner, const Refusal *outcomes, size_t code_bytes);
/* Highest first, and equal ones in bytecode order. `priorities` is by site. */
void choices_sort(SiteIndices sites, const double *priorities);

/* expand.c: makes the method's expansion for the current build, unless it has that one already.
 * The expansions of lower levels must be ready. */
void expand_method(Inliner *inliner, const ClassMember *method);

/* classes.c: applies the widenings, and writes and compresses the classes that have changed. */
void classes_update(Inliner *inliner);
/* Writes and compresses one class, with the lines of a mapping if one is wanted. Fails if the new
 * code does not fit. */
bool classes_encode(const Inliner *inliner, const ProgramClass *type, ClassEdits edits,
                    ClassMapping *mapping, JarContent *content, Error *err);
/* The code that the current build gives a method, or NULL for the input's bytes. */
const Code *classes_new_code(const Inliner *inliner, uint32_t method);
#endif
