#include "inliner/refusal.h"

#define REFUSAL_NAME(enumerator, name) [enumerator] = (name),

const char *refusal_name(Refusal refusal)
{
    static const char *const names[REFUSAL_COUNT] = {REFUSALS(REFUSAL_NAME)};
    return names[refusal];
}

const char *refusal_remedy(Refusal refusal)
{
    static const char *const remedies[REFUSAL_COUNT] = {
        [REFUSAL_NONE] = "",
        [REFUSAL_NOT_CHOSEN] = "",
        [REFUSAL_UNRESOLVED] = "Name the missing library with --cp.",
        [REFUSAL_VIRTUAL] = "One or two common receiver classes, from this jar and not the JDK.",
        [REFUSAL_OUTSIDE_INPUT] = "Nothing, for the JDK. Merge a library into the jar.",
        [REFUSAL_NO_CODE] = "Nothing: the callee is abstract or native.",
        [REFUSAL_EXCLUDED] = "Take both classes out of --exclude.",
        [REFUSAL_ANNOTATED] = "Remove the DontInline, NeverInline or CompilerControl annotation.",
        [REFUSAL_UNREACHABLE] = "Nothing is needed: the passes remove the call.",
        [REFUSAL_CALLER_KEPT] = "`apply --list-skipped` says why the caller cannot be optimized.",
        [REFUSAL_CALLEE_KEPT] = "`apply --list-skipped` says why the callee cannot be optimized.",
        [REFUSAL_CONSTRUCTOR] = "Keep the new object within the caller, so that it can vanish.",
        [REFUSAL_SYNCHRONIZED] = "Move the lock out of the callee.",
        [REFUSAL_RECURSIVE] = "Turn the recursion into a loop.",
        [REFUSAL_STRICTFP] = "Make both methods strictfp, or compile for Java 17.",
        [REFUSAL_STACK_INSPECTION] = "Move the code that reads the stack further from this call.",
        [REFUSAL_CALLER_SENSITIVE] = "Move the lookup or reflection out of the callee.",
        [REFUSAL_CLASS_INIT] = ("Give the callee's class a static field that the caller can read, "
                                "or no static initializer."),
        [REFUSAL_ACCESS] = ("Open what the callee uses to the caller's class. Annotated and "
                            "reflected members are never widened."),
        [REFUSAL_SUPER_CALL] = "Move the super call out of the callee.",
        [REFUSAL_FINAL_WRITE] = "Nothing: only its own class may write a final field.",
        [REFUSAL_DYNAMIC] = "Move the lambda or string concatenation into a method of its own.",
        [REFUSAL_CLASS_VERSION] = "Compile both classes for the same release.",
        [REFUSAL_MISSING_CLASS] = "Move the use of the optional class into a method of its own.",
        [REFUSAL_UNINITIALIZED] = "Compile the caller for Java 8 or newer.",
        [REFUSAL_TOO_LARGE] = "Split the caller or the callee.",
        [REFUSAL_JIT_LIMIT] = "A shorter caller, which the JIT could still inline.",
        [REFUSAL_GROWTH] = "A higher --max-growth.",
    };
    return remedies[refusal];
}
