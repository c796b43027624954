/* Access from a new place (JVMS 5.4.4), and the least widening that would grant it. */
#ifndef INLINER_ACCESS_H
#define INLINER_ACCESS_H
#include "optimizer/program/world.h"

/* New access flags for an input class, or for one of its members. */
typedef struct Widening {
    const ProgramClass *type;
    const ClassMember *member; /* NULL for the class itself. */
    bool to_public;            /* Else from private to package access. */
} Widening;

typedef VEC(Widening) WideningList;
typedef struct Access Access;

/* Without `may_widen`, only what is already accessible is granted. Any thread may query. */
Access *access_create(const Program *program, const World *world, bool may_widen);
void access_free(Access *access);

/* Whether code in `from` can name the class or array `name`. What must be widened for that is
 * added to `needs`, in `arena`; after a "no", `needs` is as it was. Answers are about the input's
 * flags, and hold whatever else is widened. */
bool access_class(const Access *access, const ProgramClass *from, Symbol name, Arena *arena,
                  WideningList *needs);
/* The same for a field or method reference: its class, and the member that it resolves to,
 * with the rule for protected members' receivers. A private instance method is granted for
 * invokevirtual (invokeinterface in an interface), which then still runs exactly that method.
 * The receiver is known only by the reference's class, so a protected member is not granted
 * through a superclass of `from`: do not ask about code that stays in its own class. */
bool access_member(const Access *access, const ProgramClass *from, const Constant *reference,
                   Arena *arena, WideningList *needs);
/* The flags after `widening`. Applying several gives the widest, in any order. */
uint16_t access_widen(uint16_t flags, const Widening *widening);
#endif
