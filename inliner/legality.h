/* Whether a call may be inlined. Nothing here asks whether that pays, or whether it fits. */
#ifndef INLINER_LEGALITY_H
#define INLINER_LEGALITY_H
#include "inliner/refusal.h"
#include "inliner/rules.h"
#include "inliner/splice.h"

/* A call where it now stands, which for a copied call is not where its site was. */
typedef struct CallPlace {
    const ClassMember *host;
    const IrFunction *function;
    const IrValue *call;
    bool amid_construction;
    bool may_lock;      /* The host can take on further monitors. */
    const Guard *guard; /* That will stand before the body, or NULL. */
    bool is_tentative;  /* Access is checked later, on what survives the passes. */
} CallPlace;

/* What rules out `target` at a site wherever it stands, whatever the body; else REFUSAL_NONE. */
Refusal legality_of_target(const Rules *rules, const CallSite *call, const ClassMember *target);
/* The same for the site's one target, or for all of its guards. */
Refusal legality_of_site(const Rules *rules, size_t site);
/* For a site that passes that check: why `body` cannot replace the call, or else how it can. */
Refusal legality_of_splice(const Rules *rules, const CallPlace *place, const Body *body,
                           SplicePlan *plan);
/* Whether a method's own code names a class or a member of the input that it may not access, or
 * writes a final field that it may not. Such code must go on failing, so it is not copied, and no
 * pass runs on it. */
bool legality_oversteps(const Rules *rules, const ClassMember *method, const IrFunction *function);
/* A static field that `host` can read in order to initialize `owner`, or NULL. */
const Constant *legality_initializer(const Rules *rules, const ProgramClass *host,
                                     const ProgramClass *owner);
#endif
