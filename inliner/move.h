/* Whether code means the same in another class, and what must be widened for it to link there. */
#ifndef INLINER_MOVE_H
#define INLINER_MOVE_H
#include "inliner/refusal.h"
#include "inliner/rules.h"
#include "optimizer/ir/ir.h"

/* Why `function` cannot become part of a method of `host`, or REFUSAL_NONE. If `is_tentative`, what
 * it may access and write is not asked. */
Refusal move_check(const Rules *rules, const ProgramClass *host, const IrFunction *function,
                   bool is_tentative);
/* Makes up for that, in a method of `host`, for the values whose ids are at least `first`. */
Refusal move_check_since(const Rules *rules, const ProgramClass *host, const IrFunction *function,
                         uint32_t first);
/* Why code in `host` cannot name a class or array, or REFUSAL_NONE. */
Refusal move_check_class(const Rules *rules, const ProgramClass *host, Symbol name);
/* Whether the classes in a descriptor are sure to be there whenever `host` is. */
bool move_may_mention(const Rules *rules, const ProgramClass *host, const char *descriptor);
/* What `function`, a method of `host` whose every part has passed those checks, needs widened. */
WideningList move_widenings(Arena *arena, const Rules *rules, const ProgramClass *host,
                            const IrFunction *function);
#endif
