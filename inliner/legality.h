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
    bool may_lock; /* The host can take on further monitors. */
} CallPlace;

/* What rules a site out wherever it stands, whatever the callee's body; else REFUSAL_NONE. */
Refusal legality_of_site(const Rules *rules, size_t site);
/* For a site that passes that check: why `body` cannot replace the call, or else how it can. */
Refusal legality_of_splice(const Rules *rules, const CallPlace *place, const Body *body,
                           SplicePlan *plan);
#endif
