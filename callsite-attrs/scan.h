/* What a method's bytecode says about its calls, without lifting it. */
#ifndef CALLSITE_ATTRS_SCAN_H
#define CALLSITE_ATTRS_SCAN_H
#include "callsite-attrs/sites.h"

typedef VEC(CallSite) SiteList;

/* Lists the method's sites in `arena`, with their caller, reference, opcode, occurrence and loop
 * depth. Returns false with `err` set for malformed code. */
bool scan_sites(Arena *arena, const ClassMember *method, SiteList *out, bool *has_loop, Error *err);
#endif
