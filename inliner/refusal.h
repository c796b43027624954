/* Why a call site was not inlined. */
#ifndef INLINER_REFUSAL_H
#define INLINER_REFUSAL_H

/* X(enumerator, name). The names appear in CSV files, so they never change. */
/* clang-format off */
#define REFUSALS(X) \
    X(REFUSAL_NONE,             "") \
    X(REFUSAL_NOT_CHOSEN,       "not-chosen") \
    X(REFUSAL_UNRESOLVED,       "unresolved") \
    X(REFUSAL_VIRTUAL,          "virtual") \
    X(REFUSAL_OUTSIDE_INPUT,    "outside-input") \
    X(REFUSAL_NO_CODE,          "no-code") \
    X(REFUSAL_EXCLUDED,         "excluded") \
    X(REFUSAL_ANNOTATED,        "annotated") \
    X(REFUSAL_UNREACHABLE,      "unreachable") \
    X(REFUSAL_CALLER_KEPT,      "caller-kept") \
    X(REFUSAL_CALLEE_KEPT,      "callee-kept") \
    X(REFUSAL_CONSTRUCTOR,      "constructor") \
    X(REFUSAL_SYNCHRONIZED,     "synchronized") \
    X(REFUSAL_RECURSIVE,        "recursive") \
    X(REFUSAL_STRICTFP,         "strictfp") \
    X(REFUSAL_STACK_INSPECTION, "stack-inspection") \
    X(REFUSAL_CALLER_SENSITIVE, "caller-sensitive") \
    X(REFUSAL_CLASS_INIT,       "class-initialization") \
    X(REFUSAL_ACCESS,           "access") \
    X(REFUSAL_SUPER_CALL,       "super-call") \
    X(REFUSAL_FINAL_WRITE,      "final-field-write") \
    X(REFUSAL_DYNAMIC,          "invokedynamic") \
    X(REFUSAL_CLASS_VERSION,    "class-version") \
    X(REFUSAL_MISSING_CLASS,    "optional-class") \
    X(REFUSAL_UNINITIALIZED,    "uninitialized-object") \
    X(REFUSAL_TOO_LARGE,        "too-large") \
    X(REFUSAL_JIT_LIMIT,        "jit-limit") \
    X(REFUSAL_GROWTH,           "growth")

#define REFUSAL_ENUMERATOR(enumerator, name) enumerator,
typedef enum Refusal { REFUSALS(REFUSAL_ENUMERATOR) REFUSAL_COUNT } Refusal;
/* clang-format on */

const char *refusal_name(Refusal refusal);
/* A sentence on what would let the site be inlined, apart from --whole-program. */
const char *refusal_remedy(Refusal refusal);

/* That a site could not have been inlined says more than that it was not chosen. */
static inline Refusal refusal_to_report(Refusal outcome, Refusal obstacle)
{
    return outcome == REFUSAL_NOT_CHOSEN && obstacle != REFUSAL_NONE ? obstacle : outcome;
}
#endif
