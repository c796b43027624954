/* Finding the one method that a call runs. */
#ifndef CALLSITE_ATTRS_BINDING_H
#define CALLSITE_ATTRS_BINDING_H
#include "callsite-attrs/sites.h"

/* Sets `resolved`, `target`, `likely` and `binding` from the site's caller, reference and opcode.
 * `exact` is the receiver's class if the caller allocated it, else NULL. */
void binding_find(const SiteTable *table, CallSite *site, Symbol exact);
/* The one method of the input that a virtual site runs on a `type`, which may be NULL, or if
 * `exact` on an instance of that very class. NULL if there may be several. */
const ClassMember *binding_for_class(const SiteTable *table, const CallSite *site,
                                     const ProgramClass *type, bool exact);
#endif
