/* What an expansion has asked about the rest of its build. While the answers stay the same, so does
 * the expansion, and a later build need not redo it. */
#ifndef INLINER_RELIANCE_H
#define INLINER_RELIANCE_H
#include "inliner/state.h"
#include "support/table.h"

/* Set the first two fields, and zero the rest. */
typedef struct Reliances {
    const Inliner *inliner;
    const ClassMember *host;
    Arena arena;
    VEC(Reliance) list;
    Table asked;
} Reliances;

typedef struct CalleeView {
    bool in_cycle;              /* With the host. */
    const Expansion *expansion; /* NULL unless it has one that is finished before the host's. */
} CalleeView;

Choice reliances_ask_site(Reliances *reliances, uint32_t site);
CalleeView reliances_ask_callee(Reliances *reliances, const ClassMember *callee);
/* Moves them into `expansion`, and sets its key from them and from `own_key`. */
void reliances_finish(Reliances *reliances, Expansion *expansion);
/* Whether the current build gives all the answers that the host's expansion had. */
bool reliances_hold(const Inliner *inliner, const ClassMember *host);
#endif
