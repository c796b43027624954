/* Where each of a program's jars goes when they are written into one folder. */
#ifndef OPTIMIZER_JAR_PLACE_H
#define OPTIMIZER_JAR_PLACE_H
#include "optimizer/jar/jar.h"

/* The relative path for the jar or folder at `path`: where the manifest of `first` looks for it, if
 * that is in or below its own folder, and else just its name. `first` may be NULL. Sets `*is_lost`,
 * unless that is NULL, if the manifest names it and would not find it there. */
const char *jar_place(Arena *arena, const Jar *first, const char *path, bool *is_lost);
#endif
