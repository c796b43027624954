/* The closed world: what holds if nothing extends the input's classes but the input itself and
 * its libraries, as --whole-program promises. */
#ifndef OPTIMIZER_PROGRAM_WORLD_H
#define OPTIMIZER_PROGRAM_WORLD_H
#include "optimizer/program/program.h"

typedef struct World World;

/* Any thread may query the result. It borrows `program`. */
World *world_create(const Program *program, int threads);
void world_free(World *world);

/* Program.strays, and the versions in multi-release libraries. */
ClassFileList world_strays(const World *world);
/* Every known subtype of an input class, itself included, in a fixed order. */
ClassList world_subtypes(Arena *arena, const World *world, const ProgramClass *type);
/* Whether an input class may have subtypes besides those: lambdas, proxies, versions, or classes
 * that the program generates. */
bool world_is_open(const World *world, const ProgramClass *type);
/* The one method that a virtual or interface call of `resolved` can run on a `type`. NULL if there
 * may be several or none, if that class is not in the input, if a subtype is incomplete or has
 * versions, if a newer JDK may hide it, or if a lambda or a proxy may implement the interface. */
const ClassMember *world_sole_target(const World *world, const ProgramClass *type,
                                     const ClassMember *resolved);
/* Whether the program may reflect on this input class or on a subtype, by a literal or by its
 * name. A literal that is only compared, asked for its name and the like does not count. */
bool world_is_reflected(const World *world, const ProgramClass *type);
/* The first class of the input, or else of a library, that defines classes at run time; or NULL. */
const ProgramClass *world_class_definer(const World *world);
#endif
