/* What the checks of legality know about the program. Any thread may query it. */
#ifndef INLINER_RULES_H
#define INLINER_RULES_H
#include "inliner/access.h"
#include "inliner/sensitivity.h"

/* References that the inliner makes up, which must outlive every body. */
typedef struct ClassHandles {
    Constant self;
    VEC(Constant) static_fields;
} ClassHandles;

typedef struct Rules {
    Arena arena;
    const Program *program;
    const SiteTable *sites;
    Access *access; /* Widens under --whole-program. */
    Access *plain_access;
    Sensitivity *sensitivity;
    ClassHandles *handles; /* By ProgramClass.id. */
    bool *jar_names;       /* By jar, twice: whether the first names a class of the second. */
    bool *opted_out;       /* By ClassMember.id: annotated as not to be inlined. */
} Rules;

/* Borrows `sites`. */
void rules_init(Rules *rules, const SiteTable *sites);
void rules_free(Rules *rules);
/* Whether the jar of `host` is sure to come with that of `type`, if that is in the
 * input. A library may be loaded without its clients, or by their parent loader. */
bool rules_jar_sees(const Rules *rules, const ProgramClass *host, const ProgramClass *type);
#endif
