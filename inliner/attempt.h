/* One attempt at expanding a method, as the steps of it share it. */
#ifndef INLINER_ATTEMPT_H
#define INLINER_ATTEMPT_H
#include "inliner/reliance.h"
#include "optimizer/ir/uses.h"
#include "optimizer/passes/known.h"

/* The callees whose bodies lie around a copied call, innermost first. */
typedef struct Origin {
    const ClassMember *method;
    uint32_t depth;
    const struct Origin *outer;
} Origin;

typedef struct Candidate {
    IrValue *call;
    const Origin *origin; /* NULL if the call is the method's own, or was found after the passes. */
    bool amid_construction;
} Candidate;

/* What one attempt may do. */
typedef struct Terms {
    uint32_t budget; /* On the estimated size. */
    bool by_priority, may_lock;
    bool may_look_again; /* For calls and objects that the passes have exposed. */
} Terms;

/* What an attempt has done so far. Assigning an earlier copy undoes what came since, provided that
 * was done to a clone of the function. */
typedef struct Progress {
    IrFunction *function;
    uint32_t estimate, spliced;
    uint32_t handler_edges; /* An estimate too. */
    SiteIndices also_inlined;
} Progress;

typedef struct Attempt {
    Arena arena;
    Inliner *inliner;
    const ClassMember *method;
    Reliances *reliances;
    Limits limits;
    Terms terms;
    Progress progress;
    VEC(Candidate) queue;
    Refusal *outcomes; /* By the method's sites. */
    bool crowded;
} Attempt;

/* calls.c */
/* Inlines the method's own sites in this order, and then the chosen calls that they bring along. */
void attempt_inline_sites(Attempt *attempt, const uint32_t *sites, uint32_t count);
/* Inlines the chosen virtual calls whose receivers have become known. Returns whether there were
 * any. */
bool attempt_inline_exposed(Attempt *attempt);
/* The one method of the input that `call` runs where it stands, if that may be inlined; else NULL.
 * `receiver` is what is known of its receiver. */
const ClassMember *attempt_target(const Attempt *attempt, const IrValue *call, KnownClass receiver);
/* Inlines the callee's own body whatever the site's decision, and then the chosen calls in it.
 * Whether the host may access what the body names is left to move_check_since(). */
bool attempt_inline_tentatively(Attempt *attempt, IrValue *call, const ClassMember *callee);

/* vanish.c: removes the objects whose constructor calls are chosen and that no other code needs to
 * see, by inlining all that is done with them. Returns whether it removed any. */
bool attempt_remove_objects(Attempt *attempt);
/* escape.c: whether that has a chance for this `new`. `uses` is for the attempt's function. */
bool attempt_may_remove(Attempt *attempt, const IrUse *const *uses, IrValue *object);
#endif
