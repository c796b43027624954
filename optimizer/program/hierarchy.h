/* Questions about subtypes. A missing class is never guessed about: the answer is then "no". */
#ifndef OPTIMIZER_PROGRAM_HIERARCHY_H
#define OPTIMIZER_PROGRAM_HIERARCHY_H
#include "optimizer/program/program.h"

/* Whether `sub` is `super`, or is known to extend or implement it. */
bool hierarchy_is_subtype(const ProgramClass *sub, const ProgramClass *super);
/* The same for class or array names, by the rules of checkcast. */
bool hierarchy_is_assignable(const Program *program, Symbol from, Symbol to);
/* The type that the verifier gives a merge of two class or array names: their nearest common
 * superclass, with interfaces counting as Object. NULL if that depends on a missing class. */
Symbol hierarchy_merge(const Program *program, Symbol first, Symbol second);
/* Whether `name`, a class or array, needs nothing beyond the input and the java.base of the
 * oldest JVM that can load `user`; Java 8's if that is NULL. */
bool hierarchy_loads_with(const Program *program, Symbol name, const ProgramClass *user);
/* Whether initializing `target` could run a static initializer, wait for one or fail (JVMS 5.5),
 * in a method of `host`, which may be NULL. An interface's instance method can run before its
 * interface is initialized, and a class's on an object that has escaped from the initializer. */
bool hierarchy_needs_initialization(const ProgramClass *target, const ProgramClass *host,
                                    bool is_static);
/* Whether it or a superclass overrides a final method, and so cannot be loaded. */
bool hierarchy_overrides_final(const ProgramClass *type);
/* Whether a newer JDK could give `type` a method that hides a default one of an interface. */
bool hierarchy_may_gain_methods(const ProgramClass *type);
/* Whether an instance of exactly `type` may be finalized. */
bool hierarchy_has_finalizer(const ProgramClass *type);
#endif
