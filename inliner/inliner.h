/* The inliner: turns a decision for each call site into jars. */
#ifndef INLINER_INLINER_H
#define INLINER_INLINER_H
#include "callsite-attrs/sites.h"
#include "inliner/refusal.h"
#include "optimizer/passes/pipeline.h"

typedef struct Inliner Inliner;

typedef struct InlinerOptions {
    PassSet disabled_passes;
    const PassSet *disabled_by_method; /* Further ones, by ClassMember.id; may be NULL. */
    bool rewrite_all;                  /* Use the lowered code even where nothing is gained. */
    bool check;        /* Check the IR after every step; a failure fails the build. */
    bool mapping;      /* Give inlined code line numbers of its own; see inliner_write_mapping(). */
    double max_growth; /* As a share of the input's bytecode; 0 is no limit. */
    int threads;
} InlinerOptions;

typedef struct KeptMethod {
    const ClassMember *method;
    const char *reason;
} KeptMethod;

/* Owned by the inliner, and good until its next build. */
typedef struct InlineResult {
    const Refusal *outcomes; /* By site: REFUSAL_NONE where it was really inlined. */
    size_t sites_inlined;
    size_t methods, methods_changed;      /* Of those that have code. */
    VEC(KeptMethod) skipped;              /* Methods that could not be lifted, typed or encoded. */
    size_t widened;                       /* Classes and members whose access flags changed. */
    size_t code_bytes_in, code_bytes_out; /* Bytecode of all methods. */
} InlineResult;

/* Borrows `sites`, and follows its `whole_program`. One thread calls an inliner at a time. */
Inliner *inliner_create(const SiteTable *sites, const InlinerOptions *options);
void inliner_free(Inliner *inliner);

/* Legality apart from profit: by site, why the callee's own body cannot be inlined there, or
 * REFUSAL_NONE. A build may still refuse a legal site for its size, and may inline a refused one
 * whose obstacle was a call that is itself inlined. Owned by the inliner. */
const Refusal *inliner_survey(Inliner *inliner);
/* About how many bytes of bytecode inlining the site adds; at least 0. */
double inliner_growth(const Inliner *inliner, size_t index);
/* Whether the site should be chosen only on the evidence of trials: it would take a hot caller past
 * the size that the JIT inlines, or its guard does what the JIT would do better. */
bool inliner_doubts(const Inliner *inliner, size_t site);

/* Optimizes the program, inlining the sites whose `priorities` are above 0. One at 0 is inlined
 * only if that is needed to remove an object whose constructor call is chosen, and one below 0
 * never. Where a size limit leaves room for only some, higher ones go first, and equal ones in
 * bytecode order. The result depends on nothing but the program, the options and `priorities`,
 * though methods that an earlier build left the same are not redone. Returns NULL with `err` set if
 * a check fails. */
const InlineResult *inliner_build(Inliner *inliner, const double *priorities, Error *err);
/* The passes that have edited the method's code in any build, whether or not that was kept. */
PassSet inliner_passes_used(const Inliner *inliner, const ClassMember *method);
/* Appends input jar `jar_index`, as the last build left it, to `out`. */
bool inliner_write(const Inliner *inliner, size_t jar_index, Buffer *out, Error *err);
/* Appends the mapping that restores the frames of the last build's inlined code, in ProGuard's
 * format. Returns how many places it leaves out, because their class ran out of line numbers. */
size_t inliner_write_mapping(const Inliner *inliner, Buffer *out);
#endif
